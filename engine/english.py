"""Small pieces of English for messages."""

from collections.abc import Sequence


def listed(names: Sequence[str], most: int = 6) -> str:
    """Join names with commas, and count those past `most`."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(shortened(name) for name in names[:most]) + more


def shortened(text: str, most: int = 60) -> str:
    """Cut a text to `most` letters, the last an ellipsis."""
    return text if len(text) <= most else text[: most - 1] + "…"


def counted(n: int, noun: str) -> str:
    """Write a number with its noun: 1 row, 1,200 rows."""
    return f"{n:,} {noun}" + ("" if n == 1 else "s")
