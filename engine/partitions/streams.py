"""Random numbers by address, and the checks that all samplers share.

A run takes a few 64-bit keys from the caller's generator. Its number for customer i, or for cell
(i, j), is SplitMix64 (Steele, Lea and Flood 2014) of the key and that address. It does not depend
on how large the run is, so a longer run with the same seed extends a shorter one.
"""

from numbers import Real

import numpy as np

from ..arrays import Floats, Integers
from ..compiled import kernel, subroutine
from ..errors import InputError, TooLargeError, require_whole

MAX_OUTPUT = 200_000_000  # labels in one call
MAX_STEPS = 2_000_000_000  # latent pieces, cells or cuts in one call
BITS = 53
BETA_RANGE = (1e-6, 1e5)


def draw_keys(rng: np.random.Generator | int | None, streams: int, runs: int | None) -> Integers:
    """Shape (streams, runs)."""
    try:
        generator = np.random.default_rng(rng)
    except (TypeError, ValueError):
        raise InputError(f"rng is {rng!r}. Give a NumPy generator, or a seed from 0 up.") from None
    return np.ascontiguousarray(
        generator.integers(2**64, size=(runs or 1, streams), dtype=np.uint64).T
    )


@subroutine
def scramble(key: np.uint64, address: int | np.int64) -> np.uint64:
    z = key + np.uint64(address + 1) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@subroutine
def whole_uniform(key: np.uint64, address: int | np.int64) -> np.int64:
    """From 0 to 2^BITS − 1."""
    return np.int64(scramble(key, address) >> np.uint64(64 - BITS))


@subroutine
def uniform(key: np.uint64, address: int) -> float:
    """In [0, 1)."""
    return float(whole_uniform(key, address)) * 2.0**-BITS


def uniforms(key: np.uint64, n: int) -> Floats:
    values = np.empty(n)
    _fill(np.array([key]), values)
    return values


@kernel
def _fill(key: Integers, values: Floats) -> None:
    for i in range(len(values)):
        values[i] = uniform(key[0], i)


def labels_for(runs: int | None, **sizes: int) -> Integers:
    """An empty array of shape (runs, *sizes)."""
    total = 1
    for name, size in {"size": 1 if runs is None else runs, **sizes}.items():
        require_whole(name, size)
        total *= int(size)
    if total > MAX_OUTPUT:
        raise TooLargeError(
            f"That is {total:,} labels; the limit is {MAX_OUTPUT:,}. Ask for fewer."
        )
    return np.empty((runs or 1, *sizes.values()), np.int32)


def require_within(name: str, value: object, low: float, high: float) -> None:
    if not (isinstance(value, Real) and low <= float(value) <= high):
        raise InputError(f"{name} is {value!r}. Give a number from {low:g} to {high:g}.")


def require_affordable(steps: float, remedy: str) -> None:
    if steps > MAX_STEPS:
        raise TooLargeError(
            f"Sampling this exactly takes about {steps:.0e} steps; the limit is {MAX_STEPS:.0e}."
            f" {remedy}"
        )
