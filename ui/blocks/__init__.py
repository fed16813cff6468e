"""Fitting a matrix live, and showing the result."""
