"""A drawing as Python for a report."""

from engine.drawing.drawing import Drawing

from .. import record


def drawing_code(drawing: Drawing) -> list[str]:
    """Return lines of Python that define `poset` and `P`."""
    return [
        "poset = " + record.call("Poset.from_covers", list(drawing.edges), list(drawing.by_name)),
        f"P = Distribution(poset, {drawing.weights()})",
    ]
