"""The account of how a file was read."""

from dataclasses import dataclass

LAYOUTS = {
    "baskets": "baskets (each row lists its items)",
    "list": "a list of items in one cell",
    "long": "long format (one id and one item a row)",
    "table": "a table (one column a variable)",
    "cross": "a cross table (each cell is a count)",
}


class ReadWarning(str):
    """A note that changes how results are to be taken. Pages show these without being asked."""


@dataclass(frozen=True)
class Reading:
    """A file's layout, and sentences on everything that was assumed or left out."""

    layout: str
    notes: tuple[str, ...] = ()

    @property
    def has_baskets(self) -> bool:
        """Whether the file names the items that a row holds, and so is silent on the others."""
        return self.layout not in ("table", "cross")

    def describe(self) -> list[str]:
        return [f"Read as {LAYOUTS[self.layout]}.", *self.notes]
