"""Choosing, reading and thresholding a data set."""
