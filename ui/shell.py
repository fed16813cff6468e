"""What surrounds every page: navigation, style, errors and the address."""

import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from functools import cache, wraps
from typing import ParamSpec

import streamlit as st

from engine import InputError
from engine.data.reading import listed
from engine.warm_up import warm_up

from . import links, text
from .theme import ASSETS, ROOT

PAGES = {
    "": {"home": ("Home", "home")},
    "Posets": {
        "draw": ("Draw", "draw"),
        "entropy": ("Entropy", "waterfall_chart"),
        "divergence": ("Divergence", "change_history"),
        "algorithms": ("Algorithms", "steps"),
    },
    "Partitions": {
        "restaurant": ("Restaurant", "restaurant"),
        "tilings": ("Tilings", "dashboard"),
        "arrays": ("Arrays", "grid_view"),
        "pitfalls": ("Pitfalls", "warning"),
    },
    "Data": {
        "data": ("Interactions", "table_chart"),
        "hierarchy": ("Orders and models", "stacked_bar_chart"),
        "blocks": ("Blocks of a matrix", "view_quilt"),
    },
}

Arguments = ParamSpec("Arguments")

_navigating = ContextVar("navigating", default=False)


def script_of(name: str) -> str:
    return str(ROOT / ("app.py" if name == "home" else f"pages/{name}.py"))


def go(name: str, settings: Mapping[str, str] | None = None) -> None:
    """With `settings`, the page opens as from a link; without, as it was left."""
    if settings is not None:
        links.follow(settings)
    st.switch_page(script_of(name))


def enter(body: Callable[[], None]) -> None:
    """Every script ends with this call: a deep link to a fresh server bypasses app.py."""
    if not _navigating.get():
        _navigate()
        return
    st.html(ASSETS / "page.css")
    links.begin()
    notices = st.empty()
    try:
        body()
    except InputError as error:
        text.error(error)
    if damaged := links.finish():
        with notices:
            text.say(
                f"Part of this link is damaged or out of range ({listed(damaged)}), so the "
                "default is shown there. Ask for the link again.",
                style="notice",
            )
    _compile_in_background()


def fragment(body: Callable[Arguments, None]) -> Callable[Arguments, None]:
    """A part of a page that its own controls rerun alone, with errors and the address kept up."""

    @wraps(body)
    def part(*arguments: Arguments.args, **named: Arguments.kwargs) -> None:
        try:
            body(*arguments, **named)
        except InputError as error:
            text.error(error)
        if not _navigating.get():
            links.finish()

    return st.fragment(part)


def _navigate() -> None:
    st.set_page_config(page_icon=ASSETS / "icon.svg", layout="wide")
    pages = {
        section: [
            st.Page(script_of(name), title=title, icon=f":material/{icon}:", default=name == "home")
            for name, (title, icon) in members.items()
        ]
        for section, members in PAGES.items()
    }
    token = _navigating.set(True)
    try:
        page = st.navigation(pages, position="top")
        st.set_page_config(page_title=f"{page.title} · Posetile")
        page.run()
    finally:
        _navigating.reset(token)


@cache
def _compile_in_background() -> None:
    """Another process compiles, since the compiler holds the interpreter lock; this one loads."""

    def compile_then_load() -> None:
        subprocess.run([sys.executable, "-m", "engine.warm_up"], cwd=ROOT, check=False)
        warm_up()

    if st.runtime.exists():
        threading.Thread(target=compile_then_load, daemon=True).start()
