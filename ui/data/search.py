"""The visitor's search for interactions: its settings, its progress, and stopping it."""

from dataclasses import dataclass

import streamlit as st

from engine import Interactions, Patterns
from engine.search.interactions import Search

from .. import controls, links, record, text
from ..state import forget_when_changed, remembered
from ..work import with_progress

EFFORT, ADJUST, SIZE, ORDER = "data.effort", "data.adjust", "data.size", "data.order"
LEAST_EFFORT, MAX_EFFORT = 1e-12, 64.0
MAX_OFFERED = 2_000
SIZES = {"auto": "If the data call for it", "on": "Always", "off": "Never"}
ORDERS = {"3": "Pairs and triples", "2": "Pairs only"}


@dataclass(frozen=True)
class Settings:
    adjust: tuple[str, ...] = ()
    size: bool | None = None
    max_order: int = 3


def settings_panel(patterns: Patterns) -> Settings:
    with controls.panel("Adjust", "filter_alt"):
        offered = remembered("data.adjustable", patterns, lambda: patterns.adjustable[:MAX_OFFERED])
        adjust = controls.several(
            "Hold these columns fixed, such as a shop or a site", offered, ADJUST, [], width=440
        )
        size = controls.choice("Hold the row's size fixed", SIZES, SIZE)
        order = controls.choice("Look for", ORDERS, ORDER)
    return Settings(tuple(adjust), {"auto": None, "on": True, "off": False}[size], int(order))


def current_settings(patterns: Patterns) -> Settings:
    """The same settings, on a page that does not show their controls."""
    with controls.unseen():
        return settings_panel(patterns)


def findings(patterns: Patterns, settings: Settings) -> Interactions:
    """Run the search, or go on with it. A click interrupts it, but loses none of its work."""
    forget_when_changed("data.search", (patterns, settings), EFFORT)
    effort = links.setting(EFFORT, 1.0, controls.within(LEAST_EFFORT, MAX_EFFORT))
    search = remembered(
        "data.searching", (patterns, settings), lambda: Search(patterns, **vars(settings))
    )

    def stop() -> None:
        st.session_state[EFFORT] = min(search.effort_spent, effort)

    def run() -> Interactions:
        with st.spinner("Starting the search…"):  # a new installation compiles here
            search.run(LEAST_EFFORT)
        with_progress("search", lambda progress: search.run(effort, progress), stop)
        return with_progress("confirm", search.result)

    return remembered("data.found", (search, effort), run)


def offer_more(found: Interactions) -> None:
    """Say where an unfinished search stands, beside a button that continues it."""
    effort = st.session_state[EFFORT]
    with controls.toolbar():
        text.say(found.stopped, style="notice")
        if found.can_continue and effort < MAX_EFFORT:
            more = 1.0 if effort < 1 else min(4 * effort, MAX_EFFORT)
            st.button(
                "Search further",
                icon=":material/play_arrow:",
                on_click=st.session_state.update,
                args=({EFFORT: more},),
            )


def search_code(found: Interactions, settings: Settings) -> str:
    changed = {
        name: value for name, value in vars(settings).items() if value != getattr(Settings(), name)
    }
    if st.session_state[EFFORT] != 1:
        changed["effort"] = found.effort
    return "found = " + record.call("find_interactions", _Name("patterns"), **changed)


class _Name(str):
    """A variable's name in a call."""

    __repr__ = str.__str__
