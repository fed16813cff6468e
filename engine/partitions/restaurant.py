"""Partitions of a list: the Chinese restaurant, and stick-breaking."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Integers
from ..compiled import kernel, subroutine
from ..errors import InputError, require_choice
from .checks import BETA_RANGE, checked_shape, require_affordable, require_within
from .labels import by_first_appearance
from .streams import draw_keys, uniform, uniforms

METHODS = ("restaurant", "sticks", "retrospective")
MAX_GUIDE = 2**16  # entries of the table that speeds up the search for a spot's piece
SPOTS, BREAKS = range(2)  # a stick's two streams


def sample_partition(
    n: int,
    beta: float = 1.0,
    method: str = "restaurant",
    rng: np.random.Generator | int | None = None,
    *,
    pieces: int | None = None,
    size: int | None = None,
) -> Integers:
    """Draw a random partition of n items from the Chinese restaurant process.

    All three methods have Ewens' law, β^K Π(n_j − 1)! / (β(β + 1)…(β + n − 1)). An infinite stick
    can only be broken as far as it is needed, so "sticks" and "retrospective" are one computation,
    told in two orders.

    Args:
        n: The number of items.
        beta: The concentration, from 1e-6 to 1e5. A larger one gives more parts.
        method: "restaurant", "sticks" or "retrospective".
        rng: A NumPy generator or a seed. With the same one, a larger sample extends a smaller.
        pieces: With "sticks", cut the stick off at so many pieces, of which the last takes the
            rest. The law is then no longer Ewens'.
        size: Draw so many partitions.

    Returns:
        Labels 0, 1, … in order of first appearance, of shape (n,) or (size, n).

    Example:
        >>> from posetile.engine import sample_partition
        >>> short = sample_partition(5, beta=2.0, rng=0)
        >>> short.tolist() == sample_partition(100, beta=2.0, rng=0)[:5].tolist()
        True

    Source:
        Nakano, "Some Pitfalls in Infinite Relational Data Analysis", §2.2.
    """
    require_choice("method", method, METHODS)
    require_within("beta", beta, *BETA_RANGE)
    if pieces is not None and method != "sticks":
        raise InputError('Only a stick can be cut off. Give pieces with method="sticks".')
    shape = checked_shape(size, n=n)
    if method == "restaurant":
        labels: Integers = np.empty(shape, np.int32)
        _choose_tables(draw_keys(rng, 1, size)[0], float(beta), labels)
    else:
        labels = by_first_appearance(sample_pieces(draw_keys(rng, 2, size), n, beta, pieces))
    return labels if size else labels[0]


def seating_probabilities(tables: Integers, beta: float) -> list[Floats]:
    """Return the next customer's probabilities, before each customer and after the last.

    After i customers they are n_j/(i + β) for each table j, then β/(i + β) for a new one.
    """
    return [np.append(np.bincount(tables[:i]), beta) / (i + beta) for i in range(len(tables) + 1)]


def sample_mixture_points(
    tables: Integers, rng: np.random.Generator, spread: float = 0.16
) -> tuple[Floats, Floats]:
    """Draw the means and the points of a Dirichlet process mixture in the plane.

    Each table's mean is from N(0, I), and each customer's point from N(mean, spread²·I).
    """
    for_tables, for_customers = (np.random.default_rng(key) for key in draw_keys(rng, 2, 1))
    means = for_tables.normal(size=(tables.max() + 1, 2))
    return means, means[tables] + spread * for_customers.normal(size=(len(tables), 2))


@kernel
def _choose_tables(keys: Integers, beta: float, tables: Integers) -> None:
    """Fill `tables`. Joining a uniformly chosen earlier customer is choosing a table by size."""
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
    """A broken stick. Item i is at `spots[i]`, on piece `pieces[i]`; piece k ends at `ends[k]`."""

    spots: Floats
    pieces: Integers
    ends: Floats

    @classmethod
    def of(cls, keys: Integers, n: int, beta: float, reach: float = 0.0) -> "Stick":
        """Break a stick up to the last of n items, and at least as far as `reach`."""
        pieces = sample_pieces(keys.reshape(2, 1), n, beta)[0]
        spots = uniforms(keys[SPOTS], n)
        furthest = max(spots.max(), reach)
        ends = _piece_ends(keys[[BREAKS]], float(beta), furthest, _empty_ends(beta))
        return cls(spots, pieces, ends)

    @classmethod
    def from_seed(cls, seed: int, n: int, beta: float, reach: float = 0.0) -> "Stick":
        """Return the stick behind `sample_partition(n, beta, "sticks", seed)`."""
        return cls.of(draw_keys(seed, 2, None)[:, 0], n, beta, reach=reach)

    @property
    def edges(self) -> Floats:
        return np.append(0.0, self.ends)

    @property
    def lengths(self) -> Floats:
        return np.diff(self.edges)

    @property
    def shares(self) -> Floats:
        """Each piece as a share of what was left before it. These are the Beta(1, β) draws."""
        return self.lengths / (1 - self.edges[:-1])

    @property
    def labels(self) -> Integers:
        """The items' partition, numbered in order of first appearance."""
        return by_first_appearance(self.pieces[None])[0]

    def cut_off(self, d: int) -> "Stick":
        """Return the stick whose d-th piece takes all the rest."""
        if d > len(self.ends):
            return self
        return Stick(self.spots, np.minimum(self.pieces, d - 1), np.append(self.ends[: d - 1], 1.0))


def share_density(beta: float) -> tuple[Floats, Floats]:
    """Return shares v from 0 to nearly 1, and the density of Beta(1, β), β(1 − v)^(β−1)."""
    shares = np.linspace(0, 0.995, 200)
    return shares, beta * (1 - shares) ** (beta - 1)


def sample_pieces(keys: Integers, n: int, beta: float, cut_off: int | None = None) -> Integers:
    """Return each item's piece of a stick, of shape (runs, n). `keys` holds both its streams."""
    require_within("beta", beta, *BETA_RANGE)
    if cut_off is not None:
        checked_shape(None, pieces=cut_off)
    pieces = np.empty(checked_shape(keys.shape[1], n=n), np.int32)
    require_affordable(
        5 * len(pieces) * min(cut_off or math.inf, beta * math.log(2 * n)),
        "Use a smaller β or fewer runs.",
    )
    _find_pieces(keys, float(beta), cut_off or 0, pieces, _empty_ends(beta))
    return pieces


def _empty_ends(beta: float) -> Floats:
    """Allocate room for a stick's breaks.

    A spot is at most 1 − 2⁻⁵³, and the number of breaks short of that is Poisson(36.8·β).
    """
    return np.empty(int(40 * beta + 100 * math.sqrt(beta) + 100))


@subroutine
def _break_past(key: np.uint64, beta: float, cut_off: int, spot: float, ends: Floats) -> int:
    """Fill `ends` until a piece covers `spot`, and return the number of pieces.

    Each break leaves U^(1/β) of the rest, which is 1 − Beta(1, β). A `cut_off` of 0 means none.
    """
    log_rest = 0.0
    for k in range(len(ends)):
        log_rest += math.log(1 - uniform(key, k)) / beta  # exact, and quicker than log1p
        ends[k] = 1.0 if k + 1 == cut_off else 1 - math.exp(log_rest)
        if ends[k] > spot:
            return k + 1
    raise OverflowError("The stick broke into more pieces than chance allows.")


@kernel
def _piece_ends(key: Integers, beta: float, spot: float, room: Floats) -> Floats:
    return room[: _break_past(key[0], beta, 0, spot, room)].copy()


@kernel
def _find_pieces(keys: Integers, beta: float, cut_off: int, pieces: Integers, ends: Floats) -> None:
    """Fill `pieces` with the piece that each item's spot is on, by run."""
    n = pieces.shape[1]
    guide = np.empty(min(n, MAX_GUIDE), np.int32)  # the piece at each of some equally spaced spots
    for run in range(len(pieces)):
        furthest = 0.0
        for i in range(n):
            furthest = max(furthest, uniform(keys[SPOTS, run], i))
        _break_past(keys[BREAKS, run], beta, cut_off, furthest, ends)
        k = 0
        for slot in range(min(int(furthest * len(guide)) + 1, len(guide))):
            while ends[k] <= min(slot / len(guide) * (1 - 1e-15), furthest):
                k += 1
            guide[slot] = k
        for i in range(n):
            spot = uniform(keys[SPOTS, run], i)
            k = guide[min(int(spot * len(guide)), len(guide) - 1)]
            while ends[k] <= spot:
                k += 1
            pieces[run, i] = k
