"""What a fit says: predictions averaged over all samples, and one partition that sums them up."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..arrays import Floats, Integers, offsets_of
from ..data.matrix import Matrix, check_shape
from ..english import counted
from ..errors import InputError, require_whole
from ..partitions.labels import adjusted_rand_index
from ..partitions.shapes import boxes_of
from ..summary import Summarised
from .acceptance import acceptance_table
from .cells import Cells
from .consensus import certainty, consensus_of_sides, summary_of
from .diagnostics import Convergence
from .divide import hierarchy
from .listed import Form
from .merging import Merges, merged
from .models import MODELS
from .offsets import Offsets
from .prediction import Predictor
from .sample import Sample

MAX_SCREENED = 20_000  # cells that `surprises` scores under every sample
STABLE = 0.9  # the least `agreement` of a stable answer
SURE = 0.9


@dataclass(frozen=True, eq=False)
class BlockFit(Summarised):
    """Samples from the posterior of a block model, as `fit_blocks` returns them.

    Predictions average over all samples: E[cell | data] ≈ Σ_s E[cell | data, sample s] / S.
    `labels`, `assignments`, `members` and `blocks` describe their `summary`.

    Attributes:
        matrix: The data.
        cells: The data as coded; `cells.likelihood`, `cells.offsets` and `cells.levels` say how.
        model: The model's name.
        chains: Each chain's kept samples.
        convergence: Whether the chains agree: `r_hat`, `ess` and `settled`.
        sweeps: The sweeps of each chain; 0 for a fixed partition.
        move_counts: The numbers behind `moves`; None for a fixed partition.
        coarser: The summary that `coarsen` has put in place of the fit's own, if any.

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
    coarser: Sample | None = field(default=None, repr=False)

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

    @cached_property
    def _predictor(self) -> Predictor:
        return Predictor(self.cells, self.samples)

    def predict(self) -> NDArray[Any]:
        """Return the posterior mean of every cell.

        For two named levels that is the probability of the second. For categorical data, the
        likeliest level is returned instead.
        """
        return self._predictor.everywhere()

    def predictions(self) -> pd.DataFrame:
        """Return `predict()` with its labels; the rows' are in the first column."""
        table = pd.DataFrame(self.predict(), self.matrix.rows, self.matrix.columns)
        return table.reset_index(names="", allow_duplicates=True)

    def probability(self, level: float | str) -> Floats:
        """Return for every cell the posterior probability of one of `cells.levels`."""
        if level not in self.cells.levels:
            raise InputError(f"{level!r} is not a level. Choose from: {list(self.cells.levels)}.")
        return self._predictor.probability(self.cells.levels.index(level))

    def log_predictive(self, i: Integers, j: Integers, values: Floats) -> Floats:
        """Return the log probability, or density, of values in cells that the fit has not seen."""
        return self._predictor.log_predictive(i, j, values, seen=False)

    @cached_property
    def summary(self) -> Sample:
        """The partition that is nearest to all samples, in variation of information."""
        return self.coarser or summary_of(self.samples, self.cells)

    @cached_property
    def agreement(self) -> float:
        """The adjusted Rand index between the summaries of two halves of the chains.

        It is the mean over the sides, by their lines. A single chain is halved in time.
        """
        middle = len(self.samples) // 2
        if not middle:
            return 0.0
        halves = map(consensus_of_sides, (self.samples[:middle], self.samples[middle:]))
        sizes = [len(groups) for groups in self.samples[0].sides]
        indices = list(map(adjusted_rand_index, *halves))
        return float(np.average(indices, weights=sizes))

    @property
    def stable(self) -> bool:
        """Whether two halves of the chains give nearly the same groups."""
        return self.agreement >= STABLE

    @property
    def n_groups(self) -> tuple[int, int]:
        """The numbers of row groups and of column groups."""
        rows, columns = self.summary.arrangement.tiling.shape
        return rows, columns

    def coarsen(self, k: int) -> "BlockFit":
        """Return the same fit, with its groups merged until each side has at most k.

        The merge that costs the least likelihood comes first, so the groups for a smaller k are
        unions of those for a larger. The result is a grid. Predictions stay as they are.

        Example:
            >>> from posetile.engine import fit_blocks
            >>> fit = fit_blocks([[1] * 8 + [0] * 8] * 8 + [[0] * 8 + [1] * 8] * 8)
            >>> fit.n_groups, fit.coarsen(1).n_groups
            ((2, 2), (1, 1))
        """
        require_whole("k", k, 1)
        if k >= max(self.n_groups):
            return self
        merges = [order[: max(len(order) + 1 - k, 0)] for order in self._merge_orders]
        coarse = replace(self, coarser=merged(self.summary, self.cells, merges).in_order())
        vars(coarse).update(agreement=self.agreement, _predictor=self._predictor)
        return coarse

    @cached_property
    def _merge_orders(self) -> list[Merges]:
        axes = range(len(self.summary.sides))
        return [hierarchy(self.summary, self.samples, self.cells, axis) for axis in axes]

    @property
    def labels(self) -> Integers:
        """Each cell's block."""
        check_shape(*self.matrix.shape)
        return self.summary.arrangement.labels

    @property
    def n_blocks(self) -> int:
        """The number of blocks. In a network of K groups it is K², mirrors included."""
        return self.summary.arrangement.n_blocks

    @property
    def assignments(self) -> pd.DataFrame:
        """Each row's and column's group. Groups are numbered in the order that shows the blocks.

        A node of a network has the same group as a row and as a column.
        """
        where = self.summary.arrangement
        sides = {
            "row": (self.matrix.rows, where.rows),
            "column": (self.matrix.columns, where.columns),
        }
        parts = [
            pd.DataFrame({"side": side, "label": labels.map(str), "group": groups + 1})
            for side, (labels, groups) in sides.items()
        ]
        return pd.concat(parts, ignore_index=True)

    @cached_property
    def certainties(self) -> list[Floats]:
        """For each side, the share of the samples that have each line with its group."""
        return [
            certainty(groups, [sample.sides[axis] for sample in self.samples])
            for axis, groups in enumerate(self.summary.sides)
        ]

    @property
    def members(self) -> pd.DataFrame:
        """`assignments` with each one's `certainty`. A network lists each "node" once."""
        shares = np.concatenate(self.certainties)
        table = self.assignments[: len(shares)].assign(certainty=shares)
        return table.assign(side="node") if self.cells.one_partition else table

    @property
    def blocks(self) -> pd.DataFrame:
        """Each block's first and last groups, its size, and its rate, mean or likeliest level.

        `rate` is in the data's units. With offsets, `adjusted` is what it would be between an
        average row and an average column. For two words, `rate_of` names the one that is counted.
        """
        where = self.summary.arrangement
        top, bottom, left, right = boxes_of(where.tiling).T
        down = offsets_of(np.bincount(where.rows))
        across = offsets_of(np.bincount(where.columns))
        table = pd.DataFrame(
            {
                "block": np.arange(1, len(top) + 1),
                "first_row_group": top + 1,
                "last_row_group": bottom,
                "first_column_group": left + 1,
                "last_column_group": right,
                "rows": down[bottom] - down[top],
                "columns": across[right] - across[left],
            }
        )
        means = self._predictor.block_means(self.summary)
        if self.cells.family.categorical:
            return table.assign(rate=np.array(self.cells.levels)[means.argmax(axis=1)])
        offsets = self.cells.offsets
        rows = np.append(0, np.bincount(where.rows, offsets.rows).cumsum())
        columns = np.append(0, np.bincount(where.columns, offsets.columns).cumsum())
        of_blocks = replace(
            offsets,
            rows=(rows[bottom] - rows[top]) / table["rows"].to_numpy(),
            columns=(columns[right] - columns[left]) / table["columns"].to_numpy(),
        )
        each = np.arange(len(table))
        table["rate"] = self._predictor.in_units(means[:, -1], each, each, of_blocks)
        if offsets:
            none = Offsets.none((1, 1))
            table["adjusted"] = self._predictor.in_units(means[:, -1], each, each, none)
        return table.assign(rate_of=self.word) if self.word else table

    @property
    def word(self) -> str | None:
        """The word whose probability the rates and predictions are, if the cells are two words."""
        levels = self.cells.levels
        named = levels and isinstance(levels[-1], str) and not self.cells.family.categorical
        return str(levels[-1]) if named else None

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
        values: Any = self.matrix.at(i, j)
        if self.matrix.levels:
            values = np.array([*self.matrix.levels, ""])[np.nan_to_num(values, nan=-1).astype(int)]
        labels = {"row": self.matrix.rows[i].map(str), "column": self.matrix.columns[j].map(str)}
        table = pd.DataFrame(labels | {"value": values, "prediction": self._predictor.at(i, j)})
        return table.assign(prediction_of=self.word) if self.word else table

    @cached_property
    def _missing_places(self) -> tuple[Integers, Integers]:
        i, j = self.matrix.places(np.isnan(self.matrix.entries))
        wanted = (i != j) | (self.cells.form is Form.TWO_SIDED)
        return i[wanted], j[wanted]

    @property
    def n_missing(self) -> int:
        """The number of missing cells, less those on a network's diagonal."""
        return len(self._missing_places[0])

    def missing(self, most: int | None = None) -> pd.DataFrame:
        """Return predictions for the missing cells in reading order; the first `most`, if given."""
        i, j = self._missing_places
        return self.at(i[:most], j[:most]).drop(columns="value")

    def surprises(self, most: int = 20) -> pd.DataFrame:
        """Return the cells that all the others lead one to expect least.

        `surprise` is −log p(cell | the others), in nats.
        """
        screen = Predictor(self.cells, [self.summary])
        candidates = []
        for i, j, values in screen.candidates_for_surprise():
            logs = screen.log_predictive(i, j, values, seen=True)
            worst = np.argsort(logs)[:MAX_SCREENED]
            candidates.append((i[worst], j[worst], values[worst], logs[worst]))
        i, j, values, logs = (np.concatenate(parts) for parts in zip(*candidates, strict=True))
        worst = np.argsort(logs)[:MAX_SCREENED]
        surprise = -self._predictor.log_predictive(i[worst], j[worst], values[worst], seen=True)
        top = np.argsort(-surprise, kind="stable")[:most]
        return self.at(i[worst][top], j[worst][top]).assign(surprise=surprise[top])

    def describe(self) -> list[str]:
        """Return two lines: what was found and how sure it is, and whether the chains agree."""
        rows, columns = self.n_groups
        shares = np.concatenate(self.certainties)
        if self.cells.one_partition:
            found = f"{counted(rows, 'group')}, so {counted(self.n_blocks, 'block')}"
            lines = "nodes"
        else:
            groups = f"{counted(rows, 'row group')} and {counted(columns, 'column group')}"
            found = f"{counted(self.n_blocks, 'block')} on {groups}"
            lines = "rows and columns"
        how_many = f"{(shares >= SURE).sum():,} of {len(shares):,} {lines}"
        sure = f"For {how_many}, the group is at least {SURE:.0%} certain"
        if self.n_blocks == 1 and not self.coarser:
            return ["1 block: no groups stand out from chance.", self._verdict()]
        return [f"{found}. {sure}.", self._verdict()]

    def _verdict(self) -> str:
        if self.convergence.settled and not self.stable:
            return "Settled, but the data leave the groups open, so another seed may draw others."
        if self.convergence.ess and not self.convergence.settled and self.stable:
            return "Stable: independent runs (chains) find the same groups, but differ in detail."
        return self.convergence.describe()

    def _summary_table(self) -> pd.DataFrame:
        return self.blocks
