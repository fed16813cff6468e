"""The view of one log-linear model: its test, its mosaic plot and its terms."""

import numpy as np
import streamlit as st

from engine import fit_loglinear
from engine.information.full_table import FullTable
from engine.information.loglinear import LogLinearFit
from views import markup, mosaic
from views.explainers import data as explanation
from views.loglinear import (
    MAX_MAP,
    MAX_POINTS,
    mosaic_chart,
    observed_against_fitted,
    pairwise_chart,
)
from views.numerals import number_text, p_value_text

from .. import controls, explainer, record, text
from ..charts import show_chart
from ..settings import forget_when_changed
from ..state import remembered
from ..work import long_task

MAX_LISTED, MAX_TERMS = 64, 500


def show(table: FullTable, setup: list[str]) -> None:
    """Show the field for a formula, and that model's fit. `setup` is the Python for the data."""
    with controls.toolbar():
        formula = controls.text_field(
            "Model", "hierarchy.model", ".**2", label_visibility="collapsed", width=420
        )
        text.say(
            "The formula a*b + c lets only a and b interact. (a + b + c)**2 allows all their pairs,"
            " and a dot stands for every variable.",
            style="quiet",
        )
    fit = long_task(
        "hierarchy.fit", (table, formula), lambda progress: fit_loglinear(table, formula, progress)
    )
    record.facts({"deviance": fit.deviance, "p-value": fit.p_value})
    explainer.offer(lambda: explanation.model(fit))
    record.code(
        setup,
        f"fit = fit_loglinear(patterns, {formula!r})",
        "print(fit.deviance, fit.df, fit.p_value, fit.aic, fit.bic)",
        "print(fit.terms())",
    )
    _verdict(fit)
    left, right = st.columns(2)
    below_left, below_right = st.columns(2)
    with left:
        _mosaic(fit)
    with below_left:
        show_chart(observed_against_fitted(fit), "fitted")
        worst = fit.cells(np.argsort(-np.abs(fit.residuals), kind="stable")[:MAX_LISTED])
        text.show(
            markup.heading("Cells, the worst fitted first"),
            markup.table(worst.iloc[:, np.roll(np.arange(worst.shape[1]), 3)], 4),
        )
        controls.download_table("Observed and fitted counts", "fitted.csv", fit.cells)
    with below_right:
        _pairs(fit)
    with right:
        views = {"theta": "Each θ", "drop": "Dropping each term"}
        view = controls.choice("Terms", views, "hierarchy.terms", quiet=True)
        (_terms if view == "theta" else _drop_tests)(fit)


def _verdict(fit: LogLinearFit) -> None:
    text.show(
        markup.line(
            "The ",
            markup.symbol("deviance"),
            f" is {number_text(fit.deviance, 6)} on {fit.df:,} ",
            markup.symbol("df"),
            ", with ",
            markup.symbol("p_value"),
            f" {p_value_text(fit.p_value)}: ",
            markup.strong(fit.verdict),
            ". ",
            markup.symbol("aic"),
            f" {fit.aic:,.1f}, ",
            markup.symbol("bic"),
            f" {fit.bic:,.1f}.",
            style="formula",
        ),
        *([markup.line(" ".join(fit.cautions), style="notice")] if fit.cautions else []),
    )


def _terms(fit: LogLinearFit) -> None:
    terms = remembered("hierarchy.each term", fit, fit.terms)
    order = terms["term"].str.count(" × ")
    shown = terms.iloc[np.argsort(-order, kind="stable")[:MAX_TERMS]]
    rows = [
        [
            row.term,
            row.levels,
            number_text(row.theta, rounding=1e-9),
            f"{number_text(row.low)} to {number_text(row.high)}" if row.error > 0 else "–",
        ]
        for row in shown.itertuples()
    ]
    rest = f" The file has {len(terms) - MAX_TERMS:,} more." * (len(terms) > MAX_TERMS)
    text.show(
        markup.grid(rows, ["term", "at levels", markup.symbol("theta"), "95% interval"]),
        markup.line(
            f"Highest order first. Each θ is measured with the rest at its baseline.{rest}",
            style="quiet",
        ),
    )
    controls.download_table(
        "Terms", "terms.csv", lambda: terms.iloc[np.argsort(-order, kind="stable")]
    )


def _drop_tests(fit: LogLinearFit) -> None:
    tests = long_task("hierarchy.drops", fit, fit.drop_tests)[::-1]
    rows = [
        [
            row.term,
            number_text(row.g, 4),
            number_text(row.df),
            p_value_text(row.p_value),
            f"{row.aic:,.1f}",
            f"{row.bic:,.1f}",
        ]
        for row in tests.itertuples()
    ]
    text.show(
        markup.grid(rows, ["without", *map(markup.symbol, ("g", "df", "p_value", "aic", "bic"))]),
        markup.line(
            "Terms that contain a term go with it. A small p-value says that it is needed.",
            style="quiet",
        ),
    )
    controls.download_table("Tests", "drop-tests.csv", lambda: tests)


def _pairs(fit: LogLinearFit) -> None:
    pairs = remembered("hierarchy.pairs", fit, fit.pairwise)
    show_chart(pairwise_chart(pairs), "pairs")
    part = f" The first {MAX_MAP} levels are shown." if len(pairs) > MAX_MAP else ""
    text.say(
        "Pairwise θ: the log odds ratio of two levels, with the other variables at their"
        f" baseline.{part}",
        style="quiet",
    )


def _mosaic(fit: LogLinearFit) -> None:
    place, names = st.container(), [variable.name for variable in fit.table.variables]
    forget_when_changed("hierarchy.mosaic", fit, "hierarchy.mosaic")
    default = remembered("hierarchy.worst", fit, lambda: mosaic.worst_fitted(fit))
    chosen = controls.several(
        "Variables in the mosaic",
        names,
        "hierarchy.mosaic",
        default,
        max_selections=mosaic.MAX_VARIABLES,
    )
    tiles = mosaic.mosaic(fit, chosen[: mosaic.MAX_VARIABLES] or default)
    with place:
        if tiles.observed.size > MAX_POINTS:
            text.say(
                f"These variables make {tiles.observed.size:,} tiles. Choose fewer.", style="notice"
            )
            return
        show_chart(mosaic_chart(tiles), "mosaic")
        text.say(
            "A tile's area is its count. Red tiles hold more rows than the model expects, and"
            " blue ones fewer.",
            style="quiet",
        )
