"""How often each testing rule finds what is not there, beside how often it finds what is."""

import textwrap
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from . import charts, markup
from ._engine import LEVEL
from .numerals import number_text
from .theme import BLUE, VERMILION


class Rule(NamedTuple):
    """A way of testing: its name, whose it is, and what it does."""

    name: str
    whose: str
    meaning: str


POSET_RULES = {
    "default": Rule(
        "Posetile's rules",
        "ours",
        "Drop the rare rows, test one θ at a time, and correct for every pattern that could have"
        " been kept.",
    ),
    "no border": Rule(
        "Correct for kept patterns only",
        "one rule of the authors' program",
        "A pattern may be kept because it was lucky, so this corrects for too few tests.",
    ),
    "pooled": Rule(
        "Pool rare rows into ⊥",
        "one rule of the paper",
        "The rare rows inflate p(⊥), and p(⊥) is part of every pair's θ.",
    ),
    "paper": Rule(
        "All the paper's rules",
        "the paper",
        "It also counts every θ as a degree of freedom. That test is so strict that it finds"
        " nothing false, and only the strongest of what is true.",
    ),
}
DEGREE_RULES = {
    "default": Rule("1 degree of freedom", "ours", "One θ is tested, so G has one."),
    "paper": Rule("7 degrees of freedom", "the paper", "It counts every θ of the poset, |S| − 1."),
}
PAIR_RULES = {
    "search": Rule(
        "Posetile's search",
        "ours",
        "Test each pair with the other items, and the basket's size, held fixed.",
    ),
    "alone": Rule(
        "Each pair alone",
        "common practice",
        "Test each pair in its own 2×2 table, as lift, correlation and χ² tests do, and correct"
        " for the number of pairs.",
    ),
}


def rules_table(rules: Mapping[str, Rule]) -> markup.Safe:
    """Write what each rule is, and whose."""
    return markup.Safe(
        "".join(
            markup.line(markup.strong(rule.name), f" ({rule.whose}). {rule.meaning}")
            for rule in rules.values()
        )
    )


def false_chart(values: pd.Series, rules: Mapping[str, Rule], shares: bool = True) -> go.Figure:
    """Draw each rule's share of data sets with a false finding, or their number in a data set."""
    title = "Data sets with a false finding" if shares else "False pairs in a data set"
    chart = _bars(values, rules, f"{title} (less is better)", VERMILION, shares)
    if shares:
        ends = [-0.5, len(rules) - 0.5]
        chart.add_trace(
            charts.dotted([LEVEL] * 2, ends, name=f"{LEVEL:.0%}").update(showlegend=True)
        )
    return chart


def power_chart(shares: pd.Series, rules: Mapping[str, Rule]) -> go.Figure:
    """Draw the share of the real interactions that each rule finds."""
    return _bars(shares, rules, "Real interactions found (more is better)", BLUE, True)


def _bars(
    values: pd.Series, rules: Mapping[str, Rule], title: str, colour: str, shares: bool
) -> go.Figure:
    values = values[list(rules)]
    bars = go.Bar(
        x=values,
        y=np.arange(len(values)),
        orientation="h",
        name=title,
        showlegend=True,
        marker_color=colour,
        text=[f"{value:.0%}" if shares else number_text(value) for value in values],
        textposition="outside",
        hoverinfo="skip",
    )
    names = ["<br>".join(textwrap.wrap(rule.name, 18)) for rule in rules.values()]
    scale = {"range": [0, 1.2], "tickformat": ".0%", "tickvals": [0, 0.5, 1]}
    return charts.figure(
        [bars],
        130 + 45 * len(rules),
        xaxis=scale if shares else {"range": [0, 1.2 * max(values.max(), 5)]},
        yaxis=charts.named_axis(names) | {"ticktext": names, "autorange": "reversed"},
    )
