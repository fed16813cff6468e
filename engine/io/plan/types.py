"""The type of each variable of a table, and that of a matrix's values."""

import re
from collections.abc import Sequence

import numpy as np

from ...english import listed
from ...errors import InputError, require_whole
from ..column import Column
from ..formats.numbers import BOUND
from ..formats.words import MARKS, YES
from ..options import Options
from .evidence import ID_NAME, any_mark, list_mark
from .missing import ask_about_blanks, ask_about_stray_words, marked_missing
from .read_plan import AS_GIVEN, ReadPlan

DEFAULT_BINS, MAX_BINS = 3, 100
MAX_INTEGER_LEVELS = 12  # beside categories, a wider integer (an age, say) is a measurement
MAX_MATRIX_CATEGORIES = 100_000


def take_told_types(plan: ReadPlan) -> None:
    """Give columns the types that the options name."""
    options = plan.options
    for column, levels in plan.by_column(options.ordered):
        column.levels = tuple(map(str, levels))
    lists = {"categories": options.categorical, "ordered": options.ordered, "bins": options.bins}
    told = {name: kind for kind, names in lists.items() for name in names}
    for column, kind in plan.by_column({**told, **options.types}):
        column.type = kind


def find_types(plan: ReadPlan) -> None:
    """Make a variable of every column that has no other role, and type it."""
    options, bins = plan.options, {c.name: b for c, b in plan.by_column(plan.options.bins)}
    columns = marked_missing(plan.having("", "variable"), options, plan.notes)
    used = {code for column in columns for code in column.distinct[column.missing].tolist()}
    if any(used):
        texts = [text or "blanks" for text in plan.grid.words.take(sorted(used))]
        plan.notes.append(f"Missing values are written as: {listed(texts)}.")
    ticked: set[Column] = set()
    if used and options.missing is None:
        ask_about_blanks(columns)
        ticked = _tick_columns(columns)
    if ticked:
        plan.notes.append("Where a column marks only what is present, a blank is no (missing).")
    all_integers = all(column.binary or column.whole for column in columns)
    counts = plan.having("count")
    for column in columns:
        if column.type:
            why = AS_GIVEN
        elif order := plan.grid.orders.get(column.name):
            column.type, column.levels, why = "ordered", tuple(order), "its levels have an order"
        elif column in ticked:
            column.type, why = "ticks", "it holds nothing but ticks and blanks"
        else:
            column.type, why = _recognised(column, all_integers, options)
        plan.give("variable", why, column)
        if column.type == "bins":
            column.cuts = _cuts(column, bins.get(column.name, DEFAULT_BINS), counts)
        elif column.type == "ordered":
            column.levels = column.levels or _in_order(column)
        elif column.type == "list":
            column.mark = any_mark(column)


def _only_ticks(column: Column) -> bool:
    return bool((column.among(MARKS + YES) | (column.numbers == 1) | column.missing).all())


def _tick_columns(columns: list[Column]) -> set[Column]:
    """Return the columns of ticks and blanks. Where blanks are common, any one word is a tick,
    and only there beside a column that says no."""
    sparse = [c for c in columns if c.n_blanks >= max(3, c.n_rows / 5)]
    says_no = any(c.binary and 0 in c.truths for c in columns)
    marked = {c for c in (sparse if says_no else columns) if _only_ticks(c)}
    marked |= {c for c in sparse if c.n_values == 1 and c.in_words and not list_mark(c)}
    return marked if any(c.n_blanks for c in marked) else set()


def _recognised(column: Column, all_integers: bool, options: Options) -> tuple[str, str]:
    """Return a column's type, and the evidence."""
    if column.binary:
        return "yes/no", "it holds only yes and no, or 1 and 0"
    if not column.numeric:
        if list_mark(column):
            return "list", "its cells are lists"
        ask_about_stray_words(column, options)
        return "categories", f"it holds {column.n_values:,} different words"
    few = column.n_values <= MAX_INTEGER_LEVELS
    plain = np.isfinite(column.words.numbers[column.distinct[~column.missing]])  # not 29% or 4+
    if few and not plain.all() and any(re.search(BOUND, text) for text in column.examples):
        return "ordered", "it holds a few numbers, and bounds such as 4+"
    if column.whole and ID_NAME.fullmatch(column.name) and options.id_columns is None:
        return "categories", "it is named like an id, so its numbers are codes"
    if column.whole and (few or (all_integers and plain.any())):
        return "integer", "it holds whole numbers from 0 up"
    return "bins", "it holds measurements"


def _in_order(column: Column) -> tuple[str, ...]:
    """Order a column's words by their numbers, with <5 before 5 before 5+, or else by the file."""
    known = ~column.missing
    texts = column.words.take(column.distinct[known])
    sides = [(text[0] in ">≥" or text[-1] == "+") - (text[0] in "<≤") for text in texts]
    return tuple(texts[at] for at in np.lexsort([np.array(sides), column.numbers[known]]))


def _cuts(column: Column, bins: int | Sequence[float], counts: list[Column]) -> tuple[float, ...]:
    """Return the given cut points, or those of a number of bins with about equal counts."""
    known = ~column.missing
    column.refuse(column.unread(column.numbers) | ~known.any(), "and only numbers go into bins.")
    if not isinstance(bins, int | np.integer):
        if not len(bins) or not np.isfinite(cuts := np.unique(np.array([*bins], float))).all():
            raise InputError(f"The cut points of {column.name} are not numbers. Give one or more.")
        return tuple(cuts.tolist())
    require_whole(f"The number of bins of {column.name}", bins, 2, MAX_BINS)
    weights = sum(np.nan_to_num(np.abs(c.numbers))[c.codes] for c in counts) if counts else None
    numbers = column.numbers[column.order]
    below = np.cumsum(np.bincount(column.codes, weights)[column.order])
    cuts = numbers[np.searchsorted(below, below[-1] * np.arange(1, bins) / bins)]
    highest = numbers[max(np.searchsorted(numbers, numbers[-1]) - 1, 0)]  # leaves the top bin some
    return tuple(sorted({*np.minimum(cuts, highest).tolist()}))


def typed_values(
    cells: Column, options: Options, categorical: bool, notes: list[str], ticks: bool = True
) -> Column:
    """Type all of a matrix's values as one column. A little text among numbers is a slip, which
    building names. With `ticks`, blanks are 0 where every value is a tick."""
    (cells,) = marked_missing([cells], options, notes)
    n_known, n_slips = cells.n_known, cells.uses[cells.strays].sum()
    slips = n_slips and not categorical
    mostly_numbers = slips and n_slips < cells.uses[np.isfinite(cells.numbers)].sum()
    ticks = ticks and not categorical and cells.n_blanks > 0 and _only_ticks(cells)
    spellings = {text.lower().removesuffix(".0") for text in cells.examples} if ticks else set()
    if spellings and (len(spellings) == 1 or spellings <= {*MARKS}):  # x and y are two categories
        cells.type = "ticks"
        notes.append("Every value is a tick, so ticks are 1 and blanks 0. Write NA for missing.")
    elif cells.numeric or mostly_numbers or cells.n_values > MAX_MATRIX_CATEGORIES:
        cells.type = "numbers"
    else:
        binary = cells.binary or (slips and n_slips <= max(1, 0.02 * n_known) < n_known)
        cells.type = "yes/no" if binary else "categories"
    return cells
