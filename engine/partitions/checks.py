"""The limits of the samplers, and the checks of their arguments."""

from numbers import Real

import numpy as np

from ..errors import InputError, TooLargeError, require_whole

MAX_OUTPUT = 200_000_000  # labels in one call
MAX_STEPS = 2_000_000_000  # latent pieces, cells or cuts in one call
BETA_RANGE = (1e-6, 1e5)


def checked_shape(runs: int | None, **sizes: int) -> tuple[int, ...]:
    """Return (runs or 1, *sizes), if these are whole numbers that make not too many labels."""
    total = 1
    for name, size in {"size": 1 if runs is None else runs, **sizes}.items():
        require_whole(name, size)
        total *= int(size)
    if total > MAX_OUTPUT:
        raise TooLargeError(
            f"That is {total:,} labels; the limit is {MAX_OUTPUT:,}. Ask for fewer."
        )
    return (runs or 1, *sizes.values())


def checked_generator(rng: np.random.Generator | int | None) -> np.random.Generator:
    """Return the generator for a seed. Raise `InputError` if `rng` is neither."""
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError):
        raise InputError(f"rng is {rng!r}. Give a NumPy generator, or a seed from 0 up.") from None


def require_within(name: str, value: object, low: float, high: float) -> None:
    """Raise `InputError` unless the value is a number from `low` to `high`."""
    if not (isinstance(value, Real) and low <= float(value) <= high):
        raise InputError(f"{name} is {value!r}. Give a number from {low:g} to {high:g}.")


def require_affordable(steps: float, remedy: str) -> None:
    """Raise `TooLargeError` if sampling would take more than `MAX_STEPS`."""
    if steps > MAX_STEPS:
        raise TooLargeError(
            f"Sampling this exactly takes about {steps:.0e} steps; the limit is {MAX_STEPS:.0e}."
            f" {remedy}"
        )
