"""A matrix's observed cells, coded for one likelihood."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..arrays import Flags, Floats, offsets_of
from ..data.matrix import Matrix
from ..errors import require_choice
from .likelihood import COUNT, REAL, Lines, Model, new_model
from .likelihoods import LIKELIHOODS

MAX_LEVELS = 64
MAX_COUNT = 2**24


@dataclass(frozen=True, eq=False)
class Cells:
    """`coded` holds level numbers, counts, or (x − centre)/spread, and NaN where nothing is
    known."""

    likelihood: str
    coded: Floats = field(repr=False)
    levels: tuple[float | str, ...] = ()
    centre: float = 0.0
    spread: float = 1.0

    @classmethod
    def of(cls, matrix: Matrix, likelihood: str | None = None) -> "Cells":
        require_choice("likelihood", likelihood, (None, *LIKELIHOODS))
        values = matrix.values
        distinct = matrix.distinct(MAX_LEVELS + 1)
        likelihood = likelihood or _recognise(matrix, distinct)
        if likelihood in ("count", "real") and matrix.levels:
            raise matrix.refuse(
                ~np.isnan(values),
                f"which is no number, so it cannot be a {likelihood} value. Choose categorical.",
            )
        if likelihood == "real":
            size = float(np.nanmax(np.abs(values))) or 1.0  # dividing first keeps squares finite
            scaled = values / size
            centre, spread = float(np.nanmean(scaled)), float(np.nanstd(scaled)) or 1.0
            return cls(
                likelihood,
                ((scaled - centre) / spread).astype(np.float32),
                (),
                centre * size,
                spread * size,
            )
        if likelihood == "count":
            if (bad := _not_counts(values)).any():
                raise matrix.refuse(
                    bad,
                    f"but a count is a whole number from 0 to {MAX_COUNT:,}. Choose real values.",
                )
            return cls(likelihood, values.astype(np.float32))
        most = 2 if likelihood == "binary" else MAX_LEVELS
        if len(distinct) > most:
            raise matrix.refuse(
                values == distinct[most],
                f"which is one value too many: {likelihood} data has at most {most}. Correct it, or"
                " choose another likelihood.",
            )
        if len(distinct) == 1:  # the level that was not seen is still possible
            distinct = np.union1d(distinct, [-1 if matrix.levels else distinct[0] == 0])
        coded = np.where(
            np.isnan(values),
            np.float32("nan"),
            np.searchsorted(distinct, values).astype(np.float32),
        )
        levels = (
            [(*matrix.levels, "another")[int(v)] for v in distinct]
            if matrix.levels
            else distinct.tolist()
        )
        return cls(likelihood, coded, tuple(levels))

    @property
    def kind(self) -> int:
        return LIKELIHOODS[self.likelihood]

    @cached_property
    def lines(self) -> tuple[Lines, Lines]:
        """The observed cells row by row, and column by column."""
        return _lines(self.coded), _lines(self.coded.T)

    def without(self, hidden: Flags) -> "Cells":
        return replace(self, coded=np.where(hidden, np.float32("nan"), self.coded))

    def new_model(self) -> Model:
        """Prior means are moderate, so that blocks are expected to differ, and noise needs none."""
        if self.kind == COUNT:
            means = [1.0, 1 / (float(self.lines[0][2].mean(dtype=float)) + 1e-3)]
        else:
            means = (
                [2.0, 1.0, 1.0]
                if self.kind == REAL
                else [2.0 / len(self.levels)] * len(self.levels)
            )
        return new_model(self.kind, np.array(means))


def _lines(coded: Floats) -> Lines:
    seen = ~np.isnan(coded)
    places = np.broadcast_to(np.arange(coded.shape[1], dtype=np.uint32), coded.shape)
    return offsets_of(seen.sum(axis=1)), places[seen], coded[seen]


def _not_counts(values: Floats) -> Flags:
    return (values < 0) | (values > MAX_COUNT) | (np.floor(values) < values)


def _recognise(matrix: Matrix, distinct: Floats) -> str:
    if len(distinct) == 2 or (len(distinct) == 1 and (matrix.levels or distinct[0] in (0, 1))):
        return "binary"
    if matrix.levels:
        return "categorical"
    if _not_counts(matrix.values).any():
        return "real"
    # Codes and ratings run 1, 2, … with hardly a gap. Counts start at 0, or spread out.
    coded = distinct[0] == 1 and len(distinct) <= MAX_LEVELS and len(distinct) >= 0.9 * distinct[-1]
    return "categorical" if coded else "count"
