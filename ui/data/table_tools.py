"""The search field and the download that stand above a ranked table."""

from dataclasses import dataclass

import pandas as pd
import streamlit as st

from .. import controls


@dataclass
class ShownTable:
    """A table as the page has it. Whoever sorts or filters it further puts the result back here,
    where the download finds it."""

    frame: pd.DataFrame


def search_and_download(table: pd.DataFrame, file_name: str) -> ShownTable:
    """Show both tools. Return the rows whose label, in the first column, has the words typed."""
    shown = ShownTable(table)
    with controls.toolbar():
        query = st.text_input(
            "Search",
            key="data.search",
            placeholder="Search items",
            label_visibility="collapsed",
            icon=":material/search:",
        )
        controls.download_table("CSV", file_name, lambda: shown.frame)
    for word in query.replace(",", " ").split():
        labels = shown.frame.iloc[:, 0]
        shown.frame = shown.frame[labels.str.contains(word.strip("{}"), case=False, regex=False)]
    return shown
