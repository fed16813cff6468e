"""False findings beside power, for the paper's rules and for two common traps."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

import pandas as pd
import streamlit as st

from engine import false_findings, planted_findings, rejection_rates, trap_findings
from ui import controls, explainer, record, shell, text
from ui.charts import show_chart
from ui.partitions import parameters
from ui.work import in_turn, shared_task
from views import calibration as view
from views.explainers import calibration as explain

VIEWS = {
    "false": "The paper's rules",
    "power": "Degrees of freedom",
    "size": "Basket size",
    "chain": "Testing pairs alone",
}


class Trap(NamedTuple):
    """A trap's slider, a sentence on its data, and one on what goes wrong."""

    label: str
    highest: float
    usual: float
    data: str
    cause: str


TRAPS = {
    "size": Trap(
        "How much baskets differ in size",
        1.5,
        0.6,
        "Two of the 66 pairs of twelve items interact.",
        "But a large basket has more of everything, so every pair meets more often than its two"
        " items' rates suggest.",
    ),
    "chain": Trap(
        "θ of neighbours",
        3.0,
        2.0,
        "Twelve items form a chain, in which each can interact with the next alone.",
        "If A goes with B and B with C, then A and C meet often too, with no link of their own.",
    ),
}


def page() -> None:
    text.claim(
        "A good test finds what is there, and rarely what is not",
        "We simulate data whose truth is known, and count. At the 5% level, at most one data set"
        " in twenty should show a false finding. A test's power is how often it finds a real one.",
    )
    chosen = controls.choice("View", VIEWS, "calibration.view", quiet=True)
    {"false": poset_rules, "power": degrees_of_freedom}.get(chosen, partial(trap, chosen))()


def side_by_side(
    false: pd.Series, found: pd.Series, rules: Mapping[str, view.Rule], shares: bool = True
) -> None:
    left, right = st.columns(2)
    with left:
        show_chart(view.false_chart(false, rules, shares), "false")
    with right:
        show_chart(view.power_chart(found, rules), "found")
    text.show(view.rules_table(rules))
    record.facts({f"false {name}": value for name, value in false.items()})
    record.facts({f"found {name}": value for name, value in found.items()})


def poset_rules() -> None:
    with controls.toolbar("bottom"):
        data = (
            controls.slider("Items", 3, 40, "calibration.items", 20, width=130),
            controls.slider("Rate of each", 0.01, 0.2, "calibration.rate", 0.1, width=130),
            controls.slider(
                "Rows", 1_000, 30_000, "calibration.rows", 5_000, step=1_000, width=130
            ),
            controls.slider("σ as a count", 2, 20, "calibration.count", 10, width=130),
            controls.slider("Data sets", 20, 200, "calibration.runs", 20, step=20, width=130),
        )
        theta = controls.slider(
            "Planted θ", 0.5, 3.0, "calibration.pair", 1.5, step=0.25, width=130
        )
        seed = parameters.seed("calibration")
    false = shared_task(
        "calibration", (data, seed), lambda report: false_findings(*data, seed, report)
    )
    found = shared_task(
        "calibration.planted",
        (data, theta, seed),
        lambda report: planted_findings(*data, theta, seed, report),
    )
    shares = (false > 0).mean()
    side_by_side(shares, found.mean(), view.POSET_RULES)
    text.say(
        "All data here is simulated. On the left the items are independent; on the right one pair"
        " interacts.",
        style="quiet",
    )
    explainer.offer(lambda: explain.poset_rules(false, found))
    record.code(
        [],
        f"shares = (false_findings{(*data, seed)} > 0).mean()",
        f"found = planted_findings{(*data, theta, seed)}.mean()",
        "print(shares, found)",
    )


def degrees_of_freedom() -> None:
    with controls.toolbar("bottom"):
        theta = controls.slider(
            "θ of three items together", 0.0, 1.0, "calibration.theta", 0.5, step=0.05, width=220
        )
        rows = controls.slider("Rows", 200, 5_000, "calibration.n", 2_000, step=200, width=180)
        seed = parameters.seed("calibration")
    false, found = in_turn(
        "calibration.power",
        (theta, rows, seed),
        lambda: [rejection_rates(planted, rows, seed=seed) for planted in (0.0, theta)],
        "Simulating",
    )
    side_by_side(false, found, view.DEGREE_RULES)
    text.say(
        "A test allows for chance by its degrees of freedom: the number of θ that it tests at once."
        " Each bar counts 2,000 simulated data sets of three items, with θ = 0 on the left.",
        style="quiet",
    )
    explainer.offer(lambda: explain.degrees_of_freedom(found))
    record.code(
        [],
        f"shares = rejection_rates({theta}, {rows}, seed={seed})",
        f"print(rejection_rates(0, {rows}, seed={seed}), shares)",
    )


def trap(name: str) -> None:
    label, highest, usual, data, cause = TRAPS[name]
    with controls.toolbar("bottom"):
        strength = controls.slider(
            label, 0.0, highest, f"calibration.{name}", usual, step=0.1, width=260
        )
        rows = controls.slider(
            "Rows", 500, 10_000, "calibration.baskets", 3_000, step=500, width=180
        )
        seed = parameters.seed("calibration")
    means = shared_task(
        "calibration.trap",
        (name, strength, rows, seed),
        lambda report: trap_findings(name, strength, rows, seed=seed, progress=report),
    )
    text.say(f"{data} {cause}" if strength else data)
    side_by_side(means["false"], means["found"], view.PAIR_RULES, shares=False)
    text.say("Each bar is the mean of ten simulated data sets.", style="quiet")
    explainer.offer(lambda: explain.trap(name, means))
    record.code(
        [], f"means = trap_findings({name!r}, {strength}, {rows}, seed={seed})", "print(means)"
    )


shell.enter(page)
