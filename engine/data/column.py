"""One column of a table, and the readings that its words allow."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Flags, Floats, Integers
from ..english import listed, shortened
from ..errors import InputError
from .numbers import DECIMAL_COMMA, GROUPED, from_decimal_comma, from_grouped, with_minus
from .words import NUMBER, Words

MAX_TOTAL = 2**53


@dataclass(frozen=True, eq=False)
class Column:
    """`distinct[codes[r]]` is the word of data row r, which is row `rows[r]` of the grid."""

    name: str
    codes: Integers
    distinct: Integers
    rows: Integers
    words: Words

    @classmethod
    def of(cls, name: str, cells: Integers, rows: Integers, words: Words) -> "Column":
        codes, distinct = pd.factorize(cells, size_hint=16)
        return cls(name, codes.astype(np.min_scalar_type(len(distinct))), distinct, rows, words)

    @cached_property
    def missing(self) -> Flags:
        return self.words.missing[self.distinct]

    @cached_property
    def uses(self) -> Integers:
        return np.bincount(self.codes, minlength=len(self.distinct))

    @cached_property
    def n_values(self) -> int:
        return len(self.distinct) - int(self.missing.sum())

    @property
    def truths(self) -> Floats:
        return self.words.truths[self.distinct]

    @cached_property
    def numbers(self) -> Floats:
        """Also 1,200 and 1 200; and 1,5 and 1.200,5 where the column shows a decimal comma."""
        numbers = self.words.numbers[self.distinct]
        odd = np.flatnonzero(np.isnan(numbers) & ~self.missing)
        if len(odd) and self.words[self.distinct[odd[0]]][-1].isdigit():
            texts = [with_minus(text) for text in self.words.take(self.distinct[odd])]
            if all(re.fullmatch(NUMBER, text) or GROUPED.fullmatch(text) for text in texts):
                numbers[odd] = [from_grouped(text) for text in texts]
                numbers[np.isinf(numbers)] = np.nan
            elif all(map(DECIMAL_COMMA.fullmatch, texts)):
                for at, text in enumerate(self.words.take(self.distinct)):  # 1.200 too
                    if DECIMAL_COMMA.fullmatch(text := with_minus(text)):
                        numbers[at] = from_decimal_comma(text)
        return numbers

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
        if len(self.distinct) < len(self.codes):
            return False
        return self.numbers[0] in (0, 1) and bool((np.diff(self.numbers) == 1).all())

    def refuse(self, bad_words: Flags, complaint: str) -> InputError:
        first = int(np.argmax(bad_words[self.codes]))
        text = shortened(self.words[self.distinct[self.codes[first]]])
        holds = f"holds “{text}”" if text else "is empty"
        return InputError(f"Row {self.rows[first] + 1:,}, column {self.name}, {holds}{complaint}")

    def as_counts(self) -> Integers:
        numbers = self.numbers
        bad = ~((numbers >= 0) & (numbers % 1 == 0))
        if bad.any():
            raise self.refuse(
                bad,
                ", but a count is a whole number, 0 or more. Correct it, or choose no count"
                " column.",
            )
        texts = self.words.take(self.distinct)
        pointed = np.array([re.fullmatch(r"[1-9]\d{0,2}\.000", text) is not None for text in texts])
        if pointed.any() and not all("." in text for text in texts):
            raise self.refuse(pointed, ", which may mean thousands. Write it without the point.")
        if numbers.max() >= MAX_TOTAL or not 0 < numbers @ self.uses < MAX_TOTAL:
            raise InputError(
                f"The counts in {self.name} add up to 0, or to more than 2^53. Check that column."
            )
        return numbers.astype(np.int64)[self.codes]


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
