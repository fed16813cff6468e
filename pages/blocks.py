"""Find the blocks of a matrix, live."""

import streamlit as st

from engine import BlockFit, InputError
from engine.inference.fit import MAX_SWEEPS
from ui import controls, explainer, links, record, settings, shell, text
from ui.blocks import choices, fits, outcome, results
from ui.blocks.choices import VIEW_KEY, Modelling
from ui.blocks.live import LiveFit
from ui.blocks.progress import halt_notice, show_progress
from ui.blocks.reading import LoadedMatrix, load_matrix
from ui.state import remembered
from views import block_words
from views.explainers.blocks import explain_blocks
from views.matrix_picture import Picture

POLL_SECONDS = 0.5


def page() -> None:
    text.claim(
        "Sort the rows and columns, and blocks appear",
        "Similar rows form a group, or cluster, and so do similar columns. A block is a rectangle"
        " of cells that behave alike.",
    )
    explainer.offer(explain_blocks)
    with controls.toolbar():
        try:
            loaded = load_matrix()
            model = choices.choose_model(loaded)
            with controls.panel("Run", "tune"):
                chosen = choices.choose_modelling(loaded)
                seed = controls.amount("Seed", 0, 2**31, "blocks.seed", 0)
                modelling = choices.modelling_of(loaded, *chosen)
                live = fits.current_fit(loaded, modelling, model, seed)
        except InputError:
            fits.put_in_view(None)
            raise
        running = live.running
        fit = None if running else live.result()
        stop_or_continue(live, running)
        downloads = st.container(width="content") if fit else None
    if live.failed:
        raise InputError(
            "The fit failed; the server's log says why. Try a smaller matrix, or another model."
        )
    cells = live.fitting.cells
    origin = loaded.dataset.story or "".join(loaded.matrix.notes[:1])
    text.say(f"{origin} {block_words.MODELS[model]}", style="quiet")
    text.read_warnings(loaded.matrix.notes)
    if notice := choices.two_sided_notice(cells, model):
        text.say(notice, style="notice")
    picture = remembered("blocks.picture", cells, lambda: Picture(loaded.matrix, cells))
    outcome.keep_settings(loaded, live)
    if not running and not live.finished:
        text.say(*halt_notice(live, fit), style="notice")
    if fit and downloads:
        shown = outcome.show_result(loaded, modelling, live, fit, picture)
        record_fit(loaded, modelling, live, shown, seed)
        with downloads:
            results.download_menu(shown)
    else:
        st.fragment(show_progress, run_every=POLL_SECONDS if running else None)(
            loaded, live, picture, running
        )


def stop_or_continue(live: LiveFit, running: bool) -> None:
    if running:
        st.button("Stop", icon=":material/stop:", on_click=live.stop)
    else:
        st.button(
            "Continue",
            icon=":material/play_arrow:",
            on_click=live.resume,
            disabled=live.finished and live.sweeps == MAX_SWEEPS,
        )


def record_fit(
    loaded: LoadedMatrix, modelling: Modelling, live: LiveFit, fit: BlockFit, seed: int
) -> None:
    """Put the fit in the address and the report, with the sweeps that were really run."""
    sweeps = results.sweeps_run(fit, live)
    links.give("sweeps", str(sweeps or ""))
    rows, columns = fit.n_groups
    record.facts({"blocks": fit.n_blocks, "row groups": rows, "column groups": columns})
    record.setting("sweeps", fit.sweeps)
    record.current().reading = loaded.matrix.describe
    loaded.dataset.attach_to_report()
    reading = loaded.dataset.reading_call(
        "read_matrix", loaded.options, categorical=loaded.categorical or None
    )
    arguments = {"seed": seed} | modelling.arguments | ({"sweeps": sweeps} if sweeps else {})
    common = ", ".join(f"{name}={value!r}" for name, value in arguments.items())
    merging = f".coarsen({max(fit.n_groups)})" if fit.coarser else ""
    printed = {
        "members": "fit.members",
        "cells": 'fit.surprises(), fit.missing(), sep="\\n\\n"',
        "compare": f"compare_models(matrix, {common})",
    }
    record.code(
        [f"matrix = {reading}"],
        f"fit = fit_blocks(matrix, {fit.model!r}, {common}){merging}",
        f"print({printed.get(settings.get(VIEW_KEY), 'fit.blocks')})",
    )


shell.enter(page)
