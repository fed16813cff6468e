"""The plan for reading a grid as a matrix: a table with labels, or a list of edges."""

import re

import numpy as np

from ...data.matrix import check_shape
from ...data.reading import ReadWarning
from ...errors import InputError
from ..column import Column
from ..formats.grid import Grid
from ..options import Options
from ..question import AmbiguousFileError, Answer
from .edges import plan_edges
from .ends import find_ends
from .evidence import ID_NAME, are_years, holds_sums, row_id_evidence
from .read_plan import AS_GIVEN, ReadPlan, names_of
from .types import typed_values

PERIOD_NAME = re.compile(r"(?i)year|yr|quarter|month|week|day|date|time|period|年度?")


def plan_matrix(grid: Grid, options: Options, categorical: bool = False) -> ReadPlan:
    """Decide how to read a grid as a matrix. Raises AmbiguousFileError where the data cannot."""
    plan = find_ends(grid, options)
    if (one := plan.only("source")) and (other := plan.only("target")):
        return plan_edges(plan, one, other, categorical)
    first, *others = columns = list(plan.columns.values())
    role = "unused" if options.row_labels is False else "label"
    plan.give(role, "it is the stored index", *columns[: grid.n_index])
    if options.row_labels:
        plan.give("label", AS_GIVEN, first)
    seeking = options.row_labels is None and not plan.having("label")
    if seeking and others and not first.role and (why := _label_evidence(first, others, plan)):
        plan.give("label", why, first)
    free = plan.having("")
    texts = [c for c in free if c.in_words and c.words.prose[c.distinct[~c.missing]].all()]
    numbers = (c.n_values > 0 and (c.binary or c.numeric) for c in free)
    if texts and not categorical and sum(numbers) >= 2 * len(texts):
        plan.give("unused", "it is text beside columns of numbers", *texts)
        if seeking and not plan.having("label"):
            plan.give("label", "its words all differ", *[c for c in texts if c.all_differ][:1])
        if unused := plan.having("unused"):
            plan.notes.append(ReadWarning(f"Left out, being no numbers: {names_of(unused)}."))
    if (free := plan.having("")) and holds_sums(free[-1], free[:-1]):
        plan.give("unused", "it holds the sums of the other columns", free[-1])
    plan.give("value", "it is no label", *plan.having(""))
    if not (columns := plan.having("value")):
        raise InputError("The file has labels but no values. Check the separator.")
    check_shape(len(plan.rows), len(columns))
    codes = np.array([column.cells for column in columns]).T.ravel()
    cells = Column.of("the matrix", codes, plan.rows[:0], grid.words)
    plan.values = typed_values(cells, options, categorical, plan.notes)
    return plan.with_layout("matrix")


def _label_evidence(first: Column, others: list[Column], plan: ReadPlan) -> str:
    """Say why the first column holds labels, or return "". Raises a question if it is open."""
    n, prose = first.n_rows, first.words.prose[first.distinct]
    hinted = ID_NAME.fullmatch(first.name) or PERIOD_NAME.fullmatch(first.name)
    if first.name in plan.outline.unnamed or (hinted and 2 * len(first.distinct) > n):
        return "its heading suggests labels"
    if np.isnan(first.numbers).mean() > 0.5 and first.uses[prose].sum() > n / 4:
        elsewhere = np.concatenate([column.distinct for column in others[:50]])
        own = np.isin(first.distinct[prose], elsewhere).mean() < 0.5
        return "its words are no values" if own else ""
    if not (first.all_differ and first.numeric and n > 1) or (first.numbers % 1).any():
        return ""
    largest = max(np.nanmax(np.abs(c.numbers), initial=0) for c in others[:200])
    if are_years(first.numbers) and largest < 1500:
        return "it holds years"
    numbered = plan.outline.headed and first.numbers_rows and n > 2
    if numbered or (n >= 8 and (np.diff(first.numbers) > 0).all()):
        return "it rises from row to row"
    if n < 6 or any(c.all_differ and c.whole for c in others[:200]):
        return ""
    if (why := row_id_evidence(first, False, True)) or np.median(first.numbers) <= largest:
        return why
    raise AmbiguousFileError(
        f"The numbers in {first.name} all differ, and exceed the others. Do they label the rows?",
        Answer(f"Yes, the matrix is {n:,} × {len(others):,}", {"row_labels": True}),
        Answer(f"No, they are data: {n:,} × {len(others) + 1:,}", {"row_labels": False}),
    )
