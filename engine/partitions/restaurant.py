"""Partitions of a list: the Chinese restaurant, and stick-breaking."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Integers
from ..compiled import kernel, subroutine
from ..errors import InputError, require_choice
from .labels import by_first_appearance
from .streams import (
    BETA_RANGE,
    draw_keys,
    labels_for,
    require_affordable,
    require_within,
    uniform,
    uniforms,
)

METHODS = ("restaurant", "sticks", "retrospective")
MAX_GUIDE = 2**16


def sample_partition(
    n: int,
    beta: float = 1.0,
    method: str = "restaurant",
    rng: np.random.Generator | int | None = None,
    *,
    pieces: int | None = None,
    size: int | None = None,
) -> Integers:
    """Labels 0, 1, … in order of first appearance; `size` of them as rows, if given.

    All three methods have Ewens' law. An infinite stick can only be broken as far as it is
    needed, so "sticks" and "retrospective" are one computation, told in two orders. With `pieces`
    the stick is cut off, the last piece takes the rest, and the law is no longer Ewens'.
    """
    require_choice("method", method, METHODS)
    require_within("beta", beta, *BETA_RANGE)
    if pieces is not None and method != "sticks":
        raise InputError('Only a stick can be cut off. Give pieces with method="sticks".')
    labels = labels_for(size, n=n)
    if method == "restaurant":
        _seat(draw_keys(rng, 1, size)[0], float(beta), labels)
    else:
        labels = by_first_appearance(fall_on_sticks(draw_keys(rng, 2, size), n, beta, pieces))
    return labels if size else labels[0]


def seating_probabilities(tables: Integers, beta: float) -> list[Floats]:
    """Before each customer and after the last: n_j/(i + β) for each table, then β/(i + β)."""
    return [np.append(np.bincount(tables[:i]), beta) / (i + beta) for i in range(len(tables) + 1)]


def sample_mixture_points(
    tables: Integers, rng: np.random.Generator, spread: float = 0.16
) -> tuple[Floats, Floats]:
    """A Dirichlet process mixture in the plane: each table's mean from N(0, I), and each
    customer's point from N(mean, spread²·I)."""
    for_tables, for_customers = (np.random.default_rng(key) for key in draw_keys(rng, 2, 1))
    means = for_tables.normal(size=(tables.max() + 1, 2))
    return means, means[tables] + spread * for_customers.normal(size=(len(tables), 2))


@kernel
def _seat(keys: Integers, beta: float, tables: Integers) -> None:
    """Sitting by a uniformly chosen earlier customer is joining in proportion to size."""
    for run in range(len(keys)):
        opened = 0
        for i in range(tables.shape[1]):
            choice = uniform(keys[run], i) * (i + beta)
            if choice < i:
                tables[run, i] = tables[run, int(choice)]
            else:
                tables[run, i] = opened
                opened += 1


@dataclass(frozen=True)
class Stick:
    """Item i is at `spots[i]`, on piece `pieces[i]`. Piece k ends at `ends[k]`."""

    spots: Floats
    pieces: Integers
    ends: Floats

    @classmethod
    def of(
        cls, keys: Integers, n: int, beta: float, cut_off: int | None = None, reach: float = 0.0
    ) -> "Stick":
        """Broken up to the last item, and at least as far as `reach`."""
        pieces = fall_on_sticks(keys.reshape(2, 1), n, beta, cut_off)[0]
        spots = uniforms(keys[0], n)
        return cls(
            spots,
            pieces,
            _ends(keys[1:], float(beta), cut_off or 0, max(spots.max(), reach), _room(beta)),
        )

    @property
    def edges(self) -> Floats:
        return np.append(0.0, self.ends)


def fall_on_sticks(keys: Integers, n: int, beta: float, cut_off: int | None = None) -> Integers:
    """Each item's piece, of shape (runs, n). `keys` holds the items' stream, then the breaks'."""
    require_within("beta", beta, *BETA_RANGE)
    if cut_off is not None:
        labels_for(None, pieces=cut_off)
    pieces = labels_for(keys.shape[1], n=n)
    require_affordable(
        5 * len(pieces) * min(cut_off or math.inf, beta * math.log(2 * n)),
        "Use a smaller β or fewer runs.",
    )
    _fall(keys, float(beta), cut_off or 0, pieces, _room(beta))
    return pieces


def _room(beta: float) -> Floats:
    """A draw is at most 1 − 2⁻⁵³, and Poisson(36.8·β) breaks fall short of that."""
    return np.empty(int(40 * beta + 100 * math.sqrt(beta) + 100))


@subroutine
def _break_past(key: np.uint64, beta: float, cut_off: int, spot: float, ends: Floats) -> int:
    """Break until `spot` is covered. Each break leaves U^(1/β) of the rest: 1 − Beta(1, β)."""
    log_rest = 0.0
    for k in range(len(ends)):
        log_rest += math.log(1 - uniform(key, k)) / beta  # exact, and quicker than log1p
        ends[k] = 1.0 if k + 1 == cut_off else 1 - math.exp(log_rest)
        if ends[k] > spot:
            return k + 1
    raise OverflowError("The stick broke into more pieces than chance allows.")


@kernel
def _ends(key: Integers, beta: float, cut_off: int, spot: float, room: Floats) -> Floats:
    return room[: _break_past(key[0], beta, cut_off, spot, room)].copy()


@kernel
def _fall(keys: Integers, beta: float, cut_off: int, pieces: Integers, ends: Floats) -> None:
    n = pieces.shape[1]
    guide = np.empty(min(n, MAX_GUIDE), np.int32)  # the piece at each of some equally spaced spots
    for run in range(len(pieces)):
        furthest = 0.0
        for i in range(n):
            furthest = max(furthest, uniform(keys[0, run], i))
        _break_past(keys[1, run], beta, cut_off, furthest, ends)
        k = 0
        for slot in range(min(int(furthest * len(guide)) + 1, len(guide))):
            while ends[k] <= min(slot / len(guide) * (1 - 1e-15), furthest):
                k += 1
            guide[slot] = k
        for i in range(n):
            spot = uniform(keys[0, run], i)
            k = guide[min(int(spot * len(guide)), len(guide) - 1)]
            while ends[k] <= spot:
                k += 1
            pieces[run, i] = k
