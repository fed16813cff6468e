"""Clusters of points: a Dirichlet process mixture of Gaussians."""
