"""Find the blocks of a matrix, live."""

import streamlit as st

from engine import BlockFit, InputError
from engine.inference.fit import MAX_SWEEPS
from engine.inference.known import LabelComparison
from engine.partitions.labels import adjusted_rand_index
from ui import controls, links, record, settings, shell, text
from ui.blocks import choices, fits, results
from ui.blocks.choices import VIEW_KEY, Modelling
from ui.blocks.known_labels import comparison_with, show_known_labels
from ui.blocks.live import LiveFit
from ui.blocks.progress import COLUMNS, halt_notice, show_progress
from ui.blocks.reading import LoadedMatrix, load_matrix
from ui.components import Gesture, mount
from ui.settings import forget_when_changed
from ui.state import remembered
from ui.work import in_turn
from views import markup
from views.blocks import traces
from views.matrix_picture import Picture

VIEWS = {
    "graph": "Graph",
    "chains": "Chains",
    "blocks": "Blocks",
    "members": "Members",
    "known": "Known labels",
    "pairings": "Pairings",
    "cells": "Cells",
    "compare": "Compare models",
}
ORDERS = {"sorted": "Sorted", "file": "As in the file"}
GROUPS_KEY, BLOCK_KEY, ORDER_KEY = "blocks.groups", "blocks.block", "blocks.order"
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
        if running:
            st.button("Stop", icon=":material/stop:", on_click=live.stop)
        else:
            st.button(
                "Continue",
                icon=":material/play_arrow:",
                on_click=live.resume,
                disabled=live.finished and live.sweeps == MAX_SWEEPS,
            )
        downloads = st.container(width="content") if fit else None
    if live.failed:
        raise InputError(
            "The fit failed; the server's log says why. Try a smaller matrix, or another model."
        )
    cells = live.fitting.cells
    origin = loaded.dataset.credit or "".join(loaded.matrix.notes[:1])
    text.say(f"{origin} {loaded.matrix.describe()[-1]} {cells.describe()}", style="quiet")
    text.read_warnings(loaded.matrix.notes)
    if notice := choices.two_sided_notice(cells, model):
        text.say(notice, style="notice")
    picture = remembered("blocks.picture", cells, lambda: Picture(loaded.matrix, cells))
    views = {name: title for name, title in VIEWS.items() if name != "graph" or cells.one_partition}
    controls.setting(VIEW_KEY, next(iter(views)), views.__contains__)
    controls.setting(ORDER_KEY, "sorted", lambda order: order in (*ORDERS, "truth"))
    forget_when_changed("blocks.fit", (live, live.starts), BLOCK_KEY, GROUPS_KEY)
    for key in (BLOCK_KEY, GROUPS_KEY)[: 1 if fit else 2]:  # a link's values wait for the fit
        controls.setting(key, None, lambda n: n is None or (type(n) is int and n > 0))
    if not running and not live.finished:
        text.say(*halt_notice(live, fit), style="notice")
    if fit and downloads:
        shown = show_result(loaded, modelling, live, fit, picture, views)
        record_fit(loaded, modelling, live, shown, seed)
        with downloads:
            results.download_menu(shown)
    else:
        st.fragment(show_progress, run_every=POLL_SECONDS if running else None)(
            live, picture, running
        )


def with_chosen_groups(fit: BlockFit, heavy: bool) -> BlockFit:
    """Show the slider for the number of groups, and return the fit merged to that many."""
    most = max(fit.n_groups)
    if most == 1:
        controls.setting(GROUPS_KEY, None, lambda n: n is None)
        return fit
    label = "Groups" if fit.cells.one_partition else "Groups a side, at most"
    k = controls.slider(label, 1, most, GROUPS_KEY, most)
    forget_when_changed("blocks.groups", k, BLOCK_KEY)
    return in_turn("blocks.coarse", (fit, k), lambda: fit.coarsen(k), "Merging groups", heavy)


def show_result(
    loaded: LoadedMatrix,
    modelling: Modelling,
    live: LiveFit,
    whole: BlockFit,
    picture: Picture,
    views: dict[str, str],
) -> BlockFit:
    """Show the sorted matrix of a fit that is not running, and the chosen view beside it.

    Returns the fit with the number of groups that is shown.
    """
    truth = loaded.dataset.truth
    if truth is not None and (len(truth.rows), len(truth.columns)) != loaded.matrix.shape:
        truth = None

    def select(gesture: Gesture) -> None:
        if settings.get(ORDER_KEY) == "sorted":
            settings.put(BLOCK_KEY, None if gesture["block"] is None else gesture["block"] + 1)
            settings.put(VIEW_KEY, "blocks")

    in_turn("blocks.summary", whole, whole.describe, "Summing up", picture.in_bands)
    left, right = st.columns(COLUMNS)
    with right:
        above = st.container()
        fit = with_chosen_groups(whole, picture.in_bands)
        view = controls.choice("View", views, VIEW_KEY, quiet=True, wrap=True)
    block = settings.get(BLOCK_KEY)
    selected = block - 1 if block else None
    known = comparison_with(fit, loaded.dataset)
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
    classes = None
    if isinstance(known, LabelComparison):
        lines.append(markup.line(*known.describe()))
        classes = int(known.side == "column"), known.classes
    with above:
        text.show(*lines, markup.line(verdict, style="" if fit.stable else "notice"))
    with left:
        place = st.container()
        orders = ORDERS | ({} if truth is None else {"truth": "The truth"})
        order = controls.choice("Order", orders, ORDER_KEY, quiet=True)
        arrangement = {"sorted": fit.summary.arrangement, "truth": truth}.get(order)
        data = picture.arranged(arrangement, selected if order == "sorted" else None, classes)
        with place:
            mount("matrix", "matrix", data, select)
    with right:
        match view:
            case "graph":
                results.show_graph(fit)
            case "chains":
                mount("traces", "traces", traces(live.fitting, fit.sweeps))
                text.say(fit.convergence.figures(), style="quiet")
            case "blocks":
                results.show_blocks(fit, selected)
            case "members":
                results.show_members(fit)
            case "known":
                show_known_labels(known)
            case "pairings":
                results.show_pairings(fit)
            case "cells":
                results.show_cells(fit)
            case "compare":
                results.show_comparison(whole, live, modelling)
    return fit


def record_fit(
    loaded: LoadedMatrix, modelling: Modelling, live: LiveFit, fit: BlockFit, seed: int
) -> None:
    """Put the fit in the address and the report, with the sweeps that were really run."""
    sweeps = results.sweeps_run(fit, live)
    links.give("sweeps", str(sweeps or ""))
    record.facts({"blocks": fit.n_blocks})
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
