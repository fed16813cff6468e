"""Any file as ragged rows of coded words, before it is given a meaning."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, islice

import numpy as np
import pyarrow as pa

from ...arrays import Flags, Integers, offsets_of
from ...data.limits import check_size
from ...errors import InputError
from .words import BLANK, Words

NO_DATA = "The file holds no data. Check that it was saved completely."

Coded = tuple[pa.Array, Integers]


@dataclass(frozen=True, eq=False)
class Grid:
    """Row r is `codes[offsets[r]:offsets[r + 1]]`, and has at least one cell."""

    offsets: Integers
    codes: Integers
    words: Words
    header: bool | None = None  # set where the format settles it
    baskets: bool = False  # likewise
    sheets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    n_index: int = 0  # how many of the first columns hold a data frame's stored index
    form: str | None = None  # of a list of edges, where the file states it
    count_column: str = ""  # of a Series of counts
    orders: Mapping[str, list[str]] = field(default_factory=dict)  # of ordered Categoricals

    @classmethod
    def from_rows(cls, rows: Iterable[list[str]]) -> "Grid":
        filled = (row or [""] for row in rows)
        batches = iter(lambda: [*islice(filled, 5_000)], [])
        return cls.from_batches(pa.array(batch, pa.list_(pa.string())) for batch in batches)

    @classmethod
    def from_batches(cls, batches: Iterable[pa.Array]) -> "Grid":
        """From arrays of lists of strings."""
        lengths, parts = [], []
        for batch in batches:
            lengths.append(batch.value_lengths().to_numpy())
            parts.append(coded(batch.flatten()))
            check_size("rows", sum(map(len, lengths)))
            check_size("cells", sum(len(places) for _, places in parts))
        words, codes = shared_codes(parts)
        return cls(offsets_of(np.concatenate(lengths)), np.concatenate(codes), words)

    @classmethod
    def from_matrix(cls, codes: Integers, words: Words, header: bool | None) -> "Grid":
        if not codes.size:
            raise InputError(NO_DATA)
        return cls(np.arange(len(codes) + 1) * codes.shape[1], codes.ravel(), words, header)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def lengths(self) -> Integers:
        return np.diff(self.offsets)

    @cached_property
    def filled(self) -> Flags:
        """Which rows hold anything."""
        return np.maximum.reduceat(self.codes, self.offsets[:-1]) != BLANK

    def row(self, r: int) -> Integers:
        return self.codes[self.offsets[r] : self.offsets[r + 1]]

    def column(self, j: int, rows: Integers) -> Integers:
        """Blank where a row is too short."""
        cells = self.codes.take(self.offsets[rows] + j, mode="clip")
        cells[self.lengths[rows] <= j] = BLANK
        return cells

    def columns(self, rows: Integers, width: int) -> Integers:
        """Shape (width, rows)."""
        check_size("cells", width * len(rows))
        if len(rows) and (self.lengths[rows[0] : rows[-1] + 1] == width).all():
            block = self.codes[self.offsets[rows[0]] : self.offsets[rows[-1] + 1]]
            return np.ascontiguousarray(block.reshape(-1, width)[rows - rows[0]].T)
        return np.array([self.column(j, rows) for j in range(width)]).reshape(width, len(rows))

    def transposed(self, first_row: int) -> "Grid":
        rows = first_row + np.flatnonzero(self.filled[first_row:])
        turned = Grid.from_matrix(self.columns(rows, int(self.lengths.max())), self.words, None)
        return replace(turned, sheets=self.sheets, notes=self.notes)

    def noting(self, *notes: str) -> "Grid":
        return replace(self, notes=self.notes + notes)


def coded(cells: pa.Array) -> Coded:
    """Return the different values of some cells as text, and each cell's place among them."""
    if not pa.types.is_dictionary(cells.type):
        cells = cells.dictionary_encode()
    texts, places = cells.dictionary.cast(pa.large_string()), cells.indices
    if places.null_count:
        places = places.cast(pa.int32()).fill_null(len(texts))
        texts = pa.concat_arrays([texts, pa.nulls(1, texts.type)])
    return texts, places.to_numpy().astype(np.min_scalar_type(len(texts)))


def shared_codes(parts: Sequence[Coded]) -> tuple[Words, list[Integers]]:
    """Recode several parts against one cleaned vocabulary."""
    if not parts:
        raise InputError(NO_DATA)
    every = pa.concat_arrays([texts for texts, _ in parts])
    words, recode = Words.clean(every.fill_null("") if every.null_count else every)
    starts = accumulate((len(texts) for texts, _ in parts), initial=0)
    return words, [recode[start:].take(at) for (_, at), start in zip(parts, starts, strict=False)]
