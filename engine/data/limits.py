"""How large an input may be."""

from ..errors import TooLargeError

LIMITS = {
    "bytes": 500_000_000,
    "rows": 30_000_000,
    "cells": 260_000_000,
    "items": 1_000_000,
    "workbook cells": 30_000_000,
}


def check_size(unit: str, amount: int) -> None:
    if amount > LIMITS[unit]:
        raise TooLargeError(
            f"The data has {amount:,} {unit} or more; the limit is {LIMITS[unit]:,}. "
            "Use a sample of its rows, or fewer columns."
        )
