"""A table's columns to items: yes/no, categories, integers, ordered levels and bins."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np
from scipy import sparse

from ..arrays import Flags, Floats, Integers, offsets_of
from ..english import listed
from ..errors import InputError
from .column import Column, find_names
from .limits import check_names, check_size
from .options import Options
from .patterns import Context, Item, Measurement, Records
from .reading import Reading
from .table import Table
from .words import BLANK, merge_spellings

DEFAULT_BINS = 3
MAX_BINS = 100
MAX_INTEGER_LEVELS = 12  # beside categories, a wider integer (an age, say) is a measurement


@dataclass(frozen=True)
class _Coding:
    """For each distinct word of a column: which of `items` it sets, and to what value."""

    items: list[Item]
    item: Integers
    value: Integers
    notes: list[str] = field(default_factory=list)
    binned: bool = False


def table_records(table: Table, reading: Reading, options: Options) -> tuple[Records, list[str]]:
    columns = [
        c
        for c in table.columns.values()
        if c.name not in (reading.count_column, *reading.id_columns)
    ]
    counts = np.ones(table.n_rows, np.int64)
    if reading.count_column:
        counts = table.columns[reading.count_column].as_counts()
    names = list(table.columns)
    options = replace(
        options,
        categorical=find_names(names, options.categorical),
        ordered=dict(
            zip(find_names(names, list(options.ordered)), options.ordered.values(), strict=True)
        ),
        bins=dict(zip(find_names(names, list(options.bins)), options.bins.values(), strict=True)),
    )
    notes = []
    ticked = _tick_columns(columns) if options.missing is None else set()
    if ticked:
        notes.append("The table marks only what is present, so a blank is read as no (missing).")
    check_names(
        sum(
            len(c.name) * c.n_values
            for c in columns
            if c.name in options.categorical or not c.fits(c.numbers)
        )
    )
    all_integers = all(column.binary or column.whole for column in columns)

    items: list[Item] = []
    entries, gaps, measurements = [], {}, {}
    for column in columns:
        missing = column.missing
        if column.name in ticked:
            coding = _single(Item(column.name, column.name), (~missing).astype(float))
            missing = missing & (column.distinct != BLANK)
        else:
            coding = _code(column, counts, options, all_integers)
            if (
                coding.binned
                and column.name not in options.bins
                and (not missing.any() or options.missing in (None, "drop"))
            ):
                measurements[column.name] = _measurement(column)
        if missing.any() and options.missing == "level":
            extra = Item(f"{column.name}=missing", column.name, ("known", "missing"))
            item, value = np.where(missing, len(coding.items), coding.item), coding.value | missing
            coding = _Coding([*coding.items, extra], item, value, coding.notes)
        elif missing.any() and options.missing != "zero":
            gaps[column.name] = np.flatnonzero(missing[column.codes]).astype(np.int32)
        entries.append(_entries(column, coding))
        items += coding.items
        notes += coding.notes
        check_size("items", len(items))
    if not items:
        raise InputError(
            "No column varies, so there are no items. Check the layout and the header."
        )
    if options.missing in ("level", "zero") and any(column.missing.any() for column in columns):
        notes.append(
            f"Missing values are read as {'a level' if options.missing == 'level' else 0}."
        )
    entries += [
        (rows, np.ones(len(rows), np.int8), np.array([len(rows)])) for rows in gaps.values()
    ]
    rows, values, lengths = (np.concatenate(parts) for parts in zip(*entries, strict=True))
    shape = (table.n_rows, len(lengths))
    matrix = sparse.csc_array((values, rows, offsets_of(lengths).astype(np.int32)), shape).tocsr()
    context = Context(matrix, counts, measurements=measurements) if measurements else None
    return Records(_named_apart(items), matrix, counts, tuple(gaps), context), _condensed(notes)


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


def _tick_columns(columns: list[Column]) -> set[str]:
    """Columns of marks and blanks, in a table where no column ever says no."""
    if any(column.binary and (column.truths == 0).any() for column in columns):
        return set()
    marked = [c for c in columns if c.words.ticks[c.distinct[~c.missing]].all()]
    return {c.name for c in marked} if any(BLANK in c.distinct for c in marked) else set()


def _code(column: Column, counts: Integers, options: Options, all_integers: bool) -> _Coding:
    name = column.name
    if name in options.bins:
        return _binned(column, counts, options.bins[name])
    if name in options.ordered:
        return _ordered(column, options.ordered[name])
    if name not in options.categorical:
        if column.binary:
            return _single(Item(name, name), column.truths)
        if column.whole and (all_integers or column.n_values <= MAX_INTEGER_LEVELS):
            return _single(Item(name, name, (), ordered=True), column.numbers)
        if column.fits(column.numbers):
            return _binned(column, counts, DEFAULT_BINS)
        _refuse_stray_text(column)
    return _categorical(column, counts, options.match_case)


def _single(item: Item, values: Floats, notes: Sequence[str] = ()) -> _Coding:
    value = np.where(np.isnan(values), 0, values).astype(np.int32)
    return _Coding([item], np.zeros(len(values), np.int32), value, list(notes))


def _refuse_stray_text(column: Column) -> None:
    """One typing slip must not turn a column of numbers into categories."""
    stray: Flags = np.isnan(column.numbers) & np.isnan(column.truths) & ~column.missing
    n_stray, n_proper = column.uses[stray].sum(), column.uses[~stray & ~column.missing].sum()
    values = ~stray & ~column.missing
    letter = values.sum() == 1 and np.isnan(column.numbers[values][0])  # F among M, say
    if n_stray <= max(1, 0.02 * n_proper) and n_proper >= 3 and not letter:
        raise column.refuse(
            stray,
            " among numbers or yes/no values. Correct it, or read that column as categorical.",
        )


def _categorical(column: Column, counts: Integers, match_case: bool) -> _Coding:
    known = ~column.missing
    check_size("items", column.n_values)
    uses = np.bincount(column.codes, counts, len(known))[known]
    levels, place, notes = merge_spellings(
        column.words.take(column.distinct[known]), uses, match_case
    )
    commonest = int(np.argmax(np.bincount(place, uses)))
    level = np.full(len(known), commonest)
    level[known] = place
    reference = levels.pop(commonest)
    items = [Item(f"{column.name}={text}", column.name, (reference, text)) for text in levels]
    notes.append(f"Baseline level, the commonest: {column.name}={reference}.")
    return _Coding(items, level - (level > commonest), (level != commonest).astype(np.int32), notes)


def _ordered(column: Column, levels: Sequence[str]) -> _Coding:
    rank = {str(level).lower(): float(value) for value, level in enumerate(levels)}
    values = np.array(
        [rank.get(text.lower(), np.nan) for text in column.words.take(column.distinct)]
    )
    values[column.missing] = np.nan
    if not column.fits(values):
        unlisted = np.isnan(values) & ~column.missing
        raise column.refuse(unlisted, ", which is not among its ordered levels. Add it to them.")
    return _single(Item(column.name, column.name, tuple(map(str, levels)), ordered=True), values)


def _binned(column: Column, counts: Integers, bins: int | Sequence[float]) -> _Coding:
    """A number of bins of about equal counts, or cut points. A bin holds its upper end."""
    numbers, known = column.numbers, ~column.missing
    if not column.fits(numbers):
        raise column.refuse(
            np.isnan(numbers) & known, ", and only numbers go into bins. Correct it."
        )
    if isinstance(bins, int | np.integer):
        if not 2 <= bins <= MAX_BINS:
            raise InputError(f"{column.name} cannot have {bins} bins. Choose 2 to {MAX_BINS}.")
        uses = np.bincount(column.codes, counts, len(known))[known] + 1e-9
        shares = np.arange(1, bins) / bins - 1e-9
        cuts = np.quantile(numbers[known], shares, weights=uses, method="inverted_cdf")
        below_top = numbers[known][numbers[known] < numbers[known].max()]
        cuts = np.unique(np.minimum(cuts, below_top.max() if len(below_top) else cuts))
    else:
        cuts = np.unique(np.asarray(bins, float))
        if not len(cuts) or not np.isfinite(cuts).all():
            raise InputError(f"The cut points of {column.name} are not numbers. Give one or more.")
    ends = [f"{cut:.10g}" for cut in cuts]
    levels = (f"≤{ends[0]}", *(f"{a}–{b}" for a, b in pairwise(ends)), f">{ends[-1]}")
    values = np.where(known, np.searchsorted(cuts, numbers), np.nan)
    note = f"Cut into bins: {column.name} at {' | '.join(ends)}."
    coding = _single(Item(column.name, column.name, levels, ordered=True), values, [note])
    return replace(coding, binned=True)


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
