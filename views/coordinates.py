"""A drawing's p, θ and η as a table, and the sums that tie them together."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from . import charts, markup
from ._engine import Distribution, Drawing, InputError, Poset, element_gains
from .numerals import number_text
from .theme import ROLES

MAX_TERMS = 9
SMALLEST_SCALE = 1e-12  # of the sliders


def coordinates(drawing: Drawing) -> tuple[pd.DataFrame, Distribution | None]:
    """Return a row for each element, and the distribution if the drawing has one."""
    table = pd.DataFrame(
        {"element": drawing.order.labels, "weight": np.array(drawing.weights(), float)}
    )
    try:
        p = drawing.distribution()
    except InputError:
        # The columns stay, so that the focus does while a weight is being mended.
        return table.assign(p=np.nan, theta=np.nan, eta=np.nan, gain=np.nan), None
    return table.join(p.table.assign(gain=element_gains(p)).reset_index(drop=True)), p


def sums(p: Distribution, x: int) -> list[markup.Safe]:
    """Write log p at position x as a sum of θ, and η there as a sum of p."""
    poset = p.poset

    def written(name: str, values: pd.Series, total: float) -> str:
        shown, more = values.iloc[:MAX_TERMS], " + …" * (len(values) > MAX_TERMS)
        symbols = " + ".join(f"{name}({label})" for label in shown.index)
        numbers = " + ".join(number_text(value, 4, 1e-12) for value in shown).replace("+ −", "− ")
        return f" = {symbols}{more} = {numbers}{more}" + (
            f" = {number_text(total, 4)}" if len(values) > 1 else ""
        )

    label = poset.labels[x]
    return [
        markup.line(
            markup.strong(f"log p({label})", ROLES["down"]),
            written("θ", p.theta.iloc[poset.below(x)], p.log_p[x]),
            style="formula",
        ),
        markup.line(
            markup.strong(f"η({label})", ROLES["up"]),
            written("p", p.p.iloc[poset.above(x)], p.eta.iloc[x]),
            style="formula",
        ),
    ]


def incidence_chart(poset: Poset, name: str) -> go.Figure:
    """Draw a poset's `zeta` or `mobius` matrix."""
    values = getattr(poset, name).toarray()
    return charts.matrix(pd.DataFrame(values, poset.labels, poset.labels), 380, 4)


def sliders(
    labels: Sequence[str], weights: Sequence[float], shown: Sequence[int]
) -> dict[str, Any]:
    """Return the `weights` component's data for the positions `shown`, on one round scale."""
    largest = max(max(weights), SMALLEST_SCALE) if any(weights) else 1.0
    power = 10.0 ** np.floor(np.log10(2 * largest))
    top = next(power * times for times in (1, 2, 3, 5, 10) if power * times >= 1.999 * largest)
    return {
        "labels": [labels[x] for x in shown],
        "weights": [weights[x] for x in shown],
        "scale": {"max": top, "step": 10.0 ** np.floor(np.log10(top / 100) + 1e-9)},
    }


def mobius_recursion(poset: Poset, x: int) -> list[markup.Safe]:
    """Work out μ from ⊥ to position x by its recursion, with the last steps that lead there."""
    from_bottom, labels = poset.mobius[[0]].toarray()[0], poset.labels
    rows = []
    for s in poset.below(x)[-MAX_TERMS:]:
        earlier = from_bottom[poset.below(s)[:-1]]
        terms = " + ".join(map(number_text, earlier[:MAX_TERMS])).replace("+ −", "− ")
        working = f"−({terms}{' + …' * (len(earlier) > MAX_TERMS)})" if s else "by definition"
        rows.append([str(labels[s]), working, number_text(from_bottom[s])])
    start = f"μ({labels[0]}, x)"
    return [
        markup.line(
            f"μ is built from the bottom up: μ({labels[0]}, {labels[0]}) is 1, and {start} is minus"
            " the sum of the values of all elements below x. Every row of μ is built in that way,"
            " starting from its own element."
        ),
        markup.grid(rows, ["x", "minus the sum below x", start]),
    ]


def exponential_family(p: Distribution, x: int) -> list[markup.Safe]:
    """Write ψ, and the probability at position x, in the form of an exponential family."""
    if p.notes:
        return [
            markup.line("An exponential family has no probability 0. Make every weight positive.")
        ]
    label, psi = p.poset.labels[x], number_text(-p.log_p[0], 4, 1e-12)
    thetas = [number_text(theta, 4, 1e-12) for theta in p.theta.iloc[p.poset.below(x)[1:]]]
    exponent = " + ".join(thetas[:MAX_TERMS] + ["…"] * (len(thetas) > MAX_TERMS)) or "0"
    return [
        markup.line(
            "The positive distributions on a poset form an exponential family: log p is a sum of"
            " parameters, less a constant. Every θ but that of the least element can be any number"
            " at all. The constant ",
            markup.symbol("psi"),
            " then makes the probabilities add up to 1.",
        ),
        markup.line(
            markup.strong("ψ"),
            f" = −θ({p.poset.bottom}) = −log p({p.poset.bottom}) = {psi}",
            style="formula",
        ),
        markup.line(
            markup.strong(f"p({label})"),
            f" = exp(Σ θ − ψ) = exp({exponent.replace('+ −', '− ')} − {psi})"
            f" = {number_text(p.values[x], 4)}",
            style="formula",
        ),
        markup.line(
            f"The sum runs over {label} and everything below it, except {p.poset.bottom}.",
            markup.hint(" Select another element to see its sum."),
            style="quiet",
        ),
    ]
