"""What a page says about itself: why it matters, its formulas with its numbers, and its source."""

from collections.abc import Sequence
from typing import NamedTuple

SUGIYAMA = "Sugiyama, Nakahara and Tsuda (2016)"
NAKANO = "Nakano, “Some Pitfalls in Infinite Relational Data Analysis”"


class Step(NamedTuple):
    """A sentence, and the formula that follows it.

    The sentence is plain text, and may hold users' words. The formula is LaTeX, and must not.
    """

    sentence: str
    formula: str = ""


class Explainer(NamedTuple):
    """One page's explanation. `example` is worked with the numbers that the page shows now."""

    why: str
    idea: Sequence[Step]
    example: Sequence[Step]
    source: str
