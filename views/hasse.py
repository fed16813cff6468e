"""The Hasse diagram of a poset: which elements are in view, where, and in what colour."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._engine import Distribution, Drawing, Floats, Integers, Poset, focus, layered_layout
from .labels import shortened_patterns
from .numerals import number_text
from .theme import GREY, QUANTITIES, ROLES, SKY

MAX_DRAWN = 5_000
MAX_EDGES = 60_000
MAX_FOCUSED, MAX_AROUND_SELECTION = 40, 300
MAX_CANDIDATES = 120


@dataclass(frozen=True, eq=False)
class Scene:
    """The elements in view. `shown` are positions in the poset; `edges` index into `shown`."""

    shown: Integers
    labels: list[str]
    points: Floats
    edges: Integers
    rare: Sequence[int] = ()  # those of `shown` that are no elements, but on the poset's border


@dataclass(frozen=True)
class Highlights:
    """The elements that a diagram or a table marks, as positions in the poset."""

    selected: int | None = None
    down: Sequence[int] = ()
    up: Sequence[int] = ()
    picked: Sequence[int] = ()
    alarm: Sequence[int] = ()
    marked: Sequence[int] = ()

    @classmethod
    def around(cls, poset: Poset, x: int | None, **more: Any) -> "Highlights":
        """Select position x, and light its down-set and its up-set."""
        if x is None:
            return cls(**more)
        return cls(x, poset.below(x).tolist(), poset.above(x).tolist(), **more)


def scene_of(poset: Poset, shown: Integers | None = None) -> Scene:
    """Lay out a poset, or the part of it at the positions `shown`."""
    shown = np.arange(len(poset)) if shown is None else shown
    part = poset if len(shown) == len(poset) else poset.restricted(shown)
    edges = part.cover_positions
    return Scene(
        shown, [str(label) for label in part.labels], layered_layout(part.levels, edges), edges
    )


def scene_with_border(
    poset: Poset, shown: Integers, border: Mapping[int, tuple[str, Integers]]
) -> Scene:
    """Add patterns that are too rare to be elements. Each has a number past the poset's positions,
    a label, and the positions below it."""
    shown = np.unique(np.concatenate([shown, *(below for _, below in border.values())]))
    part = poset.restricted(shown)
    levels, edges = part.levels.tolist(), part.cover_positions.tolist()
    for _, below in border.values():
        lower = np.searchsorted(shown, below)
        covered = np.setdiff1d(
            lower, part.cover_positions[np.isin(part.cover_positions[:, 1], lower), 0]
        )
        edges += [[x, len(levels)] for x in covered.tolist()]
        levels.append(int(part.levels[covered].max()) + 1)
    labels = [*map(str, part.labels), *(label for label, _ in border.values())]
    points = layered_layout(np.array(levels), np.array(edges))
    return Scene(np.append(shown, list(border)), labels, points, np.array(edges), list(border))


def strongest(
    poset: Poset, ranking: Integers, ranks: Integers, only_these: bool = False
) -> Integers:
    """Choose what to draw: all of a small poset, or the first of `ranking` with all below them."""
    longest = max(len(str(label)) for label in poset.labels[ranking[:20]])
    width = 10 if longest <= 16 else 7
    small = len(poset) <= MAX_FOCUSED and np.unique(ranks, return_counts=True)[1].max() <= width
    if small and not only_these:
        return np.arange(len(poset))
    shown = focus(poset, ranking[:MAX_CANDIDATES].tolist(), ranks, width, MAX_FOCUSED)
    return including(poset, shown, int(ranking[0]))


def around_likeliest(p: Distribution) -> tuple[Scene, str]:
    """Lay out a distribution's poset, or the part of a large one around its likeliest elements.

    Also returns a sentence if that is not all of it.
    """
    poset = p.poset
    ranking = np.argsort(-p.values * (1 + poset.levels), kind="stable")
    scene = scene_of(poset, strongest(poset, ranking, poset.levels))
    words = f" Drawn: {len(scene.shown)} of {len(poset):,} elements, around the likeliest."
    return scene, words if len(scene.shown) < len(poset) else ""


def including(poset: Poset, shown: Integers, x: int | None) -> Integers:
    """Bring x into view with its down-set, or with the top of a very large one."""
    if x is None or x in shown:
        return shown
    return np.union1d(shown, poset.below(x)[-MAX_AROUND_SELECTION:])


def drawable(poset: Poset) -> bool:
    """Return whether a poset is small enough to draw whole."""
    return len(poset) <= MAX_DRAWN and len(poset.cover_positions) <= MAX_EDGES


def diagram(
    scene: Scene,
    quantity: str,
    values: Floats,
    highlights: Highlights,
    height: int = 420,
    **editing: Any,
) -> dict[str, Any]:
    """Return the `hasse` component's data. `values` colour the elements, and are given for the
    whole poset."""
    style = QUANTITIES[quantity]
    shown = values[scene.shown]
    # θ(⊥) only normalises, and would use up the whole colour scale.
    scaled = np.where((scene.shown == 0) & (quantity == "theta"), 0.0, shown)
    largest = np.abs(scaled[np.isfinite(scaled)]).max(initial=1e-9)
    shades = np.clip(scaled / largest, -1, 1).round(2)
    captions = [
        "" if np.isnan(v) else f"{style.symbol} {number_text(v, rounding=1e-12)}"
        for v in shown.tolist()
    ]

    def in_view(positions: Sequence[int]) -> list[int]:
        found: list[int] = np.flatnonzero(np.isin(scene.shown, positions)).tolist()
        return found

    selected = in_view([] if highlights.selected is None else [highlights.selected])
    data = {
        "labels": scene.labels,
        "texts": shortened_patterns(scene.labels),
        "x": scene.points[:, 0].round(5).tolist(),
        "y": scene.points[:, 1].round(5).tolist(),
        "edges": scene.edges.tolist(),
        "depth": len(np.unique(scene.points[:, 1])),
        "layout": "drawn" if editing else str(hash(tuple(scene.labels))),
        "shades": [None if np.isnan(shade) else shade for shade in shades.tolist()],
        "captions": captions,
        "selected": selected[0] if selected else None,
        "palette": ROLES | {"positive": style.colour or GREY, "negative": SKY},
        "legend": _legend(quantity, scaled, highlights)
        + [(GREY, "dashed", "rarer than σ")] * bool(scene.rare),
        "rare": in_view(scene.rare),
        "height": height,
    }
    roles = {role: in_view(getattr(highlights, role)) for role in [*ROLES, "marked"]}
    return data | roles | editing


def bare_diagram(scene: Scene, height: int = 420) -> dict[str, Any]:
    """Return the `hasse` component's data for an order alone, with no numbers on it."""
    zeros = np.zeros(scene.shown.max() + 1)
    return diagram(scene, "p", zeros, Highlights(), height) | {"captions": [""] * len(scene.shown)}


def _legend(
    quantity: str, values: Floats, highlights: Highlights
) -> list[tuple[str | None, str, str]]:
    style, finite = QUANTITIES[quantity], values[np.isfinite(values)]
    entries = []
    if (finite > 1e-12).any():
        entries.append((style.colour, "fill", f"{style.symbol} up to {number_text(finite.max())}"))
    if (finite < -1e-12).any():
        entries.append((SKY, "fill", f"{style.symbol} down to {number_text(finite.min())}"))
    entries += [
        (ROLES[role], "ring", words)
        for role, words in (("down", "at or below"), ("up", "at or above"))
        if getattr(highlights, role)
    ]
    if highlights.picked:
        entries.append((ROLES["picked"], "ring", "the set I"))
    if highlights.marked:
        entries.append((None, "none", "★ interaction"))
    return entries


def drawn_scene(drawing: Drawing) -> Scene:
    """Return the scene with every element where it was drawn."""
    order = drawing.order
    points = np.array([(drawing.by_name[name].x, drawing.by_name[name].y) for name in order.labels])
    return Scene(
        np.arange(len(order)), list(order.labels), points.reshape(-1, 2), order.cover_positions
    )
