"""One Markov chain of any model, advanced a round at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np
from scipy.special import gammaln

from ..arrays import Floats
from ..compiled import always_compiled
from .arrangement import Arrangement
from .cells import Cells
from .guillotine import CUT_COST
from .irm import IrmSampler, first_guess
from .likelihood import Model, block_means, block_statistics
from .mondrian import MondrianSampler
from .tiling import TilingSampler

SWEEPS_PER_ROUND = 4  # sweeps between samples
WARM_UP = 10  # rounds of each simpler model
MAX_KEPT = 64


class Sampler(Protocol):
    @property
    def settings(self) -> Floats:
        """The prior's own parameters."""

    @property
    def arrangement(self) -> Arrangement: ...

    def sweep(
        self, cells: Cells, model: Model, rng: np.random.Generator, sweeps: int, learn: bool
    ) -> None:
        """Leaves the posterior unchanged. Hyperparameters move only if `learn`."""


@dataclass(frozen=True, eq=False)
class Sample:
    arrangement: Arrangement
    model: Model
    blocks: Floats
    log_likelihood: float

    @classmethod
    def of(cls, arrangement: Arrangement, cells: Cells, model: Model) -> "Sample":
        tiling = np.ascontiguousarray(arrangement.tiling)
        blocks, total = block_statistics(
            model, cells.lines[0], arrangement.rows, arrangement.columns, tiling
        )
        return cls(arrangement, (model[0], model[1], model[2].copy(), model[3]), blocks, total)

    @property
    def description_length(self) -> float:
        """In nats, up to a constant: the cells given the blocks, the groups under Ewens' law at
        β = 1, and a flat price for each block's shape."""
        where = self.arrangement
        groups = sum(gammaln(np.bincount(side)).sum() for side in (where.rows, where.columns))
        return CUT_COST * where.n_blocks - self.log_likelihood - float(groups)

    def in_order(self) -> "Sample":
        """Any order of a grid's groups is as good, so show like ones side by side."""
        where = self.arrangement
        return (
            replace(self, arrangement=where.seriated(self.means))
            if where.n_blocks == where.tiling.size
            else self
        )

    @cached_property
    def means(self) -> Floats:
        return block_means(self.model, self.blocks)


class Chain:
    """`trace` holds (log likelihood, blocks) for every round after the warm-up, and `kept`
    evenly spaced samples from the second half of those."""

    def __init__(self, cells: Cells, name: str, rng: np.random.Generator) -> None:
        self.trace: list[tuple[float, int]] = []
        self.kept: dict[int, Sample] = {}
        self.latest: Sample | None = None
        self.rounds = 0
        self._spacing = 1
        self._rounds = _rounds(cells, name, rng)

    def advance(self) -> None:
        with always_compiled():
            self.latest, counts = next(self._rounds)
        self.rounds += 1
        if counts:
            at = len(self.trace)
            self.trace = [
                *self.trace,
                (self.latest.log_likelihood, self.latest.arrangement.n_blocks),
            ]
            self._spacing *= 2 if len(self.kept) >= MAX_KEPT else 1
            everything = self.kept | {at: self.latest}
            self.kept = {
                k: s for k, s in everything.items() if k >= (at + 1) // 2 and k % self._spacing == 0
            }


def warm_up_rounds(name: str) -> int:
    return {"irm": 0, "tiling": WARM_UP, "mondrian": 2 * WARM_UP}[name]


def _rounds(cells: Cells, name: str, rng: np.random.Generator) -> Iterator[tuple[Sample, bool]]:
    """Each model starts where a simpler one ends: the IRM finds groups, the tiling model finds an
    order for them, and the Mondrian cuts that up."""
    model = cells.new_model()
    sampler: Sampler = IrmSampler(first_guess(cells, rng))
    for stage in ("irm", "tiling", "mondrian"):
        done = 0
        while stage == name or done < WARM_UP:
            sampler.sweep(cells, model, rng, SWEEPS_PER_ROUND, True)
            sample = Sample.of(sampler.arrangement, cells, model)
            done += 1
            yield sample, stage == name
        if stage == "irm":
            sampler = TilingSampler(sample.arrangement.seriated(sample.means))
        else:
            sampler = MondrianSampler(sample.arrangement, cells, model, rng)
