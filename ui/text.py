"""Text on a page. Users' words go through here and never through Markdown, which would run them."""

import re
from collections.abc import Iterable
from html import escape

import streamlit as st

from engine.data.reading import ReadWarning
from views.markup import Safe, hint, line

from . import record


def label(words: str) -> str:
    """Return Markdown that shows `words` as they are, for a button.

    Escapes would not stop Streamlit from making arrows, emoji and links, so words with any markup
    become a code span, which page.css sets in the usual type.
    """
    words = " ".join(words.split())
    if re.fullmatch(r"([^\W_]|[ ,.%/()'?])*", words) and "www." not in words.lower():
        return words
    fence = "`" * (words.count("`") + 1)
    return f"{fence} {words} {fence}"


def show(*blocks: Safe) -> None:
    """Show some blocks of HTML, and put them in the report."""
    record.shown("text", "".join(blocks))
    st.html(f'<div class="pt">{"".join(blocks)}</div>')


def say(*parts: str, style: str = "") -> None:
    """Show one paragraph."""
    show(line(*parts, style=style))


def claim(title: str, *explanation: str) -> None:
    """Show a page's heading, and the sentences that explain it."""
    show(Safe(f"<h1>{escape(title)}</h1>"), line(*explanation))


def error(message: object) -> None:
    """Show an error's message."""
    say(str(message), style="notice error")


def read_warnings(notes: Iterable[str]) -> None:
    """Show the guesses among the notes on a file, if there are any."""
    if found := [note for note in notes if isinstance(note, ReadWarning)]:
        say(" ".join(found), hint(" To change this, open “How it was read”."), style="notice")
