"""Where models of arrays break: two laws that should agree, and what a model can reach."""

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go

from . import charts, markup
from ._engine import (
    PINWHEEL,
    RUNS,
    ArrayModel,
    Experiment,
    Law,
    counted,
    pinwheel_lower_bound,
    two_cells_together,
)
from .laws import law_chart
from .numerals import fraction_text, number_text
from .sums import change_text, size_text
from .theme import BLUE, GREEN, ORANGE, PINK, SKY, VERMILION

MAX_BARS = 14
PIECE_COLOURS = {2: VERMILION, 3: ORANGE, 6: PINK, 15: SKY, None: BLUE}
KIND_EXAMPLES = {
    "rows only": [[0, 0, 0], [0, 0, 0], [1, 1, 1]],
    "grid": [[0, 0, 1], [0, 0, 1], [2, 2, 3]],
    "shuffled grid": [[0, 1, 0], [0, 1, 0], [2, 3, 2]],
    "hierarchical": [[0, 0, 0], [1, 2, 2], [1, 3, 3]],
    "pinwheel": PINWHEEL.tolist(),
}
MEANINGS = {
    "restaurant": "Each row is a customer in the Chinese restaurant, and each table is a block.",
    "process": "The tiling process grows rectangles cell by cell, each looking at its neighbours.",
    "cut-off": "This is the tiling model with only as many pieces as there are rows and columns.",
    "tiling": "The tiling model drops rows and columns on an infinite random tiling of a square.",
    "irm": "The infinite relational model seats rows in one restaurant and columns in another.",
    "mondrian": "The Mondrian process cuts a square from side to side, and then cuts each part.",
}
NO_PINWHEEL = {
    "restaurant": "The restaurant groups whole rows, and never divides one.",
    "irm": "In a grid every wall runs from side to side, and in a pinwheel none does.",
    "mondrian": "The Mondrian's first cut runs from side to side, and no wall of a pinwheel does.",
}
OPEN_QUESTION = (
    markup.heading("The paper's open question"),
    markup.line(
        "The tiling model passes all three tests, but only by way of a hidden grid with infinitely"
        " many pieces. For a list, the restaurant needs no hidden stick: it seats each customer by"
        " looking at the tables so far. The paper asks whether rectangles have such a rule too."
    ),
)


def experiment_chart(found: Experiment) -> go.Figure:
    """Draw the law of the kept lines of a larger array, beside that of an array of their size."""
    support = found.changed.joint_support(found.direct)
    changed, direct = (law.on(support).astype(float) for law in (found.changed, found.direct))
    interest = abs(changed - direct) if found.laws_differ else direct
    shown = support[np.argsort(-interest, kind="stable")[:MAX_BARS]]
    laws = {
        f"draw {size_text(found.whole.partitions)}, then {change_text(found)}": (
            found.changed,
            ORANGE,
        ),
        f"draw {size_text(support)} directly": (found.direct, BLUE),
    }
    return law_chart(shown, laws, 370)


def experiment_verdict(found: Experiment) -> markup.Safe:
    """Say whether the two laws differ, and which property that bears on."""
    tested = " and ".join(found.properties)
    if not tested:
        verdict = "Nothing is deleted or reordered, so nothing is tested."
    elif found.laws_differ:
        both = "both " * (len(found.properties) > 1)
        verdict = f"✗ The laws differ, so this model is not {both}{tested}."
    else:
        same = "agree within simulation noise" if found.direct.runs else "are the same"
        verdict = f"✓ The laws {same}, as expected if the model is {tested}."
    return markup.line(
        markup.strong(verdict),
        f" Total variation distance: {fraction_text(found.distance)}.",
        style="formula",
    )


def experiment_method(found: Experiment) -> markup.Safe:
    """Say what the chart and the distance are, and how they were found."""
    sentences = [
        "A law gives every partition its probability. The total variation distance is the most by"
        " which two laws differ on any event: 0 if they are the same, and at most 1."
    ]
    if found.direct.runs:
        sentences.append(
            f"Each law is simulated from {RUNS:,} runs, so even equal laws would be"
            f" {found.noise_mean:.4f} ± {2 * found.noise_spread:.4f} apart. The whiskers show two"
            " standard errors."
        )
    else:
        sentences.append("These laws are exact, from a list of all partitions.")
    if (count := len(found.changed.joint_support(found.direct))) > MAX_BARS:
        which = "that differ most" if found.laws_differ else "likeliest"
        sentences.append(f"Of {count} partitions, the chart shows the {MAX_BARS} {which}.")
    return markup.line(" ".join(sentences), style="quiet")


def pinwheel_verdict(model: ArrayModel, law: Law, support: Law) -> markup.Safe:
    """Say whether a pinwheel is impossible, too rare to see, or how likely it is."""
    value = law.on(PINWHEEL[None])[0]
    if not support.on(PINWHEEL[None])[0]:
        headline = "A pinwheel is impossible."
        reason = NO_PINWHEEL.get(
            model.name, f"It needs p above 0 and below 1, and p is {model.p:g}."
        )
    elif not law.runs:
        headline = "A pinwheel is possible."
        reason = f"Its probability is {fraction_text(value)}."
    else:
        bound = number_text(pinwheel_lower_bound(model.beta, model.p), 2)
        seen = counted(round(value * law.runs), "time")
        headline = f"A pinwheel is possible, but {'rare' if value else 'too rare to see'}."
        reason = (
            f"It came up {seen} in {law.runs:,} runs. Just one of the ways to make it has"
            f" probability {bound}, which is above 0."
        )
    return markup.line(markup.strong(headline), f" {reason}", style="formula")


def reach_table(model: ArrayModel, counts: Mapping[str, tuple[int, int, int]]) -> list[markup.Safe]:
    """Put the result of `count_reachable` in a table, and say how to read it."""
    rows = []
    for size, (every, _, seen) in counts.items():
        possible = len(model.support(*map(int, size.split("×"))).partitions)
        numbers = [every, every - possible, possible, *[seen] * model.simulated]
        rows.append([size, *map(str, numbers)])
    titles = ["array", "partitions", "impossible", "possible", *["seen"] * model.simulated]
    words = (
        "The table counts the partitions whose blocks are rectangles in some order of the rows and"
        " columns. A model can never find one that is impossible, whatever the data."
    )
    if model.simulated:
        words += f" One that is possible may still not be seen in {RUNS:,} simulated runs."
    return [markup.grid(rows, titles), markup.line(words, style="quiet")]


def reach_chart(law: Law, support: Law) -> go.Figure:
    """Draw the probability of one 3×3 partition of each kind."""
    examples = np.array(list(KIND_EXAMPLES.values()))
    names = []
    for name, value, possible in zip(
        KIND_EXAMPLES, law.on(examples), support.on(examples), strict=True
    ):
        absence = "too rare<br>to see" if possible else "impossible"
        names.append(f"<b>{name}</b><br>{number_text(float(value)) if value else absence}")
    top = 1.4 * float(law.on(examples).max()) or 1
    chart = law_chart(examples, {"": (law, GREEN)}, 430, names)
    return chart.update_yaxes(range=[0, top], exponentformat="e", selector=0)


def cut_off_chart(name: str, beta: float, p: float) -> go.Figure:
    """Draw the chance that two cells are together against `β` or `p`, by the number of pieces."""
    x = np.linspace(0.01, 10, 100) if name == "β" else np.linspace(0, 1, 100)
    curves = [
        go.Scatter(
            x=x,
            y=two_cells_together(x, p, d) if name == "β" else two_cells_together(beta, x, d),
            name=f"{d or '∞'} pieces",
            line={"color": colour, "width": 2.5 if d else 4.5},
        )
        for d, colour in PIECE_COLOURS.items()
    ]
    now = beta if name == "β" else p
    return charts.figure(
        [*curves, charts.dotted([now, now], [0, 1])],
        340,
        xaxis_title=name,
        yaxis_title="probability of one block",
        yaxis_range=[0, 1.02],
    )
