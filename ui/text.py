"""Text on a page. Users' words go through here and never through Markdown, which would run them."""

import math
import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from html import escape

import numpy as np
import pandas as pd
import streamlit as st

from engine.data.reading import ReadWarning

from . import record
from .theme import QUANTITIES


class Safe(str):
    """HTML that this module has built."""


def number(value: float, digits: int = 3, rounding: float = 0.0) -> str:
    """Counts in full, others to `digits` figures, 0 if below `rounding`, and a dash for none."""
    if abs(value) < rounding:
        return "0"
    if isinstance(value, int | np.integer):
        return f"{value:,}"
    if math.isnan(value):
        return "–"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if 10**digits - 0.5 <= abs(value) < 1e12:
        return f"{value:,.0f}".replace("-", "−")
    if 1e-3 <= abs(value) < 1e12 or value == 0:
        return f"{value + 0.0:.{digits}g}".replace("-", "−")
    mantissa, exponent = f"{value:.{digits - 2}e}".split("e")
    return f"{mantissa}e{int(exponent)}".replace("-", "−")


def chance(value: float) -> str:
    """A p-value, which is never exactly 0."""
    return "<1e−300" if value < 1e-300 else number(value)


def fraction(value: float | Fraction, largest_denominator: int = 10**7, both: bool = True) -> str:
    """An exact value as a fraction where that is short, with its decimal if `both`."""
    decimal = number(float(value), 4, 1e-14 if isinstance(value, float) else 0.0)
    if isinstance(value, Fraction) and 1 < value.denominator <= largest_denominator:
        return f"{value} ≈ {decimal}" if both else str(value)
    return decimal


def _joined(parts: Iterable[str]) -> str:
    return "".join(part if isinstance(part, Safe) else escape(part) for part in parts)


def strong(text: str, colour: str | None = None) -> Safe:
    underline = f' style="border-bottom:3px solid {colour}"' if colour else ""
    return Safe(f"<b{underline}>{escape(text)}</b>")


def hint(text: str) -> Safe:
    """Mark words that tell the visitor what to do on the page. A report leaves them out."""
    return Safe(f'<span class="hint">{escape(text)}</span>')


def without_hints(markup: str) -> str:
    return re.sub(r'<span class="hint">[^<]*</span>', "", markup)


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


def symbol(name: str) -> Safe:
    """A quantity's symbol, explained on hover."""
    quantity = QUANTITIES[name]
    return Safe(f'<abbr title="{escape(quantity.meaning)}">{escape(quantity.symbol)}</abbr>')


def line(*parts: str, style: str = "") -> Safe:
    role = ' role="alert"' if "error" in style else ""
    return Safe(f'<p class="{style}"{role}>{_joined(parts)}</p>')


def heading(text: str) -> Safe:
    return Safe(f"<h2>{escape(text)}</h2>")


def _cell(words: str) -> str:
    style = ' class="long"' if len(words) > 22 else ""
    return f"<td{style}>{_joined([words])}</td>"


def grid(rows: Iterable[Sequence[str]], header: Sequence[str] = ()) -> Safe:
    head = "".join(f"<th>{_joined([cell])}</th>" for cell in header)
    body = "".join("<tr>" + "".join(_cell(cell) for cell in row) + "</tr>" for row in rows)
    return Safe(f'<div class="scroll" tabindex="0"><table><tr>{head}</tr>{body}</table></div>')


def table(frame: pd.DataFrame, digits: int = 3) -> Safe:
    rows = [
        [v if isinstance(v, str) else number(v, digits, 1e-12) for v in row]
        for row in frame.to_numpy(object)
    ]
    return grid(rows, [str(name).replace("_", " ") for name in frame])


def show(*blocks: Safe) -> None:
    record.shown("text", "".join(blocks))
    st.html(f'<div class="pt">{"".join(blocks)}</div>')


def say(*parts: str, style: str = "") -> None:
    show(line(*parts, style=style))


def claim(title: str, *explanation: str) -> None:
    show(Safe(f"<h1>{escape(title)}</h1>"), line(*explanation))


def error(message: object) -> None:
    say(str(message), style="notice error")


def read_warnings(notes: Iterable[str]) -> None:
    """The guesses among the notes on a file, if there are any."""
    if found := [note for note in notes if isinstance(note, ReadWarning)]:
        say(" ".join(found), hint(" To change this, open “How it was read”."), style="notice")
