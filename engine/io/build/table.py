"""A table's columns to items: yes/no, categories, integers, ordered levels and bins."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse

from ...arrays import Integers, offsets_of
from ...data.limits import check_names, check_size
from ...data.patterns import Context, Item, Measurement, Records
from ...english import listed
from ...errors import InputError
from ..column import Column
from ..formats.words import BLANK, MARKS, Words, merge_spellings
from ..plan.read_plan import ReadPlan
from .baskets import list_members
from .numbers import as_counts, as_truths, row_counts

CROSS_COLUMN = "column"  # the variable whose levels head a cross table

Entries = tuple[Integers, Integers, Integers]  # rows and values item by item, and each's number


def table_records(plan: ReadPlan, notes: list[str]) -> Records:
    """Code each variable as its type says."""
    crossed = plan.layout == "cross"
    variables, counts = _melted(plan) if crossed else (plan.having("variable"), row_counts(plan))
    check_names(sum(len(v.name) * v.n_values for v in variables if v.type == "categories"))
    rule, own_bins = plan.options.missing or "drop", dict(plan.by_column(plan.options.bins))
    items: list[Item] = []
    gaps: dict[str, Entries] = {}
    entries, measurements, first_note = [], {}, len(notes)
    for column in variables:
        new, held = _coded(column, counts, plan, notes)
        entries.append(held)
        blank_is_no = column.type in ("ticks", "list")
        missing = column.missing & (column.distinct != BLANK) if blank_is_no else column.missing
        if missing.any() and rule == "drop":
            names = [item.variable for item in new] or [column.name]
            gaps |= dict.fromkeys(names, _entries(column, missing))
        elif missing.any() and rule == "level":
            new.append(Item(f"{column.name}=missing", column.name, ("known", "missing")))
            entries.append(_entries(column, missing))
        if (
            column.type == "bins"
            and column not in own_bins
            and (rule == "drop" or not missing.any())
        ):
            measurements[column.name] = _measurement(column)
        items += new
        check_size("items", len(items))
    if not items:
        raise InputError("No column varies, so there are no items. Check the layout and header.")
    notes[first_note:] = _condensed(notes[first_note:])
    if rule != "drop" and any(column.missing.any() for column in variables):
        notes.append(f"Missing values are read as {'a level' if rule == 'level' else 0}.")
    rows, values, lengths = map(np.concatenate, zip(*entries, *gaps.values(), strict=True))
    shape = (len(counts), len(lengths))
    matrix = sparse.csc_array((values, rows, offsets_of(lengths).astype(np.int32)), shape).tocsr()
    context = Context(matrix, counts, measurements=measurements) if measurements else None
    return Records(_named_apart(items), matrix, counts, tuple(gaps), context)


def _melted(plan: ReadPlan) -> tuple[list[Column], Integers]:
    """Return a cross table's variables and counts with a row for each cell. A blank counts 0."""
    cells = plan.having("count")
    rows, labels = np.tile(plan.rows, len(cells)), plan.having("variable")
    variables = [replace(v, codes=np.tile(v.codes, len(cells)), rows=rows) for v in labels]
    words, codes = Words.clean(pa.array([column.name for column in cells], pa.large_string()))
    heading = Column.of(CROSS_COLUMN, np.repeat(codes, len(plan.rows)), rows, words)
    counts = np.concatenate([as_counts(column, blank_is_zero=True) for column in cells])
    return [*variables, replace(heading, type="categories")], counts


def _measurement(column: Column) -> Measurement:
    numbers, place = column.numbers[column.order], np.full(len(column.distinct), -1, np.int32)
    new = np.append(True, numbers[1:] > numbers[:-1])  # 7 and 7.0 are two words
    place[column.order] = np.cumsum(new) - 1
    return Measurement(numbers[new], place[column.codes])


def _entries(column: Column, values: NDArray[Any]) -> Entries:
    """Return the entries of one item, given its value for each word."""
    values = np.where(values > 0, values, 0)
    values = values.astype(np.int8 if values.max() < 128 else np.int32)
    rows = np.flatnonzero((values > 0).take(column.codes)).astype(np.int32)
    return rows, values[column.codes[rows]], np.array([len(rows)])


def _coded(
    column: Column, counts: Integers, plan: ReadPlan, notes: list[str]
) -> tuple[list[Item], Entries]:
    name, levels = column.name, column.levels if column.type == "ordered" else ()
    match column.type:
        case "categories":
            return _categories(column, counts, plan.options.match_case, notes)
        case "list":
            members, held = list_members(column, plan, notes)
            prefix = f"{name}: " * (sum(c.type == "list" for c in plan.columns.values()) > 1)
            items, held = [Item(prefix + m.name, prefix + m.name) for m in members], held.tocsc()
            return items, (held.indices, held.data, np.diff(held.indptr))
        case "yes/no":
            return [Item(name, name)], _entries(column, as_truths(column))
        case "ticks":
            name = column.examples[0] if _is_checkbox(column, plan) else name
            return [Item(name, name)], _entries(column, ~column.missing)
        case "integer":
            values = column.numbers
            whole = (values % 1 == 0) & (values >= 0) & (values < 2**31)
            column.refuse(~whole & ~column.missing, "which is no whole number from 0 up.")
        case "ordered":
            rank = {level.lower(): float(value) for value, level in enumerate(levels)}
            values = np.array([rank.get(text.lower(), np.nan) for text in column.texts])
            column.refuse(column.unread(values), "which is not among its ordered levels. Add it.")
        case "bins":  # a bin holds its upper end, and its label says so
            ends = [f"{cut:.10g}" for cut in column.cuts]
            levels = (f"≤{ends[0]}", *(f">{a} and ≤{b}" for a, b in pairwise(ends)), f">{ends[-1]}")
            values = np.searchsorted(column.cuts, column.numbers).astype(float)
            notes.append(f"Cut into bins: {name} at {' | '.join(ends)}.")
    return [Item(name, name, levels, ordered=True)], _entries(column, values * ~column.missing)


def _is_checkbox(column: Column, plan: ReadPlan) -> bool:
    """Whether a column of ticks goes by its word: one question may head several such columns."""
    if not plan.outline.unnamed or not column.in_words or column.among(MARKS).any():
        return False
    at = plan.outline.names.index(column.name)
    return not plan.outline.unnamed.isdisjoint(plan.outline.names[at : at + 2])


def _categories(
    column: Column, counts: Integers, match_case: bool, notes: list[str]
) -> tuple[list[Item], Entries]:
    """Return an item for each level but the commonest."""
    name, known = column.name, ~column.missing
    if not known.any():
        raise InputError(f"Every value of {name} is missing. Leave that column out.")
    check_size("items", column.n_values)
    uses = np.bincount(column.codes, counts, len(known))[known]
    texts = column.words.take(column.distinct[known])
    levels, place, merged = merge_spellings(texts, uses, match_case)
    baseline = levels.pop(commonest := int(np.bincount(place, uses).argmax()))
    notes += [*merged, f"Baseline level, the commonest: {name}={baseline}."]
    item = np.full(len(known), -1)
    item[known] = np.where(place == commonest, -1, place - (place > commonest))
    rows = np.flatnonzero((item >= 0)[column.codes]).astype(np.int32)
    item = item[column.codes[rows]]
    lengths, ones = np.bincount(item, minlength=len(levels)), np.ones(len(rows), np.int8)
    items = [Item(f"{name}={level}", name, (baseline, level)) for level in levels]
    return items, (rows[np.argsort(item, kind="stable")], ones, lengths)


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
    for opening, _, detail in (note.partition(": ") for note in notes):
        groups.setdefault(opening, []).append(detail.removesuffix("."))
    return [f"{opening}: {listed(details, 8)}." for opening, details in groups.items()]
