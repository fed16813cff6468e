"""Numbers as text."""

import math
from fractions import Fraction

import numpy as np


def number_text(value: float, digits: int = 3, rounding: float = 0.0) -> str:
    """Write a count in full, another number to `digits` figures, and NaN as a dash.

    A value smaller than `rounding` is taken for rounding error, and written as 0.
    """
    if abs(value) < rounding:
        return "0"
    if isinstance(value, int | np.integer):
        return f"{value:,}"
    if math.isnan(value):
        return "–"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if 10**digits - 0.5 <= abs(value) < 1e12:
        return f"{value:,.0f}".replace("-", "−")
    if 1e-3 <= abs(value) < 1e12 or value == 0:
        return f"{value + 0.0:.{digits}g}".replace("-", "−")
    mantissa, exponent = f"{value:.{digits - 2}e}".split("e")
    return f"{mantissa}e{int(exponent)}".replace("-", "−")


def p_value_text(value: float) -> str:
    """Write a p-value, which is never exactly 0."""
    return "<1e−300" if value < 1e-300 else number_text(value)


def fraction_text(
    value: float | Fraction, largest_denominator: int = 10**7, both: bool = True
) -> str:
    """Write an exact value as a fraction where that is short, with its decimal if `both`."""
    decimal = number_text(float(value), 4, 1e-14 if isinstance(value, float) else 0.0)
    if isinstance(value, Fraction) and 1 < value.denominator <= largest_denominator:
        return f"{value} ≈ {decimal}" if both else str(value)
    return decimal


def percent_text(share: float) -> str:
    """Write a probability as a percentage, which is 0% or 100% only if it is exactly that."""
    if 0 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"
