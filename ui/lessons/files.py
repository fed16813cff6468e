"""Lessons as they are written in assets/lessons. docs/teaching.md describes the format."""

import json
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qsl

from engine import InputError
from views.assets import ASSETS

# An address that was copied during a lesson has these besides the page's settings.
NOT_THE_PAGES = ("lesson", "tried", "prediction", "answer")


@dataclass(frozen=True)
class Step:
    """One step of a lesson: a page's setup, a question, and the change that answers it."""

    title: str
    page: str
    claim: str
    question: str
    choices: dict[str, float]  # each with the largest value for which it is right, ascending
    fact: str
    answer: str
    setup: dict[str, str] = field(default_factory=dict)
    change: dict[str, str] = field(default_factory=dict)

    def right_choice(self, value: float) -> str:
        """Return the choice that is right if the page's fact has this value."""
        return next(
            (choice for choice, most in self.choices.items() if value <= most), "none of these"
        )


@dataclass(frozen=True)
class Lesson:
    """A titled series of steps."""

    title: str
    summary: str
    steps: tuple[Step, ...]


def lesson_files() -> dict[str, Path]:
    """Return the lessons' files by name.

    They are looked up anew, so adding one needs no restart.
    """
    return {path.stem: path for path in sorted((ASSETS / "lessons").glob("*.toml"))}


def _settings(given: str | dict[str, object]) -> dict[str, str]:
    """Return a link's values from a table, from an address, or from an address's query."""
    if isinstance(given, str):
        pairs = parse_qsl(given.rpartition("?")[2])
        return {name: value for name, value in pairs if name not in NOT_THE_PAGES}
    return {name: v if isinstance(v, str) else json.dumps(v) for name, v in given.items()}


def read_lesson(path: Path) -> Lesson:
    """Read a lesson's file. Raise `InputError` if it is malformed."""
    try:
        document = tomllib.loads(path.read_text("utf-8-sig"))
        steps = tuple(
            Step(
                **step
                | {part: _settings(step.get(part, {})) for part in ("setup", "change")}
                | {"choices": {k: float(v) for k, v in step["choices"].items()}}
            )
            for step in document["step"]
        )
        return Lesson(document["title"], document["summary"], (steps[0], *steps[1:]))
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        raise InputError(
            f"The lesson {path.name} cannot be read ({error}). See docs/teaching.md."
        ) from None
