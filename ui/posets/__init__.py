"""What the pages about one poset share."""
