"""Sentences and tables as HTML. Every string that is not `Safe` is escaped."""

import re
from collections.abc import Iterable, Sequence
from html import escape

import pandas as pd

from .numerals import number_text
from .theme import QUANTITIES


class Safe(str):
    """HTML that this module has built."""


def _joined(parts: Iterable[str]) -> str:
    return "".join(part if isinstance(part, Safe) else escape(part) for part in parts)


def strong(text: str, colour: str | None = None) -> Safe:
    """Write words in bold, underlined in `colour` if one is given."""
    underline = f' style="border-bottom:3px solid {colour}"' if colour else ""
    return Safe(f"<b{underline}>{escape(text)}</b>")


def hint(text: str) -> Safe:
    """Mark words that tell the visitor what to do on the page. A report leaves them out."""
    return Safe(f'<span class="hint">{escape(text)}</span>')


def without_hints(markup: str) -> str:
    """Remove from HTML the words that `hint` has marked."""
    return re.sub(r'<span class="hint">[^<]*</span>', "", markup)


def symbol(name: str) -> Safe:
    """Write a quantity's symbol, explained on hover."""
    quantity = QUANTITIES[name]
    return Safe(f'<abbr title="{escape(quantity.meaning)}">{escape(quantity.symbol)}</abbr>')


def line(*parts: str, style: str = "") -> Safe:
    """Write a paragraph. `style` names its classes in page.css."""
    role = ' role="alert"' if "error" in style else ""
    return Safe(f'<p class="{style}"{role}>{_joined(parts)}</p>')


def heading(text: str) -> Safe:
    """Write a section's heading."""
    return Safe(f"<h2>{escape(text)}</h2>")


def _cell(words: str) -> str:
    style = ' class="long"' if len(words) > 22 else ""
    return f"<td{style}>{_joined([words])}</td>"


def grid(rows: Iterable[Sequence[str]], header: Sequence[str] = ()) -> Safe:
    """Write rows of text as a table that scrolls."""
    head = "".join(f"<th>{_joined([cell])}</th>" for cell in header)
    body = "".join("<tr>" + "".join(_cell(cell) for cell in row) + "</tr>" for row in rows)
    return Safe(f'<div class="scroll" tabindex="0"><table><tr>{head}</tr>{body}</table></div>')


def table(frame: pd.DataFrame, digits: int = 3) -> Safe:
    """Write a data frame as a table, with its numbers to `digits` figures."""
    rows = [
        [v if isinstance(v, str) else number_text(v, digits, 1e-12) for v in row]
        for row in frame.to_numpy(object)
    ]
    return grid(rows, [str(name).replace("_", " ") for name in frame])
