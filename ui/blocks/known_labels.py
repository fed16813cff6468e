"""Known labels of a matrix's lines: those of an example, or a visitor's upload."""

import pandas as pd
import streamlit as st

from engine import BlockFit, InputError, compare_labels
from engine.inference.known import LabelComparison, read_labels
from views import markup

from .. import text
from ..data.sources import Dataset, chosen_name
from ..state import remembered, widget_value
from .examples import KNOWN_LABELS
from .fits import visitor_fits

MAX_GROUPS, MAX_CLASSES = 200, 30  # that the table shows


def comparison_with(fit: BlockFit, dataset: Dataset) -> LabelComparison | InputError | None:
    """Return a fit beside the data set's known labels, or why they do not match; None if none."""
    name = chosen_name("blocks")
    if file := widget_value(_uploader_key()):
        visitor_fits().known_labels[dataset] = file.getvalue()
    content = visitor_fits().known_labels.get(dataset)
    if content is None and name not in KNOWN_LABELS:
        return None

    def compared() -> LabelComparison | InputError:
        try:
            known = KNOWN_LABELS[name]() if content is None else read_labels(content)
            return compare_labels(fit, known)
        except InputError as error:
            return error

    return remembered("blocks.known", (fit, content), compared)


def _uploader_key() -> str:
    return f"blocks.known.{chosen_name('blocks')}"


def show_known_labels(comparison: LabelComparison | InputError | None) -> None:
    """Show how many lines of each known class are in each group, and the uploader."""
    if isinstance(comparison, InputError):
        text.say(str(comparison), style="error")
    elif comparison:
        whole = comparison.table
        table: pd.DataFrame = whole.iloc[:MAX_GROUPS, :MAX_CLASSES]
        rows = [[f"{n:,}" for n in (group, *counts)] for group, *counts in table.itertuples()]
        part = (
            f" It shows {len(table):,} of {len(whole):,} groups, and {table.shape[1]:,} of"
            f" {whole.shape[1]:,} classes."
        )
        text.show(
            markup.grid(rows, ["group", *table.columns]),
            markup.line(
                f"The table counts the {comparison.side}s of each known class in each group. The"
                f" fit has not seen the classes.{part * (table.shape != whole.shape)}"
                f" {comparison.describe()[1]}",
                style="quiet",
            ),
        )
    st.file_uploader(
        "Known labels: a CSV file with a name and its class in each row", key=_uploader_key()
    )
