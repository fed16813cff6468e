"""The Explain panel, which every page has one click away."""

from collections.abc import Callable

import streamlit as st

from views import markup
from views.explainer import Explainer

from . import controls, record, text


def offer(explain: Callable[[], Explainer]) -> None:
    """Give the page its explanation. It is worked out only while the panel is open."""
    record.current().explainer = explain


def panel() -> None:
    """Show the panel, if the page has offered an explanation."""
    explain = record.current().explainer
    if explain is None:
        return
    with controls.panel("Explain", "menu_book", type="tertiary") as is_open:
        if not is_open:
            return
        why, idea, example, source = explain()
        with st.container(width=640, gap="xsmall", key="explainer"):
            text.show(markup.heading("Why it matters"), markup.line(why))
            for heading, steps in (("The idea", idea), ("With the page's numbers", example)):
                if steps:
                    text.show(markup.heading(heading))
                for sentence, formula in steps:
                    text.say(sentence)
                    if formula:
                        st.latex(formula)
            text.say(f"Source: {source}.", style="quiet")
