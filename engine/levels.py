"""The significance level of tests, and the width of intervals that goes with it."""

LEVEL = 0.05
Z = 1.959964  # the normal quantile of 1 − LEVEL/2, for 95% intervals
