"""How many chains a default fit has, and how long they run.

They run half as long again until the answer is stable and they have settled. They end sooner if the
budget is spent, or if the answer is stable and the budget would not settle them. The budget counts
work, not time, so that a seed gives the same fit on any machine.
"""

import numpy as np

from .cells import Cells
from .chain import SWEEPS_PER_ROUND
from .diagnostics import SETTLED_ESS
from .models import MODELS
from .models.irm import N_VISITED, moves_given_rates
from .models.network import BIRTH_DEATHS
from .posterior import BlockFit

CHAINS = 8
FIRST_SWEEPS = 160
FIRST_SWEEPS_IF_LARGE = 64
GROWTH = 1.5
BUDGET = 20e9  # about nanoseconds of one core
LARGE = 100_000  # listed cells, from which there are half as many chains
HUGE = 1_000_000  # and from which a quarter
SAME_ANSWER = 0.98  # the agreement at which a fit of many cells or lines ends, settled or not


def default_chains(cells: Cells) -> int:
    size = _size(cells)
    return CHAINS // (4 if size >= HUGE else 2 if size >= LARGE else 1)


def first_sweeps(cells: Cells) -> int:
    return FIRST_SWEEPS if _size(cells) < LARGE else FIRST_SWEEPS_IF_LARGE


def _size(cells: Cells) -> float:
    """Return the number of listed cells. A dense matrix's are swept faster, and count less."""
    return len(cells.listed.values) / (1 if cells.listed.sparse else 10)


def next_sweeps(fit: BlockFit) -> int | None:
    """Return the sweeps to run to next, or None if the fit is done."""
    further = SWEEPS_PER_ROUND * int(GROWTH * fit.sweeps / SWEEPS_PER_ROUND)
    affordable = BUDGET / (len(fit.chains) * _work_of_a_sweep(fit))
    if further > affordable:
        return None
    # The effective sample size grows in step with the sweeps.
    cannot_settle = fit.convergence.ess * affordable / fit.sweeps < SETTLED_ESS
    if (fit.convergence.settled or cannot_settle) and fit.stable:
        return None
    is_large = _size(fit.cells) >= LARGE or (fit.model == "irm" and moves_given_rates(fit.cells))
    return None if is_large and fit.agreement >= SAME_ANSWER else further


def _work_of_a_sweep(fit: BlockFit) -> float:
    """Count the cells that a sweep reads, and the blocks that it weighs its lines against."""
    cells = fit.cells
    n_lines = sum(map(len, fit.samples[0].sides))
    n_blocks = float(np.mean([sample.arrangement.n_blocks for sample in fit.samples]))
    n_weighed: float = n_lines
    work = 60_000.0 + 5 * len(cells.listed.values) + 100 * n_lines
    if fit.model == "irm" and moves_given_rates(cells):
        n_weighed = (BIRTH_DEATHS if cells.one_partition else 2 * N_VISITED) / SWEEPS_PER_ROUND
        work += 25 * n_lines * np.sqrt(n_blocks)
    if fit.model != "irm":  # for the moves on strips, walls and cuts
        work += 12 * n_blocks**2
    per_block = 2.0 * (fit.samples[0].prior.n_statistics + 1) * (1 if cells.levels else 3)
    if cells.one_partition:
        per_block *= 1.5 if cells.undirected else 3
    return (work + n_weighed * n_blocks * per_block) * MODELS[fit.model].cost
