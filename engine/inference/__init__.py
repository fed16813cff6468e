"""Fitting block models to a matrix by Markov chain Monte Carlo."""
