"""What the Clusters page is made of."""
