"""Any file as ragged rows of coded words, before it is given a meaning."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

import numpy as np
import pyarrow as pa

from ...arrays import Flags, Integers, offsets_of
from ...data.limits import check_size
from ...errors import InputError
from .words import BLANK, Words

NO_DATA = "The file holds no data. Check that it was saved completely."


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
        lengths, cells = [], []
        for batch in batches:
            lengths.append(batch.value_lengths().to_numpy())
            coded = batch.flatten().dictionary_encode()
            narrow = pa.from_numpy_dtype(np.min_scalar_type(len(coded.dictionary)))
            cells.append(coded.cast(pa.dictionary(narrow, coded.type.value_type), safe=False))
            check_size("rows", sum(map(len, lengths)))
            check_size("cells", sum(map(len, cells)))
        words, codes = shared_codes(cells)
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


def shared_codes(parts: Sequence[pa.DictionaryArray]) -> tuple[Words, list[Integers]]:
    """Recode several dictionary arrays against one cleaned vocabulary."""
    if not parts:
        raise InputError(NO_DATA)
    texts = [part.dictionary.cast(pa.large_string()) for part in parts]
    words, recode = Words.clean(pa.concat_arrays(texts))
    starts = offsets_of(np.array([len(text) for text in texts]))
    indices = (part.indices.to_numpy() for part in parts)
    return words, [recode[start:].take(at) for at, start in zip(indices, starts, strict=False)]
