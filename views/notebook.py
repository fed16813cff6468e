"""`show`: a result's figure for a notebook's cell, or for a file."""

import json
from dataclasses import dataclass, field
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from . import charts, decomposition, entropy, findings, hasse, markup, mixture
from ._engine import BlockFit, Decomposition, Distribution, InputError, Interactions, Mixture, Poset
from .document import Part, document
from .matrix_picture import Picture
from .scatter import Plane

# A frame cannot take its content's height, so it is told how many pixels to keep.
BAR_HEIGHT, MARGIN, LINE_HEIGHT = 68, 20, 24
LETTERS_A_LINE = 80
POSET_HEIGHT = 420


@dataclass(frozen=True, eq=False)
class Figure:
    """What `show` returns. A notebook displays it, and `save` writes it."""

    title: str
    parts: list[Part] = field(repr=False)
    height: int = field(repr=False)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the figure as one HTML file, which opens with no network.

        Args:
            path: a name that ends in `.html`. A file of that name is replaced.
        """
        if not isinstance(path, str | PathLike) or Path(path).suffix.lower() not in (
            ".html",
            ".htm",
        ):
            raise InputError(
                f"A figure is saved as HTML, so {str(path)!r} will not do. Give a name that ends in"
                " .html; the figure's own buttons save it as a picture."
            )
        try:
            Path(path).expanduser().write_text(document(self.parts, self.title), "utf-8")
        except OSError as error:
            raise InputError(
                f"{str(path)!r} cannot be written: {error.strerror}. Choose another place."
            ) from None

    def _repr_html_(self) -> str:
        # A frame keeps the figure's scripts and styles apart from the notebook's.
        page = escape(document(self.parts, self.title, framed=True))
        return (
            f'<iframe title="{self.title}" sandbox="allow-scripts allow-downloads"'
            f' style="width:100%;height:{self.height}px;border:0" srcdoc="{page}"></iframe>'
        )


def show(
    result: Poset | Distribution | Decomposition | Interactions | BlockFit | Mixture | pd.DataFrame,
) -> Figure:
    """Draw a result as the app does, with no network and no server.

    Args:
        result: a `Poset`, `Distribution` or `Decomposition`, for its Hasse diagram; what
            `find_interactions` returns, for its network; the table of `entropy_steps`, for its
            waterfall; what `fit_blocks` returns, for the sorted matrix; or what `fit_mixture`
            returns, for its clusters in the first two columns.

    Returns:
        A figure, which a notebook displays when it is the last value of a cell. Its `save(path)`
        writes it as one HTML file.

    Example:
        >>> from posetile.engine import Poset
        >>> from posetile.views import show
        >>> show(Poset.from_covers([(1, 2), (1, 3), (2, 6), (3, 6)]))
        Figure(title='Hasse diagram')
    """
    match result:
        case Poset():
            return _poset(result)
        case Distribution():
            return _distribution(result)
        case Decomposition():
            return _decomposition(result)
        case Interactions():
            return _network(result)
        case BlockFit():
            return _sorted_matrix(result)
        case Mixture():
            data = mixture.clusters(result, Plane.of(result.points.frame))
            return _component("Clusters", "points", data, " ".join(result.describe()))
        case pd.DataFrame():
            return _waterfall(result)
    raise InputError(
        f"There is no figure for a value of type {type(result).__name__}. Give a Poset, a"
        " Distribution, or the result of decompose, find_interactions, entropy_steps, fit_blocks"
        " or fit_mixture."
    )


def _poset(poset: Poset) -> Figure:
    shown, words = np.arange(len(poset)), ""
    if not hasse.drawable(poset):
        shown = hasse.strongest(poset, shown, poset.levels)
        words = f"Drawn: {len(shown)} of {len(poset):,} elements, from the bottom."
    data = hasse.bare_diagram(hasse.scene_of(poset, shown), POSET_HEIGHT)
    return _component("Hasse diagram", "hasse", data, words)


def _distribution(p: Distribution) -> Figure:
    scene, part = hasse.around_likeliest(p)
    data = hasse.diagram(scene, "theta", p.theta.to_numpy(), hasse.Highlights(), POSET_HEIGHT)
    notes = list(p.notes.values())[:3]
    return _component("Hasse diagram", "hasse", data, " ".join([*notes, part]))


def _decomposition(result: Decomposition) -> Figure:
    ranking = result.ranked.index.to_numpy()
    scene = decomposition.scene_of(
        result,
        decomposition.kept_in_view(result, ranking),
        decomposition.rare_in_view(result, ranking),
    )
    stars = decomposition.highlights(result, decomposition.verdicts(result, None), None)
    data = decomposition.diagram(result, scene, "theta", stars, POSET_HEIGHT)
    words = " ".join([result.verdict, *result.cautions]) + decomposition.caption(result, scene)
    return _component("Hasse diagram", "hasse", data, words)


def _network(found: Interactions) -> Figure:
    if not len(found):
        return _captioned("Findings", [], 0, " ".join(found.describe()))
    return _component("Findings", "findings", findings.network(found), found.verdict)


def _sorted_matrix(fit: BlockFit) -> Figure:
    data = Picture(fit.matrix, fit.cells).arranged(fit.summary.arrangement)
    return _component("Sorted matrix", "matrix", data, " ".join(fit.describe()))


def _waterfall(steps: pd.DataFrame) -> Figure:
    if not entropy.is_entropy_steps(steps):
        raise InputError(
            "The only table with a figure is that of entropy_steps, whole and unchanged. For"
            " another figure, give the result itself in place of its table."
        )
    chart = entropy.waterfall(steps, "nats")
    charts.apply_theme(chart, "light")
    return _captioned("Entropy waterfall", [("chart", chart)], chart.layout.height, "")


def _component(title: str, name: str, data: dict[str, Any], words: str) -> Figure:
    part = (name, json.dumps(data, allow_nan=False))
    return _captioned(title, [part], data["height"] + BAR_HEIGHT, words)


def _captioned(title: str, parts: list[Part], height: int, words: str) -> Figure:
    if words := words.strip():
        parts = [*parts, ("text", markup.line(words, style="quiet"))]
        height += LINE_HEIGHT * (1 + len(words) // LETTERS_A_LINE)
    return Figure(title, parts, height + MARGIN)
