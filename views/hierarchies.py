"""A complete hierarchy of four events beside an incomplete one, after the paper's Figure 1."""

from dataclasses import replace
from functools import cache
from itertools import combinations
from typing import Any

import numpy as np

from . import hasse
from ._engine import Poset
from .theme import GREY

CAPTIONS = (
    "A complete hierarchy has all 16 combinations of four events; 134 means that events 1, 3 and 4"
    " occur. The earlier method, Amari's, needs every one to have a positive probability.",
    "If event 1 is “male” and 2 is “ovarian cancer”, no combination holds both. What is left is an"
    " incomplete hierarchy. It is still a poset, so θ and η still work.",
)


@cache
def hierarchies() -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the `hasse` component's data for both. The second lacks what holds both 1 and 2."""
    covers = [
        ("".join(lower) or "⊥", "".join(upper))
        for size in range(1, 5)
        for upper in combinations("1234", size)
        for lower in combinations(upper, size - 1)
    ]
    poset = Poset.from_covers(covers)
    impossible = np.array([label.startswith("12") for label in poset.labels])
    complete = replace(hasse.scene_of(poset), rare=np.flatnonzero(impossible).tolist())
    kept = np.flatnonzero(~impossible)
    incomplete = replace(hasse.scene_of(poset, kept), points=complete.points[kept])
    legend = {"legend": [(GREY, "dashed", "never occurs")]}
    return hasse.bare_diagram(complete, 300) | legend, hasse.bare_diagram(incomplete, 300)
