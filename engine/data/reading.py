"""The account of how a file was read."""

from dataclasses import dataclass

from ..english import listed
from .options import LAYOUTS


class ReadWarning(str):
    """A note on a guess that the file could not settle. Pages show these without being asked."""


@dataclass(frozen=True)
class Reading:
    """How a file was read. `notes` are sentences on everything that was assumed or left out."""

    layout: str
    id_columns: tuple[str, ...] = ()
    count_column: str = ""
    item_column: str = ""
    notes: tuple[str, ...] = ()

    def describe(self) -> list[str]:
        lines = [f"Read as {LAYOUTS[self.layout]}."]
        if self.id_columns:
            role = "Rows are grouped by" if self.layout == "long" else "Ids, not items"
            lines.append(f"{role}: {listed(self.id_columns)}.")
        if self.item_column:
            lines.append(f"Items come from: {self.item_column}.")
        if self.count_column:
            lines.append(f"Each row counts as often as {self.count_column} says.")
        return lines + list(self.notes)
