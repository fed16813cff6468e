"""The infinite relational model: collapsed Gibbs, with splits and merges of groups.
Each side's concentration has an Exp(1) prior."""

import math

import numpy as np

from ..arrays import Floats, Integers
from ..compiled import kernel, subroutine
from .arrangement import Arrangement
from .cells import Cells
from .choices import MAX_GROUPS, accept, draw, reweigh
from .division import add_strip, propose_division, strip_score
from .likelihood import CATEGORICAL, Lines, Model, line_statistics, update_hyper

SPLIT_MERGES = 2
FIRST_GROUPS = 24


class IrmSampler:
    def __init__(self, start: Arrangement) -> None:
        self.sides = (start.rows.copy(), start.columns.copy())
        self.settings = np.ones(2)  # the two concentrations

    def sweep(
        self, cells: Cells, model: Model, rng: np.random.Generator, sweeps: int, learn: bool
    ) -> None:
        _sweep(model, cells.lines, self.sides, self.settings, rng, sweeps, learn)

    @property
    def arrangement(self) -> Arrangement:
        return Arrangement.grid(*self.sides)


def first_guess(cells: Cells, rng: np.random.Generator) -> Arrangement:
    """Each line joins the most similar of a few random ones. Too many groups merge more readily
    than too few split."""
    sides = []
    for lines, coded in zip(cells.lines, (cells.coded, cells.coded.T), strict=True):
        leaders = rng.permutation(len(coded))[
            : min(FIRST_GROUPS, math.ceil(1.5 * math.sqrt(len(coded))))
        ]
        nearest = _nearest(lines, np.ascontiguousarray(coded[leaders].T), cells.kind <= CATEGORICAL)
        sides.append(np.unique(nearest, return_inverse=True)[1])
    return Arrangement.grid(*sides)


@kernel
def _nearest(lines: Lines, leaders: Floats, levels: bool) -> Integers:
    start, places, values = lines
    nearest = np.zeros(len(start) - 1, np.int64)
    distance, shared = np.empty(leaders.shape[1]), np.empty(leaders.shape[1])
    for i in range(len(nearest)):
        distance[:], shared[:] = 1.0, 1.0
        for at in range(start[i], start[i + 1]):
            for k in range(len(distance)):
                gap = abs(values[at] - leaders[places[at], k])
                if not math.isnan(gap):
                    distance[k] += min(gap, 1.0) if levels else gap
                    shared[k] += 1.0
        nearest[i] = np.argmin(distance / shared)
    return nearest


@kernel
def _sweep(
    model: Model,
    lines: tuple[Lines, Lines],
    sides: tuple[Integers, Integers],
    concentrations: Floats,
    rng: np.random.Generator,
    sweeps: int,
    learn: bool,
) -> None:
    for turn in range(2 * sweeps):
        side = turn % 2
        groups, width = sides[side], sides[1 - side].max() + 1
        by_line = line_statistics(model, lines[side], sides[1 - side], width, False)
        blocks = _reseat(model, by_line, groups, width, concentrations[side], rng)
        if learn:
            concentrations[side] = _new_concentration(
                concentrations[side], len(blocks) // width, len(groups), rng
            )
            if side:
                update_hyper(model, blocks, rng)


@subroutine
def _reseat(
    model: Model,
    by_line: Floats,
    groups: Integers,
    width: int,
    alpha: float,
    rng: np.random.Generator,
) -> Floats:
    """One pass over a side. Returns the blocks."""
    for _ in range(SPLIT_MERGES if len(groups) > 1 else 0):
        _split_or_merge(model, by_line, groups, width, alpha, rng)
    room, used = min(len(groups), MAX_GROUPS), groups.max() + 1
    blocks, sizes = np.zeros((room * width, by_line.shape[1])), np.zeros(room, np.int64)
    scores, joined, gains, weights = np.zeros(room), np.empty(room), np.zeros(room), np.empty(room)
    for i in range(len(groups)):
        add_strip(blocks, groups[i], by_line, i, width, 1.0)
        sizes[groups[i]] += 1
    for k in range(used):
        scores[k] = strip_score(model, blocks, k, blocks, k, width, 0.0)

    for i in range(len(groups)):
        old, offered_new, options = groups[i], False, min(used + 1, room)
        sizes[old] -= 1
        for k in range(options):
            weights[k] = sizes[k] if sizes[k] or offered_new else alpha
            offered_new |= sizes[k] == 0
            if weights[k] > 0 or k == old:
                sign = -1.0 if k == old else 1.0
                joined[k] = strip_score(model, blocks, k, by_line, i, width, sign)
                gains[k] = sign * (joined[k] - scores[k])
        reweigh(gains, weights, options)
        new = draw(rng, weights, options)
        sizes[new] += 1
        if new != old:
            add_strip(blocks, old, by_line, i, width, -1.0)
            add_strip(blocks, new, by_line, i, width, 1.0)
            groups[i], scores[old], scores[new], used = (
                new,
                joined[old],
                joined[new],
                max(used, new + 1),
            )

    number, kept = (
        np.cumsum(sizes > 0) - 1,
        np.zeros((np.count_nonzero(sizes) * width, by_line.shape[1])),
    )
    for k in range(used):
        if sizes[k]:
            add_strip(kept, number[k], blocks, k, width, 1.0)
    for i in range(len(groups)):
        groups[i] = number[groups[i]]
    return kept


@subroutine
def _split_or_merge(
    model: Model,
    by_line: Floats,
    groups: Integers,
    width: int,
    alpha: float,
    rng: np.random.Generator,
) -> None:
    first, second, movers, staying, log_proposal, gain = propose_division(
        model, by_line, groups, width, rng
    )
    taken = np.zeros(MAX_GROUPS + 1, np.bool_)
    for group in groups:
        taken[group] = True
    target = int(np.argmin(taken)) if first == second else first
    prior = (
        math.log(alpha)
        + math.lgamma(staying)
        + math.lgamma(len(movers))
        - math.lgamma(staying + len(movers))
    )
    for_split = prior + gain - log_proposal
    if target < MAX_GROUPS and accept(rng, for_split if first == second else -for_split):
        for i in movers:
            groups[i] = target


@subroutine
def _new_concentration(alpha: float, k: int, n: int, rng: np.random.Generator) -> float:
    """p(α) ∝ e^{−α} α^K Γ(α)/Γ(α + n), by a Metropolis step on log α."""
    step = 0.7 * rng.standard_normal()
    new = alpha * math.exp(step)
    gammas = math.lgamma(new) - math.lgamma(new + n) - math.lgamma(alpha) + math.lgamma(alpha + n)
    return new if accept(rng, (k + 1) * step - new + alpha + gammas) else alpha
