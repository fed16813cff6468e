"""Whether a row stands for more than one observation: counts, cross tables, shares and weights."""

import math
import re
from collections.abc import Collection

import numpy as np

from ...english import counted
from ...errors import InputError
from ..column import Column
from ..formats.words import BLANK
from ..options import Options
from ..question import AmbiguousFileError, Answer
from .evidence import (
    COUNT_NAME,
    ID_NAME,
    SURE_COUNT_NAME,
    TELLING_REPEATS,
    chance_repeats,
    n_combinations,
)
from .read_plan import Roles

FEW_ROWS = 10  # nobody analyses so few observations, so such a table lists counts
MAX_FACTORS = MAX_LEVELS = 30  # of a table of counts that no name marks
WEIGHT_NAME = re.compile(r"weights?|wt|w|gewicht|poids|peso|重み", re.IGNORECASE)
SURVEY_WEIGHT_NAME = re.compile(
    r"(p|sampl(e|ing)|survey|design|final|post|ps|ip)[ _.-]?(weights?|wts?)|.*wgh?t.*"
    r"|wt(int|mec|ss).*|gewichtung|pond[eé]ra\w+|ウェイト",
    re.IGNORECASE,
)


def find_counts(roles: Roles, options: Options, typed: Collection[str]) -> None:
    """Give a column the role of counts, if it stands beside combinations that are listed once."""
    column = roles.only("count")
    if column is None and options.count_column is None:
        column = _candidate([c for c in roles.having(None) if c.name not in typed])
    if column is None:
        return
    factors = [c for c in roles.having(None, "variable", "item") if c is not column]
    labels = [c for c in roles.having("id") if not (roles.is_told(c) or ID_NAME.fullmatch(c.name))]
    if not (factors := factors or labels[-1:]):
        return
    labelled = factors[0] in labels
    factors = _unmerged(factors)
    # pandas calls the column of groupby(...).size() 0.
    named = COUNT_NAME.fullmatch(column.name) or (column.name == "0" and "1" not in roles.columns)
    holds_counts = _named_column_counts if named else _unnamed_column_counts
    if not roles.is_told(column) and not holds_counts(column, factors):
        return
    roles.columns |= {factor.name: factor for factor in factors}
    roles.give("count", "the other columns list each combination once", column)
    if labelled:
        roles.change("variable", factors[0], "its values are what is counted")
    if options.total is None and not column.whole and column.numbers.min() >= 0:
        shared_out = {"count_column": column.name, "total": ...}
        raise AmbiguousFileError(
            f"The column {column.name} holds shares or weights, not counts, and a test needs to"
            " know how many observations there were. How many were there?",
            Answer(f"That many observations, shared out by {column.name}", shared_out),
            _each_row_once(column),
        )


def _candidate(free: list[Column]) -> Column | None:
    """Return the column with a name for counts, or else the last one that could hold them."""
    for column in (c for c in free if COUNT_NAME.fullmatch(c.name)):
        fits = SURE_COUNT_NAME.fullmatch(column.name) or (column.whole and not column.binary)
        if fits and np.isfinite(column.numbers).mean() >= 0.5:
            return column
    if len(free) > MAX_FACTORS:
        return None
    numbers = [c for c in free if not c.binary and c.numeric and not c.missing.any()]
    return numbers[-1] if numbers and (len(numbers) == 1 or numbers[-1] is free[-1]) else None


def _unmerged(factors: list[Column]) -> list[Column]:
    """Repeat each label in the blanks below it, if that lists all combinations once. Merged cells
    are saved so in CSV."""
    n = len(factors[0].codes)
    first = factors[0]
    if BLANK not in first.distinct[1:] or 2 * first.uses[first.distinct == BLANK].sum() < n:
        return factors
    filled = [c.filled_down() for c in factors]
    return filled if _crossed(filled) and n_combinations(filled) == n else factors


def _named_column_counts(column: Column, factors: list[Column]) -> bool:
    """Weigh a name such as count or n. Wide rows differ anyway, which is then no evidence."""
    n, n_listed = len(column.codes), n_combinations(factors)
    if n_listed == n and (n <= FEW_ROWS or _in_order(column) or _crossed(factors)):
        return True
    # A scale among others, as the trait N is among O, C, E and A.
    alike = not SURE_COUNT_NAME.fullmatch(column.name) and (
        4 * n_listed <= n or any(np.fmax.reduce(c.numbers) == column.numbers.max() for c in factors)
    )
    if alike or (n_listed == n and chance_repeats(factors) >= TELLING_REPEATS):
        return not alike
    raise _are_counts(column)


def _unnamed_column_counts(column: Column, factors: list[Column]) -> bool:
    """Weigh a column of counts, or of shares that add up to 1 or 100, under any other name."""
    total = column.numbers @ column.uses
    shares = not column.whole and any(math.isclose(total, x, rel_tol=0.005) for x in (1, 100))
    if not shares and not (column.whole and column.numbers.max() > 4):
        return False
    words = [c.in_words or c.binary for c in factors]
    panel = any(ID_NAME.fullmatch(c.name) or len(c.distinct) > MAX_LEVELS for c in factors)
    measured = any(c.all_differ and not word for c, word in zip(factors, words, strict=True))
    if ((panel or measured) and not shares) or n_combinations(factors) < len(column.codes):
        return False
    if len(factors) == 1 and not shares:  # colours and their counts, or pupils and their marks
        raise _are_counts(column)
    crossed = all(words) and _crossed(factors)
    return shares or crossed or chance_repeats(factors) >= 4 * TELLING_REPEATS


def _are_counts(column: Column) -> AmbiguousFileError:
    total = np.nansum(column.numbers * column.uses)
    return AmbiguousFileError(
        f"Does {column.name} say how many times each row was observed?",
        Answer(f"Yes, {total:,.0f} observations", {"count_column": column.name}),
        _each_row_once(column),
    )


def _crossed(factors: list[Column]) -> bool:
    """Whether the rows are at least half of all the combinations that there could be."""
    return math.prod(len(c.distinct) for c in factors[:64]) <= 2 * len(factors[0].codes)


def _in_order(column: Column) -> bool:
    """Whether it falls from row to row, as value_counts() leaves it."""
    return bool((np.diff(column.numbers[column.codes]) <= 0).all())


def _each_row_once(column: Column) -> Answer:
    outcome = f"{counted(len(column.codes), 'observation')}, with {column.name} as a variable"
    return Answer(outcome, {"count_column": ""})


def find_cross_table(roles: Roles, options: Options) -> bool:
    """Give the roles of a cross table, if it is said to be one. Asks about any that could be."""
    columns = roles.having(None, "variable", "id", "count")
    if options.layout is None and (
        len(columns[0].codes) > MAX_LEVELS or options.count_column is not None
    ):
        return False
    labels = [c for c in columns if c is columns[0] or not c.numeric]
    cells = [c for c in columns if c not in labels]
    if options.layout == "cross":
        for column in labels:
            if not roles.is_told(column):
                roles.change("variable", column, "it labels the rows")
        for column in cells:
            if not roles.is_told(column):
                roles.change("count", column, "its name is a level, and its cells are counts")
        if not roles.having("count"):
            raise InputError("A cross table needs columns of counts. Choose another layout.")
        return True
    n = len(columns[0].codes)
    plain = len(cells) > 1 and labels == columns[: len(labels)] and not labels[0].numeric
    if not plain or any(not c.whole or c.binary or COUNT_NAME.fullmatch(c.name) for c in cells):
        return False
    largest = max(np.nanmax(c.numbers) for c in cells)
    if n_combinations([c.filled_down() for c in labels]) < n or (n > 4 and largest <= 12):
        return False
    total = sum(np.nansum(c.numbers * c.uses) for c in cells)
    raise AmbiguousFileError(
        "Are the cells counts, as in a cross table?",
        Answer(f"Yes, {total:,.0f} observations", {"layout": "cross"}),
        Answer(
            f"No, {counted(n, 'observation')}, with each column a variable", {"layout": "table"}
        ),
    )


def ask_about_weights(roles: Roles, typed: Collection[str]) -> None:
    """Raise a question about a column that may hold survey weights.

    Those are positive and are scaled to a mean of 1, or else vary far more than bodies' weights.
    """
    for column in roles.having(None):
        few = column.n_values < 3 or (column.whole and column.n_values <= 12)
        if few or column.name in typed or not column.numeric:
            continue
        values, uses = column.numbers[~column.missing], column.uses[~column.missing]
        if not 0 <= values.min() <= values.max() < 1e12:
            continue
        mean = np.average(values, weights=uses)
        spread = math.sqrt(np.average((values / mean - 1) ** 2, weights=uses))
        hinted = WEIGHT_NAME.fullmatch(column.name) and (abs(mean - 1) < 0.25 or spread > 0.4)
        scaled = abs(mean - 1) < 1e-4 and uses.sum() > FEW_ROWS
        if hinted or scaled or SURVEY_WEIGHT_NAME.fullmatch(column.name):
            raise AmbiguousFileError(
                f"Does {column.name} hold survey weights? They are not counts, so no test can use"
                " them as such.",
                Answer(
                    "Yes, leave them out and count each row once",
                    {"roles": {column.name: "unused"}},
                ),
                Answer(f"No, {column.name} is a measurement", {"roles": {column.name: "variable"}}),
            )
