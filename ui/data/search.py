"""The visitor's search for interactions: its settings, its progress, and stopping it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from engine import Interactions, Patterns
from engine.search.interactions import LEAST_EFFORT, Search

from .. import controls, links, record, settings, text
from ..settings import forget_when_changed
from ..state import remembered
from ..work import with_progress

EFFORT, ADJUST, SIZE, ORDER = "data.effort", "data.adjust", "data.size", "data.max_order"
MAX_EFFORT = 64.0
MAX_OFFERED = 2_000
SIZES = {"auto": "If the data call for it", "on": "Always", "off": "Never"}
ORDERS = {"3": "Pairs and triples", "2": "Pairs only"}
LABELS = {
    ADJUST: "Hold these columns fixed, such as a shop or a site",
    SIZE: "Hold the row's size fixed",
    ORDER: "Look for",
}


@dataclass(frozen=True)
class SearchSettings:
    """The search's settings, as its controls hold them."""

    adjust: tuple[str, ...] = ()
    size: str = "auto"
    max_order: str = "3"
    effort: float = 1.0

    @property
    def arguments(self) -> dict[str, Any]:
        """The arguments of `find_interactions`, apart from the effort."""
        size = {"auto": None, "on": True, "off": False}[self.size]
        return {"adjust": self.adjust, "size": size, "max_order": int(self.max_order)}

    def list_in_report(self) -> None:
        """List these settings in the report, even where the page does not show their controls."""
        shown = record.current()
        shown.settings |= vars(self) | {"adjust": list(self.adjust)}
        shown.chosen |= {"size": SIZES[self.size], "max_order": ORDERS[self.max_order]}
        shown.labels |= {links.name_of(key): label for key, label in LABELS.items()}


def sync_settings(patterns: Patterns) -> SearchSettings:
    """Bring the search's settings and the address into agreement, and return the settings."""
    adjust: list[str] = links.sync_setting(
        ADJUST,
        [],
        lambda names: (
            isinstance(names, list) and (not names or set(names) <= set(_adjustable(patterns)))
        ),
    )
    size = links.sync_setting(SIZE, "auto", SIZES.__contains__)
    order = links.sync_setting(ORDER, "3", ORDERS.__contains__)
    forget_when_changed("data.search", (patterns, adjust, size, order), EFFORT)
    effort = links.sync_setting(EFFORT, 1.0, controls.within(LEAST_EFFORT, MAX_EFFORT))
    return SearchSettings(tuple(adjust), size, order, effort)


def settings_panel(patterns: Patterns) -> None:
    """Show the controls for the search's settings."""
    with controls.panel("Adjust", "filter_alt"):
        controls.several(LABELS[ADJUST], _adjustable(patterns), ADJUST, [], width=440)
        controls.choice(LABELS[SIZE], SIZES, SIZE)
        controls.choice(LABELS[ORDER], ORDERS, ORDER)


def _adjustable(patterns: Patterns) -> Sequence[str]:
    return remembered("data.adjustable", patterns, lambda: patterns.adjustable[:MAX_OFFERED])


def findings(patterns: Patterns, chosen: SearchSettings) -> Interactions:
    """Run the search, or go on with it. A click interrupts it, but loses none of its work."""
    effort, arguments = chosen.effort, chosen.arguments
    search = remembered(
        "data.searching", (patterns, arguments), lambda: Search(patterns, **arguments)
    )

    def stop() -> None:
        settings.put(EFFORT, min(search.effort_spent, effort))

    def run() -> Interactions:
        with st.spinner("Starting the search…"):  # a new installation compiles here
            search.run(LEAST_EFFORT)
        with_progress("search", lambda progress: search.run(effort, progress), stop)
        return with_progress("confirm", search.result)

    return remembered("data.found", (search, effort), run)


def offer_to_continue(found: Interactions, effort: float) -> None:
    """Say where an unfinished search stands, beside a button that continues it."""
    with controls.toolbar():
        text.say(found.stopped, style="notice")
        if found.can_continue and effort < MAX_EFFORT:
            more = 1.0 if effort < 1 else min(4 * effort, MAX_EFFORT)
            st.button(
                "Search further",
                icon=":material/play_arrow:",
                on_click=settings.put,
                args=(EFFORT, more),
            )


def search_code(found: Interactions, chosen: SearchSettings) -> str:
    """Return the line of Python that repeats this search."""
    defaults = SearchSettings().arguments
    changed = {name: value for name, value in chosen.arguments.items() if value != defaults[name]}
    if chosen.effort != 1:
        changed["effort"] = found.effort
    return "found = " + record.call("find_interactions", _Name("patterns"), **changed)


class _Name(str):
    """A variable's name in a call."""

    __repr__ = str.__str__
