"""A grid and its ReadPlan to patterns or a matrix. Nothing is guessed here."""
