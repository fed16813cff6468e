"""Runs several chains on one matrix."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np

from ..cores import usable_cores
from ..data.matrix import Matrix, check_shape
from ..errors import TooLargeError, require_choice, require_whole
from ..io.read import as_matrix
from .cells import Cells, OffsetChoice
from .chain import SWEEPS_PER_ROUND, Chain, warm_up_rounds
from .diagnostics import Convergence
from .direction import without_false_direction
from .likelihoods import is_categorical
from .models import MODELS
from .posterior import BlockFit
from .schedule import default_chains, first_sweeps, next_sweeps
from .start import Starts

MAX_CHAINS = 64
MAX_SWEEPS = 100_000


class Fitting:
    """Chains that can be stopped and continued.

    The result depends on the seed and the number of sweeps, and not on threads or on where the
    chains were stopped. Where a method's `sweeps` is None, it means until the answer is stable.
    """

    def __init__(
        self, matrix: Matrix, cells: Cells, model: str, seed: int, chains: int | None = None
    ) -> None:
        require_choice("model", model, tuple(MODELS))
        require_whole("seed", seed, 0, 2**63)
        if not MODELS[model].fits_networks:
            _require_small(matrix, f"The {MODELS[model].title} model")
            cells = cells.two_sided()
        chains = default_chains(cells) if chains is None else chains
        require_whole("chains", chains, 1, MAX_CHAINS)
        self.matrix = matrix
        self.cells = cells
        self.model = model
        self.planned = first_sweeps(cells)  # by the schedule, so far
        self.plan_is_final = False
        of_search, *of_chains = np.random.default_rng(seed).spawn(chains + 1)
        starts = Starts(cells, chains, of_search)
        self.chains = [
            Chain(cells, model, partial(starts.of_chain, number), rng)
            for number, rng in enumerate(of_chains)
        ]
        self._result: BlockFit | None = None
        self._checkpoint()

    def _checkpoint(self) -> None:
        """Keep the histories if all chains have run equally far. Results come from these."""
        if len({chain.rounds for chain in self.chains}) == 1:
            self._histories = [chain.history for chain in self.chains]

    def rounds_for(self, sweeps: int) -> int:
        """Return the rounds that a chain needs for that many sweeps, its warm-up included."""
        return warm_up_rounds(self.model) + -(-sweeps // SWEEPS_PER_ROUND)

    def progress(self, sweeps: int | None) -> float:
        """Return the share of the work for that many sweeps, or of that planned, that is done."""
        done = sum(chain.rounds for chain in self.chains)
        return min(done / (len(self.chains) * self.rounds_for(sweeps or self.planned)), 1.0)

    def step(self, sweeps: int | None) -> bool:
        """Run a round of the chain that is furthest behind; return False if all are done."""
        chain = min(self.chains, key=lambda chain: chain.rounds)
        if chain.rounds >= self.rounds_for(sweeps or self.planned):
            return sweeps is None and self._plan_further()
        chain.advance()
        self._checkpoint()
        return True

    def _plan_further(self) -> bool:
        """Ask the schedule, once the planned sweeps are done, whether there are to be more."""
        if not self.plan_is_final:
            fit = self.result()
            assert fit is not None
            further = next_sweeps(fit)
            self.planned = further or self.planned
            self.plan_is_final = further is None
        return not self.plan_is_final

    def run(self, sweeps: int | None, report: Callable[[float], None] | None = None) -> "Fitting":
        """Run each chain to `sweeps`: on all cores, or on this thread to `report` progress."""
        if sweeps is not None:
            require_whole("sweeps", sweeps, 1, MAX_SWEEPS)
        if report:
            while self.step(sweeps):
                report(self.progress(sweeps))
            return self
        self._run_on_all_cores(sweeps or self.planned)
        while sweeps is None and self._plan_further():
            self._run_on_all_cores(self.planned)
        return self

    def _run_on_all_cores(self, sweeps: int) -> None:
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

    def result(self) -> BlockFit | None:
        """Return the fit so far, or None until every chain has a sample."""
        histories = self._histories
        if not all(history.kept for history in histories):
            return None
        rounds = len(histories[0].trace)
        if self._result and self._result.sweeps == SWEEPS_PER_ROUND * rounds:
            return self._result
        second_half = np.array([history.trace[rounds // 2 :] for history in histories])
        self._result = BlockFit(
            self.matrix,
            self.cells,
            self.model,
            chains=tuple(tuple(history.kept.values()) for history in histories),
            convergence=Convergence.of(*np.moveaxis(second_half, -1, 0)),
            sweeps=SWEEPS_PER_ROUND * rounds,
            move_counts=np.sum([history.move_counts for history in histories], axis=0),
        )
        return self._result


def _require_small(matrix: Matrix, who: str) -> None:
    try:
        check_shape(*matrix.shape)
    except TooLargeError as error:
        raise TooLargeError(f"{who} needs room for every cell. {error} Or use the IRM.") from None


def fit_blocks(
    matrix: Any,
    model: str = "irm",
    seed: int = 0,
    *,
    likelihood: str | None = None,
    offsets: OffsetChoice = None,
    network: bool | None = None,
    chains: int | None = None,
    sweeps: int | None = None,
) -> BlockFit:
    """Fit a block model to a matrix, by sampling its posterior with several Markov chains.

    The posterior is p(partition | cells) ∝ p(partition) Π_blocks ∫ p(cells | θ) p(θ) dθ. The
    parameters of both priors are sampled too.

    Args:
        matrix: An array or a data frame with NaN for missing cells, a SciPy sparse array, a
            NetworkX graph, or what `read_matrix` gives.
        model: The prior on partitions: "irm" for grids, "mondrian" for hierarchical partitions, or
            "tiling" for any rectangles.
        seed: The same seed gives the same fit, on any number of cores.
        likelihood: "binary", "categorical", "count", "overdispersed", "ordinal", "ranks" or "real".
            None chooses from the values.
        offsets: Whether each row and column has a level of its own, apart from its group: True,
            False, "rows" or "columns". None decides from the data.
        network: Whether rows and columns are the same things, so that the diagonal is left out and
            the IRM gives both one partition. None decides from the labels and from symmetry.
        chains: The number of independent chains, up to 64. None is 8, or fewer for a large matrix.
        sweeps: The sweeps of each chain, up to 100,000. The first half is discarded. None runs
            until the answer is stable, within a budget of about 20 seconds of CPU time.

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
    data = without_false_direction(as_matrix(matrix, is_categorical(likelihood)))
    cells = Cells.of(data, likelihood, offsets, network)
    fit = Fitting(data, cells, model, seed, chains).run(sweeps).result()
    assert fit is not None
    return fit
