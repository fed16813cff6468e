"""A matrix's observed cells, coded for one likelihood."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats, Integers, offsets_of
from ..data.matrix import Matrix
from ..errors import require_choice
from .likelihoods import LIKELIHOODS
from .likelihoods.base import MAX_LEVELS, Likelihood, Units


class Lines(NamedTuple):
    """The observed cells, line by line. A line is a row or a column."""

    starts: Integers  # line i has the cells from starts[i] to starts[i + 1]
    places: Integers  # each cell's place along its line
    values: Floats

    @classmethod
    def of(cls, coded: Floats) -> "Lines":
        """Collect the cells that are not NaN, row by row."""
        seen = ~np.isnan(coded)
        places = np.broadcast_to(np.arange(coded.shape[1], dtype=np.uint32), coded.shape)
        return cls(offsets_of(seen.sum(axis=1)), places[seen], coded[seen])


@dataclass(frozen=True, eq=False)
class Cells:
    """A matrix as the samplers see it."""

    likelihood: str
    coded: Floats = field(repr=False)  # NaN where nothing is known
    units: Units = field(default_factory=Units)

    @classmethod
    def of(cls, matrix: Matrix, likelihood: str | None = None) -> "Cells":
        """Code a matrix for a likelihood; by default, for the first that suits it."""
        require_choice("likelihood", likelihood, (None, *LIKELIHOODS))
        distinct = matrix.distinct(MAX_LEVELS + 1)
        name = likelihood or next(
            name for name, record in LIKELIHOODS.items() if record.suits(matrix, distinct)
        )
        return cls(name, *LIKELIHOODS[name].encode(matrix, distinct))

    @property
    def family(self) -> Likelihood:
        """The record of the likelihood."""
        return LIKELIHOODS[self.likelihood]

    @property
    def levels(self) -> tuple[float | str, ...]:
        """The values that a binary or categorical cell can have; otherwise none."""
        return self.units.levels

    @cached_property
    def by_row(self) -> Lines:
        return Lines.of(self.coded)

    @cached_property
    def lines(self) -> tuple[Lines, Lines]:
        """The observed cells by axis: row by row, and column by column."""
        return self.by_row, Lines.of(self.coded.T)

    def without(self, hidden: Flags) -> "Cells":
        """Return a copy in which some cells are missing."""
        return replace(self, coded=np.where(hidden, np.float32("nan"), self.coded))
