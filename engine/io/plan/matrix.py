"""The plan for reading a grid as a matrix: a table with labels, or a list of edges."""

import re

import numpy as np

from ...data.matrix import check_shape
from ...data.reading import ReadWarning
from ...errors import InputError
from ..column import Column
from ..formats.grid import Grid
from ..options import ROLES_OF, Options
from ..question import AmbiguousFileError, Answer
from .edges import plan_edges
from .ends import find_ends
from .evidence import ID_NAME, are_years, row_id_evidence
from .read_plan import AS_GIVEN, ReadPlan, Roles, names_of
from .table import Table, sums_of_others
from .values import plan_values

PERIOD_NAME = re.compile(r"year|yr|quarter|month|week|day|date|time|period|年度?", re.IGNORECASE)


def plan_matrix(grid: Grid, options: Options, categorical: bool = False) -> ReadPlan:
    """Decide how to read a grid as a matrix. Raises AmbiguousFileError where the data cannot."""
    table, ends = find_ends(grid, options)
    if ends:
        return plan_edges(grid, table, ends, options, categorical)
    roles, notes = Roles(table.columns, options.roles), [*table.notes]
    stored = [
        c for c in table.columns.values() if c.name in {table.outline.names[j] for j in grid.index}
    ]
    roles.give(
        "unused" if options.row_labels is False else "label", "it is the stored index", *stored
    )
    first, *others = table.columns.values()
    if options.row_labels and not stored:
        roles.give("label", AS_GIVEN, first)
    seeking = options.row_labels is None and not roles.having("label")
    if (
        seeking
        and others
        and first in roles.having(None)
        and (why := _label_evidence(first, others, table))
    ):
        roles.give("label", why, first)
    if texts := [] if categorical else _texts_among_numbers(roles):
        if seeking and not roles.having("label"):
            roles.give("label", "its words all differ", *[c for c in texts if c.all_differ][:1])
        roles.give("unused", "it is text beside columns of numbers", *texts)
        if unused := roles.having("unused"):
            notes.append(ReadWarning(f"Left out, being text beside numbers: {names_of(unused)}."))
    if (free := roles.having(None)) and sums_of_others(free):
        roles.give("unused", "it holds the sums of the other columns", free[-1])
    roles.give("value", "it is no label", *roles.having(None))
    if not (columns := roles.having("value")):
        raise InputError("The file has labels but no values. Check the separator.")
    check_shape(table.n_rows, len(columns))
    codes = np.array([column.cells for column in columns]).T.ravel()
    cells = Column.of("the matrix", codes, np.empty(0, int), grid.words)
    values = plan_values(cells, options, categorical, notes, ticks=True)
    return ReadPlan(
        "matrix",
        roles.plans(ROLES_OF["matrix"]),
        first.rows,
        options,
        grid,
        table.outline,
        tuple(notes),
        values,
    )


def _label_evidence(first: Column, others: list[Column], table: Table) -> str:
    """Say why the first column holds labels, or return "". Raises a question if it is open."""
    n, prose = table.n_rows, first.words.prose[first.distinct]
    if first.name in table.outline.unnamed:
        return "it has no name"
    hinted = table.headed and (ID_NAME.fullmatch(first.name) or PERIOD_NAME.fullmatch(first.name))
    if hinted and 2 * len(first.distinct) > n:
        return "it is named like a label, and differs from row to row"
    if np.isnan(first.numbers).mean() > 0.5 and first.uses[prose].sum() > n / 4:
        elsewhere = np.concatenate([column.distinct for column in others[:50]])
        return "its words are no values" * bool(
            np.isin(first.distinct[prose], elsewhere).mean() < 0.5
        )
    if not (first.all_differ and first.numeric and n > 1) or (first.numbers % 1).any():
        return ""
    largest = max(np.nanmax(np.abs(c.numbers), initial=0) for c in others[:200])
    if are_years(first.numbers) and largest < 1500:
        return "it holds years"
    rising = (np.diff(first.numbers) > 0).all()
    if rising and n > 2 and (n >= 8 or (table.headed and first.numbers_rows)):
        return "it rises from row to row"
    if any(c.all_differ and c.whole for c in others[:200]) or n < 6:
        return ""
    if (why := row_id_evidence(first, False, True)) or np.median(first.numbers) <= largest:
        return why
    raise AmbiguousFileError(
        f"The numbers in column {first.name} all differ, and are larger than the others. Are they"
        " the rows' labels?",
        Answer(f"Yes, the matrix is {n:,} × {len(others):,}", {"row_labels": True}),
        Answer(f"No, they are data: {n:,} × {len(others) + 1:,}", {"row_labels": False}),
    )


def _texts_among_numbers(roles: Roles) -> list[Column]:
    """Return names or remarks: columns of nothing but words, where most have only numbers."""
    columns = roles.having(None)
    texts = [c for c in columns if c.in_words and c.words.prose[c.distinct[~c.missing]].all()]
    numeric = texts and sum(c.n_values > 0 and (c.binary or c.numeric) for c in columns)
    return texts if numeric and numeric >= 2 * len(texts) else []
