"""The divergence between two distributions, as right triangles and in the simplex."""

from collections.abc import Hashable, Sequence
from itertools import combinations

import numpy as np
import plotly.graph_objects as go

from . import charts
from ._engine import Distribution, Floats, Triangle, flat_families, simplex_corners
from .numerals import number_text
from .theme import BLUE, GREEN, GREY, ORANGE, PINK, VERMILION

HIDDEN = {"visible": False, "fixedrange": True}


def triangles(forward: Triangle, backward: Triangle | None) -> go.Figure:
    """Draw both splits of the divergence as right triangles on one hypotenuse.

    R and R′ then lie on its circle, and a side's square is its share.
    """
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
            words = f"{name} = {number_text(value, 4, 1e-14)}"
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
                f"KL[{start},{end}] = {number_text(triangle.whole, 4, 1e-14)}",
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
    """Draw P, Q and R in the simplex, with the two flat families that meet at R."""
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
