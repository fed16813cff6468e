"""A table's columns to items: yes/no, categories, integers, ordered levels and bins."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pyarrow as pa
from scipy import sparse

from ...arrays import Floats, Integers, offsets_of
from ...data.limits import check_names, check_size
from ...data.patterns import Context, Item, Measurement, Records
from ...english import listed
from ...errors import InputError
from ..column import Column, find_names
from ..formats.words import BLANK, Words, merge_spellings
from ..plan.read_plan import ColumnPlan, ReadPlan
from .baskets import list_members, row_counts

CROSS_COLUMN = "column"  # the variable whose levels head a cross table


@dataclass(frozen=True)
class _Coding:
    """For each distinct word of a column: which of `items` it sets, and to what value."""

    items: list[Item]
    item: Integers
    value: Integers


def table_records(plan: ReadPlan, notes: list[str]) -> Records:
    """Code each variable as its type says."""
    variables, counts = (
        _melted(plan) if plan.layout == "cross" else (plan.having("variable"), row_counts(plan))
    )
    rule, n_lists = plan.options.missing, sum(v.type == "list" for v in variables)
    own_bins = find_names([c.name for c in plan.columns], list(plan.options.bins))
    check_names(sum(len(v.name) * v.column.n_values for v in variables if v.type == "categories"))
    items: list[Item] = []
    details: list[str] = []
    gaps: dict[str, Integers] = {}
    entries, measurements = [], {}
    for variable in variables:
        column, name = variable.column, variable.name
        missing = column.missing
        if variable.type in ("ticks", "list"):
            missing = missing & (column.distinct != BLANK)
        if variable.type == "list":
            members, held = list_members(variable, plan, details)
            names = [f"{name}: " * (n_lists > 1) + member.name for member in members]
            new = [Item(member, member) for member in names]
            held = held.tocsc()
            entries.append((held.indices, held.data, np.diff(held.indptr)))
        else:
            coding = _coding(variable, counts, plan.options.match_case, details)
            if missing.any() and rule == "level":
                extra = Item(f"{name}=missing", name, ("known", "missing"))
                item = np.where(missing, len(coding.items), coding.item)
                coding = _Coding([*coding.items, extra], item, coding.value | missing)
            new = coding.items
            entries.append(_entries(column, coding))
        if missing.any() and rule in (None, "drop"):
            rows = np.flatnonzero(missing[column.codes]).astype(np.int32)
            gaps |= dict.fromkeys([item.variable for item in new] or [name], rows)
        if variable.type == "bins" and name not in own_bins and (name in gaps or not missing.any()):
            measurements[name] = _measurement(column)
        items += new
        check_size("items", len(items))
    if not items:
        raise InputError("No column varies, so there are no items. Check the layout and header.")
    if rule in ("level", "zero") and any(v.column.missing.any() for v in variables):
        details.append(f"Missing values are read as {'a level' if rule == 'level' else 0}.")
    notes += _condensed(details)
    entries += [
        (rows, np.ones(len(rows), np.int8), np.array([len(rows)])) for rows in gaps.values()
    ]
    rows, values, lengths = (np.concatenate(parts) for parts in zip(*entries, strict=True))
    shape = (len(counts), len(lengths))
    matrix = sparse.csc_array((values, rows, offsets_of(lengths).astype(np.int32)), shape).tocsr()
    context = Context(matrix, counts, measurements=measurements) if measurements else None
    return Records(_named_apart(items), matrix, counts, tuple(gaps), context)


def _melted(plan: ReadPlan) -> tuple[list[ColumnPlan], Integers]:
    """Return a cross table's variables and counts with a row for each cell. A blank counts 0."""
    cells = [count.column for count in plan.having("count")]
    rows = np.tile(plan.rows, len(cells))
    variables = [
        replace(v, cells=replace(v.column, codes=np.tile(v.column.codes, len(cells)), rows=rows))
        for v in plan.having("variable")
    ]
    words, codes = Words.clean(pa.array([column.name for column in cells], pa.large_string()))
    heading = Column.of(CROSS_COLUMN, np.repeat(codes, len(plan.rows)), rows, words)
    counts = np.concatenate([column.as_counts(blank_is_zero=True) for column in cells])
    return [*variables, ColumnPlan(CROSS_COLUMN, "variable", "", heading, "categories")], counts


def _measurement(column: Column) -> Measurement:
    values = np.unique(column.numbers[~column.missing])
    place = np.where(column.missing, -1, np.searchsorted(values, column.numbers))
    return Measurement(values, place.astype(np.int32)[column.codes])


def _entries(column: Column, coding: _Coding) -> tuple[Integers, Integers, Integers]:
    """Rows and values item by item, and how many each item has."""
    rows = np.flatnonzero((coding.value > 0).take(column.codes)).astype(np.int32)
    lengths = np.full(len(coding.items), len(rows))
    if len(coding.items) > 1:
        item = coding.item[column.codes[rows]]
        rows, lengths = (
            rows[np.argsort(item, kind="stable")],
            np.bincount(item, minlength=len(lengths)),
        )
    narrow = coding.value.astype(np.int8 if coding.value.max() < 128 else np.int32)
    return rows, narrow[column.codes[rows]], lengths


def _coding(variable: ColumnPlan, counts: Integers, match_case: bool, notes: list[str]) -> _Coding:
    column, name = variable.column, variable.name
    match variable.type:
        case "yes/no":
            return _single(Item(name, name), column.truths if column.binary else column.as_truths())
        case "ticks":
            return _single(Item(name, name), (~column.missing).astype(float))
        case "integer":
            if not column.whole:
                bad = ~(column.numbers % 1 == 0) | (column.numbers < 0) | (column.numbers >= 2**31)
                raise column.refuse(bad & ~column.missing, ", which is no whole number from 0 up.")
            return _single(Item(name, name, (), ordered=True), column.numbers)
        case "ordered":
            return _ordered(column, variable.levels)
        case "bins":
            return _binned(column, variable.cuts, notes)
    return _categorical(column, counts, match_case, notes)


def _single(item: Item, values: Floats) -> _Coding:
    value = np.where(np.isnan(values), 0, values).astype(np.int32)
    return _Coding([item], np.zeros(len(values), np.int32), value)


def _categorical(column: Column, counts: Integers, match_case: bool, notes: list[str]) -> _Coding:
    known = ~column.missing
    if not known.any():
        raise InputError(f"Every value of {column.name} is missing. Leave that column out.")
    check_size("items", column.n_values)
    uses = np.bincount(column.codes, counts, len(known))[known]
    levels, place, merged = merge_spellings(
        column.words.take(column.distinct[known]), uses, match_case
    )
    commonest = int(np.argmax(np.bincount(place, uses)))
    level = np.full(len(known), commonest)
    level[known] = place
    reference = levels.pop(commonest)
    items = [Item(f"{column.name}={text}", column.name, (reference, text)) for text in levels]
    notes += [*merged, f"Baseline level, the commonest: {column.name}={reference}."]
    return _Coding(items, level - (level > commonest), (level != commonest).astype(np.int32))


def _ordered(column: Column, levels: tuple[str, ...]) -> _Coding:
    rank = {level.lower(): float(value) for value, level in enumerate(levels)}
    values = np.array([rank.get(text.lower(), np.nan) for text in column.texts])
    values[column.missing] = np.nan
    if not column.fits(values):
        unlisted = np.isnan(values) & ~column.missing
        raise column.refuse(unlisted, ", which is not among its ordered levels. Add it to them.")
    return _single(Item(column.name, column.name, levels, ordered=True), values)


def _binned(column: Column, cuts: tuple[float, ...], notes: list[str]) -> _Coding:
    """A bin holds its upper end, and its label says so."""
    ends = [f"{cut:.10g}" for cut in cuts]
    levels = (f"≤{ends[0]}", *(f">{a} and ≤{b}" for a, b in pairwise(ends)), f">{ends[-1]}")
    values = np.where(column.missing, np.nan, np.searchsorted(cuts, column.numbers))
    notes.append(f"Cut into bins: {column.name} at {' | '.join(ends)}.")
    return _single(Item(column.name, column.name, levels, ordered=True), values)


def _named_apart(items: list[Item]) -> tuple[Item, ...]:
    """A column called `a=b` must not pass for level b of column a."""
    named: dict[str, Item] = {}
    for item in items:
        while item.name in named:
            item = replace(item, name=item.name + "′")
        named[item.name] = item
    return tuple(named.values())


def _condensed(notes: list[str]) -> list[str]:
    """One sentence for all the notes that open alike."""
    groups: dict[str, list[str]] = {}
    for note in notes:
        opening, _, detail = note.partition(": ")
        groups.setdefault(opening, []).append(detail.removesuffix("."))
    return [
        f"{opening}: {listed(details, 8)}." if details[0] else opening
        for opening, details in groups.items()
    ]
