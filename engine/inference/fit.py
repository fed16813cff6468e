"""Runs several chains on one matrix."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from ..cores import usable_cores
from ..data.matrix import Matrix, as_matrix
from ..errors import require_choice, require_whole
from ..partitions.array_models import MODELS
from .cells import Cells
from .chain import SWEEPS_PER_ROUND, Chain, warm_up_rounds
from .diagnostics import Convergence
from .posterior import BlockFit

CHAINS, SWEEPS = 8, 160
MAX_CHAINS, MAX_SWEEPS = 64, 100_000


class Fitting:
    """Chains that can be stopped and continued. The result depends on the seed and the number of
    sweeps, and not on threads or on where it was stopped."""

    def __init__(
        self, matrix: Matrix, cells: Cells, model: str, seed: int, chains: int = CHAINS
    ) -> None:
        require_choice("model", model, MODELS)
        require_whole("seed", seed, 0, 2**63)
        require_whole("chains", chains, 1, MAX_CHAINS)
        self.matrix, self.cells, self.model = matrix, cells, model
        self.chains = [
            Chain(cells, model, rng) for rng in np.random.default_rng(seed).spawn(chains)
        ]
        self._keep_if_level()

    def _keep_if_level(self) -> None:
        """Results come from the last moment at which all chains had run equally far."""
        if len({chain.rounds for chain in self.chains}) == 1:
            self._level = [(chain.trace, chain.kept) for chain in self.chains]

    def rounds_for(self, sweeps: int) -> int:
        return warm_up_rounds(self.model) + -(-sweeps // SWEEPS_PER_ROUND)

    def progress(self, sweeps: int) -> float:
        return min(
            sum(chain.rounds for chain in self.chains)
            / (len(self.chains) * self.rounds_for(sweeps)),
            1.0,
        )

    def step(self, sweeps: int) -> bool:
        """One round of the chain that is furthest behind, unless all have had their sweeps."""
        chain = min(self.chains, key=lambda chain: chain.rounds)
        if chain.rounds >= self.rounds_for(sweeps):
            return False
        chain.advance()
        self._keep_if_level()
        return True

    def run(self, sweeps: int, report: Callable[[float], None] | None = None) -> "Fitting":
        """On all cores; or, if there is someone to `report` to, on this thread."""
        require_whole("sweeps", sweeps, 1, MAX_SWEEPS)
        if report:
            while self.step(sweeps):
                report(self.progress(sweeps))
            return self
        stopping = False

        def finish(chain: Chain) -> None:
            while chain.rounds < self.rounds_for(sweeps) and not stopping:
                chain.advance()

        self.cells.lines  # noqa: B018  (built once, before the threads ask)
        with ThreadPoolExecutor(usable_cores()) as pool:
            try:
                list(pool.map(finish, self.chains))
            finally:
                stopping = True  # so that Ctrl+C does not wait for them
        self._keep_if_level()
        return self

    def result(self) -> BlockFit | None:
        """None until every chain has a sample."""
        traces, kept = zip(*self._level, strict=True)
        if not all(kept):
            return None
        rounds = len(traces[0])
        later = np.array(traces)[:, rounds // 2 :]
        samples = tuple(tuple(samples.values()) for samples in kept)
        return BlockFit(
            self.matrix,
            self.cells,
            self.model,
            samples,
            Convergence.of(later[..., 0], later[..., 1]),
            SWEEPS_PER_ROUND * rounds,
        )


def fit_blocks(
    matrix: Any,
    model: str = "irm",
    seed: int = 0,
    *,
    likelihood: str | None = None,
    chains: int = CHAINS,
    sweeps: int = SWEEPS,
) -> BlockFit:
    """Sample the posterior of "irm", "mondrian" or "tiling", hyperparameters included.

    `matrix` is an array or a data frame with NaN for missing cells, or what `read_matrix` gives.
    The likelihood ("binary", "categorical", "count" or "real") is recognised unless given. The
    first half of each chain's sweeps is discarded.
    """
    data = as_matrix(matrix, likelihood == "categorical")
    fit = Fitting(data, Cells.of(data, likelihood), model, seed, chains).run(sweeps).result()
    assert fit is not None
    return fit
