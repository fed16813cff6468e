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
from ..summary import Summarised
from .acceptance import acceptance_table
from .blocks import cell_log_predictive
from .cells import Cells
from .diagnostics import Convergence
from .models import MODELS
from .sample import Sample

MAX_SCREENED = 20_000  # cells that `surprises` scores under every sample


@dataclass(frozen=True, eq=False)
class BlockFit(Summarised):
    """Samples from the posterior of a block model, as `fit_blocks` returns them.

    Predictions average over all samples: E[cell | data] ≈ Σ_s E[cell | data, sample s] / S.
    `labels`, `assignments` and `blocks` describe one sample, the `best`.

    Attributes:
        matrix: The data.
        cells: The data as coded; `cells.likelihood` and `cells.levels` say how.
        model: The model's name.
        chains: Each chain's kept samples.
        convergence: Whether the chains agree: `r_hat`, `ess` and `settled`.
        sweeps: The sweeps of each chain; 0 for a fixed partition.
        move_counts: The numbers behind `moves`; None for a fixed partition.

    Example:
        >>> from posetile.engine import fit_blocks
        >>> fit = fit_blocks([[1] * 8 + [0] * 8] * 8 + [[0] * 8 + [1] * 8] * 8)
        >>> fit.blocks["rate"].round().tolist().count(1.0)
        2
        >>> list(fit.moves.columns)
        ['move', 'proposed', 'accepted', 'rate']

    Source:
        Convergence is judged as in Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021).
    """

    matrix: Matrix = field(repr=False)
    cells: Cells = field(repr=False)
    model: str
    chains: tuple[tuple[Sample, ...], ...] = field(repr=False)
    convergence: Convergence
    sweeps: int = 0
    move_counts: Integers | None = field(default=None, repr=False)

    @cached_property
    def samples(self) -> list[Sample]:
        """The kept samples of all chains."""
        return [sample for chain in self.chains for sample in chain]

    @property
    def moves(self) -> pd.DataFrame:
        """How often each of the sampler's moves was `proposed` and `accepted`, and the `rate`.

        The counts are over all sweeps of all chains. Reassigning a line is a Gibbs step, and counts
        as accepted if the line moves. A move that finds nothing to act on is not counted.
        """
        if self.move_counts is None:
            return pd.DataFrame(columns=["move", "proposed", "accepted", "rate"])
        return acceptance_table(MODELS[self.model].moves, self.move_counts)

    def predict(self) -> NDArray[Any]:
        """Return the posterior mean of every cell.

        For two named levels that is the probability of the second. For categorical data, the
        likeliest level is returned instead.
        """
        if not self.cells.family.categorical:
            return self.cells.family.in_units(self._average(-1), self.cells.units)
        best = self._average(0)
        likeliest = np.zeros(self.matrix.values.shape, np.int8)
        for level in range(1, len(self.cells.levels)):
            chance = self._average(level)
            likeliest[chance > best] = level
            np.maximum(best, chance, out=best)
        return np.array(self.cells.levels)[likeliest]

    def predictions(self) -> pd.DataFrame:
        """Return `predict()` with its labels; the rows' are in the first column."""
        table = pd.DataFrame(self.predict(), self.matrix.rows, self.matrix.columns)
        return table.reset_index(names="", allow_duplicates=True)

    def probability(self, level: float | str) -> Floats:
        """Return for every cell the posterior probability of one of `cells.levels`."""
        if level not in self.cells.levels:
            raise InputError(f"{level!r} is not a level. Choose from: {list(self.cells.levels)}.")
        return self._average(self.cells.levels.index(level))

    def _average(self, column: int) -> Floats:
        """Return for every cell one column of its block's means, averaged over the samples."""
        total = np.zeros(self.matrix.values.shape)
        for sample in self.samples:
            where = sample.arrangement
            table = sample.means[:, column][where.tiling] / len(self.samples)
            _add_rows(total, np.ascontiguousarray(table[:, where.columns]), where.rows)
        return total

    def _predictions_from(self, means: Floats) -> NDArray[Any]:
        """Turn rows of posterior means into the likeliest levels, or into the data's units."""
        if self.cells.family.categorical:
            return np.array(self.cells.levels)[means.argmax(axis=1)]
        return self.cells.family.in_units(means[:, -1].copy(), self.cells.units)

    def log_predictive(self, i: Integers, j: Integers, coded: Floats, seen: bool = False) -> Floats:
        """Return the log posterior predictive probability, or density, of coded values at (i, j).

        If the fit has `seen` the cells, each is left out by importance sampling: the mean over the
        samples is then a harmonic one.
        """
        sign = -1.0 if seen else 1.0
        total = np.full(len(i), -np.inf)
        for sample in self.samples:
            labels = sample.arrangement.at(i, j)
            logs = cell_log_predictive(sample.prior, sample.blocks, labels, coded, seen)
            total = np.logaddexp(total, sign * logs)
        return sign * (total - np.log(len(self.samples))) - np.log(self.cells.units.spread)

    @cached_property
    def best(self) -> Sample:
        """The sample with the shortest description of the matrix.

        The posterior also holds many that split off a few lines by chance. Each alone is
        improbable, and predictions keep them all.
        """
        return min(self.samples, key=lambda sample: sample.description_length).in_order()

    @property
    def labels(self) -> Integers:
        """Each cell's block in the best sample."""
        return self.best.arrangement.labels

    @property
    def n_blocks(self) -> int:
        """The number of blocks in the best sample."""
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
        """Each block's first and last groups, its size, and its rate, mean or likeliest level."""
        where = self.best.arrangement
        top, bottom, left, right = boxes_of(where.tiling).T
        down = np.cumsum(np.bincount(where.rows + 1))
        across = np.cumsum(np.bincount(where.columns + 1))
        return pd.DataFrame(
            {
                "block": np.arange(1, len(top) + 1),
                "first_row_group": top + 1,
                "last_row_group": bottom,
                "first_column_group": left + 1,
                "last_column_group": right,
                "rows": down[bottom] - down[top],
                "columns": across[right] - across[left],
                "rate": self._predictions_from(self.best.means),
            }
        )

    def together(self, rows: Integers) -> Floats:
        """Return for pairs of some rows the posterior probability that they share a block.

        It is averaged over the columns. In the IRM it is the probability of being in one group.
        """
        total = np.zeros((len(rows), len(rows)))
        for sample in self.samples:
            where = sample.arrangement
            groups, group = np.unique(where.rows[rows], return_inverse=True)
            strips = where.tiling[groups]
            shared_columns = (strips[:, None] == strips) @ np.bincount(where.columns)
            total += shared_columns[np.ix_(group, group)]
        return total / (len(self.samples) * len(self.matrix.columns))

    def at(self, i: Integers, j: Integers) -> pd.DataFrame:
        """Return the cells (i, j), with their values and predictions."""
        total = sum(sample.means[sample.arrangement.at(i, j)] for sample in self.samples)
        means = total / len(self.samples)
        values: Any = self.matrix.values[i, j]
        if self.matrix.levels:
            values = np.array([*self.matrix.levels, ""])[np.nan_to_num(values, nan=-1).astype(int)]
        labels = {"row": self.matrix.rows[i].map(str), "column": self.matrix.columns[j].map(str)}
        return pd.DataFrame(
            labels | {"value": values, "prediction": self._predictions_from(np.asarray(means))}
        )

    def missing(self, most: int | None = None) -> pd.DataFrame:
        """Return predictions for the missing cells in reading order; the first `most`, if given."""
        cells = np.flatnonzero(np.isnan(self.matrix.values))[:most]
        return self.at(*np.unravel_index(cells, self.matrix.values.shape)).drop(columns="value")

    def surprises(self, most: int = 20) -> pd.DataFrame:
        """Return the cells that all the others lead one to expect least.

        `surprise` is −log p(cell | the others), in nats.
        """
        coded = self.cells.coded
        i, j = self._least_expected_by_best()
        surprise = -self.log_predictive(i, j, coded[i, j], seen=True)
        top = np.argsort(-surprise, kind="stable")[:most]
        return self.at(i[top], j[top]).assign(surprise=surprise[top])

    def _least_expected_by_best(self) -> tuple[Integers, Integers]:
        """Return the `MAX_SCREENED` observed cells that the best sample expects least."""
        coded = self.cells.coded
        best = self.best
        candidates = []
        for rows in np.array_split(np.arange(len(coded)), 1 + coded.size // 1_000_000):
            within, j = np.nonzero(~np.isnan(coded[rows]))
            i = rows[within]
            labels = best.arrangement.at(i, j)
            logs = cell_log_predictive(best.prior, best.blocks, labels, coded[i, j], True)
            worst = np.argsort(logs)[:MAX_SCREENED]
            candidates.append((i[worst], j[worst], logs[worst]))
        i, j, logs = (np.concatenate(parts) for parts in zip(*candidates, strict=True))
        worst = np.argsort(logs)[:MAX_SCREENED]
        return i[worst], j[worst]

    @cached_property
    def prediction_error(self) -> float:
        """The Monte Carlo standard error of a typical cell's prediction; NaN for one chain.

        It comes from the spread between chains, as a root mean square over some random cells.
        """
        rng = np.random.default_rng(0)
        i, j = (rng.integers(n, size=2_000) for n in self.matrix.values.shape)
        if len(self.chains) < 2:
            return np.nan
        means = [
            np.mean([s.means[s.arrangement.at(i, j)] for s in chain], axis=0)
            for chain in self.chains
        ]
        variance = np.var(means, axis=0, ddof=1).max(axis=1).mean() / len(means)
        return float(np.sqrt(variance)) * self.cells.units.spread

    def describe(self) -> list[str]:
        """Return two lines: how many blocks there are, and whether the chains agree."""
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

    def _summary_table(self) -> pd.DataFrame:
        return self.blocks


@kernel
def _add_rows(total: Floats, by_group: Floats, groups: Integers) -> None:
    """Do `total += by_group[groups]` without a temporary array."""
    for i in range(len(groups)):
        for j in range(total.shape[1]):
            total[i, j] += by_group[groups[i], j]
