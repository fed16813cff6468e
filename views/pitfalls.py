"""Where models of arrays break: two laws that should agree, and what a model can reach."""

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go

from . import charts, markup
from ._engine import PINWHEEL, RUNS, Experiment, Law, two_cells_together
from .laws import law_chart
from .numerals import fraction_text, number_text
from .theme import BLUE, GREEN, ORANGE, PINK, SKY, VERMILION

MAX_BARS = 14
PIECE_COLOURS = {2: VERMILION, 3: ORANGE, 6: PINK, 15: SKY, None: BLUE}
OPEN_QUESTION = (
    markup.heading("The paper's open question"),
    markup.line(
        "The tiling model passes all three, but only by way of a latent grid of infinitely many"
        " pieces. A list has the restaurant, which needs no stick. Whether rectangles have such"
        " a form, seating each new row from the partition so far alone, is not known."
    ),
)


def experiment_chart(found: Experiment, shape: tuple[int, int], kept: tuple[int, int]) -> go.Figure:
    """Draw the law of the `kept` lines of a larger array, beside that of an array of their size."""
    support = found.changed.joint_support(found.direct)
    changed, direct = (law.on(support).astype(float) for law in (found.changed, found.direct))
    interest = abs(changed - direct) if found.laws_differ else direct
    shown = support[np.argsort(-interest, kind="stable")[:MAX_BARS]]
    laws = {
        f"{shape[0]}×{shape[1]}, then these rows and columns": (found.changed, ORANGE),
        f"{kept[0]}×{kept[1]}, drawn directly": (found.direct, BLUE),
    }
    return law_chart(shown, laws, 370)


def experiment_verdict(found: Experiment) -> list[markup.Safe]:
    """Say whether the two laws differ, and how that was found."""
    support = found.changed.joint_support(found.direct)
    if found.direct.runs:
        how = (
            f"Simulated, {RUNS:,} runs each: two runs of one law are {found.noise_mean:.4f} ±"
            f" {2 * found.noise_spread:.4f} apart. Bars show two standard errors."
        )
    else:
        how = "Exact, by enumeration."
    if len(support) > MAX_BARS:
        how += (
            f" Shown: the {MAX_BARS} {'that differ most' if found.laws_differ else 'likeliest'} of"
            f" {len(support)} partitions."
        )
    verdict = (
        "The laws differ."
        if found.laws_differ
        else "No difference beyond noise."
        if found.direct.runs
        else "The laws are the same."
    )
    return [
        markup.line(
            markup.strong(verdict),
            f" Total variation distance: {fraction_text(found.distance)}.",
            style="formula",
        ),
        markup.line(how, style="quiet"),
    ]


def reach_summary(counts: Mapping[str, tuple[int, int, int]], law: Law) -> list[markup.Safe]:
    """Put the result of `count_reachable` in a table and two sentences."""
    rows = [[size, *map(str, numbers)] for size, numbers in counts.items()]
    seen = f"were seen in {RUNS:,} runs" if law.runs else "have a probability above 0"
    return [
        markup.grid(rows, ["array", "all", "of its kind", "seen" if law.runs else "possible"]),
        markup.line(
            "Of all partitions that are rectangular in some order of rows and columns: those of"
            f" this model's kind, and those that {seen}.",
            style="quiet",
        ),
        markup.line(
            "A pinwheel has " + ("frequency " if law.runs else "probability "),
            markup.strong(fraction_text(law.on(PINWHEEL[None])[0])),
            ".",
            style="formula",
        ),
    ]


def reach_chart(law: Law) -> go.Figure:
    """Draw the probability of one 3×3 partition of each kind."""
    examples = np.array(
        [
            [[0, 0, 1], [0, 0, 1], [2, 2, 3]],
            [[0, 1, 0], [0, 1, 0], [2, 3, 2]],
            [[0, 0, 0], [1, 2, 2], [1, 3, 3]],
            PINWHEEL,
        ]
    )
    names = [
        f"{name}<br>{number_text(float(value))}"
        for name, value in zip(
            ["grid", "shuffled grid", "hierarchical", "pinwheel"], law.on(examples), strict=True
        )
    ]
    return law_chart(examples, {"": (law, GREEN)}, 400, names).update_layout(margin_t=50)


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
        yaxis_title="together",
        yaxis_range=[0, 1.02],
    )
