"""Bytes and Python objects to a grid of words, with one library call for each format."""
