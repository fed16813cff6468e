"""Random numbers by address.

A run takes a few 64-bit keys from the caller's generator. Its number for customer i, or for cell
(i, j), is SplitMix64 (Steele, Lea and Flood 2014) of the key and that address. It does not depend
on how large the run is, so a longer run with the same seed extends a shorter one.
"""

import numpy as np

from ..arrays import Floats, Integers
from ..compiled import kernel, subroutine
from .checks import checked_generator

BITS = 53  # of a uniform number


def draw_keys(rng: np.random.Generator | int | None, streams: int, runs: int | None) -> Integers:
    """Return a key for each stream and run, of shape (streams, runs or 1)."""
    generator = checked_generator(rng)
    return np.ascontiguousarray(
        generator.integers(2**64, size=(runs or 1, streams), dtype=np.uint64).T
    )


@subroutine
def splitmix64(key: np.uint64, address: int | np.int64) -> np.uint64:
    """Return the 64 random bits at an address of a stream."""
    z = key + np.uint64(address + 1) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@subroutine
def uniform_integer(key: np.uint64, address: int | np.int64) -> np.int64:
    """Return the number at an address of a stream, as a whole number below 2^BITS."""
    return np.int64(splitmix64(key, address) >> np.uint64(64 - BITS))


@subroutine
def uniform(key: np.uint64, address: int) -> float:
    """Return the number at an address of a stream, in [0, 1)."""
    return float(uniform_integer(key, address)) * 2.0**-BITS


def uniforms(key: np.uint64, n: int) -> Floats:
    """Return the first n numbers of a stream."""
    values = np.empty(n)
    _fill(np.array([key]), values)
    return values


@kernel
def _fill(key: Integers, values: Floats) -> None:
    for i in range(len(values)):
        values[i] = uniform(key[0], i)
