"""How large an input may be."""

from ..errors import TooLargeError

LIMITS = {
    "bytes": 500_000_000,
    "rows": 30_000_000,
    "cells": 260_000_000,
    "items": 1_000_000,
}
MAX_SHEET_CELLS = 30_000_000
MAX_LETTERS = 200_000_000


def check_size(unit: str, amount: int) -> None:
    if amount > LIMITS[unit]:
        raise TooLargeError(
            f"The data has {amount:,} {unit} or more; the limit is {LIMITS[unit]:,}. "
            "Use a sample of its rows, or fewer columns."
        )


def check_names(letters: int) -> None:
    """A long name is written out again in each item and pattern that has it."""
    if letters > MAX_LETTERS:
        raise TooLargeError(
            f"The names of the items or patterns would have {letters:,} letters in all; the limit"
            f" is {MAX_LETTERS:,}. Check the separator, and shorten long names."
        )
