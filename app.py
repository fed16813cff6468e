"""The home page: `streamlit run app.py`."""

import streamlit as st

from ui import shell, text


def page() -> None:
    text.claim("Posetile", "See which combinations in your data carry information.")
    st.page_link(shell.script_of("data"), label="Bring data", icon=":material/upload:")


shell.enter(page)
