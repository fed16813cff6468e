"""Text, charts and components as one HTML file that needs no network and no server."""

import json
from collections.abc import Sequence
from html import escape
from typing import Any

from plotly.offline import get_plotlyjs

from .assets import ASSETS, component_script, component_style
from .markup import without_hints
from .theme import INK

# ("text", HTML), ("chart", a Plotly figure), or a component's name with its data as JSON.
Part = tuple[str, Any]

CONTROLS = ("threshold", "walls")  # they need a server, so a document only shows them


def document(parts: Sequence[Part], title: str, framed: bool = False) -> str:
    """Write the parts one below the other. A `framed` document fills its frame, with no margin."""
    body, charts, components, sources = [], {}, {}, {}
    for number, (kind, content) in enumerate(parts):
        if kind == "text":
            body.append(without_hints(content))
            continue
        body.append(f'<div id="part-{number}" class="figure"{" inert" * (kind in CONTROLS)}></div>')
        if kind == "chart":
            charts[number] = json.loads(content.to_json().replace(INK["dark"], INK["light"]))
        else:
            data = json.dumps(json.loads(content) | {"editable": False, "link": None})
            components[number] = {"name": kind, "data": data}
            sources[kind] = {"js": component_script(kind), "css": component_style(kind)}
    fields = {
        "title": escape(title),
        "style": (ASSETS / "page.css").read_text("utf-8"),
        "classes": "pt framed" if framed else "pt",
        "body": "\n".join(body),
        "plotly": get_plotlyjs() if charts else "",
        "figures": _script_data({"charts": charts, "components": components, "sources": sources}),
    }
    # Splitting first means that nothing filled in is ever searched for a field.
    pieces = (ASSETS / "report.html").read_text("utf-8").split("@@")
    return "".join(fields[piece] if k % 2 else piece for k, piece in enumerate(pieces))


def _script_data(value: object) -> str:
    """Return JSON that cannot end its script element."""
    return json.dumps(value).replace("<", "\\u003c")
