"""Why the defaults differ from the paper's rules: simulate, and count."""

import textwrap

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from engine.information.calibration import false_findings, rejection_rates
from engine.information.decomposition import LEVEL
from ui import controls, record, shell, text
from ui.charts import show_chart
from ui.partitions import parameters
from ui.work import in_turn, long_task
from views import charts
from views.numerals import number_text
from views.theme import BLUE

VIEWS = {"false": "Nothing to find", "power": "One real interaction"}
RULES = {
    "default": "Posetile's default",
    "no border": "no border correction",
    "pooled": "rare rows pooled into ⊥",
    "paper": "all the paper's rules",
}


def page() -> None:
    text.claim(
        "A test should rarely find what is not there",
        "Simulate data whose truth is known, analyse it under each rule, and count. At the 5%"
        " level, at most one data set in twenty should show a false interaction.",
    )
    view = controls.choice("View", VIEWS, "calibration.view", quiet=True)
    (nothing_to_find if view == "false" else one_interaction)()


def nothing_to_find() -> None:
    with controls.toolbar("bottom"):
        arguments = (
            controls.slider("Independent items", 3, 40, "calibration.items", 20, width=150),
            controls.slider("Rate of each", 0.01, 0.2, "calibration.rate", 0.1, width=150),
            controls.slider(
                "Rows", 1_000, 30_000, "calibration.rows", 5_000, step=1_000, width=150
            ),
            controls.slider("σ as a count", 2, 20, "calibration.count", 10, width=150),
            controls.slider("Data sets", 20, 200, "calibration.runs", 20, step=20, width=150),
            parameters.seed("calibration"),
        )
    found = long_task(
        "calibration", arguments, lambda progress: false_findings(*arguments, progress)
    )
    shares = (found > 0).mean()
    shares_chart(shares, RULES, "data sets with a false interaction")
    means = "; ".join(f"{RULES[name]} {number_text(mean)}" for name, mean in found.mean().items())
    text.say(f"False interactions in a data set, on average: {means}. All data here is simulated.")
    text.say(
        "The paper's degrees of freedom suppress false findings, but real ones too: see the other"
        " view.",
        style="quiet",
    )
    record.facts({f"false {name}": share for name, share in shares.items()})
    record.code(
        [],
        f"shares = (false_findings{arguments} > 0).mean()",
        "print(shares)",
    )


def one_interaction() -> None:
    with controls.toolbar("bottom"):
        theta = controls.slider(
            "θ of three items together", 0.0, 1.0, "calibration.theta", 0.5, step=0.05, width=220
        )
        rows = controls.slider("Rows", 200, 5_000, "calibration.n", 2_000, step=200, width=180)
        seed = parameters.seed("calibration")
    shares = in_turn(
        "calibration.power",
        (theta, rows, seed),
        lambda: rejection_rates(theta, rows, seed=seed),
        "Simulating",
    )
    shares_chart(
        shares,
        {"default": "1 degree of freedom (default)", "paper": "|S| − 1 = 7 degrees (paper)"},
        "data sets in which it is found",
    )
    text.say(
        "2,000 simulated data sets of three items. One θ is tested, so G has one degree of freedom."
        " Counting seven hides real interactions."
    )
    record.facts({f"found {name}": share for name, share in shares.items()})
    record.code(
        [],
        f"shares = rejection_rates({theta}, {rows}, seed={seed})",
        "print(shares)",
    )


def shares_chart(shares: pd.Series, names: dict[str, str], title: str) -> None:
    bars = go.Bar(
        x=shares,
        y=np.arange(len(shares)),
        orientation="h",
        name=title,
        marker_color=BLUE,
        text=[f"{share:.0%}" for share in shares],
        textposition="outside",
        hoverinfo="skip",
    )
    level = charts.dotted([LEVEL] * 2, [-0.5, len(shares) - 0.5], name=f"{LEVEL:.0%}")
    wrapped = ["<br>".join(textwrap.wrap(names[name], 18)) for name in shares.index]
    chart = charts.figure(
        [bars, level.update(showlegend=True)],
        380,
        xaxis={"range": [0, 1.2], "tickformat": ".0%", "tickvals": [0, 0.5, 1]},
        yaxis=charts.named_axis(wrapped) | {"ticktext": wrapped, "autorange": "reversed"},
    )
    show_chart(chart, "shares")


shell.enter(page)
