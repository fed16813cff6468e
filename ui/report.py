"""A page as one HTML file that needs no network and no server."""

import base64
import json
from html import escape

from plotly.offline import get_plotlyjs

from . import text
from .components import source_of
from .record import Record
from .theme import ASSETS, INK

MAX_SETTING = 300
CONTROLS = ("threshold", "walls")  # they need a server, so a report only shows them


def _script_data(value: object) -> str:
    """JSON that cannot end its script element."""
    return json.dumps(value).replace("<", "\\u003c")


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
    parts = list(record.parts)
    body, charts, components = [], {}, {}
    for number, (kind, content) in enumerate(parts):
        if kind == "text":
            body.append(text.without_hints(content() if callable(content) else content))
            continue
        body.append(f'<div id="part-{number}" class="figure"{" inert" * (kind in CONTROLS)}></div>')
        if kind == "chart":
            charts[number] = json.loads(content.to_json().replace(INK["dark"], INK["light"]))
        else:
            data = json.dumps(json.loads(content) | {"editable": False, "link": None})
            components[number] = {"name": kind, "data": data}
    sources = {
        kind: {ending: source_of(kind, ending) for ending in ("js", "css")}
        for kind, _ in parts
        if kind not in ("text", "chart")
    }

    body += [text.heading("Settings"), text.grid(_settings(record))]
    if reading := record.reading():
        body += [text.heading("How the file was read"), *map(text.line, reading)]
    if record.code:
        body += [text.heading("To reproduce it in Python"), f"<pre>{escape(record.code())}</pre>"]
    if record.attachment:
        file = record.attachment()
        address = f"data:text/plain;base64,{base64.b64encode(file.content).decode()}"
        body.append(
            f'<p>It reads <a download="{escape(file.name)}"'
            f' href="{address}">{escape(file.name)}</a>.</p>'
        )

    fields = {
        "style": (ASSETS / "page.css").read_text("utf-8"),
        "body": "\n".join(body),
        "plotly": get_plotlyjs() if charts else "",
        "figures": _script_data({"charts": charts, "components": components, "sources": sources}),
    }
    # Splitting first means that nothing filled in is ever searched for a field.
    pieces = (ASSETS / "report.html").read_text("utf-8").split("@@")
    return "".join(fields[piece] if k % 2 else piece for k, piece in enumerate(pieces))
