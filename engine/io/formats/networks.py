"""The habits of network tools in text files: comments, and NetworkX's attributes."""

import ast
import re
from functools import cache

import pyarrow as pa

from ...errors import InputError
from .grid import Grid

# The first line of a file from KONECT or SNAP.
STATED_FORMS = {
    r"% ?sym\s|# Undirected graph\b": "undirected",
    r"% ?asym\s|# Directed graph\b": "directed",
    r"% ?bip\s": "two-mode",
}


def without_comments(text: str) -> tuple[str, str | None]:
    """Return the text with its leading % comments blanked, and the form that it states."""
    form = next((form for start, form in STATED_FORMS.items() if re.match(start, text)), None)
    comments = re.match(r"(%.*\n)+", text)
    if not comments:
        return text, form
    n_lines = comments[0].count("\n")
    if n_lines == 1 and not form and re.search(r"[,;\t]", comments[0]):
        return text, None  # a table of percentages may have % in its corner
    return "\n" * n_lines + text[comments.end() :], form


def has_attributes(lines: list[str]) -> bool:
    """Whether lines end as NetworkX's write_edgelist ends them, in a dictionary."""
    ends = [line.partition("{") for line in lines[:12] if not line.startswith("#")]
    return bool(ends) and all(
        start and rest.endswith("}") and (rest == "}" or "': " in rest) for start, _, rest in ends
    )


def attributed_edges(text: str) -> Grid:
    """Turn each `0 1 {'weight': 4}` into 0, 1, 4. An edge without a weight has 1."""
    rows, weight = [], cache(_weight)
    for number, line in enumerate(text.removesuffix("\n").split("\n"), 1):
        if not line.strip() or line.startswith("#"):
            rows.append([""])
            continue
        start, _, attributes = line.partition("{")
        try:
            one, other = start[:-1].split(start[-1:].strip(" ") or None)
            rows.append([one, other, weight(attributes)])
        except (ValueError, SyntaxError, AttributeError, IndexError, RecursionError, MemoryError):
            raise InputError(
                f"Row {number:,} is not two names and a dictionary of attributes. If names hold"
                " spaces, write the edge list with tabs between them."
            ) from None
    grid = Grid.from_rows([pa.array(rows, pa.list_(pa.string()))])
    return grid.noting("Rows end in NetworkX's attributes, of which the weight is column 3.")


def _weight(attributes: str) -> str:
    """NetworkX's own reader refuses the np.float64(0.5) that its writer puts here."""
    if (only := attributes.removeprefix("'weight': ")[:-1]).replace(".", "").isdigit():
        return only
    entries = ast.parse("{" + attributes, mode="eval").body
    for key, value in zip(entries.keys, entries.values, strict=True):  # type: ignore[attr-defined]
        if key.value == "weight":
            return str(ast.literal_eval(value.args[0] if isinstance(value, ast.Call) else value))
    return "1"
