"""The current matrix, with the controls that say how to read it."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from engine.data.matrix import Matrix
from engine.inference.cells import Cells
from engine.inference.direction import without_false_direction
from engine.inference.likelihoods import LIKELIHOODS
from engine.io.build.matrix import build_matrix
from engine.io.options import FORMS, REPEATED, ROLES_OF, Options
from engine.io.plan.matrix import plan_matrix
from engine.io.read import matrix_source

from .. import controls, settings
from ..data.reading import ReadingControls, file_panel, panel_body
from ..data.sources import Dataset, choose_dataset, chosen_name
from ..state import remembered
from .examples import OPENING, examples

AUTOMATIC = {"auto": "as recognised"}
LABELS = AUTOMATIC | {"yes": "in the first column", "no": "none"}
FORM_KEY, LABELS_KEY, LIKELIHOOD_KEY = "blocks.form", "blocks.labels", "blocks.likelihood"
UNLISTED = {"zero": "0", "missing": "missing"}


@dataclass(frozen=True)
class LoadedMatrix:
    """A data set, the options that it was read with, and the matrix that they gave."""

    dataset: Dataset
    options: Options
    categorical: bool
    matrix: Matrix
    cells: Cells

    @property
    def identity(self) -> tuple[Dataset, str]:
        """What stays the same when a file is read again in the same way."""
        return self.dataset, repr((self.options, self.categorical, self.cells.likelihood))


class MatrixControls(ReadingControls):
    """The form and the row labels are settings of the page, since they travel in links."""

    def add(self, **changes: Any) -> None:
        if "form" in changes:
            settings.put(FORM_KEY, changes.pop("form"))
        if "row_labels" in changes:
            settings.put(LABELS_KEY, "yes" if changes.pop("row_labels") else "no")
        super().add(**changes)

    def reset(self) -> None:
        settings.forget(FORM_KEY, LABELS_KEY)
        super().reset()

    def use(self, form: str, labels: str) -> None:
        """Take the page's settings into the options. An edge's roles mean nothing in a matrix."""
        allowed = ROLES_OF["matrix" if form == "matrix" else "edges"]
        roles = self.options.roles
        self.options = replace(
            self.options,
            form=None if form == "auto" else form,
            row_labels=None if labels == "auto" else labels == "yes",
            roles=roles if form == "auto" or set(roles.values()) <= set(allowed) else {},
        )


def load_matrix() -> LoadedMatrix:
    """Show the data menu and the reading panel, and return the matrix. Call it in a toolbar."""
    dataset = choose_dataset("blocks", examples(), OPENING)
    settings.keep_for_each(
        "blocks.file", chosen_name("blocks"), FORM_KEY, LABELS_KEY, LIKELIHOOD_KEY
    )
    reading = MatrixControls("blocks", dataset)
    with controls.panel("How it was read", "rule") as is_open, panel_body():
        with controls.toolbar("bottom"):
            form = controls.choice("Form", AUTOMATIC | FORMS, FORM_KEY, style="menu", width=230)
            labels = controls.choice("Row labels", LABELS, LABELS_KEY, style="menu", width=170)
            likelihoods = AUTOMATIC | {name: name for name in LIKELIHOODS}
            kind = controls.choice(
                "Likelihood", likelihoods, LIKELIHOOD_KEY, style="menu", width=170
            )
        reading.use(form, labels)
        categorical = kind == "categorical"
        read = reading.read(
            partial(matrix_source, categorical=categorical),
            partial(plan_matrix, categorical=categorical),
            build_matrix,
            categorical,
        )
        if is_open:
            edges = read.plan.layout != "matrix" if read.plan else form not in ("auto", "matrix")
            if edges:
                found = read.plan.options if read.plan else Options()
                with controls.toolbar("bottom"):
                    reading.menu(
                        "Unlisted pairs are",
                        "unlisted",
                        UNLISTED,
                        UNLISTED.get(found.unlisted or "", ""),
                    )
                    reading.menu(
                        "Repeated pairs are",
                        "repeated",
                        REPEATED,
                        REPEATED.get(found.repeated or "", ""),
                    )
            file_panel(reading, read, ROLES_OF["edges" if edges else "matrix"], Matrix.describe)
    as_read = reading.outcome(read)
    matrix = remembered("blocks.matrix", as_read, lambda: without_false_direction(as_read))
    cells = remembered(
        "blocks.cells.coded",
        (matrix, kind),
        lambda: Cells.of(matrix, None if kind == "auto" else kind),
    )
    return LoadedMatrix(dataset, reading.options, categorical, matrix, cells)
