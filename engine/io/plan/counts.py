"""Whether a row stands for more than one observation: counts, cross tables, shares and weights."""

import math
import re

import numpy as np

from ...english import counted
from ...errors import InputError
from ..column import Column
from ..formats.words import BLANK
from ..question import AmbiguousFileError, Answer
from .evidence import (
    COUNT_NAME,
    ID_NAME,
    SURE_COUNT_NAME,
    TELLING_REPEATS,
    chance_repeats,
    n_combinations,
)
from .read_plan import AS_GIVEN, ReadPlan

FEW_ROWS = 10  # nobody analyses so few observations, so such a table lists counts
MAX_FACTORS = MAX_LEVELS = 30  # of a table of counts that no name marks
MAX_SHARES = 1_000  # rows of a table that gives percentages
WEIGHT_NAME = re.compile(r"(?i)weights?|wt|w|gewicht|poids|peso|重み")
SURVEY_WEIGHT_NAME = re.compile(
    r"(?i)(p|sampl(e|ing)|survey|design|final|post|ps|ip)[ _.-]?(weights?|wts?)|.*wgh?t.*"
    r"|wt(int|mec|ss).*|gewichtung|pond[eé]ra\w+|ウェイト"
)


def find_counts(plan: ReadPlan) -> None:
    """Give a column the role of counts, if it stands beside combinations that are listed once."""
    _set_percentages_aside(plan)
    column = plan.only("count") or _candidate(plan)
    if column is None:
        return
    # pandas calls the column of groupby(...).size() 0.
    named = COUNT_NAME.fullmatch(column.name) or (column.name == "0" and "1" not in plan.columns)
    if not (factors := _factors(plan, column, bool(named))):
        return
    if not (column.role or (_named_counts if named else _unnamed_counts)(column, factors)):
        return
    plan.give("count", "the other columns list each combination once", column)
    plan.columns |= {factor.name: factor for factor in factors}
    plan.give("variable", "its values are counted", *(c for c in factors if c.role == "id"))
    if plan.options.total is None and not column.whole and column.numbers.min() >= 0:
        shared_out = {"count_column": column.name, "total": ...}
        raise AmbiguousFileError(
            f"The column {column.name} holds shares or weights, not counts, and a test needs to"
            " know how many observations there were. How many were there?",
            Answer(f"That many observations, shared out by {column.name}", shared_out),
            _each_row_once(column),
        )


def _factors(plan: ReadPlan, counts: Column, named: bool) -> list[Column]:
    """Return the columns whose combinations would be counted, or else one that passed for ids."""
    factors = [c for c in plan.having("", "variable", "item") if c is not counts]
    ids = [c for c in plan.having("id") if c.evidence != AS_GIVEN and not ID_NAME.fullmatch(c.name)]
    if not factors:  # but row numbers without a name label nothing
        index = () if named or counts.role else plan.outline.unnamed
        return [c for c in ids if c.in_words or c.name not in index][-1:]
    if 2 * factors[0].n_blanks >= counts.n_rows and factors[0].distinct[0] != BLANK:
        filled = [factor.filled_down() for factor in factors]  # merged cells are saved so in CSV
        if _crossed(filled) and n_combinations(filled) == counts.n_rows:
            return filled
    return factors


def _set_percentages_aside(plan: ReadPlan) -> None:
    """Frequency tables give their counts again as shares, and as running shares."""
    free = plan.having("", "count")
    if len(free) > MAX_FACTORS or len(plan.rows) > MAX_SHARES:
        return
    numbers = [c for c in free if not c.binary and c.numeric and c.n_values == len(c.distinct)]
    fractions = [c for c in numbers if not (c.whole or c.role or c.type)]
    for shares in (c for c in fractions if c.numbers.max() <= 100):
        given = shares.numbers[shares.codes] / (1 if shares.numbers.max() <= 1 else 100)
        for counts in (c for c in numbers if c.whole):
            exact = counts.numbers[counts.codes] / (counts.numbers @ counts.uses)
            error = min(np.abs(given - exact).max(), np.abs(given - exact.cumsum()).max())
            if error < min(0.0051, exact.max() / 10):  # from rounding
                plan.give("unused", f"it gives {counts.name} as shares", shares)


def _candidate(plan: ReadPlan) -> Column | None:
    """Return the column with a name for counts, or else the last one that could hold them."""
    free = [c for c in plan.having("") if not c.type and plan.options.count_column is None]
    for column in (c for c in free if COUNT_NAME.fullmatch(c.name)):
        fits = SURE_COUNT_NAME.fullmatch(column.name) or (column.whole and not column.binary)
        if fits and np.isfinite(column.numbers).mean() >= 0.5:
            return column
    free = free if len(free) <= MAX_FACTORS else []
    numbers = [c for c in free if not c.binary and c.numeric and not c.missing.any()]
    return numbers[-1] if numbers and (len(numbers) == 1 or numbers[-1] is free[-1]) else None


def _named_counts(column: Column, factors: list[Column]) -> bool:
    """Weigh a name such as count or n. Wide rows differ anyway, which is then no evidence."""
    n, n_listed = column.n_rows, n_combinations(factors)
    falls = (np.diff(column.numbers[column.codes]) <= 0).all()  # as value_counts() leaves it
    if n_listed == n and (n <= FEW_ROWS or falls or _crossed(factors)):
        return True
    tops = (np.fmax.reduce(factor.numbers) for factor in factors)
    scale = 4 * n_listed <= n or column.numbers.max() in tops  # as the trait N among O, C, E and A
    if scale and not SURE_COUNT_NAME.fullmatch(column.name):
        return False
    if n_listed < n or chance_repeats(factors) < TELLING_REPEATS:
        raise _are_counts(column)
    return True


def _unnamed_counts(column: Column, factors: list[Column]) -> bool:
    """Weigh a column of counts, or of shares that add up to 1 or 100, under any other name."""
    if n_combinations(factors) < column.n_rows:
        return False
    if not column.whole:
        return any(math.isclose(column.numbers @ column.uses, x, rel_tol=0.005) for x in (1, 100))
    numbers = [c for c in factors if not (c.in_words or c.binary)]
    panel = any(ID_NAME.fullmatch(c.name) or len(c.distinct) > MAX_LEVELS for c in factors)
    # 0, 1, 2, … children beside their families' counts are levels, and no measurement.
    levels = len(factors) == 1 and np.ptp(factors[0].numbers) == column.n_rows - 1
    measured = any(c.all_differ for c in numbers) and not levels
    if panel or measured or column.numbers.max() <= 4:
        return False
    # Colours and their counts, or pupils and their marks; codes and counts, or doses and yields.
    if len(factors) == 1 or (numbers and _crossed(factors)):
        raise _are_counts(column)
    return _crossed(factors) or chance_repeats(factors) >= 4 * TELLING_REPEATS


def _crossed(factors: list[Column]) -> bool:
    """Whether the rows are at least half of all the combinations that there could be."""
    return math.prod(len(c.distinct) for c in factors[:64]) <= 2 * factors[0].n_rows


def _are_counts(column: Column) -> AmbiguousFileError:
    total = np.nansum(column.numbers * column.uses)
    yes = Answer(f"Yes, {total:,.0f} observations", {"count_column": column.name})
    question = f"Does {column.name} say how many times each row was observed?"
    return AmbiguousFileError(question, yes, _each_row_once(column))


def _each_row_once(column: Column) -> Answer:
    outcome = f"{counted(column.n_rows, 'observation')}, with {column.name} as a variable"
    told = {"roles": {column.name: "variable"}} if column.evidence == AS_GIVEN else {}
    return Answer(outcome, {"count_column": "", **told})


def find_cross_table(plan: ReadPlan) -> bool:
    """Give the roles of a cross table, if it is said to be one. Asks about any that could be."""
    columns, n = plan.having("", "variable", "id", "count"), len(plan.rows)
    if not plan.options.layout and (n > MAX_LEVELS or plan.options.count_column is not None):
        return False
    labels = columns[:1] + [c for c in columns[1:] if not c.numeric]
    cells = [c for c in columns[1:] if c.numeric]
    filled = [label.filled_down() if label.n_blanks else label for label in labels]
    once_each = bool(filled) and n_combinations(filled) == n
    if plan.options.layout:
        plan.give("variable", "it labels the rows", *(filled if once_each else labels))
        plan.give("count", "the header has levels, and the cells counts", *cells)
        if not plan.having("count"):
            raise InputError("A cross table needs columns of counts. Choose another layout.")
        return True
    plain = len(cells) > 1 and labels + cells == columns and not labels[0].numeric
    if not plain or any(not c.whole or c.binary or COUNT_NAME.fullmatch(c.name) for c in cells):
        return False
    scales = n > 4 and max(np.nanmax(c.numbers) for c in cells) <= 12
    if scales or not once_each:
        return False
    total = sum(np.nansum(c.numbers * c.uses) for c in cells)
    raise AmbiguousFileError(
        "Are the cells counts, as in a cross table?",
        Answer(f"Yes, {total:,.0f} observations", {"layout": "cross"}),
        Answer(f"No, {counted(n, 'observation')}, each column a variable", {"layout": "table"}),
    )


def ask_about_weights(plan: ReadPlan) -> None:
    """Raise a question about a column that may hold survey weights.

    Those are positive and are scaled to a mean of 1, or else vary far more than bodies' weights.
    """
    for column in (c for c in plan.having("") if c.n_values > 2 and not c.type and c.numeric):
        name, known = column.name, ~column.missing
        values, shares = column.numbers[known], column.uses[known] / column.n_known
        if (column.whole and len(values) <= 12) or not 0 <= values.min() <= values.max() < 1e12:
            continue
        mean = shares @ values
        spread = math.sqrt(shares @ (values / mean - 1) ** 2)
        hinted = WEIGHT_NAME.fullmatch(name) and (abs(mean - 1) < 0.25 or spread > 0.4)
        scaled = abs(mean - 1) < 1e-4 and column.n_rows > FEW_ROWS
        if hinted or scaled or SURVEY_WEIGHT_NAME.fullmatch(name):
            raise AmbiguousFileError(
                f"Does {name} hold survey weights? They are not counts, so no test can use them.",
                Answer("Yes, leave them out and count each row once", {"roles": {name: "unused"}}),
                Answer(f"No, {name} is a measurement", {"roles": {name: "variable"}}),
            )
