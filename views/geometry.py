"""The divergence between two distributions, as right triangles and as points to drag."""

from collections.abc import Hashable, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import plotly.graph_objects as go

from . import charts, markup
from ._engine import Distribution, Floats, Triangle, shortened, simplex_corners
from .numerals import number_text
from .theme import BLUE, GREEN, GREY, ORANGE, PINK, QUANTITIES, VERMILION

SMALLEST_DRAWN = 1e-12  # of a probability; below it, rounding would show in the browser's R
PANEL_HEIGHT = 186
LEGEND = [
    (BLUE, "4px solid", "m-geodesic: straight in η"),
    (VERMILION, "4px solid", "e-geodesic: straight in θ"),
    (GREY, "2px dashed", "both, P to Q"),
    (GREY, "1px solid", "equal KL"),
]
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
                "θ on I changes; η outside I stays"
                if colour == BLUE
                else "η outside I changes; θ on I stays"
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
            words = f"{name}<br>{number_text(value, 4, 1e-14)}"
            notes.append(
                _note(
                    middle.real + (0.04 + 0.03 * short) * outward,
                    side * max(abs(middle.imag) + 0.07, named_at + 0.17, 0.24 * short),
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


def obstacle_to_panels(p: Distribution, q: Distribution) -> str:
    """Say why P and Q cannot be drawn as points, or return "" if they can."""
    if len(p.poset) not in (3, 4):
        return (
            "P and Q are drawn as points only on a poset of 3 or 4 elements, such as the diamond."
            f" This one has {len(p.poset):,}."
        )
    if min(p.values.min(), q.values.min()) < SMALLEST_DRAWN:
        return (
            "A probability is 0 or nearly so, which puts a θ out of sight. Only the triangles are"
            " drawn until every weight is clearly positive."
        )
    return ""


def panels(
    p: Distribution,
    q: Distribution,
    r: Distribution,
    chosen: Sequence[Hashable],
    movable: Sequence[str],
    turn: float,
) -> dict[str, Any]:
    """Return the `geometry` component's data: P and Q in the simplex, θ, η and mixed coordinates.

    The axes belong to the element of I, and the one outside it, at which P and Q differ most.
    `movable` names those of "P" and "Q" that can be dragged, and `turn` turns a tetrahedron.
    """
    poset = p.poset
    inside = sorted(poset.positions(chosen).tolist())
    outside = [x for x in range(1, len(poset)) if x not in inside]
    splits = bool(inside and outside)
    theta, eta = (np.array([getattr(d, name) for d in (p, q, r)]) for name in ("theta", "eta"))
    shown = [1, len(poset) - 1]
    if splits:
        shown = [
            among[int(np.abs(values[0] - values[1])[among].argmax())]
            for among, values in ((inside, theta), (outside, eta))
        ]
    zeta = poset.zeta.toarray().astype(float)
    labels = [shortened(str(label), 16) for label in poset.labels]

    def axis(kind: str, x: int, whole: bool) -> dict[str, Any]:
        if kind == "theta":
            low, high = _around(theta[:, x], 1.0)
        else:
            low, high = (0.0, 1.0) if whole else np.clip(_around(eta[:, x], 0.1), 0, 1).tolist()
        return {
            "kind": kind,
            "element": x,
            "title": f"{QUANTITIES[kind].symbol}({labels[x]})",
            "low": low,
            "high": high,
            "ticks": [(at, number_text(at, 3, 1e-9)) for at in _round_values(low, high)],
        }

    def panel(name: str, title: str, note: str, kinds: Sequence[str]) -> dict[str, Any]:
        return {
            "name": name,
            "title": title,
            "note": note,
            "axes": [axis(kind, x, name == "eta") for kind, x in zip(kinds, shown, strict=True)],
            "edges": list(combinations(zeta[shown].T.tolist(), 2)) if name == "eta" else [],
            "right_angle": name == "mixed" and splits,
        }

    mixed = ["theta" if x in inside else "eta" for x in shown]
    angle = "The angle at R is 90°." if splits else "With this I there is no angle."
    return {
        "labels": [str(label) for label in poset.labels],
        "zeta": zeta.tolist(),
        "mobius": poset.mobius.toarray().T.tolist(),
        "chosen": inside,
        "ends": {"P": p.values.tolist(), "Q": q.values.tolist()},
        "movable": list(movable),
        "panels": [
            _simplex_panel(labels, turn),
            panel("mixed", "Mixed coordinates.", angle, mixed),
            panel("theta", "θ coordinates.", "The e-geodesics are straight.", ["theta"] * 2),
            panel("eta", "η coordinates.", "The m-geodesics are straight.", ["eta"] * 2),
        ],
        "palette": {"P": GREEN, "Q": ORANGE, "R": PINK, "m": BLUE, "e": VERMILION, "contour": GREY},
        "legend": LEGEND,
        "height": PANEL_HEIGHT,
    }


def _around(values: Floats, unit: float) -> tuple[float, float]:
    """Return an axis' ends, in whole units, with room to drag the values apart."""
    room = max(0.4 * np.ptp(values), unit)
    low, high = np.floor((values.min() - room) / unit), np.ceil((values.max() + room) / unit)
    return float(low * unit), float(high * unit)


def _round_values(low: float, high: float) -> list[float]:
    """Return up to five evenly spaced round numbers between an axis' ends."""
    power = 10.0 ** np.floor(np.log10((high - low) / 5))
    step = next(power * times for times in (1, 2, 5, 10) if 4.99 * power * times > high - low)
    first = np.ceil(low / step - 1e-9)
    return [float(k * step) for k in np.arange(first, high / step + 1e-9)]


def _simplex_panel(labels: list[str], turn: float) -> dict[str, Any]:
    corners = simplex_corners(len(labels), turn)
    # The least change in p that moves its picture by one along an axis, and keeps its total.
    moves = np.linalg.pinv(np.vstack([corners.T, np.ones(len(labels))])).T[:2]
    return {
        "name": "simplex",
        "title": "The simplex.",
        "note": "Each corner is a sure outcome.",
        "axes": [
            {
                "kind": "view",
                "weights": weights.tolist(),
                "move": move.tolist(),
                "low": weights.min(),
                "high": weights.max(),
            }
            for weights, move in zip(corners.T, moves, strict=True)
        ],
        "corners": corners.tolist(),
        "labels": labels,
        "edges": list(combinations(corners.tolist(), 2)),
    }


def panel_notes(n_elements: int, n_chosen: int) -> list[markup.Safe]:
    """Say how to read the panels, and why the angle at R looks right in only one of them."""
    notes = {
        "Each point is a whole distribution.": "The simplex holds them all: the nearer a corner,"
        " the likelier that element. A geodesic is a line that is straight in η (m, for mixture)"
        " or in θ (e, for exponential). A grey contour joins points of equal divergence from P,"
        " which is measured in nats, the unit of natural logarithms."
    }
    if 0 < n_chosen < n_elements - 1:
        notes["R is the projection of P."] = (
            "Every point on the orange line through R has Q's θ on I. Of these, R has the least"
            " divergence from P, so a contour just touches the line there."
        )
        notes["Why does only one panel show a right angle?"] = (
            "From P to R, η outside I stays fixed, and from R to Q, θ on I does. Measured by KL,"
            " these two directions are perpendicular, and the mixed coordinates take them as axes."
            " The other panels stretch distances unevenly, as a flat map stretches the globe."
        )
    else:
        notes["There is no triangle."] = (
            "R is P when I is empty, and Q when I holds every element but the least. A triangle"
            " needs some elements in I and some outside it."
        )
    if n_elements == 4:
        notes["One dimension is hidden."] = (
            "Four elements give three dimensions, of which each panel shows two, and the contours"
            " lie in one plane through P and R. On the chain of three, nothing is hidden."
        )
    return [markup.line(markup.strong(lead), " ", words) for lead, words in notes.items()]
