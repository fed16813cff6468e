"""A page as one HTML file that needs no network and no server."""

import base64
from html import escape

from views import markup
from views.document import document

from .record import Record

MAX_SETTING = 300


def _settings(record: Record) -> list[tuple[str, str]]:
    """Return the page's settings in the words of its controls."""
    rows = []
    for name, value in record.settings.items():
        if isinstance(value, bool):
            value = "yes" if value else "no"
        elif isinstance(value, list):
            value = ", ".join(map(str, value))
        if words := record.chosen.get(name, "" if value is None else str(value)):
            rows.append((record.labels.get(name, name.replace("_", " ")), words[:MAX_SETTING]))
    return rows


def report(record: Record) -> str:
    """Write a page's parts as HTML, followed by its settings and the Python that reproduces it."""
    body: list[str] = [markup.heading("Settings"), markup.grid(_settings(record))]
    if reading := record.reading():
        body += [markup.heading("How the file was read"), *map(markup.line, reading)]
    if record.code:
        body += [markup.heading("To reproduce it in Python"), f"<pre>{escape(record.code())}</pre>"]
    if record.attachment:
        file = record.attachment()
        address = f"data:text/plain;base64,{base64.b64encode(file.content).decode()}"
        body.append(
            f'<p>It reads <a download="{escape(file.name)}"'
            f' href="{address}">{escape(file.name)}</a>.</p>'
        )

    parts = [(kind, content() if callable(content) else content) for kind, content in record.parts]
    return document([*parts, *(("text", piece) for piece in body)], "Posetile report")
