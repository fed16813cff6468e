"""What a fit says: predictions averaged over all samples, and the blocks of the best one."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..arrays import Floats, Integers
from ..compiled import kernel
from ..data.matrix import Matrix
from ..english import counted
from ..errors import InputError
from ..partitions.shapes import boxes_of
from .cells import Cells
from .chain import Sample
from .diagnostics import Convergence
from .likelihood import cell_scores

MAX_SCREENED = 20_000


@dataclass(frozen=True, eq=False)
class BlockFit:
    matrix: Matrix = field(repr=False)
    cells: Cells = field(repr=False)
    model: str
    chains: tuple[tuple[Sample, ...], ...] = field(repr=False)
    convergence: Convergence
    sweeps: int = 0  # of each chain; none for a fixed partition

    @cached_property
    def samples(self) -> list[Sample]:
        return [sample for chain in self.chains for sample in chain]

    def predict(self) -> NDArray[Any]:
        """The posterior mean of every cell. For two named levels it is the probability of the
        second, and for categorical data the likeliest level."""
        if self.cells.likelihood != "categorical":
            return self._in_units(self._average(-1))
        best, likeliest = self._average(0), np.zeros(self.matrix.values.shape, np.int8)
        for level in range(1, len(self.cells.levels)):
            chance = self._average(level)
            likeliest[chance > best] = level
            np.maximum(best, chance, out=best)
        return np.array(self.cells.levels)[likeliest]

    def predictions(self) -> pd.DataFrame:
        """`predict()` with its labels; the rows' are in the first column."""
        table = pd.DataFrame(self.predict(), self.matrix.rows, self.matrix.columns)
        return table.reset_index(names="", allow_duplicates=True)

    def probability(self, level: float | str) -> Floats:
        """For every cell, the posterior probability of one of `cells.levels`."""
        if level not in self.cells.levels:
            raise InputError(f"{level!r} is not a level. Choose from: {list(self.cells.levels)}.")
        return self._average(self.cells.levels.index(level))

    def _average(self, column: int) -> Floats:
        total = np.zeros(self.matrix.values.shape)
        for sample in self.samples:
            where = sample.arrangement
            table = sample.means[:, column][where.tiling] / len(self.samples)
            _add_rows(total, np.ascontiguousarray(table[:, where.columns]), where.rows)
        return total

    def _in_units(self, means: Floats) -> Floats:
        cells = self.cells
        low, span = cells.centre, cells.spread
        if cells.likelihood == "binary" and not self.matrix.levels:
            low, span = float(cells.levels[0]), float(cells.levels[1]) - float(cells.levels[0])
        means *= span
        means += low
        return means

    def _summarised(self, means: Floats) -> NDArray[Any]:
        if self.cells.likelihood == "categorical":
            return np.array(self.cells.levels)[means.argmax(axis=1)]
        return self._in_units(means[:, -1].copy())

    def log_predictive(self, i: Integers, j: Integers, coded: Floats, seen: bool = False) -> Floats:
        """Of coded values at some cells. For cells that the fit has `seen`, it leaves each out
        by importance sampling: the harmonic mean over samples."""
        sign, total = -1.0 if seen else 1.0, np.full(len(i), -np.inf)
        for sample in self.samples:
            scores = cell_scores(
                sample.model, sample.blocks, sample.arrangement.at(i, j), coded, seen
            )
            total = np.logaddexp(total, sign * scores)
        return sign * (total - np.log(len(self.samples))) - np.log(self.cells.spread)

    @cached_property
    def best(self) -> Sample:
        """The sample that describes the matrix most briefly. The posterior also holds many that
        split off a few lines by chance; each alone is improbable, and predictions keep them all."""
        return min(self.samples, key=lambda sample: sample.description_length).in_order()

    @property
    def labels(self) -> Integers:
        """Each cell's block in the best sample."""
        return self.best.arrangement.labels

    @property
    def n_blocks(self) -> int:
        return self.best.arrangement.n_blocks

    @property
    def assignments(self) -> pd.DataFrame:
        """Each row's and column's group. Groups are numbered in the order that shows the blocks."""
        where = self.best.arrangement
        sides = {
            "row": (self.matrix.rows, where.rows),
            "column": (self.matrix.columns, where.columns),
        }
        parts = [
            pd.DataFrame({"side": side, "label": labels.map(str), "group": groups + 1})
            for side, (labels, groups) in sides.items()
        ]
        return pd.concat(parts, ignore_index=True)

    @property
    def blocks(self) -> pd.DataFrame:
        """Each block's groups, from first to last, its size, and its rate, mean or likeliest
        level."""
        where = self.best.arrangement
        top, bottom, left, right = boxes_of(where.tiling).T
        down, across = (np.cumsum(np.bincount(side + 1)) for side in (where.rows, where.columns))
        return pd.DataFrame(
            {
                "block": np.arange(1, len(top) + 1),
                "first_row_group": top + 1,
                "last_row_group": bottom,
                "first_column_group": left + 1,
                "last_column_group": right,
                "rows": down[bottom] - down[top],
                "columns": across[right] - across[left],
                "rate": self._summarised(self.best.means),
            }
        )

    def together(self, rows: Integers) -> Floats:
        """For pairs of some rows, the posterior probability that they share a block, on average
        over the columns. In the IRM that is the probability of being in one group."""
        total = np.zeros((len(rows), len(rows)))
        for sample in self.samples:
            where = sample.arrangement
            groups, group = np.unique(where.rows[rows], return_inverse=True)
            strips = where.tiling[groups]
            total += ((strips[:, None] == strips) @ np.bincount(where.columns))[
                np.ix_(group, group)
            ]
        return total / (len(self.samples) * len(self.matrix.columns))

    def at(self, i: Integers, j: Integers) -> pd.DataFrame:
        """Some cells, with their values and predictions."""
        means = sum(sample.means[sample.arrangement.at(i, j)] for sample in self.samples) / len(
            self.samples
        )
        values: Any = self.matrix.values[i, j]
        if self.matrix.levels:
            values = np.array([*self.matrix.levels, ""])[np.nan_to_num(values, nan=-1).astype(int)]
        labels = {"row": self.matrix.rows[i].map(str), "column": self.matrix.columns[j].map(str)}
        return pd.DataFrame(
            labels | {"value": values, "prediction": self._summarised(np.asarray(means))}
        )

    def missing(self, most: int | None = None) -> pd.DataFrame:
        """Predictions for the missing cells, in reading order."""
        cells = np.flatnonzero(np.isnan(self.matrix.values))[:most]
        return self.at(*np.unravel_index(cells, self.matrix.values.shape)).drop(columns="value")

    def surprises(self, most: int = 20) -> pd.DataFrame:
        """The cells least expected from all the others; `surprise` is −log p, in nats. In a large
        matrix, the best sample picks the candidates."""
        coded, best = self.cells.coded, self.best
        candidates = []
        for rows in np.array_split(np.arange(len(coded)), 1 + coded.size // 1_000_000):
            i, j = np.nonzero(~np.isnan(coded[rows]))
            scores = cell_scores(
                best.model,
                best.blocks,
                best.arrangement.at(rows[i], j),
                coded[rows[i], j],
                True,
            )
            worst = np.argsort(scores)[:MAX_SCREENED]
            candidates.append((rows[i[worst]], j[worst], scores[worst]))
        i, j, scores = (np.concatenate(parts) for parts in zip(*candidates, strict=True))
        i, j = (index[np.argsort(scores)[:MAX_SCREENED]] for index in (i, j))
        surprise = -self.log_predictive(i, j, coded[i, j], seen=True)
        top = np.argsort(-surprise, kind="stable")[:most]
        return self.at(i[top], j[top]).assign(surprise=surprise[top])

    @cached_property
    def prediction_error(self) -> float:
        """The Monte Carlo standard error of a typical cell's prediction, from the spread between
        chains: root mean square over some random cells. NaN for one chain."""
        rng = np.random.default_rng(0)
        i, j = (rng.integers(n, size=2_000) for n in self.matrix.values.shape)
        if len(self.chains) < 2:
            return np.nan
        means = [
            np.mean([s.means[s.arrangement.at(i, j)] for s in chain], axis=0)
            for chain in self.chains
        ]
        variance = np.var(means, axis=0, ddof=1).max(axis=1).mean() / len(means)
        return float(np.sqrt(variance)) * self.cells.spread

    def describe(self) -> list[str]:
        rows, columns = self.best.arrangement.tiling.shape
        counts = [sample.arrangement.n_blocks for sample in self.samples]
        low, high = np.quantile(counts, [0.05, 0.95], method="nearest")
        groups = f"{counted(rows, 'row group')} and {counted(columns, 'column group')}"
        usual = f"{low:,}" if low == high else f"{low:,} to {high:,}"
        steady = (
            f" Averaged over the chains, a prediction varies by about {self.prediction_error:.1g}"
            " between runs."
        )
        return [
            (
                f"{counted(self.n_blocks, 'block')} on {groups} in the most economical sample; most"
                f" others have {usual}."
            ),
            self.convergence.describe() + steady * (len(self.chains) > 1),
        ]


@kernel
def _add_rows(total: Floats, by_group: Floats, groups: Integers) -> None:
    for i in range(len(groups)):
        for j in range(total.shape[1]):
            total[i, j] += by_group[groups[i], j]
