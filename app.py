"""The home page: `streamlit run app.py`."""

import streamlit as st

from ui import controls, shell, text
from ui.catalogue import PAGES, script_of
from views.assets import ASSETS

WAYS_IN = {"lessons": "Learn, in guided steps", "draw": "Draw a poset", "data": "Bring your data"}


def page() -> None:
    text.claim(
        "Posetile: see where the structure in data lies",
        "Find which combinations of items carry information, and which blocks hide in a matrix. "
        "Or watch the mathematics behind both, one step at a time.",
    )
    with controls.toolbar():
        for name, words in WAYS_IN.items():
            if st.button(words, icon=PAGES[name].icon, type="primary", width=250):
                shell.go(name)
    pictured = [name for name, info in PAGES.items() if info.section]
    with st.container(key=st.context.theme.type), st.container(horizontal=True, key="gallery"):
        for name in pictured:
            with st.container(border=True, width=310, gap=None):
                st.page_link(script_of(name), label=PAGES[name].title, icon=PAGES[name].icon)
                st.image(ASSETS / "pictures" / f"{name}.png", width="stretch")


shell.enter(page)
