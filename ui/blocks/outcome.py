"""A fit that is not running: the sorted matrix, what was found, and the chosen view beside it."""

import streamlit as st

from engine import BlockFit, adjusted_rand_index
from engine.english import counted
from engine.inference.arrangement import Arrangement
from engine.inference.known import LabelComparison
from views import markup
from views.blocks import traces
from views.explainers.blocks import explain_blocks
from views.matrix_picture import Picture

from .. import controls, explainer, record, settings, text
from ..components import Gesture, mount
from ..state import remembered
from ..work import in_turn
from . import results
from .choices import VIEW_KEY, Modelling, opening_view
from .known_labels import comparison_with, show_known_labels
from .live import LiveFit
from .progress import COLUMNS, show_caption
from .reading import LoadedMatrix

VIEWS = {
    "graph": "Graph",
    "members": "Members",
    "blocks": "Blocks",
    "known": "Labels",
    "pairings": "Pairings",
    "cells": "Cells",
    "chains": "Chains",
    "compare": "Compare models",
}
ORDERS = {"sorted": "Sorted", "file": "As in the file"}
GROUPS_KEY, BLOCK_KEY, ORDER_KEY = "blocks.groups", "blocks.block", "blocks.order"


def _views(live: LiveFit) -> dict[str, str]:
    is_network = live.fitting.cells.one_partition
    return {name: title for name, title in VIEWS.items() if name != "graph" or is_network}


def keep_settings(loaded: LoadedMatrix, live: LiveFit) -> None:
    """Take up the result's settings, so that a link's values can wait for a fit that runs."""
    controls.setting(VIEW_KEY, opening_view(loaded, live.fitting.cells), _views(live).__contains__)
    controls.setting(ORDER_KEY, "sorted", lambda order: order in (*ORDERS, "truth"))
    settings.forget_when_changed("blocks.fit", (live, live.starts), BLOCK_KEY, GROUPS_KEY)
    for key in (BLOCK_KEY, GROUPS_KEY):
        controls.setting(key, None, lambda n: n is None or (type(n) is int and n > 0))


def show_result(
    loaded: LoadedMatrix, modelling: Modelling, live: LiveFit, whole: BlockFit, picture: Picture
) -> BlockFit:
    """Show the picture and the chosen view. Return the fit with the groups that are shown."""
    truth = loaded.dataset.truth
    if truth is not None and (len(truth.rows), len(truth.columns)) != loaded.matrix.shape:
        truth = None
    in_turn("blocks.summary", whole, whole.describe, "Summing up", picture.in_bands)
    left, right = st.columns(COLUMNS)
    with right:
        above = st.container()
        fit = _with_chosen_groups(whole, picture.in_bands)
        opening = opening_view(loaded, fit.cells)
        view = controls.choice("View", _views(live), VIEW_KEY, opening, quiet=True, wrap=True)
    block = settings.get(BLOCK_KEY)
    selected = block - 1 if block else None
    comparison = comparison_with(fit, loaded.dataset)
    known = comparison if isinstance(comparison, LabelComparison) else None
    explainer.offer(lambda: explain_blocks(fit, known))
    with above:
        _show_findings(fit, truth, known)
    with left:
        _show_picture(fit, picture, selected, truth, known)
        show_caption(loaded, fit.cells)
    with right:
        match view:
            case "graph":
                results.show_graph(fit)
            case "chains":
                mount("traces", "traces", traces(live.fitting, fit.sweeps))
                text.say(results.CHAINS, " ", fit.convergence.figures(), style="quiet")
            case "blocks":
                results.show_blocks(fit, selected)
            case "members":
                results.show_members(fit)
            case "known":
                show_known_labels(comparison)
            case "pairings":
                results.show_pairings(fit)
            case "cells":
                results.show_cells(fit)
            case "compare":
                results.show_comparison(whole, live, modelling)
    return fit


def _with_chosen_groups(fit: BlockFit, heavy: bool) -> BlockFit:
    """Show the slider for the number of groups, and return the fit merged to that many."""
    most = max(fit.n_groups)
    if most == 1:
        return fit
    label = "Groups" if fit.cells.one_partition else "Groups of rows, and of columns, at most"
    k = controls.slider(label, 1, most, GROUPS_KEY, most)
    settings.forget_when_changed("blocks.groups", k, BLOCK_KEY)
    return in_turn("blocks.coarse", (fit, k), lambda: fit.coarsen(k), "Merging groups", heavy)


def _show_findings(fit: BlockFit, truth: Arrangement | None, known: LabelComparison | None) -> None:
    """Say what was found, how it agrees with what is known, and whether the chains agree."""
    found, verdict = fit.describe()
    lines = [markup.line(markup.strong(found))]
    if truth is not None:
        match = remembered(
            "blocks.agreement", fit, lambda: adjusted_rand_index(fit.labels, truth.labels)
        )
        record.facts({"agreement with truth": match})
        lines.append(
            markup.line(
                f"The simulation used {counted(truth.n_blocks, 'block')}. The fit agrees with that"
                f" at {match:z.2f} (adjusted Rand index: 1 is perfect, 0 is chance)."
            )
        )
    if known:
        record.facts({"agreement": known.adjusted_rand_index})
        lines.append(markup.line(known.describe()[0]))
    text.show(*lines, markup.line(verdict, style="" if fit.stable else "notice"))


def _show_picture(
    fit: BlockFit,
    picture: Picture,
    selected: int | None,
    truth: Arrangement | None,
    known: LabelComparison | None,
) -> None:
    def select(gesture: Gesture) -> None:
        if settings.get(ORDER_KEY) == "sorted":
            settings.put(BLOCK_KEY, None if gesture["block"] is None else gesture["block"] + 1)
            settings.put(VIEW_KEY, "blocks")

    place = st.container()
    orders = ORDERS | ({} if truth is None else {"truth": "The truth"})
    order = controls.choice("Order", orders, ORDER_KEY, quiet=True)
    arrangement = {"sorted": fit.summary.arrangement, "truth": truth}.get(order)
    classes = (int(known.side == "column"), known.classes) if known else None
    data = picture.arranged(arrangement, selected if order == "sorted" else None, classes)
    with place:
        mount("matrix", "matrix", data, select)
