"""Find the blocks of a matrix, live."""

import streamlit as st

from engine import BlockFit, InputError
from engine.inference.fit import MAX_SWEEPS, SWEEPS
from engine.inference.models import MODEL_TITLES
from engine.partitions.labels import adjusted_rand_index
from ui import controls, links, record, settings, shell, text
from ui.blocks import fits, results
from ui.blocks.live import LiveFit
from ui.blocks.progress import COLUMNS, halt_notice, show_progress
from ui.blocks.reading import LoadedMatrix, load_matrix
from ui.components import Gesture, mount
from ui.settings import forget_when_changed
from ui.state import remembered
from views import markup
from views.blocks import Picture, traces

VIEWS = {
    "chains": "Chains",
    "blocks": "Blocks",
    "pairings": "Pairings",
    "cells": "Cells",
    "compare": "Compare models",
}
ORDERS = {"sorted": "Sorted", "file": "As in the file"}
POLL_SECONDS = 0.5


def page() -> None:
    text.claim(
        "Sort the rows and columns, and blocks appear",
        "Each model looks for rectangles of cells that behave alike, and decides for itself how"
        " many there are.",
    )
    with controls.toolbar():
        try:
            loaded = load_matrix()
        except InputError:
            fits.put_in_view(None)
            raise
        model = controls.choice("Model", MODEL_TITLES, "blocks.model", "tiling", quiet=True)
        with controls.panel("Run", "tune"):
            seed = controls.amount("Seed", 0, 2**31, "blocks.seed", 0)
            live = fits.current_fit(loaded, model, seed)
        running = live.running
        fit = None if running else live.result()
        if running:
            st.button("Stop", icon=":material/stop:", on_click=live.stop)
        else:
            st.button(
                "Continue",
                icon=":material/play_arrow:",
                on_click=live.resume,
                disabled=live.finished and live.sweeps == MAX_SWEEPS,
            )
        if fit:
            results.download_menu(fit)
    if live.failed:
        raise InputError(
            "The fit failed; the server's log says why. Try a smaller matrix, or another model."
        )
    origin = loaded.dataset.credit or loaded.matrix.notes[0]
    text.say(
        f"{origin} {remembered('blocks.size', loaded.matrix, loaded.matrix.describe)[-1]}"
        f" Likelihood: {loaded.cells.likelihood}.",
        style="quiet",
    )
    text.read_warnings(loaded.matrix.notes)
    picture = remembered(
        "blocks.picture", loaded.cells, lambda: Picture.of(loaded.matrix, loaded.cells)
    )
    view = controls.setting("blocks.view", "chains", VIEWS.__contains__)
    controls.setting("blocks.order", "sorted", lambda order: order in (*ORDERS, "truth"))
    forget_when_changed("blocks.block", (live, live.starts), "blocks.block")
    block = controls.setting(
        "blocks.block", None, lambda n: n is None or (type(n) is int and n > 0)
    )
    if not running and not live.finished:
        text.say(*halt_notice(live, fit), style="notice")
    if fit:
        show_result(loaded, live, fit, picture, seed, view, block - 1 if block else None)
    else:
        st.fragment(show_progress, run_every=POLL_SECONDS if running else None)(
            live, picture, running
        )


def show_result(
    loaded: LoadedMatrix,
    live: LiveFit,
    fit: BlockFit,
    picture: Picture,
    seed: int,
    view: str,
    selected: int | None,
) -> None:
    """Show the sorted matrix of a fit that is not running, and the chosen view beside it."""
    truth = loaded.dataset.truth
    if truth is not None and (len(truth.rows), len(truth.columns)) != loaded.matrix.values.shape:
        truth = None

    def select(gesture: Gesture) -> None:
        if settings.get("blocks.order") == "sorted":
            block = None if gesture["block"] is None else gesture["block"] + 1
            settings.put("blocks.block", block)
            settings.put("blocks.view", "blocks")

    record.facts({"blocks": fit.n_blocks})
    record_fit(loaded, fit, seed, view)
    left, right = st.columns(COLUMNS)
    with right:
        summary, verdict = fit.describe()
        lines = [markup.line(markup.strong(summary))]
        if truth is not None:
            match = remembered(
                "blocks.agreement", fit, lambda: adjusted_rand_index(fit.labels, truth.labels)
            )
            lines.append(
                markup.line(
                    f"The truth has {truth.n_blocks} blocks. Agreement with it (adjusted Rand"
                    f" index): {match:.3f}."
                )
            )
        text.show(*lines, markup.line(verdict, style="" if fit.convergence.settled else "notice"))
        controls.choice("View", VIEWS, "blocks.view", quiet=True)
    with left:
        place = st.container()
        order = controls.choice(
            "Order",
            ORDERS | ({} if truth is None else {"truth": "The truth"}),
            "blocks.order",
            quiet=True,
        )
        arrangement = truth if truth is not None and order == "truth" else fit.best.arrangement
        data = picture.arranged(
            None if order == "file" else arrangement, selected if order == "sorted" else None
        )
        with place:
            mount("matrix", "matrix", data, select)
    with right:
        match view:
            case "chains":
                mount("traces", "traces", traces(live.fitting, fit.sweeps))
            case "blocks":
                results.show_blocks(fit, selected)
            case "pairings":
                results.show_pairings(fit)
            case "cells":
                results.show_cells(fit)
            case "compare":
                results.show_comparison(fit, seed, loaded.identity)


def record_fit(loaded: LoadedMatrix, fit: BlockFit, seed: int, view: str) -> None:
    """Put the fit in the address and the report, with the sweeps that were really run."""
    links.give("sweeps", "" if fit.sweeps == SWEEPS else str(fit.sweeps))
    record.setting("sweeps", fit.sweeps)
    record.current().reading = loaded.matrix.describe
    loaded.dataset.attach_to_report()
    reading = loaded.dataset.reading_call(
        "read_matrix", loaded.options, categorical=loaded.categorical or None
    )
    common = f"seed={seed}, likelihood={fit.cells.likelihood!r}"
    results = {
        "cells": 'fit.surprises(), fit.missing(), sep="\\n\\n"',
        "compare": f"compare_models(matrix, {common})",
    }
    record.code(
        [f"matrix = {reading}"],
        f"fit = fit_blocks(matrix, {fit.model!r}, {common}, sweeps={fit.sweeps})",
        f"print({results.get(view, 'fit.blocks')})",
    )


shell.enter(page)
