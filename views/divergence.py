"""The divergence between two distributions, in equations and element by element."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from . import charts, markup
from ._engine import KnockDown, Triangle, TwoSamples
from .numerals import number_text, p_value_text
from .theme import GREY, VERMILION

MAX_BARS = 12


def equations(forward: Triangle, backward: Triangle | None) -> list[markup.Safe]:
    """Write Pythagoras' theorem for each triangle, with its numbers."""
    lines = []
    for triangle, (a, r, b) in [(forward, ("P", "R", "Q")), (backward, ("Q", "R′", "P"))]:
        if triangle is None:
            lines.append(
                markup.line(
                    "R′ would take P's θ on I, and a zero in P makes that infinite or undefined."
                )
            )
            continue
        whole, first, second = (
            number_text(v, 4, 1e-14) for v in (triangle.whole, triangle.first, triangle.second)
        )
        reason = (
            f", since {b} is 0 somewhere that {a} is not" if np.isinf(triangle.whole) else " nats"
        )
        lines.append(
            markup.line(
                f"KL[{a},{b}] = KL[{a},{r}] + KL[{r},{b}]: ",
                markup.strong(f"{whole} = {first} + {second}"),
                reason,
                style="formula",
            )
        )
    return lines


def shares_chart(parts: pd.DataFrame) -> go.Figure:
    """Draw the largest shares of KL in the table of `difference_by_element`."""
    shares = _largest(parts["share"], parts["share"])
    name = "Where probability differs: p log(p/q) − p + q"
    return charts.bars(shares.index, {name: (shares, GREY)}, 220)


def origins_chart(parts: pd.DataFrame) -> go.Figure:
    """Draw the largest differences of θ in that table. θ(⊥) only normalises, and is left out."""
    theta = parts["theta"].iloc[1:]
    theta = _largest(theta, theta.abs())
    name = "Where it starts: θ of P less θ of Q"
    return charts.bars(theta.index, {name: (theta, VERMILION)}, 220)


def _largest(values: pd.Series, sizes: pd.Series) -> pd.Series:
    return values.iloc[np.sort(np.argsort(-sizes.to_numpy(), kind="stable")[:MAX_BARS])]


def two_sample_line(samples: TwoSamples, test: KnockDown) -> markup.Safe:
    """Give the result of `samples.test` in a sentence."""
    rough = (
        " Some expected counts are below 5, so it is rough."
        if samples.smallest_expected() < 5
        else ""
    )
    g, chance = number_text(test.g(samples.n), 4, 1e-9), p_value_text(test.p_value(samples.n))
    return markup.line(
        "Do the groups' θ differ on I? ",
        markup.symbol("g"),
        f" = {g} on {test.df:,} ",
        markup.symbol("df"),
        "; ",
        markup.symbol("p_value"),
        f" {chance}.{rough}",
    )
