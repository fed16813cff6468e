"""One column of a table: its words, the readings that they allow, and its part in a plan."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Flags, Floats, Integers
from ..english import shortened
from ..errors import InputError
from .formats.numbers import local_numbers
from .formats.words import BLANK, DASHES, DATE, MISSING, PLUSES, Words


@dataclass(eq=False, repr=False)
class Column:
    """`distinct[codes[r]]` is the word of data row r, which is row `rows[r]` of the grid.

    Arrays such as `missing`, `uses` and `numbers` have an entry for each distinct word.
    """

    name: str
    codes: Integers
    distinct: Integers
    rows: Integers
    words: Words
    missing_codes: tuple[str, ...] = ()  # such as -99, in lower case
    role: str = ""  # until the plan decides it
    evidence: str = ""  # a clause that says why
    type: str = ""  # of a variable, or of a matrix's values
    levels: tuple[str, ...] = ()  # of the type "ordered", lowest first
    cuts: tuple[float, ...] = ()  # of the type "bins"; a bin holds its upper end
    mark: str = ""  # between the members of a list

    @classmethod
    def of(cls, name: str, cells: Integers, rows: Integers, words: Words) -> "Column":
        distinct = pd.unique(cells)
        place = np.empty(len(words), np.min_scalar_type(len(distinct)))
        place[distinct] = np.arange(len(distinct))
        return cls(name, place.take(cells), distinct, rows, words)

    def with_missing(self, codes: Sequence[object]) -> "Column":
        """Return the column in which these words, or numbers, are missing too."""
        texts = [str(code).lower() for code in codes]
        return replace(self, missing_codes=(*texts, *(f"{text}.0" for text in texts)))

    def filled_down(self) -> "Column":
        """Return the column in which each blank repeats the word above it."""
        above = np.maximum.accumulate(np.where(self.cells == BLANK, 0, np.arange(self.n_rows)))
        filled = Column.of(self.name, self.cells[above], self.rows, self.words)
        return replace(self, codes=filled.codes, distinct=filled.distinct)

    def among(self, lowercase: tuple[str, ...]) -> Flags:
        return self.words.among(lowercase)[self.distinct]

    @property
    def n_rows(self) -> int:
        return len(self.codes)

    @property
    def cells(self) -> Integers:
        return self.distinct[self.codes]

    @property
    def texts(self) -> list[str]:
        return self.words.take(self.distinct)

    @cached_property
    def examples(self) -> list[str]:
        """Its first different texts that are not missing."""
        return self.words.take(self.distinct[~self.missing][:500])

    @property
    def signed(self) -> bool:
        """Whether it holds + or ++, beside which a dash says no, and is not missing."""
        return self.words.signed and bool(self.among(PLUSES).any())

    @cached_property
    def missing(self) -> Flags:
        missing = self.among(MISSING + self.missing_codes)
        return missing & ~self.among(DASHES) if self.signed else missing

    @cached_property
    def truths(self) -> Floats:
        """1 for yes, 0 for no, and else NaN."""
        truths = self.words.truths[self.distinct]
        if self.signed:
            truths[self.among(DASHES)] = 0
        truths[self.missing] = np.nan
        return truths

    @cached_property
    def uses(self) -> Integers:
        return np.bincount(self.codes, minlength=len(self.distinct))

    @cached_property
    def n_values(self) -> int:
        return len(self.distinct) - int(np.count_nonzero(self.missing))

    @cached_property
    def n_known(self) -> int:
        """The number of rows whose word is not missing."""
        return self.n_rows - int(self.uses @ self.missing)

    @cached_property
    def n_blanks(self) -> int:
        blank = np.flatnonzero(self.distinct == BLANK)
        return int(self.uses[blank[0]]) if len(blank) else 0

    @cached_property
    def numbers(self) -> Floats:
        """Each word's number, or NaN. See `local_numbers` for how they may be written."""
        numbers, numerals = self.words.numbers[self.distinct], self.words.numerals[self.distinct]
        if np.isnan(numbers[numerals]).any() and 2 * numerals.sum() >= self.n_values:
            numbers = local_numbers(self.words.texts.take(self.distinct))
        return np.where(self.missing, np.nan, numbers)

    @cached_property
    def order(self) -> Integers:
        """The places of the words that are not missing, from the lowest number up."""
        return np.argsort(self.numbers)[: self.n_values]

    def unread(self, values: Floats) -> Flags:
        """Say which words a reading gives no value, though they are not missing."""
        return np.isnan(values) & ~self.missing

    @cached_property
    def numeric(self) -> bool:
        return not self.unread(self.numbers).any()

    @cached_property
    def binary(self) -> bool:
        return not self.unread(self.truths).any()

    @cached_property
    def whole(self) -> bool:
        numbers = self.numbers[~self.missing]
        return bool(((numbers >= 0) & (numbers % 1 == 0) & (numbers < 2**31)).all())

    @cached_property
    def in_words(self) -> bool:
        """Whether some of its words are names: neither numbers, nor yes and no."""
        return bool((self.words.prose[self.distinct] & ~self.missing).any())

    @property
    def strays(self) -> Flags:
        """Which words are neither numbers, nor yes or no, nor missing."""
        return self.unread(self.numbers) & np.isnan(self.truths)

    @property
    def dated(self) -> bool:
        """Whether it holds nothing but dates or times."""
        return self.in_words and all(map(DATE.match, self.examples))

    @property
    def all_differ(self) -> bool:
        return len(self.distinct) == self.n_rows

    @property
    def numbers_rows(self) -> bool:
        """Whether it runs 0, 1, 2, … or 1, 2, 3, …"""
        return self.all_differ and self.numbers[0] in (0, 1) and (np.diff(self.numbers) == 1).all()

    def place(self, flagged: Flags) -> str:
        """Say where the first of some words stands."""
        first = int(np.argmax(flagged[self.codes]))
        text = shortened(self.words[self.cells[first]])
        holds = f"holds “{text}”" if text else "is empty"
        return f"Row {self.rows[first] + 1:,}, column {self.name}, {holds}"

    def refuse(self, flagged: Flags, complaint: str) -> None:
        """Raise an error that names the first of some words, if there are any."""
        if flagged.any():
            raise InputError(f"{self.place(flagged)}, {complaint}")

    def require_labels(self, consequence: str) -> None:
        """Refuse a column of ids or nodes with a gap. Among names, NA may be Namibia."""
        gaps = self.missing if self.numeric else self.distinct == BLANK
        self.refuse(gaps, f"so {consequence}. Fill it in.")


def group_numbers(columns: Sequence[Column]) -> Integers:
    """Number the rows' combinations of words, in the order in which they first appear."""
    groups = columns[0].codes.astype(np.int64)
    for column in columns[1:]:
        groups = pd.factorize(groups * len(column.distinct) + column.codes)[0]
    return groups
