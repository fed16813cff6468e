"""The complete hierarchy on some columns: information by order, and log-linear models."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from engine import by_order, fit_loglinear
from engine.data.reading import counted
from engine.information.full_table import FullTable
from engine.information.loglinear import LogLinearFit, share_of_pairs
from ui import charts, controls, links, record, shell, text
from ui.data import analysis
from ui.state import forget_when_changed, remembered
from ui.theme import GREEN, PINK
from ui.work import long_task

VIEWS = {"orders": "Information by order", "model": "A log-linear model"}
QUICK_CELLS = 4_096  # larger tables open on orders 1 and 2
MAX_POINTS, MAX_MAP, MAX_LISTED = 1_500, 60, 64


def page() -> None:
    text.claim(
        "How much do pairs explain?",
        "On the full table, zero cells included, order k adds the θ of k variables at a time. Its ",
        text.symbol("gain"),
        " is what that explains, and the ",
        text.symbol("deviance"),
        " is what is still left.",
    )
    with controls.toolbar():
        loaded = analysis.load()
        whole = loaded.patterns
        forget_when_changed(
            "hierarchy.file", whole, "hierarchy.columns", "hierarchy.model", "hierarchy.beside"
        )
        offered, default, beside = remembered(
            "hierarchy.variables", whole, lambda: variables(loaded)
        )
        with controls.panel("Columns", "checklist"):
            columns = controls.several(
                "Variables", offered, "hierarchy.columns", default, width=420
            )
            picked = remembered(
                "hierarchy.patterns", (whole, columns), lambda: whole.select(columns)
            )
            chosen = loaded.narrowed(picked, "hierarchy.beside", beside)
        view = controls.choice("View", VIEWS, "hierarchy.view", quiet=True)
    table = remembered("hierarchy.table", chosen, lambda: FullTable.of(chosen))
    forget_when_changed("hierarchy.table", table.variables, "hierarchy.order")
    names = ", ".join(variable.name for variable in table.variables)
    zeros = int((table.counts == 0).sum())
    text.say(
        f"{loaded.dataset.credit} {names}{analysis.BESIDE_OTHERS * (chosen is not picked)}: N ="
        f" {table.n:,.0f} in {counted(len(table.counts), 'cell')}, {zeros:,} of them zero.",
        style="quiet",
    )
    for caution in chosen.cautions:
        text.say(caution, style="notice")
    text.doubts(whole.reading.notes)
    (orders if view == "orders" else model)(table, [loaded.reading_code(chosen, columns)])


def variables(loaded: analysis.Loaded) -> tuple[list[str], list[str], bool]:
    """Commonest first; those of the first view, in the file's order; and its `beside_others`."""
    whole = loaded.patterns
    of = {item.name: item.variable for item in whole.records.items}
    offered = list(dict.fromkeys([*(of[name] for name in whole.frequencies.index), *of.values()]))
    view = loaded.first_view()
    few = (len(offered) > 6 or view.beside_others) and view.items
    suggested = {of[name] for name in few or whole.frequencies.index}
    default = [name for name in whole.variables if name in suggested]
    return (
        list(dict.fromkeys([*offered[: analysis.MAX_LISTED_ITEMS], *default])),
        default,
        view.beside_others,
    )


def orders(table: FullTable, setup: list[str]) -> None:
    n = len(table.variables)
    left, right = st.columns([1, 1.1])
    with right:
        highest = controls.amount(
            "Up to order",
            1,
            n,
            "hierarchy.order",
            n if len(table.counts) <= QUICK_CELLS else min(n, 2),
            width=160,
        )
        found = long_task(
            "hierarchy.orders",
            (table, highest),
            lambda progress: by_order(table, highest, progress),
        )
        header = [
            "order",
            text.symbol("gain"),
            text.symbol("deviance"),
            text.symbol("df"),
            text.symbol("p_value"),
            "p of this order",
        ]
        rows = [
            [
                str(r.order),
                text.number(r.gain, 4),
                text.number(r.deviance, 5),
                text.number(r.df),
                text.chance(r.p_value),
                text.chance(r.g_p_value) if r.order else "–",
            ]
            for r in found.itertuples()
        ]
        lines = [
            text.grid(rows, header),
            text.line("A small p-value says that the orders so far are not enough.", style="quiet"),
        ]
        if (table.counts < 5).mean() > 0.2:
            lines.append(
                text.line(
                    "Many cells hold fewer than 5 rows, so the p-values are rough, and higher"
                    " orders also fit noise.",
                    style="notice",
                )
            )
        text.show(*lines)
        controls.download_table("CSV", "orders.csv", lambda: found)
    with left:
        share = share_of_pairs(found)
        record.code(setup, f"orders = by_order(patterns, {highest})", "print(orders)")
        if share is not None:
            record.facts({"share of pairs": share})
            text.say(
                "Pairs explain ",
                text.strong(f"{share:.1%}", PINK),
                f" of the dependence: {text.number(found['g'][2], 5)} of a deviance of"
                f" {text.number(found['deviance'][1], 5)}.",
                style="formula",
            )
        shown = found[2:] if len(found) > 2 else found[1:]
        series = {
            "gain, nats" + " (order 1, the single rates, is in the table)" * (len(found) > 2): (
                shown["gain"],
                PINK,
            )
        }
        charts.show(charts.bars([f"order {k}" for k in shown["order"]], series, 420), "orders")


def model(table: FullTable, setup: list[str]) -> None:
    formula = links.setting("hierarchy.model", ".**2", lambda value: isinstance(value, str))
    st.session_state["hierarchy.model"] = formula
    with controls.toolbar():
        st.text_input(
            "Model",
            key="hierarchy.model",
            persist_state="session",
            label_visibility="collapsed",
            width=420,
        )
        text.say(
            "a*b + c joins a with b; (a + b + c)**2 has all pairs; a dot is every variable.",
            style="quiet",
        )
    fit = long_task(
        "hierarchy.fit", (table, formula), lambda progress: fit_loglinear(table, formula, progress)
    )
    record.facts({"deviance": fit.deviance, "p-value": fit.p_value})
    record.code(
        setup,
        f"fit = fit_loglinear(patterns, {formula!r})",
        "print(fit.deviance, fit.df, fit.p_value)",
    )
    verdict = "it fits" if fit.p_value > 0.05 else "something is missing from the model"
    text.show(
        text.line(
            text.symbol("deviance"),
            f" {text.number(fit.deviance, 6)} on {fit.df:,} ",
            text.symbol("df"),
            ", ",
            text.symbol("p_value"),
            f" {text.chance(fit.p_value)}: {verdict}.",
            style="formula",
        ),
        *([text.line(" ".join(fit.cautions), style="notice")] if fit.cautions else []),
    )
    left, right = st.columns(2)
    with left:
        charts.show(observed_against_fitted(fit), "fitted")
        worst = fit.cells(np.argsort(-np.abs(fit.residuals), kind="stable")[:MAX_LISTED])
        text.show(text.heading("Cells, the worst fitted first"), text.table(worst, 4))
        controls.download_table("Observed and fitted counts", "fitted.csv", fit.cells)
    with right:
        pairs = remembered("hierarchy.pairs", fit, fit.pairwise)
        charts.show(charts.matrix(pairs.iloc[:MAX_MAP, :MAX_MAP], 370, zero=""), "pairs")
        part = f" The first {MAX_MAP} levels are shown." if len(pairs) > MAX_MAP else ""
        text.say(
            "Pairwise θ: the log odds ratio of two levels, with the other variables at their"
            f" baseline.{part}",
            style="quiet",
        )


def observed_against_fitted(fit: LogLinearFit) -> go.Figure:
    """On square-root axes, where chance scatter is about equally wide everywhere."""
    size = np.maximum(fit.table.counts, fit.fitted)
    cells = fit.cells(np.argsort(-size, kind="stable")[:MAX_POINTS])
    names = [charts.plain(", ".join(levels), 120) for levels in cells.iloc[:, :-3].to_numpy()]
    words = [
        f"{name}<br>{o:,} observed, {text.number(f, 4)} fitted"
        for name, o, f in zip(names, cells["observed"], cells["fitted"], strict=True)
    ]
    points = go.Scatter(
        x=np.sqrt(cells["fitted"]),
        y=np.sqrt(cells["observed"]),
        mode="markers",
        marker={"color": GREEN, "size": 10, "opacity": 0.75},
        hovertext=words,
        hoverinfo="text",
        showlegend=False,
    )
    reach = np.sqrt(size.max())
    counts = np.unique([float(f"{value:.0e}") for value in np.rint(np.linspace(0, reach, 6) ** 2)])
    axis = {"tickvals": np.sqrt(counts), "ticktext": [text.number(int(count)) for count in counts]}
    part = f" (the {MAX_POINTS:,} largest cells)" if len(size) > MAX_POINTS else ""
    return charts.figure(
        [charts.dotted([0, reach], [0, reach]), points],
        370,
        xaxis=axis | {"title": {"text": f"fitted count{part}"}},
        yaxis=axis | {"title": {"text": "observed count"}},
        margin={"t": 6},
    )


shell.enter(page)
