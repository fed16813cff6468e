"""What surrounds every page: navigation, style, errors and the address."""

from collections.abc import Callable, Mapping
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec

import streamlit as st

from engine import InputError
from engine.english import listed
from views.assets import ASSETS
from views.glossary import glossary

from . import controls, explainer, links, record, tab, text
from .catalogue import PAGES, script_of
from .data.question import show_refusal
from .lessons import card, guide
from .report import report
from .server import downloads, upkeep
from .share import share_panel
from .state import visitor

Arguments = ParamSpec("Arguments")

COMPLAINTS = (
    (
        "Part of this link is damaged or out of range ({}), so it was not used. Ask for the link"
        " again."
    ),
    "This view cannot use part of the lesson's settings ({}). See docs/teaching.md.",
)
_current: ContextVar[str | None] = ContextVar("page", default=None)


def go(name: str, settings: Mapping[str, str] | None = None) -> None:
    """Switch to a page: as from a link with `settings`, or without them as it was left."""
    if settings is not None:
        links.follow(settings)
    st.switch_page(script_of(name))


def enter(body: Callable[[], None]) -> None:
    """Run a page's `body`, with the navigation, tools and notices around it.

    Every script ends with this call, since a deep link to a fresh server bypasses app.py.
    """
    name = _current.get()
    if name is None:
        _navigate()
        return
    corner, notices = st.container(key="corner", horizontal=True, width="content"), st.empty()
    if (due := guide.page_due(name)) is not None:
        if due not in PAGES:
            guide.leave()
            text.error(
                f"The lesson names the page {due!r}, which does not exist. See docs/teaching.md."
            )
        else:
            go(due)
    by_lesson = guide.is_open() and links.following()
    presenting = visitor().presenting
    if presenting:
        st.html(ASSETS / "presenting.css")
    container = st.container() if guide.is_open() else None
    whole_page = True
    try:
        (card.show_cover if guide.hides(name) else body)()
    except InputError as error:
        show_refusal(error)
        whole_page = False
    guide.take_answer(name)
    guide.give_link()
    if container is not None:
        with container:
            card.show_card(name)
    with corner, record.paused():
        _corner_tools(name, presenting)
    with notices.container():
        tab.lost_uploads_notice()
        _link_notice(name, links.finish(whole_page), by_lesson)
    upkeep.start()


def _link_notice(page: str, damaged: list[str], by_lesson: bool) -> None:
    """Say what was wrong with a link, until that is dismissed: a page may run again by itself."""
    if damaged:
        visitor().link.complaint = (page, COMPLAINTS[by_lesson].format(listed(damaged)))
    elif by_lesson:
        _dismiss_link_notice()
    where, complaint = visitor().link.complaint or ("", "")
    if where != page:
        _dismiss_link_notice()
        return
    with controls.toolbar(), record.paused():
        text.say(complaint, style="notice")
        st.button("Dismiss", on_click=_dismiss_link_notice)


def _dismiss_link_notice() -> None:
    visitor().link.complaint = None


def _corner_tools(name: str, presenting: bool) -> None:
    links.give("present", "on" * presenting)
    shown = record.current()
    explainer.panel()
    if not presenting:
        with controls.panel("Symbols", "help", type="tertiary") as is_open:
            if is_open:
                text.show(*glossary())
        with controls.panel("Link", "link", type="tertiary") as is_open:
            if is_open:
                share_panel()
        if shown.code:
            controls.download(
                "Report", f"posetile-{name}.html", lambda: report(shown), type="tertiary"
            )
    st.button(
        "Leave" if presenting else "Present",
        icon=":material/fullscreen_exit:" if presenting else ":material/co_present:",
        type="tertiary",
        on_click=_present,
        args=(not presenting,),
    )


def _present(on: bool) -> None:
    visitor().presenting = on


def fragment(body: Callable[Arguments, None]) -> Callable[Arguments, None]:
    """Make part of a page rerun alone for its own controls, with errors and the address kept up."""

    @wraps(body)
    def part(*arguments: Arguments.args, **named: Arguments.kwargs) -> None:
        if _current.get() is None:  # it runs alone
            controls.take_changes()
        record.restart(body.__name__)
        try:
            body(*arguments, **named)
        except InputError as error:
            text.error(error)
        if _current.get() is None:
            links.finish()

    return st.fragment(part)


def _navigate() -> None:
    """Begin a run: build the menu, take up the address, and run the chosen page's script."""
    downloads.take_over()
    st.set_page_config(page_icon=ASSETS / "icon.svg", layout="wide")
    sections: dict[str, list[Any]] = {}
    for name, info in PAGES.items():
        entry = st.Page(script_of(name), title=info.title, icon=info.icon, default=name == "home")
        sections.setdefault(info.section, []).append(entry)
    page = st.navigation(sections, position="top")
    st.set_page_config(page_title=f"{page.title} · Posetile")
    st.html(ASSETS / "page.css")
    controls.take_changes()
    record.begin()
    links.begin()
    if links.take("present", ["on"].index) is not None:
        _present(True)
    guide.take_link()
    name = page.url_path or "home"
    tab.attach(name)  # outside the page's own script, so that it lasts through a change of page
    token = _current.set(name)
    try:
        page.run()
    finally:
        _current.reset(token)
