"""What a file means: its layout, and each column's role and type, with the evidence."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import pandas as pd

from ...arrays import Integers
from ...english import counted, listed
from ...errors import InputError
from ...summary import Summarised
from ..column import Column, find_names
from ..formats.grid import Grid
from ..options import Options
from .outline import Outline

AS_GIVEN = "as you said"
ROLE_NOTES = {
    "id": "Ids, not items",
    "item": "Items come from",
    "presence": "Whether an item is there is in",
    "count": "Each row counts as often as",
    "label": "Row labels are in",
    "unused": "Not used",
}


@dataclass(frozen=True)
class ColumnPlan:
    """One column's part in the data. `evidence` is a clause that says why."""

    name: str
    role: str
    evidence: str
    cells: Column | None = field(default=None, repr=False)
    type: str = ""  # of a variable, or of a matrix's values
    levels: tuple[str, ...] = ()  # of the type "ordered", lowest first
    cuts: tuple[float, ...] = ()  # of the type "bins"; a bin holds its upper end
    mark: str = ""  # between the members of a list

    @property
    def column(self) -> Column:
        assert self.cells is not None
        return self.cells


@dataclass(frozen=True, eq=False)
class ReadPlan(Summarised):
    """How a file is read. `read_plan` makes one.

    Attributes:
        layout: a layout of patterns, or a form of a matrix.
        columns: each column's role and type; `table` shows them.
        rows: the rows of the file that are data, from 0.
        options: the user's, with those that apply to all columns filled in.
    """

    layout: str
    columns: tuple[ColumnPlan, ...]
    rows: Integers = field(repr=False)
    options: Options = field(repr=False)
    grid: Grid = field(repr=False)
    outline: Outline = field(repr=False)
    notes: tuple[str, ...] = field(repr=False)
    values: ColumnPlan | None = field(default=None, repr=False)  # all of a matrix's, as one column

    def having(self, role: str) -> list[ColumnPlan]:
        """Return the columns of a role."""
        return [column for column in self.columns if column.role == role]

    @property
    def table(self) -> pd.DataFrame:
        """Each column's role and type, with the evidence."""
        rows = [(c.name, c.role, c.type, c.evidence) for c in self.columns]
        return pd.DataFrame(rows, columns=["column", "role", "type", "evidence"])

    @property
    def rows_read(self) -> str:
        """How many of the file's rows are data, as a phrase. The header is not counted."""
        n_rows = len(self.grid) - (self.outline.header_row is not None)
        return f"{len(self.rows):,} of {counted(n_rows, 'row')}"

    def describe(self) -> list[str]:
        """Say what was assumed or left out."""
        lines = []
        for role, opening in ROLE_NOTES.items():
            named = self.having(role)
            if role == "unused" and named:
                reasons = "; ".join(f"{listed([c.name])} ({c.evidence})" for c in named[:6])
                lines.append(
                    f"{opening}: {reasons}{f'; {len(named) - 6} more' * (len(named) > 6)}."
                )
            elif named and not (role == "count" and self.layout == "cross"):
                opening = (
                    "Rows are grouped by" if (role, self.layout) == ("id", "long") else opening
                )
                names = listed([column.name for column in named])
                lines.append(
                    f"{opening} {names} says." if role == "count" else f"{opening}: {names}."
                )
        return [
            *lines,
            *self.grid.notes,
            *self.outline.notes,
            *self.notes,
            f"Read {self.rows_read}.",
        ]


class Roles:
    """The roles of a table's columns while a plan is made. The user's come first, and stay."""

    def __init__(self, columns: Mapping[str, Column], told: Mapping[str, str]) -> None:
        self.columns = dict(columns)
        names = find_names(list(columns), list(told))
        self._given = {
            name: (role, AS_GIVEN) for name, role in zip(names, told.values(), strict=True)
        }

    def give(self, role: str, evidence: str, *columns: Column) -> None:
        """Give a role to those of the columns that have none yet."""
        for column in columns:
            self._given.setdefault(column.name, (role, evidence))

    def change(self, role: str, column: Column, evidence: str = "") -> None:
        """Give a column another role, with new evidence or the old."""
        self._given[column.name] = role, evidence or self._given[column.name][1]

    def is_told(self, column: Column) -> bool:
        return self._given.get(column.name, ("", ""))[1] == AS_GIVEN

    def having(self, *roles: str | None) -> list[Column]:
        """Return the columns of some roles, in the file's order. None stands for no role yet."""
        given, none = self._given, (None, "")
        return [c for name, c in self.columns.items() if given.get(name, none)[0] in roles]

    def only(self, role: str) -> Column | None:
        """Return the column of a role that only one can have."""
        found = self.having(role)
        if len(found) > 1:
            raise InputError(f"Only one column can be the {role}: {names_of(found)}. Choose one.")
        return found[0] if found else None

    def plans(
        self, allowed: Iterable[str], typed: Iterable[ColumnPlan] = ()
    ) -> tuple[ColumnPlan, ...]:
        """Return each column's plan: that in `typed`, or else one with its role alone."""
        done, allowed = {plan.name: plan for plan in typed}, tuple(allowed)
        for name, (role, evidence) in self._given.items():
            if role not in allowed:
                raise InputError(
                    f"{name} cannot be the {role} in this layout. Choose from: {listed(allowed)}."
                )
            done.setdefault(name, ColumnPlan(name, role, evidence, self.columns[name]))
        return tuple(done[name] for name in self.columns)


def names_of(columns: Iterable[Column]) -> str:
    """List columns' names in a sentence."""
    return listed([column.name for column in columns])
