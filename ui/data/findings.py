"""The Findings view: the search's network and ranked table, and the paper's view of one finding."""

import pandas as pd
import streamlit as st

from engine import InputError, Interactions
from views import explain, hasse, markup
from views import findings as view
from views.explainers import data as explanation

from .. import controls, explainer, record, settings, shell, text
from ..components import Gesture, Handler, mount
from ..hasse import colour_choice
from ..sheet import sheet
from ..state import remembered
from . import analysis, poset_view, search, table_tools

FOCUS = "data.focus"
WHAT_NEXT = (
    "“Look up a pair” says why a pair is not a finding, and “Poset” shows the counts of any items."
)


def show(loaded: analysis.LoadedPatterns, found: Interactions) -> None:
    """Show the findings as a network and a table, or the selected one's poset beside the table."""
    names = analysis.chosen_finding(loaded)
    focus = controls.setting(FOCUS, "", lambda name: not name or name in found.columns)
    members = found.table["items"]
    table = remembered("data.findings", found, lambda: view.readable_table(found))
    selected = next((k for k, items in enumerate(members) if set(items) == set(names)), None)
    code = [loaded.reading_code(loaded.patterns), search.search_code(found, loaded.search_settings)]
    record.facts({"findings": len(found)})
    explainer.offer(lambda: explanation.findings(found, selected))

    def select(gesture: Gesture) -> None:
        if gesture["type"] == "focus":
            again = gesture["name"] == settings.get(FOCUS)
            settings.put(FOCUS, "" if again else gesture["name"] or "")
        else:
            analysis.select_finding(next(iter(members[table["finding"] == gesture["label"]]), ()))

    if found.stopped:
        search.offer_to_continue(found, loaded.search_settings.effort)
    if not len(found) and not names:
        text.show(
            markup.line(markup.strong(found.verdict), " ", found.searched),
            markup.line(markup.hint(WHAT_NEXT)),
        )
    else:
        left, right = st.columns([2, 1] if names else [1.25, 1])
        with right:
            among = table.loc[[not focus or focus in items for items in members]]
            matching = _ranking(found, among, selected, select)
        with left:
            if names:
                _papers_view(loaded, found, selected, code)
            else:
                text.say(markup.strong(found.verdict))
                _network(found, matching, focus, select)
        text.say(found.searched)
    if not names:
        record.code(code, "print(*found.describe(), sep='\\n')", "print(found.table)")
    record.current().reading = loaded.patterns.describe_file
    text.show(*map(markup.line, found.limits))


def _ranking(
    found: Interactions, among: pd.DataFrame, selected: int | None, select: Handler
) -> pd.DataFrame:
    """Show the table with its tools. Returns the rows that match the search."""
    shown = table_tools.search_and_download(among, "findings.csv")
    matching, roles = shown.frame, dict(enumerate(view.directions(found)))
    shown.frame = sheet(
        "findings",
        "Findings, strongest first",
        matching,
        hasse.Highlights(selected),
        select,
        view.HEIGHT + 22,
        roles=roles,
    )
    if len(matching) < len(found):
        with controls.toolbar(), record.paused():
            text.say(f"{len(matching):,} of {len(found):,} findings match.", style="quiet")
            if settings.get(FOCUS):
                st.button("Show all", on_click=settings.forget, args=(FOCUS,))
    return matching


def _network(found: Interactions, shown: pd.DataFrame, focus: str, select: Handler) -> None:
    network = remembered("data.network", found, lambda: view.network(found))
    lit = None if len(shown) == len(found) else shown.index.tolist()
    mount("findings", "network", network | {"lit": lit, "focus": focus}, select)


def _papers_view(
    loaded: analysis.LoadedPatterns, found: Interactions, selected: int | None, code: list[str]
) -> None:
    with controls.hidden():
        setup = analysis.configure(loaded)
    with controls.toolbar():
        st.button(
            "All findings",
            icon=":material/arrow_back:",
            on_click=analysis.select_finding,
            args=((),),
        )
        colour = colour_choice("data.colour", quiet=True)
        if st.button("Split its entropy", icon=":material/waterfall_chart:"):
            settings.put("subject.from", "data")
            shell.go("entropy")
    if selected is None:
        text.say("With the present settings, these variables are not a finding.", style="notice")
    else:
        text.show(explain.finding_sentence(found.table.iloc[selected]))
    poset_view.beside_findings(setup, colour, code)


def lookup_panel(found: Interactions) -> None:
    """Show a panel that says why a chosen pair is or is not a finding."""
    with controls.panel("Look up a pair", "help_center") as is_open, st.container(width=600):
        names = {name: name for name in list(found.columns)[: analysis.MAX_LISTED_ITEMS]}
        if len(names) < 2:
            text.say("A pair needs two variables.")
            return
        with controls.toolbar():
            first = controls.choice("One variable", names, "data.first", style="menu", width=280)
            second = controls.choice(
                "Another", names, "data.second", list(names)[1], "menu", width=280
            )
        record.facts({"pair found": {first, second} in map(set, found.table["items"])})
        if is_open:
            try:
                account = remembered(
                    "data.lookup", (found, first, second), lambda: found.explain(first, second)
                )
            except InputError as error:
                text.error(error)
            else:
                text.show(*explain.pair_explanation(account))
