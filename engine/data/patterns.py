"""Rows of data as distinct patterns with counts."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from numbers import Integral
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from ..arrays import Flags, Floats, Integers, owners, row_sums
from ..english import counted, listed
from ..errors import InputError
from ..summary import Summarised
from .keys import row_keys
from .limits import check_names
from .reading import Reading

PRESENCE = ("no", "yes")
EXPECTED_EMPTY = 3  # with so many empty rows expected, seeing none has a chance of 5%
MAX_TUPLE_LABEL = 8  # longer vectors are written by their non-zero coordinates


@dataclass(frozen=True, slots=True)
class Item:
    """One coordinate of a pattern. The items of a variable stand side by side."""

    name: str
    variable: str
    levels: tuple[str, ...] = PRESENCE  # what 0, 1, … mean; empty for a plain integer
    ordered: bool = False

    @property
    def is_presence(self) -> bool:
        """Whether it is a plain yes/no item, and not a level of a category or a number."""
        return self.levels == PRESENCE and self.name == self.variable

    def at(self, value: int) -> str:
        """How a non-zero value reads."""
        if not self.ordered:
            return self.name
        return f"{self.name}={self.levels[value] if self.levels else value}"

    def text(self, value: int) -> str:
        """The same inside a label. Quoting keeps different patterns' labels apart."""
        text = self.at(value)
        return '"' + text.replace('"', '""') + '"' if "," in text or '"' in text else text


class Measurement(NamedTuple):
    """A column of numbers: those that occur, ascending, and each row's place among them or −1."""

    values: Floats
    codes: Integers


@dataclass(frozen=True, eq=False)
class Context:
    """What a search can use beyond the items, for each row of `values`, whose equal rows are not
    merged: `columns` about a basket, such as its shop, and the numbers behind default bins."""

    values: sparse.csr_array
    counts: Integers
    columns: dict[str, Integers] = field(default_factory=dict)
    measurements: dict[str, Measurement] = field(default_factory=dict)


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
    context: Context | None = None
    complete: bool = False  # the user vouches that no empty row went unrecorded

    @cached_property
    def countable(self) -> Flags:
        """Which columns of `values` are things that a row holds or lacks: yes/no items, and
        integers that are mostly 0. A row with none of them is empty."""
        held = np.bincount(
            self.values.indices, self.counts[owners(self.values.indptr)], self.values.shape[1]
        )
        mostly_zero = (2 * held < self.counts.sum()).tolist()
        kinds = [
            item.is_presence or (not item.levels and mostly_zero[j])
            for j, item in enumerate(self.items)
        ]
        return np.array(kinds + [False] * len(self.incomplete))

    def number_held(self, columns: Flags) -> Integers:
        """For each record, how many of some columns are not 0 in it."""
        return row_sums(self.values.indptr, columns[self.values.indices])

    @cached_property
    def lacks_empty_rows(self) -> bool:
        """Whether empty rows seem to have gone unrecorded, as they do at a till.

        That is so if there is none, though independent items would give several: with n_a rows of
        item a alone, and n₂ rows of two items, about Σ_{a<b} n_a n_b / n₂.
        """
        if self.complete or not np.diff(self.values.indptr).all():
            return False
        held = self.number_held(self.countable)
        if not held.all():
            return False
        singles = self.values[held == 1]
        alone = (self.counts[held == 1] @ (singles != 0))[self.countable].astype(float)
        pairs_of_singles = (alone.sum() ** 2 - alone @ alone) / 2
        return bool(pairs_of_singles >= EXPECTED_EMPTY * max(self.counts[held == 2].sum(), 1))


@dataclass(frozen=True, eq=False)
class Patterns(Summarised):
    """The distinct complete rows over some items, commonest first. `read_patterns` makes them.

    Attributes:
        items: the coordinates of a pattern.
        rows: one pattern a row, as a sparse array.
        counts: how often each pattern occurs.

    Example:
        >>> from posetile.engine import read_patterns
        >>> read_patterns([["tea", "milk"], ["tea"], ["tea"]]).table["count"].tolist()
        [2, 1]
    """

    items: tuple[Item, ...]
    rows: sparse.csr_array = field(repr=False)
    counts: Integers = field(repr=False)
    records: Records = field(repr=False)
    reading: Reading = field(repr=False)
    set_aside: tuple[str, ...] = ()  # mostly missing columns, which only a search takes unasked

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

    @property
    def adjustable(self) -> list[str]:
        """The columns that a search can hold fixed, those with levels of their own first."""
        items, context = self.records.items, self.records.context
        variables = (item.variable for item in sorted(items, key=lambda item: item.is_presence))
        return list(dict.fromkeys([*(context.columns if context else ()), *variables]))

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
    def _chosen(self) -> Flags:
        """Which columns of the records are these items."""
        names, records = {item.name for item in self.items}, self.records
        return np.array(
            [item.name in names for item in records.items] + [False] * len(records.incomplete)
        )

    @cached_property
    def testable(self) -> "Patterns":
        """The rows on which these items can be tested. That is all of them, unless empty rows went
        unrecorded: ⊥ is then too rare, and independent items seem to exclude one another."""
        records = self.records
        if not records.lacks_empty_rows or not (records.countable & self._chosen).any():
            return self
        beside = records.number_held(records.countable & ~self._chosen) > 0
        return self._among(beside) if beside.any() and not beside.all() else self

    @cached_property
    def unrecorded_if_zero(self) -> Flags:
        """If these are all the items of a file that lacks its empty rows, the items that make a row
        empty. Otherwise none."""
        records = self.records
        hidden = (
            records.lacks_empty_rows
            and not records.number_held(records.countable & ~self._chosen).any()
        )
        return records.countable[self._chosen] & hidden

    def all_rows(self) -> "Patterns":
        """Take a lack of empty rows as real, so that no row is left out because of it."""
        return replace(self, records=replace(self.records, complete=True))

    def beside_others(self) -> "Patterns":
        """Only the rows that also hold some other item of the file. None of those is lost where
        empty rows go unrecorded, so ⊥ is not too rare among them."""
        others = ~self._chosen
        others[len(self.records.items) :] = False
        if not (beside := self.records.number_held(others) > 0).any():
            raise InputError("No row has an item besides those chosen. Choose fewer items.")
        return self._among(beside)

    def _among(self, beside: Flags) -> "Patterns":
        records = self.records
        note = (
            f"Left out {counted(int(records.counts[~beside].sum()), 'row')} with no item besides"
            " those"
            " chosen. Empty rows seem to go unrecorded, and only the other rows show how often all"
            " the"
            " chosen items are absent."
        )
        records = replace(
            records, values=records.values[beside], counts=records.counts[beside], context=None
        )
        reading = replace(self.reading, notes=(*self.reading.notes, note))
        return _project(records, reading, np.flatnonzero(self._chosen).tolist())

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

    def describe_file(self) -> list[str]:
        """The same for work that uses every row, even one with a missing value."""
        sizes = f"{counted(int(self.records.counts.sum()), 'row')}, {counted(self.n_items, 'item')}"
        gaps = f"; {self.n_incomplete:,} of the rows lack a value" * bool(self.n_incomplete)
        return [*self.reading.describe(), f"{sizes}{gaps}."]

    @property
    def table(self) -> pd.DataFrame:
        """Each distinct pattern with its count."""
        return pd.DataFrame({"pattern": self.labels(self.rows).to_pandas(), "count": self.counts})

    def require_rows(self) -> None:
        if not self.n_distinct:
            raise InputError(
                f"Every row has a missing value in {listed(self.records.incomplete)}. Choose "
                "fewer columns, or read missing values as a level of their own."
            )

    def select(self, names: Iterable[object]) -> "Patterns":
        """Only the named columns or items, of all in the file."""
        one = isinstance(names, str) or not isinstance(names, Iterable)
        wanted = {str(names)} if one else set(map(str, names))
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

    def top(self, k: int) -> "Patterns":
        """Only the k most frequent items."""
        if not isinstance(k, Integral) or k < 1:
            raise InputError(f"top is {k!r}. Give a whole number of items, 1 or more.")
        return self.select(self.frequencies.index[:k])

    def tuples(self, rows: sparse.csr_array) -> list[tuple[str, ...]]:
        """Each row's items by name, with `=value` after an ordered one."""
        codes, distinct = pd.factorize(rows.indices.astype(np.int64) << 32 | rows.data)
        names = np.array(
            [self.items[key >> 32].at(key & 0xFFFFFFFF) for key in distinct.tolist()], object
        )
        held = tuple(names[codes])
        return [held[start:end] for start, end in pairwise(rows.indptr.tolist())]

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
