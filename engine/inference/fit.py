"""Runs several chains on one matrix."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from ..cores import usable_cores
from ..data.matrix import Matrix
from ..errors import require_choice, require_whole
from ..io.read import as_matrix
from .cells import Cells
from .chain import SWEEPS_PER_ROUND, Chain, warm_up_rounds
from .diagnostics import Convergence
from .likelihoods import is_categorical
from .models import MODELS
from .posterior import BlockFit

CHAINS = 8
SWEEPS = 160
MAX_CHAINS = 64
MAX_SWEEPS = 100_000


class Fitting:
    """Chains that can be stopped and continued.

    The result depends on the seed and the number of sweeps, and not on threads or on where the
    chains were stopped.
    """

    def __init__(
        self, matrix: Matrix, cells: Cells, model: str, seed: int, chains: int = CHAINS
    ) -> None:
        require_choice("model", model, tuple(MODELS))
        require_whole("seed", seed, 0, 2**63)
        require_whole("chains", chains, 1, MAX_CHAINS)
        self.matrix = matrix
        self.cells = cells
        self.model = model
        self.chains = [
            Chain(cells, model, rng) for rng in np.random.default_rng(seed).spawn(chains)
        ]
        self._checkpoint()

    def _checkpoint(self) -> None:
        """Keep the histories if all chains have run equally far. Results come from these."""
        if len({chain.rounds for chain in self.chains}) == 1:
            self._histories = [chain.history for chain in self.chains]

    def rounds_for(self, sweeps: int) -> int:
        """Return the rounds that a chain needs for that many sweeps, its warm-up included."""
        return warm_up_rounds(self.model) + -(-sweeps // SWEEPS_PER_ROUND)

    def progress(self, sweeps: int) -> float:
        """Return the share of the work for that many sweeps that is done."""
        done = sum(chain.rounds for chain in self.chains)
        return min(done / (len(self.chains) * self.rounds_for(sweeps)), 1.0)

    def step(self, sweeps: int) -> bool:
        """Run a round of the chain that is furthest behind; return False if all are done."""
        chain = min(self.chains, key=lambda chain: chain.rounds)
        if chain.rounds >= self.rounds_for(sweeps):
            return False
        chain.advance()
        self._checkpoint()
        return True

    def run(self, sweeps: int, report: Callable[[float], None] | None = None) -> "Fitting":
        """Run each chain to `sweeps`: on all cores, or on this thread to `report` progress."""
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
        self._checkpoint()
        return self

    def result(self) -> BlockFit | None:
        """Return the fit so far, or None until every chain has a sample."""
        histories = self._histories
        if not all(history.kept for history in histories):
            return None
        rounds = len(histories[0].trace)
        second_half = np.array([history.trace[rounds // 2 :] for history in histories])
        return BlockFit(
            self.matrix,
            self.cells,
            self.model,
            chains=tuple(tuple(history.kept.values()) for history in histories),
            convergence=Convergence.of(*np.moveaxis(second_half, -1, 0)),
            sweeps=SWEEPS_PER_ROUND * rounds,
            move_counts=np.sum([history.move_counts for history in histories], axis=0),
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
    """Fit a block model to a matrix, by sampling its posterior with several Markov chains.

    The posterior is p(partition | cells) ∝ p(partition) Π_blocks ∫ p(cells | θ) p(θ) dθ. The
    parameters of both priors are sampled too.

    Args:
        matrix: An array or a data frame with NaN for missing cells, or what `read_matrix` gives.
        model: The prior on partitions: "irm" for grids, "mondrian" for hierarchical partitions, or
            "tiling" for any rectangles.
        seed: The same seed gives the same fit, on any number of cores.
        likelihood: "binary", "categorical", "count" or "real". None recognises it from the values.
        chains: The number of independent chains, up to 64.
        sweeps: The sweeps of each chain, up to 100,000. The first half is discarded.

    Returns:
        The samples, with the predictions and the blocks that follow from them.

    Raises:
        InputError: If an argument is out of range, or a cell does not suit the likelihood.

    Example:
        >>> from posetile.engine import fit_blocks
        >>> matrix = [[1] * 8 + [0] * 8] * 8 + [[0] * 8 + [1] * 8] * 8
        >>> fit = fit_blocks(matrix, model="irm", seed=0)
        >>> fit.n_blocks
        4

    Source:
        The three priors are as in Nakano, "Some Pitfalls in Infinite Relational Data Analysis".
    """
    data = as_matrix(matrix, is_categorical(likelihood))
    fit = Fitting(data, Cells.of(data, likelihood), model, seed, chains).run(sweeps).result()
    assert fit is not None
    return fit
