"""Rows of data as distinct patterns with counts."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Integral

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from ..arrays import Flags, Integers, row_sums
from ..errors import InputError
from .keys import row_keys
from .limits import check_names
from .reading import Reading, counted, listed

PRESENCE = ("no", "yes")
NOTABLE_SHARE = 0.1  # of ⊥'s rows; a pair's θ moves by about as much
MAX_TUPLE_LABEL = 8  # longer vectors are written by their non-zero coordinates


@dataclass(frozen=True, slots=True)
class Item:
    """One coordinate of a pattern. The items of a variable stand side by side."""

    name: str
    variable: str
    levels: tuple[str, ...] = PRESENCE  # what 0, 1, … mean; empty for a plain integer
    ordered: bool = False

    def text(self, value: int) -> str:
        """How a non-zero value reads in a label. Quoting keeps different patterns' labels apart."""
        text = self.name
        if self.ordered:
            text += f"={self.levels[value] if self.levels else value}"
        return '"' + text.replace('"', '""') + '"' if "," in text or '"' in text else text


@dataclass(frozen=True, eq=False)
class Records:
    """Every row of a file, incomplete ones included.

    `values` has a column for each item, then one for each name in `incomplete`, which holds 1
    where that variable is missing.
    """

    items: tuple[Item, ...]
    values: sparse.csr_array
    counts: Integers
    incomplete: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Patterns:
    """The distinct complete rows over some items, commonest first."""

    items: tuple[Item, ...]
    rows: sparse.csr_array = field(repr=False)
    counts: Integers = field(repr=False)
    records: Records = field(repr=False)
    reading: Reading = field(repr=False)

    @classmethod
    def of(cls, records: Records, reading: Reading) -> "Patterns":
        """All items of `records`. Rows with a missing value wait there for a narrower choice."""
        values, counts = tally(records.values, records.counts)
        return _project(replace(records, values=values, counts=counts), reading, None)

    def __repr__(self) -> str:
        return (
            f"Patterns({self.n_rows:,} rows, {self.n_items:,} items, {self.n_distinct:,} distinct)"
        )

    @cached_property
    def n_rows(self) -> int:
        return int(self.counts.sum())

    @property
    def n_distinct(self) -> int:
        return len(self.counts)

    @property
    def n_items(self) -> int:
        return len(self.items)

    @property
    def n_empty(self) -> int:
        return int(self.counts[np.diff(self.rows.indptr) == 0].sum())

    @property
    def n_incomplete(self) -> int:
        """Rows left out because one of these items is missing in them."""
        return int(self.records.counts.sum()) - self.n_rows

    @property
    def variables(self) -> list[str]:
        return list(dict.fromkeys(item.variable for item in self.items))

    @cached_property
    def frequencies(self) -> pd.Series:
        """In how many of the file's rows each item is non-zero, commonest first."""
        values = self.records.values
        present = sparse.csr_array((values.data > 0, values.indices, values.indptr), values.shape)
        names = [item.name for item in self.records.items]
        totals = pd.Series((self.records.counts @ present)[: len(names)], names)
        return totals[[item.name for item in self.items]].sort_values(
            ascending=False, kind="stable"
        )

    @cached_property
    def ceiling(self) -> Integers:
        """Each item's largest value."""
        if not any(item.ordered for item in self.items):
            return np.minimum(np.bincount(self.rows.indices, minlength=self.n_items), 1)
        largest: Integers = self.rows.max(axis=0).toarray().astype(np.int64)
        return largest

    @cached_property
    def floor(self) -> Integers:
        """Each item's smallest value: above 0 for a scale from 1, or an item in every row."""
        smallest = np.zeros(self.n_items, np.int64)
        always = np.bincount(self.rows.indices, minlength=self.n_items) == self.n_distinct
        if always.any():
            smallest[always] = self.rows[:, always].min(axis=0).toarray()
        return smallest

    @cached_property
    def next_variable(self) -> Integers:
        """For each item, the first item of the next variable."""
        variable = pd.factorize(np.array([item.variable for item in self.items], object))[0]
        return np.searchsorted(variable, variable, "right")

    @cached_property
    def _have_others(self) -> Flags:
        """Which of the file's rows hold an item that is not among these."""
        names, values = {item.name for item in self.items}, self.records.values
        others = np.zeros(values.shape[1], np.int8)
        others[: len(self.records.items)] = [item.name not in names for item in self.records.items]
        return row_sums(values.indptr, others[values.indices]) > 0

    @cached_property
    def unrecorded_share(self) -> float:
        """If the file has no empty row, as till records have none, about what share of ⊥'s rows it
        lacks. A row with none of these items is recorded only if it has another one, and rows with
        just one of these show how often that fails."""
        records, lengths = self.records, np.diff(self.records.values.indptr)
        if not lengths.all() or any(item.levels != PRESENCE for item in records.items):
            return 0.0
        singles = int(self.counts[np.diff(self.rows.indptr) == 1].sum())
        return int(records.counts[(lengths == 1) & ~self._have_others].sum()) / max(singles, 1)

    @property
    def cautions(self) -> list[str]:
        if self.unrecorded_share < NOTABLE_SHARE:
            return []
        return [
            "The file has no empty row. If those went unrecorded, as at a till, ⊥ is too rare, and"
            " items seem to exclude one another. To avoid that, use fewer items, and only the rows"
            " that have another item too (a switch beside the items, or beside_others)."
        ]

    def beside_others(self) -> "Patterns":
        """Only the rows that also hold some other item of the file. None of those is lost where
        empty rows go unrecorded, so ⊥ is not too rare among them."""
        records, kept = self.records, self._have_others
        if not kept.any():
            raise InputError("No row has an item besides those chosen. Choose fewer items.")
        left_out = counted(int(records.counts[~kept].sum()), "row")
        note = f"Left out {left_out} with no item besides those chosen (beside_others)."
        records = replace(records, values=records.values[kept], counts=records.counts[kept])
        reading = replace(self.reading, notes=(*self.reading.notes, note))
        return replace(self, records=records, reading=reading).select(
            item.name for item in self.items
        )

    def describe(self) -> list[str]:
        """Sentences on how the file was read and what came of it."""
        lines = self.reading.describe()
        if self.n_incomplete:
            gaps = [name for name in self.records.incomplete if name in set(self.variables)]
            lines.append(
                f"Left out {counted(self.n_incomplete, 'row')} with a missing value in"
                f" {listed(gaps)}."
            )
        sizes = f"{counted(self.n_rows, 'row')}, {counted(self.n_items, 'item')}"
        return [*lines, f"{sizes}, {self.n_distinct:,} distinct, {self.n_empty:,} empty."]

    def require_rows(self) -> None:
        if not self.n_distinct:
            raise InputError(
                f"Every row has a missing value in {listed(self.records.incomplete)}. Choose "
                "fewer columns, or read missing values as a level of their own."
            )

    def select(self, names: Iterable[object]) -> "Patterns":
        """Only the named columns or items, of all in the file."""
        wanted = {str(name) for name in ([names] if isinstance(names, str) else names)}
        items = self.records.items
        unknown = wanted - {item.name for item in items} - {item.variable for item in items}
        if unknown or not wanted:
            cause = (
                f"There is no column or item {min(unknown)!r}" if unknown else "Nothing is chosen"
            )
            known = list(dict.fromkeys(item.variable for item in items))
            raise InputError(f"{cause}. Choose from: {listed(known, 12)}.")
        chosen = [
            i for i, item in enumerate(items) if item.name in wanted or item.variable in wanted
        ]
        return _project(self.records, self.reading, chosen)

    def narrowed(self, names: Iterable[object]) -> "Patterns":
        """Like `select`, but forgetting the other items, so that further choices are quick."""
        wanted, records = set(names), self.records
        chosen = [i for i, item in enumerate(records.items) if item.name in wanted]
        gaps = list(range(len(records.items), records.values.shape[1]))
        items = tuple(records.items[i] for i in chosen)
        return Patterns.of(
            replace(records, items=items, values=records.values[:, chosen + gaps]), self.reading
        )

    def top(self, k: int) -> "Patterns":
        """Only the k most frequent items."""
        if not isinstance(k, Integral) or k < 1:
            raise InputError(f"top is {k!r}. Give a whole number of items, 1 or more.")
        return self.select(self.frequencies.index[:k])

    def labels(self, rows: sparse.csr_array) -> pa.Array:
        """`{a, b}` for sets and `(0, 2)` for short integer vectors."""
        if self.n_items <= MAX_TUPLE_LABEL and not any(item.levels for item in self.items):
            offsets = np.arange(rows.shape[0] + 1) * self.n_items
            words, brackets = pa.array(rows.toarray().ravel()).cast(pa.string()), "()"
        else:
            codes, distinct = pd.factorize(rows.indices.astype(np.int64) << 32 | rows.data)
            texts = [self.items[key >> 32].text(key & 0xFFFFFFFF) for key in distinct.tolist()]
            check_names(int(np.fromiter(map(len, texts), np.int64)[codes].sum()))
            offsets, words, brackets = rows.indptr, pa.array(texts, pa.string()).take(codes), "{}"
        joined = pc.binary_join(pa.LargeListArray.from_arrays(offsets, words), ", ")
        return pc.binary_join_element_wise(brackets[0], joined, brackets[1], "")


def tally(rows: sparse.csr_array, counts: Integers) -> tuple[sparse.csr_array, Integers]:
    """Merge equal rows, drop those counted zero times, and put the commonest first."""
    encoded = row_keys(rows).dictionary_encode()
    group = encoded.indices.to_numpy()
    totals = np.bincount(group, counts, len(encoded.dictionary)).astype(np.int64)
    example = np.empty(len(totals), np.int64)
    example[group] = np.arange(len(group))
    order = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]
    return rows[example[order]], totals[order]


def _project(records: Records, reading: Reading, chosen: list[int] | None) -> Patterns:
    rows, counts = records.values, records.counts
    if chosen is None or len(chosen) == len(records.items):
        if not records.incomplete:
            return Patterns(records.items, rows, counts, records, reading)
        chosen = list(range(len(records.items)))
    items = tuple(records.items[i] for i in chosen)
    variables = {item.variable for item in items}
    gaps = [
        len(records.items) + j for j, name in enumerate(records.incomplete) if name in variables
    ]
    if gaps:
        counts = counts * (np.diff(rows[:, gaps].indptr) == 0)
    return Patterns(items, *tally(rows[:, chosen], counts), records, reading)
