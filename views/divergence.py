"""The divergence between two distributions, in equations and element by element."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from . import charts, markup
from ._engine import KnockDown, Potentials, Triangle, TwoSamples, counted
from .numerals import number_text, p_value_text
from .theme import BLUE, GREY, PINK, VERMILION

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
    name = "Each element's share of KL: p log(p/q) − p + q"
    return charts.bars(shares.index, {name: (shares, GREY)}, 220)


def origins_chart(parts: pd.DataFrame) -> go.Figure:
    """Draw the largest differences of θ in that table. θ(⊥) only normalises, and is left out."""
    theta = parts["theta"].iloc[1:]
    theta = _largest(theta, theta.abs())
    name = "Where the difference starts: P's θ minus Q's θ"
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
        "Do the two groups' θ differ on I by more than chance? The test gives ",
        markup.symbol("g"),
        f" = {g} on {counted(test.df, 'degree')} of freedom, so the ",
        markup.symbol("p_value"),
        f" is {chance}.{rough}",
    )


def steps_chart(steps: pd.DataFrame) -> go.Figure:
    """Draw the table of `divergence_steps` as stairs that climb to KL[P,Q]."""
    rises = steps["divergence"].to_numpy()
    heights = np.append(rises, rises.sum())
    words = [number_text(height, 4, 1e-12) for height in heights]
    bars = go.Bar(
        x=np.arange(len(heights)),
        y=heights,
        base=np.append(rises.cumsum() - rises, 0),
        width=0.6,
        marker_color=[*[PINK] * len(rises), GREY],
        text=words if len(rises) <= MAX_BARS else None,
        hovertext=words,
        hoverinfo="text",
        textposition="outside",
        cliponaxis=False,
        constraintext="none",
    )
    return charts.figure(
        [bars],
        330,
        xaxis=charts.named_axis([*steps["step"], "KL[P,Q]"], 20),
        yaxis={"title": {"text": "divergence, nats"}, "rangemode": "tozero"},
    )


def steps_lines(steps: pd.DataFrame, whole: float) -> list[markup.Safe]:
    """Write the paper's eq. 10 with its numbers, and say what a step is."""
    terms = " + ".join(number_text(step, 4, 1e-12) for step in steps["divergence"]) or "0"
    return [
        markup.line(f"KL[P,Q] = {number_text(whole, 4, 1e-12)} = {terms} nats", style="formula"),
        markup.line(
            "Each step gives one more group of elements Q's θ, while the groups still to come keep"
            " P's η. The walk starts at P and ends at Q, and the divergences of its steps add up"
            " exactly. Another order gives other steps with the same total."
        ),
    ]


def potential_chart(curves: pd.DataFrame, name: str) -> go.Figure:
    """Draw `psi` or `phi` from the table of `potential_curves`, with its tangent and their gap."""
    curve, tangent, t = curves[name], curves[f"{name}_tangent"], curves.index
    symbol, colour, path, far = ("ψ", VERMILION, "θ", -1) if name == "psi" else ("φ", BLUE, "η", 0)
    gap = [tangent.iloc[far], curve.iloc[far]]
    traces = [
        go.Scatter(x=t, y=curve, mode="lines", line={"color": colour, "width": 4}, name=symbol),
        charts.dotted(t, tangent).update(name="tangent", showlegend=True),
        go.Scatter(
            x=[t[far]] * 2,
            y=gap,
            mode="lines",
            line={"color": PINK, "width": 6},
            name=f"gap {number_text(gap[1] - gap[0], 4, 1e-12)}",
        ),
    ]
    return charts.figure(
        traces,
        310,
        hovermode=False,
        xaxis=charts.named_axis("PQ")
        | {"range": [-0.06, 1.06], "title": {"text": f"along the straight line in {path}"}},
    )


def duality_lines(terms: Potentials) -> list[markup.Safe]:
    """Write the divergence in terms of the two potentials, and say what they are."""
    psi, phi, product = (number_text(term, 4, 1e-12) for term in terms)
    whole = number_text(terms.psi + terms.phi - terms.product, 4, 1e-12)
    return [
        markup.line(
            "Two convex functions, which curve upwards, link θ and η. The slopes of ",
            markup.symbol("psi"),
            " = −log p(⊥), as a function of θ, are the η. The slopes of ",
            markup.symbol("phi"),
            " = Σ p log p, as a function of η, are the θ. Such functions are called Legendre"
            " duals. Each curve ends KL[P,Q] above its tangent.",
        ),
        markup.line(
            "KL[P,Q] = ψ(Q) + φ(P) − Σ (θ of Q)(η of P): ",
            markup.strong(
                f"{whole} = {psi} + {phi} − {product}".replace("+ −", "− ").replace("− −", "+ ")
            ),
            " nats",
            style="formula",
        ),
    ]
