"""The type of a matrix's values: numbers, yes/no, ticks or categories."""

import numpy as np

from ..column import Column
from ..formats.words import BLANK, MARKS
from ..options import Options
from .missing import marked_missing
from .read_plan import ColumnPlan

MAX_CATEGORIES = 100_000


def plan_values(
    cells: Column, options: Options, categorical: bool, notes: list[str], ticks: bool = False
) -> ColumnPlan:
    """Type all values as one column. A little text among numbers is a slip, which building names.

    With `ticks`, blanks are 0 where every value is a tick.
    """
    (cells,), found = marked_missing([cells], options)
    notes += found
    n_strays, n_known = cells.uses[cells.strays].sum(), cells.uses[~cells.missing].sum()
    n_numbers = cells.uses[np.isfinite(cells.numbers)].sum()
    may_be_slips = n_strays and not categorical
    if ticks and not categorical and _only_ticks(cells):
        kind = "ticks"
        notes.append("Every value is a tick, so ticks are 1 and blanks 0. Write NA for missing.")
    elif (
        cells.numeric or cells.n_values > MAX_CATEGORIES or (may_be_slips and n_strays < n_numbers)
    ):
        kind = "numbers"
    elif cells.binary or (may_be_slips and n_strays <= max(1, 0.02 * n_known) < n_known):
        kind = "yes/no"
    else:
        kind = "categories"
    return ColumnPlan(cells.name, "value", f"the values are {kind}", cells, kind)


def _only_ticks(cells: Column) -> bool:
    """x and y are each a tick, but together they are two categories."""
    known = cells.distinct[~cells.missing]
    if not len(known) or BLANK not in cells.distinct or not cells.words.ticks[known].all():
        return False
    spellings = {text.lower().removesuffix(".0") for text in cells.words.take(known)}
    return len(spellings) == 1 or spellings <= set(MARKS)
