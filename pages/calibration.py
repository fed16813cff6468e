"""Why the defaults differ from the paper's rules: simulate, and count."""

from engine.information.calibration import false_findings, rejection_rates
from ui import controls, record, shell, text
from ui.charts import show_chart
from ui.partitions import parameters
from ui.work import in_turn, long_task
from views.calibration import shares_chart
from views.numerals import number_text

VIEWS = {"false": "Nothing to find", "power": "One real interaction"}
DEGREES = {"default": "1 degree of freedom (default)", "paper": "|S| − 1 = 7 degrees (paper)"}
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
    show_chart(shares_chart(shares, RULES, "data sets with a false interaction"), "shares")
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
    show_chart(shares_chart(shares, DEGREES, "data sets in which it is found"), "shares")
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


shell.enter(page)
