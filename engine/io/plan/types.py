"""The type of each variable of a table: yes/no, integer, bins, categories, ordered or list."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...errors import InputError
from ..column import Column, find_names
from ..formats.words import BLANK
from ..options import Options
from ..question import AmbiguousFileError, Answer
from .evidence import ID_NAME
from .lists import any_mark, list_mark
from .read_plan import AS_GIVEN, ColumnPlan, Roles

DEFAULT_BINS, MAX_BINS = 3, 100
MAX_INTEGER_LEVELS = 12  # beside categories, a wider integer (an age, say) is a measurement


def told_types(names: list[str], options: Options) -> dict[str, ColumnPlan]:
    """Return the types that the options give to columns, by the columns' own names."""
    told: list[tuple[str, str, tuple[str, ...]]] = []
    told += [(name, "categories", ()) for name in options.categorical]
    told += [(name, "ordered", tuple(map(str, order))) for name, order in options.ordered.items()]
    told += [(name, "bins", ()) for name in options.bins]
    levels = {name: order for name, _, order in told}
    told += [(name, kind, levels.get(name, ())) for name, kind in options.types.items()]
    found = find_names(names, [name for name, *_ in told])
    return {
        name: ColumnPlan(name, "variable", AS_GIVEN, None, kind, order)
        for name, (_, kind, order) in zip(found, told, strict=True)
    }


def plan_variables(
    roles: Roles,
    told: Mapping[str, ColumnPlan],
    orders: Mapping[str, Sequence[str]],
    options: Options,
    notes: list[str],
) -> list[ColumnPlan]:
    """Type every column that has no other role. `orders` are those that the data declares."""
    columns = roles.having(None, "variable")
    bins = dict(
        zip(find_names(list(roles.columns), list(options.bins)), options.bins.values(), strict=True)
    )
    all_integers = all(column.binary or column.whole for column in columns)
    ticked = _tick_columns(columns) if options.missing is None else set()
    if ticked:
        notes.append("Where a column marks only what is present, a blank is read as no (missing).")
    plans = []
    for column in columns:
        if column.name in told:
            plan = replace(told[column.name], cells=column)
        elif column.name in orders:
            plan = _typed(column, "ordered", "its levels have an order", tuple(orders[column.name]))
        elif column.name in ticked:
            plan = _typed(column, "ticks", "it holds nothing but ticks and blanks")
        else:
            plan = _recognised(column, all_integers, options)
        if plan.type == "bins":
            plan = replace(
                plan, cuts=_cuts(column, bins.get(plan.name, DEFAULT_BINS), roles.having("count"))
            )
        elif plan.type == "ordered" and not plan.levels:
            plan = replace(plan, levels=_in_order(column))
        elif plan.type == "list":
            plan = replace(plan, mark=any_mark(column))
        plans.append(plan)
    return plans


def _typed(column: Column, kind: str, evidence: str, levels: tuple[str, ...] = ()) -> ColumnPlan:
    return ColumnPlan(column.name, "variable", evidence, column, kind, levels)


def _tick_columns(columns: list[Column]) -> set[str]:
    """Return the columns of ticks and blanks. Beside one that says no, blanks must be common."""
    if not any(BLANK in c.distinct for c in columns):
        return set()
    marked = [c for c in columns if c.words.ticks[c.distinct[~c.missing]].all()]
    if any(column.binary and (column.truths == 0).any() for column in columns):
        marked = [
            c for c in marked if c.uses[c.distinct == BLANK].sum() >= max(3, len(c.codes) / 5)
        ]
    return {c.name for c in marked} if any(BLANK in c.distinct for c in marked) else set()


def _recognised(column: Column, all_integers: bool, options: Options) -> ColumnPlan:
    few = column.n_values <= MAX_INTEGER_LEVELS
    if column.binary:
        return _typed(column, "yes/no", "it holds only yes and no, or 1 and 0")
    if column.numeric and few and column.words.bounds[column.distinct].any():
        return _typed(column, "ordered", "it holds a few numbers, and bounds such as 4+")
    if column.whole and ID_NAME.fullmatch(column.name) and options.id_columns is None:
        return _typed(column, "categories", "it is named like an id, so its numbers are codes")
    plain = np.isfinite(column.words.numbers[column.distinct]).any()  # not amounts such as 29%
    if column.whole and (few or (all_integers and plain)):
        return _typed(column, "integer", "it holds whole numbers from 0 up")
    if column.numeric:
        return _typed(column, "bins", "it holds measurements")
    if list_mark(column):
        return _typed(column, "list", "its cells are lists")
    _ask_about_stray_words(column, options)
    return _typed(column, "categories", f"it holds {column.n_values:,} different words")


def _ask_about_stray_words(column: Column, options: Options) -> None:
    """One typing slip must not turn a column of numbers into categories."""
    strays = column.strays
    values = ~strays & ~column.missing
    n_strays, n_values = column.uses[strays].sum(), column.uses[values].sum()
    letter = values.sum() == 1 and np.isnan(column.numbers[values][0])  # F among M, say
    slips = n_strays <= max(1, 0.02 * n_values) and n_values >= 3 and not letter
    if strays.any() and (slips or values.sum() > max(MAX_INTEGER_LEVELS, 5 * strays.sum())):
        words = [*(options.missing_values or ()), *column.words.take(column.distinct[strays])]
        raise AmbiguousFileError(
            f"{column.place(strays)} among numbers or yes/no values. What is it?",
            Answer("A missing value", {"missing_values": words}),
            Answer(
                f"One of {column.n_values:,} categories", {"types": {column.name: "categories"}}
            ),
        )


def _in_order(column: Column) -> tuple[str, ...]:
    """Order a column's words by their numbers, with <5 before 5 before 5+, or else by the file."""
    numbers = np.nan_to_num(column.numbers, nan=np.inf)
    ranked = sorted(
        (number, (text[0] in ">≥" or text[-1] == "+") - (text[0] in "<≤"), at, text)
        for at, (number, text) in enumerate(zip(numbers, column.texts, strict=True))
        if not column.missing[at]
    )
    return tuple(text for *_, text in ranked)


def _cuts(column: Column, bins: int | Sequence[float], counts: list[Column]) -> tuple[float, ...]:
    """Return the given cut points, or those of a number of bins with about equal counts."""
    if not column.numeric or not column.n_values:
        raise column.refuse(
            np.isnan(column.numbers) & ~column.missing,
            ", and only numbers go into bins. Correct it.",
        )
    if not isinstance(bins, int | np.integer):
        cuts = np.unique(np.asarray(bins, float))
        if not len(cuts) or not np.isfinite(cuts).all():
            raise InputError(f"The cut points of {column.name} are not numbers. Give one or more.")
        return tuple(cuts.tolist())
    if not 2 <= bins <= MAX_BINS:
        raise InputError(f"{column.name} cannot have {bins} bins. Choose 2 to {MAX_BINS}.")
    known = ~column.missing
    weights = sum(np.nan_to_num(np.abs(c.numbers))[c.codes] for c in counts) if counts else None
    numbers, uses = column.numbers[known], np.bincount(column.codes, weights)[known] + 1e-9
    cuts = np.quantile(
        numbers, np.arange(1, bins) / bins - 1e-9, weights=uses, method="inverted_cdf"
    )
    below_top = numbers[numbers < numbers.max()]
    return tuple(np.unique(np.minimum(cuts, below_top.max() if len(below_top) else cuts)).tolist())
