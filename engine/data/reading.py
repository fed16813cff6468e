"""The choices that reading a file involves: as the user may set them, and as they were made."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from ..errors import InputError, require_choice

LAYOUTS = {
    "baskets": "baskets (each row lists its items)",
    "list": "a list of items in one cell",
    "long": "long format (one id and one item a row)",
    "table": "a table (one column a variable)",
}
MISSING_RULES = ("drop", "level", "zero")
BLANK_RULES = ("empty", "skip")
SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "、": "、", "space": " "}


@dataclass(frozen=True)
class Options:
    """Overrides. Whatever is None is recognised from the file."""

    layout: str | None = None
    sheet: str | None = None  # of a workbook, or the variable of a .mat file
    item_axis: int | None = None  # 0 where each row of the file is a variable
    separator: str | None = None
    encoding: str | None = None
    skip_rows: int | None = None
    header: bool | None = None
    id_columns: Sequence[str] | None = None
    count_column: str | None = None  # "" for none
    item_column: str | None = None
    missing: str | None = None
    blank_lines: str | None = None
    match_case: bool = False
    categorical: Sequence[str] = ()
    ordered: Mapping[str, Sequence[str]] = field(default_factory=dict)  # levels, lowest first
    bins: Mapping[str, int | Sequence[float]] = field(default_factory=dict)  # how many, or cuts

    def __post_init__(self) -> None:
        require_choice("layout", self.layout, (None, *LAYOUTS))
        require_choice("missing", self.missing, (None, *MISSING_RULES))
        require_choice("blank_lines", self.blank_lines, (None, *BLANK_RULES))
        if self.separator is not None and len(self.separator) != 1:
            require_choice("separator", self.separator, tuple(SEPARATORS))
        if self.skip_rows is not None and self.skip_rows < 0:
            raise InputError(f"skip_rows is {self.skip_rows}. Give 0 or more.")
        for name in ("id_columns", "categorical"):
            if isinstance(getattr(self, name), str):
                object.__setattr__(self, name, (getattr(self, name),))


def options_from(given: Mapping[str, Any]) -> Options:
    known = [option.name for option in fields(Options)]
    for name in given.keys() - known:
        raise InputError(f"There is no option {name!r}. Choose from: {', '.join(known)}.")
    return Options(**given)


class Doubt(str):
    """A note on a guess that the file could not settle. Pages show these unasked."""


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


def listed(names: Sequence[str], most: int = 6) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(shortened(name) for name in names[:most]) + more


def shortened(text: str, most: int = 60) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def counted(n: int, noun: str) -> str:
    return f"{n:,} {noun}" + ("" if n == 1 else "s")
