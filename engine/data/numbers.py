"""Numbers as they are written in different countries."""

import re

GROUPED = re.compile(r"[+-]?\d{1,3}([, ']\d{3})+(\.\d+)?")  # 1,200.5
DECIMAL_COMMA = re.compile(r"[+-]?(\d+|[1-9]\d{0,2}([. ']\d{3})+)(,\d+)?")  # 1.200,5


def with_minus(text: str) -> str:
    """Replace the typographic minus sign."""
    return text.replace("−", "-")


def from_grouped(text: str) -> float:
    """Read a number whose thousands may be set off by commas, spaces or apostrophes."""
    return float(re.sub("[, ']", "", text))


def from_decimal_comma(text: str) -> float:
    """Read a number with a decimal comma, whose thousands may be set off by points."""
    return float(re.sub("[. ']", "", text).replace(",", "."))


def lone_number(text: str) -> float:
    """Read a number with no column to show its convention: 0,125 and 1,5 have a decimal comma, and
    1,200 has none. Raises ValueError for anything else."""
    text = with_minus(text).strip()
    grouped = GROUPED.fullmatch(text) and not text.lstrip("+-").startswith("0")
    if "," in text and not grouped and DECIMAL_COMMA.fullmatch(text):
        return from_decimal_comma(text)
    return from_grouped(text) if grouped else float(text)
