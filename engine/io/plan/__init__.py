"""A grid to a ReadPlan. Every guess is made here, with its evidence, or becomes a question."""
