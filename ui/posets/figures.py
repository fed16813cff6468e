"""The waterfall, the right triangles and the simplex."""

from collections.abc import Hashable, Sequence
from itertools import combinations

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from engine import Distribution
from engine.arrays import Floats
from engine.information.geometry import Triangle, flat_families, simplex_corners

from .. import charts, text
from ..theme import BLUE, GREEN, GREY, ORANGE, PINK, VERMILION

UNITS = {"bits": np.log(2), "nats": 1.0}
HIDDEN = {"visible": False, "fixedrange": True}


def waterfall(
    steps: pd.DataFrame, reverse: pd.DataFrame, top: float, end: float, unit: str
) -> go.Figure:
    """Hatched bars are the same groups' steps when they are taken in the opposite order."""
    drops, others = (
        table["divergence"].to_numpy() / UNITS[unit] for table in (steps, reverse[::-1])
    )
    after, places = steps["entropy"].to_numpy() / UNITS[unit], np.arange(1, len(steps) + 1)
    top, end = top / UNITS[unit], end / UNITS[unit]
    outside = {
        "textposition": "outside",
        "cliponaxis": False,
        "hoverinfo": "text",
        "constraintext": "none",
    }
    words = [[text.number(value, rounding=1e-12) for value in values] for values in (drops, others)]
    traces = [
        go.Bar(
            x=[0, len(steps) + 1],
            y=[top, end],
            width=0.7,
            marker_color=[GREY, GREEN],
            showlegend=False,
            text=[text.number(top, 4), text.number(end, 4)],
            **outside,
        ),
        go.Bar(
            x=places - 0.1,
            y=drops,
            base=after,
            width=0.5,
            marker_color=PINK,
            name="step",
            text=words[0] if len(steps) <= 7 else None,
            hovertext=words[0],
            **outside,
        ),
        go.Bar(
            x=places + 0.27,
            y=others,
            base=after + drops - others,
            width=0.2,
            name="the same, in reverse order",
            marker={"color": PINK, "opacity": 0.5, "pattern_shape": "/"},
            hovertext=words[1],
            hoverinfo="text+name",
        ),
        charts.dotted([0, *np.repeat(places, 2), len(steps) + 1], np.repeat([top, *after], 2)),
    ]
    lowest = min([end, *(after + drops - others)])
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
            "title": {"text": f"entropy, {unit}" + (" (axis cut)" if floor else "")},
        },
    )


def triangles(forward: Triangle, backward: Triangle | None) -> go.Figure:
    """Both on one hypotenuse, so that R and R′ lie on its circle. A side's square is its share."""
    traces = [
        go.Scatter(
            x=[0, 1], y=[0, 0], mode="lines", line={"color": GREY, "width": 4}, showlegend=False
        )
    ]
    notes = [_note(-0.05, 0, "<b>P</b>", 22), _note(1.05, 0, "<b>Q</b>", 22)]
    for triangle, side, (start, corner, end) in [
        (forward, 1, ("P", "R", "Q")),
        (backward, -1, ("Q", "R′", "P")),
    ]:
        if triangle is None:
            continue
        first, second = triangle.legs
        origin, far = (0j, 1 + 0j)[::side]
        apex = origin + side * first * (first + 1j * second)
        # A flat triangle has no room inside, so its hypotenuse is named above it.
        named_at = 0.05 if abs(apex.imag) > 0.2 else abs(apex.imag) + 0.05
        legs = [
            (origin, BLUE, f"KL[{start},{corner}]", triangle.first),
            (far, VERMILION, f"KL[{corner},{end}]", triangle.second),
        ]
        for point, colour, name, value in legs:
            label = (
                "θ on I changes (η off I stays)"
                if colour == BLUE
                else "η off I changes (θ on I stays)"
            )
            traces.append(
                go.Scatter(
                    x=[point.real, apex.real],
                    y=[point.imag, apex.imag],
                    mode="lines",
                    line={"color": colour, "width": 4},
                    name=label,
                    showlegend=side == 1,
                )
            )
            middle, outward = (point + apex) / 2, 1 if point.real else -1
            short = abs(point - apex) < 0.3
            words = f"{name} = {text.number(value, 4, 1e-14)}"
            notes.append(
                _note(
                    middle.real + (0.04 + 0.03 * short) * outward,
                    side * max(abs(middle.imag) + 0.07, named_at + 0.08, 0.24 * short),
                    words,
                    16,
                )
                | {"xanchor": "left" if outward > 0 else "right"}
            )
        if min(first, second) > 0.08:
            a, b = (0.05 * (point - apex) / abs(point - apex) for point in (origin, far))
            square = apex + np.array([a, a + b, b])
            traces.append(charts.dotted(square.real, square.imag).update(line_dash="solid"))
        notes.append(
            _note(
                apex.real,
                apex.imag + 0.07 * side + 0.08 * side * (min(first, second) < 0.15),
                f"<b>{corner}</b>",
                22,
            )
        )
        notes.append(
            _note(
                0.5,
                named_at * side,
                f"KL[{start},{end}] = {text.number(triangle.whole, 4, 1e-14)}",
                16,
            )
        )
    chart = charts.figure(traces, 390, annotations=notes, hovermode=False)
    return chart.update_layout(
        xaxis=HIDDEN | {"range": [-0.3, 1.3]},
        yaxis=HIDDEN | {"range": [-0.58, 0.58], "scaleanchor": "x"},
    )


def _note(x: float, y: float, words: str, size: int) -> dict[str, object]:
    return {"x": x, "y": y, "text": words, "showarrow": False, "font": {"size": size}}


def simplex(
    p: Distribution, q: Distribution, r: Distribution, chosen: Sequence[Hashable], turn: float
) -> go.Figure:
    corners = simplex_corners(len(p.poset), turn)

    def strokes(curves: Sequence[Floats], colour: str, name: str) -> go.Scatter:
        points = np.vstack(
            [np.empty((0, 2)), *(np.vstack([curve @ corners, [np.nan] * 2]) for curve in curves)]
        )
        line = {"color": colour, "width": 4 if len(curves) == 1 else 1.2}
        return go.Scatter(
            x=points[:, 0],
            y=points[:, 1],
            mode="lines",
            line=line,
            name=name,
            showlegend=bool(name),
        )

    m_flat, e_flat = flat_families(r, chosen)
    edges = [np.array(pair) for pair in combinations(np.eye(len(corners)), 2)]
    points = np.array([p.values, q.values, r.values]) @ corners
    marks = go.Scatter(
        x=points[:, 0],
        y=points[:, 1],
        mode="markers+text",
        text=["<b>P</b>", "<b>Q</b>", "<b>R</b>"],
        textposition="top right",
        textfont={"size": 21},
        marker={
            "size": 15,
            "color": [GREEN, ORANGE, PINK],
            "line": {"width": 1.5, "color": "white"},
        },
        showlegend=False,
    )
    outside = corners + 0.1 * (corners - corners.mean(axis=0))
    notes = [
        _note(x, y, charts.plain(label), 17)
        for (x, y), label in zip(outside, p.poset.labels, strict=True)
    ]
    traces = [
        strokes(edges, GREY, ""),
        strokes(m_flat, BLUE, "m-flat: P's η off I"),
        strokes(e_flat, VERMILION, "e-flat: Q's θ on I"),
        marks,
    ]
    return charts.figure(
        traces,
        410,
        annotations=notes,
        hovermode=False,
        xaxis=HIDDEN,
        yaxis=HIDDEN | {"scaleanchor": "x"},
    )
