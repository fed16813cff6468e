"""The complete hierarchy on some columns: information by order, and log-linear models."""

import streamlit as st

from engine import Patterns, by_order, share_of_pairs
from engine.english import counted
from engine.information.full_table import FullTable
from ui import controls, explainer, record, shell, text
from ui.charts import show_chart
from ui.data import analysis, loglinear
from ui.settings import forget_when_changed
from ui.state import remembered
from ui.work import long_task
from views import explain, markup
from views.explainers import data as explanation
from views.orders import gains_chart, orders_table
from views.theme import PINK

VIEWS = {"orders": "Information by order", "model": "A log-linear model"}
QUICK_CELLS = 1_024  # larger tables open on orders 1 and 2


def page() -> None:
    text.claim(
        "How much do pairs explain?",
        "Explain a table by its single variables (order 1), then by pairs (order 2), and so on."
        " Each order's ",
        markup.symbol("gain"),
        " is the information that it adds, and the ",
        markup.symbol("deviance"),
        " is the misfit that remains.",
    )
    with controls.toolbar():
        loaded = analysis.load()
        whole = loaded.patterns
        offered = remembered("hierarchy.variables", whole, lambda: variables(whole))
        suggestion = loaded.suggestion()
        wanted = suggestion.columns or whole.variables
        default = [name for name in (*whole.variables, *whole.set_aside) if name in wanted]
        with controls.panel("Columns", "checklist"):
            choices = list(dict.fromkeys([*offered, *default]))
            columns = controls.several(
                "Variables", choices, "hierarchy.columns", default, width=420
            )
            chosen = loaded.selection("hierarchy", tuple(columns))
        view = controls.choice("View", VIEWS, "hierarchy.view", quiet=True)
    table = remembered("hierarchy.table", chosen, lambda: FullTable.of(chosen))
    forget_when_changed("hierarchy.table", [v.name for v in table.variables], "hierarchy.order")
    source = f", from {suggestion.reason}" * (columns == default and bool(suggestion.columns))
    text.say(f"{loaded.dataset.credit} {summary(chosen, table, source)}", style="quiet")
    for caution in table.cautions:
        text.say(caution, style="notice")
    text.read_warnings(whole.reading.notes)
    (orders if view == "orders" else loglinear.show)(table, [loaded.reading_code(chosen, columns)])


def variables(whole: Patterns) -> list[str]:
    """Commonest first, then those that were left out as mostly missing."""
    of = {item.name: item.variable for item in whole.records.items}
    names = dict.fromkeys([*(of[name] for name in whole.frequencies.index), *of.values()])
    return list(names)[: analysis.MAX_LISTED_ITEMS]


def summary(chosen: Patterns, table: FullTable, source: str) -> str:
    names = ", ".join(variable.name for variable in table.variables)
    cells = f"{counted(len(table.counts), 'cell')}, {int((table.counts == 0).sum()):,} of them zero"
    rows = explain.rows_summary(chosen, chosen.testable, {"in the table": round(table.n)})
    return f"{names}{source}: {cells}. {rows}"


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
        text.show(*orders_table(found))
        controls.download_table("CSV", "orders.csv", lambda: found)
    with left:
        share = share_of_pairs(found)
        explainer.offer(lambda: explanation.orders(found, table.n))
        record.code(setup, f"orders = by_order(patterns, {highest})", "print(orders)")
        if n == 2:
            text.say(
                "With two variables, a pair is all there is. Choose more columns.", style="formula"
            )
        elif share is not None:
            record.facts({"share of pairs": share})
            text.say(
                "Pairs explain ",
                markup.strong(f"{share:.1%}", PINK),
                " of the dependence beyond chance.",
                style="formula",
            )
        elif len(found) > 2:
            text.say(
                "These variables show no significant dependence for pairs to explain.",
                style="formula",
            )
        show_chart(gains_chart(found, table.n), "orders")


shell.enter(page)
