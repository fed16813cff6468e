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
MAX_CROSS_LEVELS = 30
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
    n, evidence = len(column.codes), ""
    if not roles.is_told(column) and not (evidence := _count_evidence(column, factors, roles)):
        return
    if n_combinations(factors) < n:  # as merged cells are saved in CSV
        filled = [c.filled_down() if c.distinct[0] != BLANK else c for c in factors]
        if n_combinations(filled) == n:
            roles.columns |= {c.name: c for c in filled}
    roles.give("count", evidence, column)
    if factors[0] in labels:
        roles.change("variable", factors[0], "its values are what is counted")
    if options.total is None and column.numeric and not column.whole and column.numbers.min() >= 0:
        raise AmbiguousFileError(
            f"{column.name} holds shares or weights, not counts, and a test needs to know how many"
            " observations there were. How many were there?",
            Answer(
                f"That many observations, shared out by {column.name}",
                {"count_column": column.name, "total": ...},
            ),
            _each_row_once(column),
        )


def _candidate(free: list[Column]) -> Column | None:
    """Return the column with a name for counts, or else the last one that could hold them."""
    for column in free:
        name = column.name
        if (
            COUNT_NAME.fullmatch(name)
            and np.isfinite(column.numbers).mean() >= 0.5
            and (SURE_COUNT_NAME.fullmatch(name) or (column.whole and not column.binary))
        ):
            return column
    numbers = [c for c in free[-40:] if not c.binary and c.numeric and not c.missing.any()]
    return numbers[-1] if numbers and (len(numbers) == 1 or numbers[-1] is free[-1]) else None


def _count_evidence(column: Column, factors: list[Column], roles: Roles) -> str:
    """Say why the column holds counts, or return "". Raises a question if it is open."""
    n, sure = len(column.codes), bool(SURE_COUNT_NAME.fullmatch(column.name))
    shares = not column.whole and any(
        math.isclose(column.numbers @ column.uses, whole, rel_tol=0.005) for whole in (1, 100)
    )
    # pandas calls the column of groupby(...).size() 0.
    named = bool(COUNT_NAME.fullmatch(column.name)) or (
        column.name == "0" and "1" not in roles.columns
    )
    if not (named or shares or (column.whole and column.numbers.max() > 4)) or (
        not named and len(factors) > 30
    ):
        return ""
    n_listed = n_combinations(factors)
    if n_listed < n and any(BLANK in c.distinct[1:] for c in factors):
        filled = [c.filled_down() for c in factors]
        if n_combinations(filled) == n and _crossed(filled):
            factors, n_listed = filled, n
    once, why = n_listed == n, "the other columns list each combination once"
    if once and (shares or (named and (n <= FEW_ROWS or _in_order(column)))):
        return why
    telling = _crossed(factors) or chance_repeats(factors) >= TELLING_REPEATS
    alike = any(
        c.whole and not c.binary and c.numbers.max() == column.numbers.max() for c in factors[:50]
    )
    if once and named and telling and (sure or not alike or _crossed(factors)):
        return why
    if not named:
        panel = any(
            ID_NAME.fullmatch(c.name) or len(c.distinct) > MAX_CROSS_LEVELS for c in factors
        )
        if (
            not once
            or panel
            or not all(c.in_words or c.binary or not c.all_differ for c in factors)
        ):
            return ""
        if len(factors) > 1:
            in_words = all(c.in_words or c.binary for c in factors)
            return why * (
                (in_words and _crossed(factors)) or chance_repeats(factors) >= 4 * TELLING_REPEATS
            )
    elif not sure and (alike or 4 * n_listed <= n):
        return ""
    total = f"{np.nansum(column.numbers * column.uses):,.0f}"
    raise AmbiguousFileError(
        f"Does {column.name} say how many times each row was observed?",
        Answer(f"Yes, {total} observations", {"count_column": column.name}),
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
        len(columns[0].codes) > MAX_CROSS_LEVELS or options.count_column is not None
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
        if column.n_values < 3 or column.name in typed or not column.numeric:
            continue
        values, uses = column.numbers[~column.missing], column.uses[~column.missing]
        if not 0 <= values.min() <= values.max() < 1e12 or (column.whole and column.n_values <= 12):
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
