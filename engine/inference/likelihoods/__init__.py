"""The likelihoods that a block can have."""

from ..likelihood import BINARY, CATEGORICAL, COUNT, REAL

LIKELIHOODS = {"binary": BINARY, "categorical": CATEGORICAL, "count": COUNT, "real": REAL}
