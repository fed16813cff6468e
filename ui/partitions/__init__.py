"""What the pages about random partitions share."""
