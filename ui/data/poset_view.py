"""The paper's view of some items: their poset at threshold σ, with its table."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import streamlit as st

from engine import Decomposition, InputError, Interactions
from engine.arrays import Integers
from views import decomposition, explain, hasse, markup
from views.explainers import data as explanation

from .. import controls, explainer, links, record, settings, shell, text
from ..components import Gesture, mount
from ..settings import forget_when_changed
from ..sheet import sheet
from ..state import remembered
from . import analysis, table_tools
from .threshold import threshold_slider

SELECTED = "data.selected"
COLUMNS = "pattern theta gain p_adjusted verdict count p eta support g p_value size"
HOW_TO_READ = (
    "Each box is a pattern: a row's exact set of items. Lines lead up to the patterns that contain"
    " it. An interaction is pure if all patterns inside it are kept, so that its θ is all its own."
)
BRIEF_COLUMNS = "pattern count theta eta gain p_adjusted verdict"


@dataclass(frozen=True, eq=False)
class _ShownPoset:
    result: Decomposition
    ranked: pd.DataFrame
    highlights: hasse.Highlights


@shell.fragment
def show(
    setup: analysis.Analysis, found: Interactions | None, quantity: str, everything: bool
) -> None:
    """Show the Poset view.

    `found` is the search of the whole file, if these are only some items.
    """
    left, right = st.columns([1.55, 1])
    with right:
        shown = _at_threshold(setup, found, [])
        if shown is None:
            return
        result, table = (
            shown.result,
            table_tools.search_and_download(shown.ranked, "interactions.csv"),
        )
        ranked = table.frame
        table.frame = sheet(
            "ranking", "Patterns, interactions first", ranked, shown.highlights, _select, 320
        )
        if (x := shown.highlights.selected) is not None:
            text.show(*explain.counts_table(result, x))
    with left:
        cautions = result.cautions
        if everything and not hasse.drawable(result.poset):
            cautions.append(f"At most {hasse.MAX_DRAWN:,} elements can be drawn at once.")
            everything = False
        text.show(explain.verdict(result, shown.ranked))
        searching = len(ranked) < len(shown.ranked)
        drawn = _diagram(shown, ranked, quantity, 320 if cautions else 365, searching, everything)
        notice = [markup.line(" ".join(cautions), style="notice")] if cautions else []
        matches = [] if len(ranked) else [markup.line("No pattern matches the search.")]
        text.show(
            *notice,
            *matches,
            *(_details(shown) or [markup.line(HOW_TO_READ, style="quiet")]),
            markup.line(
                explain.poset_rows(setup.patterns, setup.used, result), drawn, style="quiet"
            ),
        )


@shell.fragment
def beside_findings(setup: analysis.Analysis, quantity: str, code: list[str]) -> None:
    """Show the poset of one finding's variables, in half the page's width."""
    left, right = st.columns([1, 1.25])
    with right:
        shown = _at_threshold(setup, setup.loaded.found(), code)
    if shown is None:
        return
    with left:
        drawn = _diagram(shown, shown.ranked, quantity, 270, False, False)
    with right:
        sheet(
            "ranking",
            "Patterns of these items",
            shown.ranked[BRIEF_COLUMNS.split()],
            shown.highlights,
            _select,
            205,
        )
    lines = [markup.line(" ".join(shown.result.cautions), style="notice")] * bool(
        shown.result.cautions
    )
    alone = "The poset has these items alone, so its θ is not adjusted for the others. "
    text.show(
        *lines,
        *_details(shown),
        markup.line(
            alone,
            explain.poset_rows(setup.patterns, setup.used, shown.result),
            drawn,
            style="quiet",
        ),
    )


def _at_threshold(
    setup: analysis.Analysis, found: Interactions | None, code: list[str]
) -> _ShownPoset | None:
    """Show the σ slider, and score the poset that it gives."""
    setup = setup.at_current_threshold()
    result = setup.result()
    threshold_slider(
        setup.used, setup.min_count, None if isinstance(result, InputError) else len(result.poset)
    )
    if isinstance(result, InputError):
        text.error(result)
        return None
    record.facts(
        {
            "elements": len(result.poset),
            "rows kept": result.share_kept,
            "interactions": len(result.interactions),
        }
    )
    record.code(
        [*code, *setup.code()],
        *["print(found.table)"] * bool(code),
        "print(result.ranked)",
    )
    ranked = remembered(
        "data.ranked",
        (result, found),
        lambda: result.ranked.assign(verdict=decomposition.verdicts(result, found))[
            COLUMNS.split()
        ],
    )
    forget_when_changed(SELECTED, setup.patterns.items, SELECTED)
    # A selection outlives a σ that drops its pattern, but is in no link meanwhile.
    known = ("", settings.get(SELECTED))
    label = controls.setting(SELECTED, "", lambda v: v in known or (ranked["pattern"] == v).any())
    x = next(iter(ranked.index[ranked["pattern"] == label]), None) if label else None
    links.give("selected", "" if x is None else label)
    if not code:  # beside the findings, the search is explained
        place = x if x is not None and x < len(result.poset) else None
        explainer.offer(lambda: explanation.poset(result, place))
    return _ShownPoset(result, ranked, decomposition.highlights(result, ranked["verdict"], x))


def _select(gesture: Gesture) -> None:
    settings.put(SELECTED, gesture["label"] or "")


def _details(shown: _ShownPoset) -> list[markup.Safe]:
    if (x := shown.highlights.selected) is None:
        return []
    around = (
        explain.neighbourhood(shown.result, shown.highlights)
        if x not in shown.result.border_interactions.index
        else []
    )
    return [explain.pattern_sentence(shown.result, x), *around]


def _diagram(
    shown: _ShownPoset,
    ranked: pd.DataFrame,
    quantity: str,
    height: int,
    searching: bool,
    everything: bool,
) -> str:
    """Draw the strongest patterns. Returns a sentence if that is not all of them."""
    result, x = shown.result, shown.highlights.selected
    ranking = ranked.index.to_numpy()
    rare = decomposition.rare_in_view(result, ranking, x)
    kept: Integers = np.arange(len(result.poset))
    if not everything:
        kept = remembered(
            "data.shown",
            (result, ranking.tobytes()),
            lambda: decomposition.kept_in_view(result, ranking, searching),
        )
    kept = hasse.including(result.poset, kept, None if x in rare else x)
    scene = remembered(
        "data.scene",
        (result, kept.tobytes(), rare),
        lambda: decomposition.scene_of(result, kept, rare),
    )
    data = decomposition.diagram(result, scene, quantity, shown.highlights, height)
    mount("hasse", "poset", data, _select)
    return decomposition.caption(result, scene)
