"""A law on partitions as a distribution on a poset."""

import numpy as np
import streamlit as st

from engine.drawing.refinement import refinement_drawing
from engine.partitions import laws
from views import markup
from views.laws import law_chart
from views.theme import GREEN

from .. import controls, record, shell, text
from ..charts import show_chart
from ..posets.menu import visitor_drawings
from . import parameters

LAWS = {"restaurant": "Restaurant", "process": "Tiling process"}


def show_law_as_poset() -> None:
    """Show a small law on partitions, with buttons that open it as a poset on other pages."""
    text.say(
        "Put one partition below another if merging its blocks gives the other. The partitions then"
        " form a poset, whose least element ⊥ has every item alone. So the first paper's ",
        markup.symbol("theta"),
        " and ",
        markup.symbol("eta"),
        " apply: η of a partition is the probability that all it puts together ends up together.",
    )
    with controls.toolbar("bottom"):
        which = controls.choice("Law", LAWS, "pitfalls.law", quiet=True)
        arguments: tuple[float, ...]
        if which == "restaurant":
            items = controls.slider("Items", 2, 6, "pitfalls.items", 4, width=140)
            function, arguments = "restaurant_law", (items, parameters.beta("pitfalls"))
        else:
            rows = controls.slider("Rows", 1, 3, "pitfalls.m", 2, width=100)
            columns = controls.slider("Columns", 2, 3, "pitfalls.n", 2, width=100)
            function, arguments = "tiling_law", (rows, columns, parameters.p("pitfalls"))
        law = getattr(laws, function)(*arguments)
        for name, title in {
            "draw": "Open its Hasse diagram",
            "entropy": "Split its entropy",
        }.items():
            if st.button(title, type="primary"):
                visitor_drawings().open(refinement_drawing(law), "A law on partitions")
                shell.go(name, {})
    record.code(
        [],
        f"law = {record.call(function, *arguments)}",
        "print(law.partitions, law.probabilities)",
        prints="arrays",
    )
    record.facts({"partitions": len(law.partitions)})
    shown = law.partitions[np.argsort(-law.probabilities, kind="stable")[:15]]
    show_chart(law_chart(shown, {"": (law, GREEN)}, 360), "bridge")
    text.say(
        f"The chart shows the likeliest {len(shown)} of {len(law.partitions)} partitions.",
        style="quiet",
    )
