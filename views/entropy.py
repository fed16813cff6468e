"""The fall from log|S| to H(P), as a waterfall, and the mixed distribution of one set."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from . import charts, markup
from ._engine import Distribution, KnockDown, counted, kl
from .numerals import number_text, p_value_text
from .theme import GREEN, GREY, PINK

UNITS = {"bits": np.log(2), "nats": 1.0}
STEP_COLUMNS = ["step", "elements", "divergence", "entropy"]
MAX_LABELLED = 7
MAX_BARS = 12
OUTSIDE = {
    "textposition": "outside",
    "cliponaxis": False,
    "hoverinfo": "text",
    "constraintext": "none",
}


def is_entropy_steps(steps: pd.DataFrame) -> bool:
    """Say whether a table has all the rows of `entropy_steps`, in their order and in nats."""
    try:
        numbers = steps[STEP_COLUMNS].drop(columns="step").astype(float)
    except (KeyError, TypeError, ValueError):
        return False
    expected = _uniform_entropy(numbers) - numbers["divergence"].cumsum()
    return bool(np.allclose(numbers["entropy"], expected, rtol=0, atol=1e-5))


def _uniform_entropy(steps: pd.DataFrame) -> float:
    return float(np.log(1 + steps["elements"].sum()))  # the steps free every element but ⊥


def waterfall(steps: pd.DataFrame, unit: str, reverse: pd.DataFrame | None = None) -> go.Figure:
    """Draw the table of `entropy_steps`, in `bits` or `nats`.

    `reverse` is that table for the same groups in the opposite order. Its bars are hatched.
    """
    drops = steps["divergence"].to_numpy() / UNITS[unit]
    after = steps["entropy"].to_numpy() / UNITS[unit]
    top = _uniform_entropy(steps) / UNITS[unit]
    end = after[-1] if len(steps) else top
    places = np.arange(1, len(steps) + 1)
    words = [number_text(drop, rounding=1e-12) for drop in drops]
    traces = [
        go.Bar(
            x=[0, len(steps) + 1],
            y=[top, end],
            width=0.7,
            marker_color=[GREY, GREEN],
            showlegend=False,
            text=[number_text(top, 4), number_text(end, 4)],
            **OUTSIDE,
        ),
        go.Bar(
            x=places if reverse is None else places - 0.1,
            y=drops,
            base=after,
            width=0.5,
            marker_color=PINK,
            name="step",
            text=words if len(steps) <= MAX_LABELLED else None,
            hovertext=words,
            **OUTSIDE,
        ),
    ]
    lowest = end
    if reverse is not None:
        others = reverse["divergence"].to_numpy()[::-1] / UNITS[unit]
        bases = after + drops - others
        lowest = min([end, *bases])
        traces.append(
            go.Bar(
                x=places + 0.27,
                y=others,
                base=bases,
                width=0.2,
                name="the same step, if the order is reversed",
                marker={"color": PINK, "opacity": 0.5, "pattern_shape": "/"},
                hovertext=[number_text(other, rounding=1e-12) for other in others],
                hoverinfo="text+name",
            )
        )
    traces.append(
        charts.dotted([0, *np.repeat(places, 2), len(steps) + 1], np.repeat([top, *after], 2))
    )
    span = max(top - lowest, 1e-3)
    floor = max(lowest - 0.35 * span, 0)
    return charts.figure(
        traces,
        400,
        barmode="overlay",
        xaxis=charts.named_axis(["log|S|", *steps["step"], "H(P)"], 20)
        | {"range": [-0.6, len(steps) + 1.6]},
        yaxis={
            "range": [floor, top + 0.12 * span],
            "title": {"text": f"entropy, {unit}" + (" (not from 0)" if floor else "")},
        },
    )


def moved_chart(p: Distribution, r: Distribution) -> go.Figure:
    """Draw P beside the mixed distribution R, at the elements where they differ most."""
    moved = np.sort(np.argsort(-np.abs(p.values - r.values), kind="stable")[:MAX_BARS])
    series = {
        "P": (p.values[moved], GREEN),
        "R: θ = 0 on I, and P's η elsewhere": (r.values[moved], PINK),
    }
    return charts.bars(p.poset.labels[moved], series, 280, "probability")


def mixed_table(p: Distribution, r: Distribution) -> pd.DataFrame:
    """Return the three coordinates of P and of R, with a row for each element."""
    columns = {
        "element": p.poset.labels,
        "p": p.p,
        "r": r.p,
        "theta": p.theta,
        "theta_r": r.theta,
        "eta": p.eta,
        "eta_r": r.eta,
    }
    return pd.DataFrame({name: np.asarray(column) for name, column in columns.items()})


def set_lines(p: Distribution, test: KnockDown, n: int, unit: str) -> list[markup.Safe]:
    """Write a set's gain, its part in the entropy, and its test in a sample of n."""
    r = test.mixed
    parts = (np.log(len(p.poset)), test.gain, kl(r, Distribution.uniform(p.poset)), p.entropy)
    top, gain, rest, end = (number_text(part / UNITS[unit], 4, 1e-14) for part in parts)
    lines = [
        markup.line(
            "R is the distribution nearest to P whose θ are 0 on the set I. The gain is the"
            " information that R loses, and U is the uniform distribution."
        ),
        markup.line(
            markup.symbol("gain"),
            " of ",
            markup.symbol("set"),
            f" = KL[P,R] = {gain} {unit}",
            style="formula",
        ),
        markup.line(
            f"H(P) = log|S| − gain − KL[R,U] = {top} − {gain} − {rest} = {end}", style="formula"
        ),
        markup.line(
            markup.symbol("g"),
            f" = 2 × {n:,} × {number_text(test.gain, 4, 1e-14)} nats ="
            f" {number_text(test.g(n), 4, 1e-9)} on"
            f" {counted(test.df, 'degree')} of freedom, so the ",
            markup.symbol("p_value"),
            f" is {p_value_text(test.p_value(n))}",
            style="formula",
        ),
        markup.line(
            "The p-value is the chance of so large a gain in a sample of N, if those θ were truly"
            " 0. Each θ that is tested is one degree of freedom."
        ),
    ]
    if r.notes:
        lines.append(markup.line(" ".join(list(r.notes.values())[:2]), style="quiet"))
    return lines
