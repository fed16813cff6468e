"""A diamond as the 2×2 table that it is."""

from collections.abc import Sequence

import numpy as np

from . import markup
from ._engine import Distribution, Poset, shortened
from .numerals import number_text


def is_diamond(poset: Poset) -> bool:
    """Say whether a poset is two unrelated elements between a least and a greatest."""
    return poset.levels.tolist() == [0, 1, 1, 2] and len(poset.cover_positions) == 4


def odds_ratio(p: Distribution) -> float:
    """Return p(⊤) p(⊥) / (p(a) p(b)) on a diamond, which is e to the θ(⊤)."""
    with np.errstate(over="ignore"):
        return float(np.exp(p.theta.iloc[3]))


def two_by_two(p: Distribution, weights: Sequence[float]) -> list[markup.Safe]:
    """Write a diamond's weights as a table with each row's odds, and θ(⊤) as its log odds ratio."""
    names = [shortened(str(label), 16) for label in p.poset.labels]
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        odds = [_written(value) for value in np.divide(weights[2:], weights[:2])]
    cells = [
        markup.Safe(f"{markup.strong(name)} {number_text(float(weight), 4)}")
        for name, weight in zip(names, weights, strict=True)
    ]
    rows = [[cells[i], cells[i + 2], f"odds {odds[i]}"] for i in range(2)]
    return [
        markup.line(
            f"This diamond is a 2×2 table, and θ({names[3]}) is its log odds ratio. A row's"
            " odds are its right weight divided by its left."
        ),
        markup.Safe(f'<div class="two-by-two">{markup.grid(rows)}</div>'),
        markup.line(
            f"θ({names[3]}) = log({odds[1]} / {odds[0]}) = ",
            markup.strong(_written(p.theta.iloc[3], 1e-12)),
            ". It is 0 when both rows have the same odds, that is, when rows and columns are"
            " independent.",
        ),
    ]


def _written(value: float, rounding: float = 0.0) -> str:
    return "undefined" if np.isnan(value) else number_text(value, 4, rounding)
