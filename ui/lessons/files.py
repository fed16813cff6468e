"""Lessons as they are written in assets/lessons. docs/teaching.md describes the format."""

import json
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from engine import InputError
from views.assets import ASSETS
from views.numerals import number_text

# An address that was copied during a lesson has these besides the page's settings.
NOT_THE_PAGES = ("lesson", "tried", "prediction", "answer", "earlier")


@dataclass(frozen=True)
class Step:
    """One step of a lesson: a page's setup, a question, and the fact that answers it.

    The student picks among `choices`, types a number that must be `within` so much of the fact,
    or changes the page until the fact lies in the range `goal`.
    """

    title: str
    page: str
    claim: str
    question: str
    fact: str
    answer: str
    choices: dict[str, float] = field(default_factory=dict)  # each with its largest right value
    within: float | None = None
    goal: tuple[float, float] | None = None
    hint: str = "The page's value is {}."  # after a construction that misses its goal
    hidden: bool = False  # the page would give the answer away, so it waits for the prediction
    setup: dict[str, str] = field(default_factory=dict)
    change: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if [bool(self.choices), self.within is not None, self.goal is not None].count(True) != 1:
            raise ValueError(f"the step “{self.title}” needs one of choices, within and goal")

    def right_choice(self, value: float) -> str:
        """Return the choice that is right if the page's fact has this value."""
        return next(
            (choice for choice, most in self.choices.items() if value <= most), "none of these"
        )

    def is_right(self, prediction: str | float | None, value: float) -> bool:
        """Judge a student's choice, number or construction by the page's fact."""
        if self.goal:
            return self.goal[0] <= value <= self.goal[1]
        if self.within is not None:
            return isinstance(prediction, float) and abs(prediction - value) <= self.within + 1e-9
        return prediction == self.right_choice(value)


def with_value(words: str, value: float) -> str:
    """Return an answer or a hint, with the fact's value in it."""
    return words.replace("{%}", f"{value:.0%}").replace("{}", number_text(value, rounding=1e-9))


@dataclass(frozen=True)
class Lesson:
    """A titled series of steps, and the sentences to remember at its end."""

    title: str
    summary: str
    steps: tuple[Step, ...]
    remember: tuple[str, ...] = ()


def lesson_files(unlisted: bool = False) -> dict[str, Path]:
    """Return the lessons' files by name; with `unlisted`, also those that only a link opens.

    They are looked up anew, so adding one needs no restart.
    """
    folders = [ASSETS / "lessons" / "unlisted"] * unlisted + [ASSETS / "lessons"]
    return {path.stem: path for folder in folders for path in sorted(folder.glob("*.toml"))}


def _settings(given: str | dict[str, object]) -> dict[str, str]:
    """Return a link's values from a table, from an address, or from an address's query."""
    if isinstance(given, str):
        pairs = parse_qsl(given.rpartition("?")[2])
        return {name: value for name, value in pairs if name not in NOT_THE_PAGES}
    return {name: v if isinstance(v, str) else json.dumps(v) for name, v in given.items()}


def _step(given: dict[str, Any]) -> Step:
    given |= {part: _settings(given.get(part, {})) for part in ("setup", "change")}
    given["choices"] = {text: float(most) for text, most in given.get("choices", {}).items()}
    if "within" in given:
        given["within"] = float(given["within"])
    if "goal" in given:
        low, high = map(float, given["goal"])
        given["goal"] = low, high
    return Step(**given)


def read_lesson(path: Path) -> Lesson:
    """Read a lesson's file. Raise `InputError` if it is malformed."""
    try:
        document = tomllib.loads(path.read_text("utf-8-sig"))
        first, *others = map(_step, document["step"])
        remember = tuple(map(str, document.get("remember", ())))
        return Lesson(document["title"], document["summary"], (first, *others), remember)
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        raise InputError(
            f"The lesson {path.name} cannot be read ({error}). See docs/teaching.md."
        ) from None
