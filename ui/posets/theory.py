"""What Draw shows on request: ζ and μ, the exponential family, and the paper's Figure 1."""

import numpy as np
import streamlit as st

from engine import Distribution
from views import markup
from views.coordinates import exponential_family, incidence_chart, mobius_recursion
from views.hierarchies import CAPTIONS, hierarchies

from .. import controls, text
from ..charts import show_chart
from ..components import mount

MAX_MATRIX = 64
MATRICES = {
    "zeta": "The zeta function ζ(s, x) is 1 if the row's element s is at or below the column's x."
    " Multiplying by this matrix does the sums for log p and η.",
    "mobius": "The Möbius function μ is the inverse matrix, so it undoes those sums:"
    " θ(x) = Σ μ(s, x) log p(s), and p(s) = Σ μ(s, x) η(x).",
}


def theory(p: Distribution, selected: int | None) -> None:
    """Show the switches, and what they ask for, worked at the selected position or the last."""
    x = len(p.poset) - 1 if selected is None else selected
    with controls.toolbar():
        matrices = controls.switch("Show ζ and μ", "draw.matrices")
        family = controls.switch("Show the exponential family", "draw.family")
        figure = controls.switch("Show complete and incomplete hierarchies", "draw.hierarchies")
    if family:
        text.show(markup.heading("The θ are the parameters of an exponential family"))
        text.show(*exponential_family(p, x))
    if matrices:
        text.show(markup.heading("ζ does the sums, and μ undoes them"))
        _matrices(p)
        text.show(*mobius_recursion(p.poset, x))
    if figure:
        text.show(markup.heading("A poset can leave out what never occurs"))
        for i, column in enumerate(st.columns(2)):
            with column:
                text.say(CAPTIONS[i])
                mount("hasse", f"hierarchy-{i}", hierarchies()[i])


def _matrices(p: Distribution) -> None:
    poset = p.poset.restricted(np.arange(min(len(p.poset), MAX_MATRIX)))
    part = f" The lowest {MAX_MATRIX} elements are shown." if len(poset) < len(p.poset) else ""
    for column, (name, caption) in zip(st.columns(2), MATRICES.items(), strict=True):
        with column:
            text.say(caption + part)
            show_chart(incidence_chart(poset, name), name, caption)
