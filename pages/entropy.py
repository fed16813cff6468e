"""Entropy split over a poset: along a chain of sets, or at one set."""

import numpy as np
import pandas as pd
import streamlit as st

from engine import Distribution, entropy_steps, kl, knock_down
from engine.english import counted
from engine.information.chain import Groups
from engine.progress import Progress
from ui import controls, explainer, record, shell, text
from ui.charts import show_chart
from ui.posets.facts import record_coordinates
from ui.posets.picking import SPLITS, PickedSet, chain_groups
from ui.posets.subject import Subject, choose_origin, subject_code, subject_of
from ui.settings import forget_when_changed
from ui.sheet import sheet
from ui.work import long_task
from views import markup
from views.entropy import UNITS, mixed_table, moved_chart, waterfall
from views.explainers.entropy import explain_chain, explain_set
from views.numerals import number_text, p_value_text

GROUPS = {
    "level": "Level 1 holds the elements just above the least one, level 2 the next, and so on.",
    "element": "Each step frees the θ of one element, from the bottom up.",
    "chain": markup.hint("Click elements to pick a set, and add it as the next step."),
}


def page() -> None:
    text.claim(
        "Entropy splits into the contributions of the elements",
        "The entropy ",
        markup.symbol("entropy"),
        " says how uncertain one draw from the distribution P is. With every ",
        markup.symbol("theta"),
        " at 0, all elements are equally likely, and it is as large as it can be: ",
        markup.symbol("uniform"),
        ", the logarithm of their number. Letting one group of θ after another fit P lowers it,"
        " step by step, to H(P).",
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
    lines.append(markup.line(GROUPS[split], style="quiet"))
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
    top, gain, rest, end = (
        number_text(value / scale, 4, 1e-14)
        for value in (
            np.log(len(p.poset)),
            test.gain,
            kl(r, Distribution.uniform(p.poset)),
            p.entropy,
        )
    )
    text.show(
        markup.line(
            "R is P with every θ of the picked set I forced to 0. The gain is the information that"
            " this loses. The p-value is the chance of so large a gain in a sample of N, if those θ"
            " were truly 0."
        ),
        markup.line(
            markup.symbol("gain"),
            " of ",
            markup.symbol("set"),
            f" = KL[P,R] = {gain} {unit}, and H(P) = {top} − {gain} − {rest} = {end}",
            style="formula",
        ),
        markup.line(
            markup.symbol("g"),
            f" = 2 × {n:,} × {number_text(test.gain, 4, 1e-14)} nats ="
            f" {number_text(test.g(n), 4, 1e-9)} on"
            f" {counted(test.df, 'degree')} of freedom, so the ",
            markup.symbol("p_value"),
            f" is {p_value_text(test.p_value(n))}",
            style="formula",
        ),
        markup.line(
            markup.hint("Click elements to put them in I or take them out. "),
            " ".join(list(r.notes.values())[:2]),
            style="quiet",
        ),
    )
    sheet(
        "mixed-table", "P and R", mixed_table(p, r), picked.highlights, picked.toggle, 320, digits=4
    )


shell.enter(page)
