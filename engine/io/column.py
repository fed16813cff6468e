"""One column of a table, and the readings that its words allow."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Flags, Floats, Integers
from ..english import listed, shortened
from ..errors import InputError
from .formats.numbers import local_numbers
from .formats.words import BLANK, DATE, Words

MAX_TOTAL = 2**53


@dataclass(frozen=True, eq=False)
class Column:
    """`distinct[codes[r]]` is the word of data row r, which is row `rows[r]` of the grid."""

    name: str
    codes: Integers
    distinct: Integers
    rows: Integers
    words: Words
    missing_codes: tuple[str, ...] = ()  # such as -99, in lower case

    @classmethod
    def of(cls, name: str, cells: Integers, rows: Integers, words: Words) -> "Column":
        codes, distinct = pd.factorize(cells, size_hint=16)
        return cls(name, codes.astype(np.min_scalar_type(len(distinct))), distinct, rows, words)

    def with_missing(self, codes: Sequence[object]) -> "Column":
        """Return the column in which these words, or numbers, are missing too."""
        texts = [str(code).lower() for code in codes]
        return replace(self, missing_codes=(*texts, *(f"{text}.0" for text in texts)))

    def filled_down(self) -> "Column":
        """Return the column in which each blank repeats the word above it."""
        cells = self.cells
        above = np.maximum.accumulate(np.where(cells == BLANK, 0, np.arange(len(cells))))
        return Column.of(self.name, cells[above], self.rows, self.words)

    @property
    def cells(self) -> Integers:
        """Each row's word."""
        return self.distinct[self.codes]

    @property
    def texts(self) -> list[str]:
        return self.words.take(self.distinct)

    @cached_property
    def signed(self) -> bool:
        """Whether it holds + or ++, beside which a dash says no, and is not missing."""
        return bool(self.words.pluses[self.distinct].any())

    @cached_property
    def missing(self) -> Flags:
        missing = self.words.missing[self.distinct]
        if self.missing_codes:
            missing |= self.words.part(self.distinct).among(self.missing_codes)
        return (
            missing & ~self.words.dashes[self.distinct]
            if missing.any() and self.signed
            else missing
        )

    @cached_property
    def uses(self) -> Integers:
        return np.bincount(self.codes, minlength=len(self.distinct))

    @cached_property
    def n_values(self) -> int:
        return len(self.distinct) - int(self.missing.sum())

    @cached_property
    def truths(self) -> Floats:
        truths = self.words.truths[self.distinct]
        if self.signed:
            truths[self.words.dashes[self.distinct]] = 0
        truths[self.missing] = np.nan
        return truths

    @cached_property
    def numbers(self) -> Floats:
        """Each word's number, or NaN. See `local_numbers` for how they may be written."""
        numbers, numerals = self.words.numbers[self.distinct], self.words.numerals[self.distinct]
        if np.isnan(numbers[numerals]).any() and 2 * numerals.sum() >= self.n_values:
            numbers = local_numbers(self.words.texts.take(self.distinct))
        numbers[self.missing] = np.nan
        return numbers

    @cached_property
    def numeric(self) -> bool:
        return self.fits(self.numbers)

    @cached_property
    def in_words(self) -> bool:
        """Whether some of its words are names: neither numbers, nor yes and no."""
        return bool((self.words.prose[self.distinct] & ~self.missing).any())

    @property
    def strays(self) -> Flags:
        """Which words are neither numbers, nor yes or no, nor missing."""
        return np.isnan(self.numbers) & np.isnan(self.truths) & ~self.missing

    @property
    def dated(self) -> bool:
        """Whether it holds nothing but dates or times."""
        known = self.distinct[~self.missing][:200]
        return self.in_words and bool(self.words.part(known).matching(DATE).all())

    @property
    def all_differ(self) -> bool:
        return len(self.distinct) == len(self.codes)

    def fits(self, values: Floats) -> bool:
        """Whether a reading gives a value to every word that is not missing."""
        return bool((np.isnan(values) == self.missing).all())

    @cached_property
    def binary(self) -> bool:
        return self.fits(self.truths)

    @cached_property
    def whole(self) -> bool:
        numbers = self.numbers[~self.missing]
        return bool(((numbers >= 0) & (numbers % 1 == 0) & (numbers < 2**31)).all())

    @property
    def numbers_rows(self) -> bool:
        """Whether it runs 0, 1, 2, … or 1, 2, 3, …"""
        return self.all_differ and self.numbers[0] in (0, 1) and (np.diff(self.numbers) == 1).all()

    def place(self, bad_words: Flags) -> str:
        """Say where the first of some words stands."""
        first = int(np.argmax(bad_words[self.codes]))
        text = shortened(self.words[self.distinct[self.codes[first]]])
        holds = f"holds “{text}”" if text else "is empty"
        return f"Row {self.rows[first] + 1:,}, column {self.name}, {holds}"

    def refuse(self, bad_words: Flags, complaint: str) -> InputError:
        return InputError(self.place(bad_words) + complaint)

    def require_labels(self, consequence: str) -> None:
        """Refuse a column of ids or nodes with a gap. Among names, NA may be Namibia."""
        gaps = self.missing if self.numeric else self.distinct == BLANK
        if gaps.any():
            raise self.refuse(gaps, f", so {consequence}. Fill it in.")

    def as_truths(self) -> Floats:
        """Return 1 for yes and for numbers above 0, and 0 for no and for other numbers."""
        if self.strays.any():
            raise self.refuse(self.strays, ", which is neither yes nor no. Choose another type.")
        return np.where(np.isnan(self.numbers), self.truths, self.numbers > 0)

    def as_counts(self, total: int | None = None, blank_is_zero: bool = False) -> Integers:
        """Return each row's count, or its share of `total` by the largest remainders."""
        numbers = np.where(self.missing & blank_is_zero, 0, self.numbers)
        if total and (numbers >= 0).all() and 0 < numbers.max() < MAX_TOTAL > total:
            exact = numbers[self.codes] * total / (numbers @ self.uses)
            counts = exact.astype(np.int64)
            counts[np.argsort(counts - exact, kind="stable")[: total - counts.sum()]] += 1
            return counts
        bad = ~((numbers >= 0) & (numbers % 1 == 0))
        if bad.any():
            raise self.refuse(
                bad,
                ", but a count is a whole number, 0 or more. Correct it, or choose no count"
                " column.",
            )
        texts = self.texts
        pointed = np.array([re.fullmatch(r"[1-9]\d{0,2}\.000", text) is not None for text in texts])
        if pointed.any() and not all("." in text for text in texts):
            raise self.refuse(pointed, ", which may mean thousands. Write it without the point.")
        if numbers.max() >= MAX_TOTAL or not 0 <= numbers @ self.uses < MAX_TOTAL:
            raise InputError(
                f"The counts in {self.name} add up to more than 2^53. Check that column."
            )
        return numbers.astype(np.int64)[self.codes]


def group_numbers(columns: Sequence[Column]) -> Integers:
    """Number the rows' combinations of words, in the order in which they first appear."""
    first, *others = columns
    groups = first.codes.astype(np.int64)
    for column in others:
        groups = pd.factorize(groups * len(column.distinct) + column.codes)[0]
    return groups


def find_names(names: Sequence[str], wanted: Sequence[object]) -> list[str]:
    """The columns that the user means, whatever their letter case."""
    if not len(wanted):
        return []
    known = {name.lower(): name for name in names} | {name: name for name in names}
    found = []
    for text in map(str, wanted):
        name = known.get(text, known.get(text.strip().lower()))
        if name is None:
            raise InputError(f"There is no column {text!r}. Choose from: {listed(names, 12)}.")
        found.append(name)
    return found
