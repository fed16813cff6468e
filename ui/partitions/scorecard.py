"""Which models are exchangeable and projective, and how many partitions each can make."""

import streamlit as st

from engine.partitions import pitfalls
from engine.partitions.pitfalls import Verdict
from views import markup
from views.pitfalls import OPEN_QUESTION

from .. import links, record, text
from ..work import in_turn
from .models import DELETE, MODELS, SWAP, shared

YES_NO = {True: "✓ Yes", False: "✗ No"}


def show_scorecard() -> None:
    """Show each model's verdicts, as buttons that open their evidence."""
    verdicts = in_turn(
        "pitfalls.scorecard", (), shared(pitfalls.consistency_scorecard), "Simulating"
    )
    everything = verdicts["tiling"].reached
    titles = ["Model", "Exchangeable", "Projective", "Partitions it can reach"]
    table = []
    with st.container(width=1000, key="scorecard"), record.paused():
        text.say(
            "Each verdict is computed on a 3×3 array, which has"
            f" {everything} partitions into rectangles. Click a verdict to see its evidence."
        )
        for column, title in zip(st.columns(4, wrap=False), titles, strict=True):
            with column:
                text.say(markup.strong(title))
        for name, title in MODELS.items():
            verdict = verdicts[name]
            whole = verdict.reached == everything
            reached = f"all {everything}" if whole else f"{verdict.reached} of {everything}"
            answers = [
                (verdict.exchangeable, YES_NO[verdict.exchangeable], SWAP),
                (verdict.projective, YES_NO[verdict.projective], DELETE),
                (whole, reached, {"view": "reach"}),
            ]
            table.append([title, *(words for _, words, _ in answers)])
            first, *cells = st.columns(4, vertical_alignment="center", wrap=False)
            with first:
                text.say(title, style="formula")
            for cell, (good, words, settings) in zip(cells, answers, strict=True):
                cell.button(
                    words if good else f"**:red[{words}]**",
                    f"{name}{settings}",
                    on_click=links.follow,
                    args=({"model": name, **settings},),
                    width="stretch",
                )
    record.shown("text", markup.heading("On a 3×3 array") + markup.grid(table, titles))
    passing = [v for v in verdicts.values() if v == Verdict(True, True, everything)]
    record.facts({"models that pass": len(passing)})
    record.code(
        [],
        "verdicts = consistency_scorecard()",
        "print(verdicts)",
        prints="numbers",
    )
    text.show(*OPEN_QUESTION)
