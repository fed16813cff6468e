"""Entropy split over a poset: along a chain of sets, or at one set."""

import numpy as np
import pandas as pd
import streamlit as st

from engine import Distribution, entropy_steps, knock_down
from engine.information.chain import Groups
from engine.progress import Progress
from ui import controls, explainer, record, shell, text
from ui.charts import show_chart
from ui.posets.facts import record_coordinates
from ui.posets.picking import SPLITS, PickedSet, chain_groups
from ui.posets.subject import Subject, choose_origin, describe_example, subject_code, subject_of
from ui.settings import forget_when_changed
from ui.sheet import sheet
from ui.work import long_task
from views import markup
from views.entropy import UNITS, mixed_table, moved_chart, set_lines, waterfall
from views.explainers.entropy import explain_chain, explain_set
from views.numerals import number_text
from views.two_by_two import is_diamond

GROUPS = {
    "level": "Level 1 holds the elements just above the least one, level 2 the next, and so on.",
    "element": "Each step frees the θ of one element, from the bottom up.",
    "chain": markup.hint("Pick a set in the diagram, and add it as the next step."),
}
TABLE_LEVELS = (
    " In a 2×2 table, level 1 fits the totals of the rows and columns. Level 2 is their mutual"
    " information: what the row tells about the column."
)


def page() -> None:
    text.claim(
        "Entropy splits into the contributions of the elements",
        "The entropy ",
        markup.symbol("entropy"),
        " says how uncertain one draw from the distribution P is; a fair coin has 1 bit."
        " With every ",
        markup.symbol("theta"),
        " at 0, all elements are equally likely, and the entropy is at its largest: ",
        markup.symbol("uniform"),
        ", the logarithm of their number. Now free the θ to fit P, one group at a time. Each group"
        " lowers the entropy by a step, and the steps end at H(P).",
    )
    with controls.toolbar():
        origin = choose_origin()
        subject = subject_of(origin)
        with controls.panel("Unit", "straighten"):
            unit = controls.choice("Unit", {name: name for name in UNITS}, "entropy.unit")
    subject.show_origin()
    record_coordinates(subject.p.table)
    picked = PickedSet(subject.p.poset, origin)
    left, right = st.columns([1, 1.2])
    with right:
        split = controls.choice("Split", SPLITS | {"set": "One set"}, "entropy.split", quiet=True)
    with left:
        if split in ("chain", "set"):
            picked.diagram(subject.scene, subject.p.theta.to_numpy())
            picked.shortcuts()
        else:
            subject.diagram()
        describe_example(origin)
    with right:
        if split == "set":
            one_set(subject, picked, unit, subject_code(origin))
        else:
            chain(subject.p, split, picked, unit, subject_code(origin))


def chain(p: Distribution, split: str, picked: PickedSet, unit: str, setup: list[str]) -> None:
    sets = picked.chain() if split == "chain" else []

    def both_ways(progress: Progress) -> tuple[Groups, pd.DataFrame, pd.DataFrame]:
        groups = chain_groups(p, split, sets)
        return (
            groups,
            entropy_steps(p, groups, progress),
            entropy_steps(p, dict(reversed(groups.items())), progress),
        )

    groups, steps, reverse = long_task("entropy.steps", (p, split, sets), both_ways)
    top, scale = float(np.log(len(p.poset))), UNITS[unit]
    record.code(
        lambda: [*setup, f"groups = {groups}"],
        "steps = entropy_steps(P, groups)  # in nats",
        "print(steps)",
    )
    record.facts({"entropy": p.entropy / scale})
    explainer.offer(lambda: explain_chain(p, steps, unit))
    show_chart(
        waterfall(steps, unit, reverse),
        "waterfall",
        "The entropy falls from log|S| to H(P), one step a group.",
    )
    terms = "".join(f" − {number_text(step / scale, 4, 1e-12)}" for step in steps["divergence"])
    lines = [
        markup.line(
            markup.symbol("entropy"),
            f" = {number_text(top / scale, 4)}{terms} = {number_text(p.entropy / scale, 4)} {unit}",
            style="formula",
        )
    ]
    if len(steps) > 1:
        record.facts(
            {
                "order gap": abs(steps["divergence"].iloc[0] - reverse["divergence"].iloc[-1])
                / scale,
                "first step": steps["divergence"].iloc[0] / scale,
                "last step": steps["divergence"].iloc[-1] / scale,
            }
        )
        first, last = (
            number_text(value / scale, 3, 1e-12)
            for value in (steps["divergence"].iloc[0], reverse["divergence"].iloc[-1])
        )
        lines.append(
            markup.line(
                "The total is fixed, but the steps depend on their order: ",
                markup.strong(steps["step"].iloc[0]),
                f" lowers the entropy by {first} {unit} when it comes first, and by {last} when it"
                " comes last.",
            )
        )
    table = TABLE_LEVELS if split == "level" and is_diamond(p.poset) else ""
    lines.append(markup.line(GROUPS[split], table, style="quiet"))
    text.show(*lines)


def one_set(subject: Subject, picked: PickedSet, unit: str, setup: list[str]) -> None:
    p, scale = subject.p, UNITS[unit]
    record.facts({"entropy": p.entropy / scale})
    test = long_task(
        "entropy.set", (p, picked.labels), lambda progress: knock_down(p, picked.labels, progress)
    )
    r = test.mixed
    show_chart(moved_chart(p, r), "mixed", "The probabilities under P, beside those under R.")
    forget_when_changed("entropy.n", subject.n, "entropy.n")
    n = controls.amount(
        "Sample size N", 1, 10**15, "entropy.n", int(np.clip(round(subject.n), 1, 1e15)), width=180
    )
    explainer.offer(lambda: explain_set(test, n))
    record.facts({"gain": test.gain / scale, "p-value": test.p_value(n)})
    record.code(
        setup, f"test = knock_down(P, {picked.labels})", f"print(test.gain, test.p_value({n}))"
    )
    text.show(*set_lines(p, test, n, unit))
    sheet(
        "mixed-table", "P and R", mixed_table(p, r), picked.highlights, picked.toggle, 320, digits=4
    )


shell.enter(page)
