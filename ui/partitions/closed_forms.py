"""The closed forms for sticks that are cut off."""

import streamlit as st

from engine.partitions import laws
from views import markup
from views.numerals import fraction_text
from views.pitfalls import cut_off_chart

from .. import controls, record, text
from ..charts import show_chart
from . import parameters


def show_closed_forms() -> None:
    """Show the probability that two cells are together, by the number of pieces of the stick."""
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
