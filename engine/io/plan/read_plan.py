"""What a file means: its layout, and each column's role and type, with the evidence."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

import pandas as pd

from ...arrays import Integers
from ...english import counted, listed
from ...errors import InputError
from ...summary import Summarised
from ..column import Column
from ..formats.grid import Grid
from ..options import ROLES_OF, Options
from .outline import Outline

Value = TypeVar("Value")
AS_GIVEN = "as you said"
ROLE_NOTES = {
    "id": "Ids, not items: {}",
    "item": "Items come from: {}",
    "presence": "Whether an item is there is in {}",
    "count": "Each row counts as often as {} says",
    "label": "Row labels: {}",
    "unused": "Not used: {}",
}


@dataclass(eq=False, repr=False)
class ReadPlan(Summarised):
    """How a file is read. `read_plan` makes one, and `table` shows its columns.

    Attributes:
        options: the user's, with those that apply to all columns filled in.
        rows: the rows of the file that are data, from 0.
        layout: a layout of patterns, or a form of a matrix.
    """

    grid: Grid
    outline: Outline
    options: Options
    rows: Integers
    layout: str = ""
    columns: dict[str, Column] = field(default_factory=dict)
    values: Column | None = None  # all of a matrix's, as one column
    notes: list[str] = field(default_factory=list)

    def having(self, *roles: str) -> list[Column]:
        """Return the columns of some roles, in the file's order. "" stands for no role yet."""
        return [column for column in self.columns.values() if column.role in roles]

    def only(self, role: str) -> Column | None:
        """Return the column of a role that only one can have."""
        if len(found := self.having(role)) > 1:
            raise InputError(f"Only one column can be the {role}: {names_of(found)}. Choose one.")
        return found[0] if found else None

    def give(self, role: str, evidence: str, *columns: Column) -> None:
        """Give columns a role, unless the user has. A changed column replaces its namesake."""
        for column in columns:
            self.columns[column.name] = column
            if column.evidence != AS_GIVEN:
                column.role, column.evidence = role, evidence

    def by_column(self, told: Mapping[str, Value]) -> Iterable[tuple[Column, Value]]:
        """Find the columns that an option names, whatever their letter case."""
        known = {name.lower(): c for name, c in self.columns.items() if told} | self.columns
        for name, value in told.items():
            if not (column := known.get(str(name), known.get(str(name).strip().lower()))):
                choices = names_of(self.columns.values())
                raise InputError(f"There is no column {str(name)!r}. Choose from: {choices}.")
            yield column, value

    def take_told_roles(self, told: Mapping[str, str]) -> None:
        """Give columns the roles that the user named, which no later guess replaces."""
        for column, role in self.by_column(told):
            column.role, column.evidence = role, AS_GIVEN

    def with_layout(self, layout: str) -> "ReadPlan":
        """Finish the plan. A role that the layout lacks is refused."""
        self.layout, allowed = layout, ROLES_OF.get(layout, ROLES_OF["edges"])
        for name, column in self.columns.items():
            if column.role not in allowed:
                raise InputError(f"{name} cannot be the {column.role}. Use {listed(allowed)}.")
        return self

    @property
    def table(self) -> pd.DataFrame:
        """Each column's role and type, with the evidence."""
        rows = [(c.name, c.role, c.type, c.evidence) for c in self.columns.values()]
        return pd.DataFrame(rows, columns=["column", "role", "type", "evidence"])

    @property
    def rows_read(self) -> str:
        """How many of the file's rows are data, as a phrase. The header is not counted."""
        return f"{len(self.rows):,} of {counted(len(self.grid) - self.outline.headed, 'row')}"

    def describe(self) -> list[str]:
        """Say what was assumed or left out."""
        groups: dict[tuple[str, str], list[Column]] = {}
        for column in self.having(*ROLE_NOTES):
            groups.setdefault((ROLE_NOTES[column.role], column.evidence), []).append(column)
        roles = [f"{note.format(names_of(some))} ({why})." for (note, why), some in groups.items()]
        notes = [*self.grid.notes, *self.outline.notes, *self.notes]
        return [*roles, *notes, f"Read {self.rows_read}."]


def names_of(columns: Iterable[Column]) -> str:
    """List columns' names in a sentence."""
    return listed([column.name for column in columns], 12)
