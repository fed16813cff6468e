"""A drawing as a diagram's scene, and as Python for a report."""

import numpy as np

from engine.drawing.drawing import Drawing
from views.hasse import Scene

from .. import record


def drawn_scene(drawing: Drawing) -> Scene:
    """Every element, where it was drawn."""
    order = drawing.order
    points = np.array([(drawing.by_name[name].x, drawing.by_name[name].y) for name in order.labels])
    return Scene(
        np.arange(len(order)), list(order.labels), points.reshape(-1, 2), order.cover_positions
    )


def drawing_code(drawing: Drawing) -> list[str]:
    """Lines that define `poset` and `P`."""
    return [
        "poset = " + record.call("Poset.from_covers", list(drawing.edges), list(drawing.by_name)),
        f"P = Distribution(poset, {drawing.weights()})",
    ]
