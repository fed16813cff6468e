"""Numbers as LaTeX."""

import re
from collections.abc import Iterable

from ..numerals import number_text

MAX_TERMS = 6


def number(value: float, digits: int = 4, rounding: float = 1e-12) -> str:
    """Write a number as the page does, in LaTeX."""
    words = number_text(value, digits, rounding).replace("−", "-").replace(",", "{,}")
    words = re.sub(r"e(-?\d+)", r"\\times 10^{\1}", words)
    return words.replace("∞", r"\infty").replace("–", r"\text{undefined}")


def added(terms: Iterable[str]) -> str:
    """Write terms as a sum, with dots for those after the first few."""
    terms = list(terms)
    shown = terms[:MAX_TERMS] + [r"\dots"] * (len(terms) > MAX_TERMS)
    return " + ".join(shown).replace("+ -", "- ") or "0"


def total(values: Iterable[float]) -> str:
    """Write numbers as a sum."""
    return added(map(number, values))
