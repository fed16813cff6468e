"""The closed forms for sticks that are cut off."""

import streamlit as st

from engine.partitions import laws
from views import markup
from views.explainers.pitfalls import explain_pitfalls, worked_cut_off
from views.numerals import fraction_text
from views.pitfalls import cut_off_chart

from .. import controls, explainer, record, text
from ..charts import show_chart
from . import parameters


def show_closed_forms() -> None:
    """Show the probability that two cells are together, by the number of pieces of the stick."""
    with controls.toolbar("bottom"):
        beta, p = parameters.beta("pitfalls", most=10), parameters.p("pitfalls")
        chances = [
            laws.two_cells_together(laws.as_fraction(beta), laws.as_fraction(p), d)
            for d in (2, 3, None)
        ]
        exact = [fraction_text(chance) for chance in chances]
        text.say(
            "Two cells of a row share a block with probability ",
            markup.strong(exact[0]),
            " if the stick has 2 pieces, ",
            markup.strong(exact[1]),
            " if it has 3, and ",
            markup.strong(exact[2]),
            " if it is never cut off.",
            style="formula",
        )
    names = ("two pieces", "three pieces", "all pieces")
    record.facts(dict(zip(names, map(float, chances), strict=True)))
    explainer.offer(lambda: explain_pitfalls(worked_cut_off(*chances)))
    record.code(
        [f"beta, p = as_fraction({beta}), as_fraction({p})"],
        "together = [two_cells_together(beta, p, pieces) for pieces in (2, 3, None)]",
        "print(*together)",
        prints="numbers",
    )
    for column, name in zip(st.columns(2), ["β", "p"], strict=True):
        with column:
            show_chart(cut_off_chart(name, beta, p), f"curves-{name}")
    text.say(
        "It is tempting to break the stick into only as many pieces as the array has columns. But"
        " then adding a third column changes the probabilities of the first two, so the model is"
        " not projective. This is the second pitfall."
    )
