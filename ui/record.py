"""What the page has just shown and computed. Reports are made from it, and lessons answer by it."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal

import engine
from engine import Upload
from views.explainer import Explainer

from .state import visitor

# The import and the lines without which pandas or NumPy would print "..." for part of a result.
PRINT_IN_FULL: dict[str, tuple[list[str], list[str]]] = {
    "tables": (
        ["import pandas as pd"],
        [
            'pd.set_option("display.max_rows", None, "display.max_columns", None)',
            'pd.set_option("display.max_colwidth", None, "display.expand_frame_repr", False)',
        ],
    ),
    "arrays": (["import numpy as np"], ["np.set_printoptions(threshold=np.inf, linewidth=400)"]),
    "numbers": ([], []),
}


@dataclass
class Record:
    """The parts, settings, facts and code of one run of a page."""

    parts: list[tuple[str, Any]] = field(default_factory=list)  # text, chart or a component's name
    marks: dict[str, int] = field(default_factory=dict)  # where each fragment's parts start
    settings: dict[str, object] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)  # of the settings that have a control
    chosen: dict[str, str] = field(default_factory=dict)  # the text of each chosen option
    facts: dict[str, float] = field(default_factory=dict)
    reading: Callable[[], list[str]] = list
    attachment: Callable[[], Upload] | None = None  # data that the reader has no file of
    code: Callable[[], str] | None = None
    explainer: Callable[[], Explainer] | None = None


def begin() -> None:
    """Start a new record, for a run of the whole page."""
    visitor().record = Record()


def current() -> Record:
    """Return the record of the page as it stands."""
    record = visitor().record
    assert record is not None, "the shell begins a record before any page runs"
    return record


def setting(name: str, value: object) -> None:
    """List a setting in the report."""
    current().settings[name] = value


def shown(kind: str, content: Any) -> None:
    """Note a part of the page: "text", "chart" or a component's name, with its content."""
    current().parts.append((kind, content))


@contextmanager
def paused() -> Iterator[None]:
    """Leave what is shown inside out of the record, since it is no part of the page's result."""
    parts = current().parts
    length = len(parts)
    try:
        yield
    finally:
        del parts[length:]


def restart(fragment: str) -> None:
    """Drop what a fragment showed when it last ran, since it is about to show it again."""
    record = current()
    del record.parts[record.marks.setdefault(fragment, len(record.parts)) :]


def facts(values: Mapping[str, float]) -> None:
    """Record numbers that a lesson may ask about. docs/teaching.md lists their names."""
    current().facts.update(values)


def code(
    setup: Sequence[str] | Callable[[], Sequence[str]],
    *lines: str,
    prints: Literal["tables", "arrays", "numbers"] = "tables",
) -> None:
    """Record the Python that reproduces the page. `prints` is the kind of result that it prints."""

    def written() -> str:
        body = "\n".join([*(setup() if callable(setup) else setup), *lines])
        names = ", ".join(
            name for name in engine.__all__ if re.search(rf"(?<![\w.]){name}[(.]", body)
        )
        imports = [f"from posetile.engine import {names}"] * bool(names)
        library, options = PRINT_IN_FULL[prints]
        paragraphs = [[*library, *imports], options, [body]]
        return "\n\n".join("\n".join(part) for part in paragraphs if part) + "\n"

    current().code = written


def call(function: str, *arguments: object, **named: object) -> str:
    """Write a call as source text. `repr` keeps users' words inside their quotes."""
    parts = [*map(repr, arguments), *(f"{name}={value!r}" for name, value in named.items())]
    return f"{function}({', '.join(parts)})"
