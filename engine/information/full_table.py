"""A full contingency table as a product poset, on which ζ and μ act axis by axis.

An ordered variable is a chain; an unordered one has its first level below each other level.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Flags, Floats, Integers
from ..errors import InputError, TooLargeError
from ..io.read import as_patterns

MAX_CELLS = 2**22
MAX_LEVELS = 1_000
GROUPED_LEVELS = 32  # neighbouring axes are merged up to this size, which suits matrix products


@dataclass(frozen=True)
class Variable:
    """An axis of a full table. Its first level is the reference."""

    name: str
    levels: tuple[str, ...]
    ordered: bool = False

    @property
    def zeta(self) -> Floats:
        if self.ordered:
            return np.triu(np.ones((len(self.levels),) * 2))
        zeta = np.eye(len(self.levels))
        zeta[0] = 1
        return zeta


class Kronecker:
    """The map A₁ ⊗ A₂ ⊗ … on flat tables, without forming it."""

    def __init__(self, factors: Sequence[Floats]) -> None:
        self.factors: list[Floats] = [np.ones((1, 1))]
        for factor in factors:
            if len(self.factors[-1]) * len(factor) <= max(GROUPED_LEVELS, len(factor)):
                factor = np.kron(self.factors.pop(), factor)
            self.factors.append(factor)

    def __call__(self, values: Floats) -> Floats:
        for factor in self.factors:  # each product moves its axis from the front to the back
            values = values.reshape(len(factor), -1).T @ factor.T
        return values.reshape(-1)


@dataclass(frozen=True, eq=False)
class FullTable:
    """A contingency table with all its cells.

    `counts` is flat, with the last variable changing fastest. Cell 0 is ⊥.

    A row at the first level of all the variables in `unrecorded` could not have been recorded, so
    those cells are no part of any fit.
    """

    variables: tuple[Variable, ...]
    counts: Floats
    unrecorded: frozenset[str] = frozenset()

    @classmethod
    def of(cls, patterns: Any) -> "FullTable":
        """Count the rows in every combination of the levels that occur, zero cells included."""
        patterns = as_patterns(patterns).testable
        patterns.require_rows()
        starts = np.unique(np.append(0, patterns.next_variable))
        variables, cell, size = [], np.zeros(patterns.n_distinct, np.int64), 1
        if len(starts) > 1_000:
            raise _too_large(len(starts) - 1)
        columns = patterns.rows.tocsc()
        for first, last in zip(starts[:-1].tolist(), starts[1:].tolist(), strict=True):
            part = columns[:, first:last].tocoo()
            keys = np.zeros(patterns.n_distinct, np.int64)
            keys[part.row] = part.col.astype(np.int64) << 32 | part.data
            seen, level = np.unique(keys, return_inverse=True)
            items, size = patterns.items[first:last], size * len(seen)
            if len(seen) > MAX_LEVELS:
                raise TooLargeError(
                    f"{items[0].variable} has {len(seen):,} levels; the limit is {MAX_LEVELS:,}. "
                    "Cut it into bins, or leave it out."
                )
            if size > MAX_CELLS:
                raise _too_large(len(starts) - 1)
            pairs = [(items[key >> 32], key & 0xFFFFFFFF) for key in seen.tolist()]
            names = tuple(
                item.levels[value] if item.levels else str(value) for item, value in pairs
            )
            variables.append(
                Variable(items[0].variable, names, len(items) == 1 and items[0].ordered)
            )
            cell = cell * len(seen) + level
        if size == 1:
            raise InputError("None of these columns varies. Choose others.")
        varying = tuple(variable for variable in variables if len(variable.levels) > 1)
        unrecorded = frozenset(
            patterns.items[i].variable for i in np.flatnonzero(patterns.unrecorded_if_zero)
        )
        return cls(varying, np.bincount(cell, patterns.counts, size).astype(float), unrecorded)

    def at_level(self, level: int) -> Flags:
        """Return the cells where every variable in `unrecorded` is at one level; none if it is
        empty.
        """
        found = np.zeros(self.shape, bool)
        if self.unrecorded:
            found[
                tuple(level if v.name in self.unrecorded else slice(None) for v in self.variables)
            ] = True
        return found.ravel()

    @cached_property
    def shape(self) -> tuple[int, ...]:
        return tuple(len(variable.levels) for variable in self.variables)

    @cached_property
    def n(self) -> float:
        return float(self.counts.sum())

    @cached_property
    def involved(self) -> Integers:
        """For each cell, a bit for each variable that is off its reference level."""
        bits = [
            np.minimum(np.arange(size, dtype=np.int32), 1) << i for i, size in enumerate(self.shape)
        ]
        return reduce(np.add.outer, bits).ravel()

    @cached_property
    def sum_above(self) -> Kronecker:
        return Kronecker([variable.zeta for variable in self.variables])

    @cached_property
    def sum_below(self) -> Kronecker:
        return Kronecker([variable.zeta.T for variable in self.variables])

    def joins(self, among: Integers) -> Integers:
        """Return the least cell above each pair of some cells, or −1 where there is none."""
        joined = np.zeros((len(among), len(among)), np.int32)
        clash = np.zeros(joined.shape, bool)
        for i, level in enumerate(np.unravel_index(among, self.shape)):
            offset = (level * math.prod(self.shape[i + 1 :])).astype(np.int32)
            higher = np.maximum.outer(offset, offset)
            if self.shape[i] > 2 and not self.variables[i].ordered:
                clash |= (higher != offset) & (offset > 0) | (higher != offset[:, None]) & (
                    offset[:, None] > 0
                )
            joined += higher
        return np.where(clash, -1, joined)

    def term_name(self, mask: int) -> str:
        """Name a bit mask of variables, as in `a × b`."""
        return " × ".join(v.name for i, v in enumerate(self.variables) if mask >> i & 1)

    def cell_name(self, cell: int) -> str:
        """Name a cell by those of its levels that are off their reference."""
        places = np.unravel_index(cell, self.shape)
        return ", ".join(v.levels[at] for v, at in zip(self.variables, places, strict=True) if at)

    @property
    def cautions(self) -> list[str]:
        if not self.unrecorded:
            return []
        return ["Empty rows seem to go unrecorded, so their cell is left out of every fit."]

    def labelled(self, cells: Integers) -> pd.DataFrame:
        """Return the levels of some cells, a column a variable."""
        places = np.unravel_index(cells, self.shape)
        return pd.DataFrame(
            {
                v.name: pd.array(v.levels, "str").take(at)
                for v, at in zip(self.variables, places, strict=True)
            }
        )


def _too_large(n_variables: int) -> TooLargeError:
    return TooLargeError(
        f"The full table of these {n_variables:,} variables has over {MAX_CELLS:,} cells, the limit"
        " (22 yes/no variables). Choose fewer columns."
    )
