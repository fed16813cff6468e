"""Covers and the Möbius function, from down-sets.

Elements are numbered in a linear extension. The down-set of x is
`below[start[x]:start[x + 1]]`, ascending, so x itself comes last.
"""

import numpy as np
from scipy import sparse

from ..arrays import Floats, Integers
from ..compiled import kernel
from ..errors import TooLargeError

MAX_STEPS = 6_000_000_000  # the Boolean lattice on 16 items takes half as many
MAX_EXACT = 2.0**53


def cover_pairs(zeta: sparse.csc_array) -> Integers:
    """Return the (lower, upper) pairs with nothing in between, as an array of shape (edges, 2)."""
    at = np.flatnonzero(_mark_covers(zeta.indptr.astype(np.int64), zeta.indices))
    return np.column_stack([zeta.indices[at], np.searchsorted(zeta.indptr, at, "right") - 1])


def mobius_matrix(zeta: sparse.csc_array) -> sparse.csc_array:
    """Return μ = ζ⁻¹, with μ(s, x) in row s and column x."""
    start, rows, values, finished = _mobius_columns(zeta.indptr.astype(np.int64), zeta.indices)
    if not finished:
        raise TooLargeError(
            "This poset is too densely ordered for its Möbius function to be computed exactly "
            "and in time. Use fewer elements."
        )
    return sparse.csc_array((values, rows, start.astype(np.int32)), shape=zeta.shape)


@kernel
def _mark_covers(start: Integers, below: Integers) -> Integers:
    is_cover = np.zeros(len(below), np.bool_)
    shadowed_for = np.full(len(start) - 1, -1, np.int32)
    for x in range(len(start) - 1):
        for at in range(start[x + 1] - 2, start[x] - 1, -1):
            s = below[at]
            if shadowed_for[s] != x:
                is_cover[at] = True
                for t in below[start[s] : start[s + 1]]:
                    shadowed_for[t] = x
    return is_cover


@kernel
def _mobius_columns(start: Integers, below: Integers) -> tuple[Integers, Integers, Floats, bool]:
    """Compute μ by columns: μ(·,x) = e_x − e_c − Σ μ(·,t) over t < x with t ≰ c, for any one c < x.

    That is the usual recursion with Σ_{t≤c} μ(·,t) = e_c taken out, which spares chains and
    grids nearly all of the sum.
    """
    n = len(start) - 1
    first = np.zeros(n + 1, np.int64)
    rows = np.empty(len(below), np.uint32)  # unsigned indices need no test for a negative one
    values = np.empty(len(below))
    column = np.zeros(n)
    under_c = np.full(n, -1, np.int32)
    used = steps = 0
    for x in range(n):
        down = below[start[x] : start[x + 1]]
        column[x] = 1.0
        if len(down) > 1:
            c = down[-2]
            column[c] = -1.0
            for t in below[start[c] : start[c + 1]]:
                under_c[t] = x
            for t in down[:-1]:
                if under_c[t] != x:
                    steps += first[t + 1] - first[t]
                    for at in range(np.uint64(first[t]), np.uint64(first[t + 1])):
                        column[rows[at]] -= values[at]
        for s in down:
            if abs(column[s]) * len(down) > MAX_EXACT or steps > MAX_STEPS:
                return first, rows.view(np.int32), values, False
            if column[s] != 0.0:
                rows[used] = s
                values[used] = column[s]
                column[s] = 0.0
                used += 1
        first[x + 1] = used
    return first, rows[:used].view(np.int32), values[:used], True
