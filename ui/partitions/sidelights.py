"""Two views beside the pitfalls: the closed forms for cut-off sticks, and laws as posets."""

import numpy as np
import streamlit as st

from engine.drawing.bridge import refinement_drawing
from engine.partitions import laws
from views import markup
from views.laws import law_chart
from views.numerals import fraction_text
from views.pitfalls import cut_off_chart
from views.theme import GREEN

from .. import controls, record, shell, text
from ..charts import show_chart
from ..posets.menu import visitor_drawings
from . import parameters

LAWS = {"restaurant": "Restaurant", "process": "Tiling process"}


def closed_forms() -> None:
    with controls.toolbar("bottom"):
        beta, p = parameters.beta("pitfalls", most=10), parameters.p("pitfalls")
        exact = [
            fraction_text(laws.two_cells_together(laws.as_fraction(beta), laws.as_fraction(p), d))
            for d in (2, 3, None)
        ]
        text.say(
            "Two cells of a row are together with probability ",
            markup.strong(exact[0]),
            " on 2 pieces, ",
            markup.strong(exact[1]),
            " on 3, and ",
            markup.strong(exact[2]),
            " = 1/(1 + β(1 − p)) on all.",
            style="formula",
        )
    record.code(
        [f"beta, p = as_fraction({beta}), as_fraction({p})"],
        "together = [two_cells_together(beta, p, pieces) for pieces in (2, 3, None)]",
        "print(*together)",
        prints="numbers",
    )
    for column, name in zip(st.columns(2), ["β", "p"], strict=True):
        with column:
            show_chart(cut_off_chart(name, beta, p), f"curves-{name}")
    text.show(
        markup.line(
            "Two pieces: (β² + 2βp + β + 2)/((β + 1)(β + 2)). Three: that less 2β²(1 − p)(βp + β +"
            " 2p + 1)/((β + 1)²(β + 2)²)."
        ),
        markup.line(
            "If the pieces are as many as the columns, a third column changes the first two. The"
            " paper's Remark 4.1 is right about that, but its printed forms give 7/6 and 65/48 at β"
            " = 1, p = ½.",
            style="quiet",
        ),
    )


def bridge() -> None:
    text.say(
        "Ordered by refinement, partitions form a poset whose ⊥ is all singletons, so these laws"
        " have ",
        markup.symbol("theta"),
        " and ",
        markup.symbol("eta"),
        " too. η(π) is the probability that everything together in π ends up together.",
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
    shown = law.partitions[np.argsort(-law.probabilities, kind="stable")[:15]]
    show_chart(law_chart(shown, {"": (law, GREEN)}, 360), "bridge")
    text.say(f"The likeliest {len(shown)} of {len(law.partitions)} partitions.", style="quiet")
