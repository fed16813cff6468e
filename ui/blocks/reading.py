"""The current matrix, with the controls that say how to read it."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from engine import InputError
from engine.data.matrix import Matrix
from engine.data.options import Options
from engine.data.read_matrix import FORMS, for_matrix, interpret_matrix
from engine.inference.cells import Cells
from engine.inference.likelihoods import LIKELIHOODS

from .. import controls
from ..data.reading import ReadingControls, file_panel
from ..data.sources import Dataset, choose_dataset, chosen_name
from ..settings import keep_for_each
from ..state import remembered
from .examples import examples

AUTOMATIC = {"auto": "as recognised"}
LABELS = AUTOMATIC | {"yes": "in the first column", "no": "none"}


@dataclass(frozen=True)
class LoadedMatrix:
    """A data set, the options that it was read with, and the matrix that they gave."""

    dataset: Dataset
    options: Options
    arguments: dict[str, Any]  # the other ones of `read_matrix`
    matrix: Matrix
    cells: Cells

    @property
    def identity(self) -> tuple[Dataset, str]:
        """What stays the same when a file is read again in the same way."""
        return self.dataset, repr((self.options, self.arguments, self.cells.likelihood))


def load_matrix() -> LoadedMatrix:
    """Show the data menu and the reading panel, and return the matrix. Call it in a toolbar."""
    dataset = choose_dataset("blocks", examples())
    source = chosen_name("blocks")
    keep_for_each("blocks.file", source, "blocks.form", "blocks.labels", "blocks.likelihood")
    reading = ReadingControls("blocks", dataset, for_matrix(Options()))
    with controls.panel("How it was read", "rule") as is_open, st.container(width=660):
        description = st.container()
        with controls.toolbar():
            form = controls.choice(
                "Form", AUTOMATIC | FORMS, "blocks.form", style="menu", width=210
            )
            labels = controls.choice("Row labels", LABELS, "blocks.labels", style="menu", width=190)
            kind = controls.choice(
                "Likelihood",
                AUTOMATIC | {name: name for name in LIKELIHOODS},
                "blocks.likelihood",
                style="menu",
                width=190,
            )
        arguments: dict[str, Any] = {
            "form": None if form == "auto" else form,
            "row_labels": None if labels == "auto" else labels == "yes",
            "categorical": kind == "categorical",
        }
        matrix = reading.read(partial(interpret_matrix, **arguments), arguments)
        if is_open:
            with description:
                file_panel(
                    reading, [str(matrix)] if isinstance(matrix, InputError) else matrix.describe()
                )
    if isinstance(matrix, InputError):
        raise InputError(f"{matrix} Reading choices are under “How it was read”.")
    cells = remembered(
        "blocks.cells.coded",
        (matrix, kind),
        lambda: Cells.of(matrix, None if kind == "auto" else kind),
    )
    return LoadedMatrix(dataset, reading.options, arguments, matrix, cells)
