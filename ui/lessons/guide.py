"""Where a visitor is in a lesson, what they have answered, and how a link carries both."""

import json
import math
from dataclasses import dataclass, field

from .. import links, record
from ..state import visitor
from .files import Lesson, Step, lesson_files, read_lesson

SUMMARY_PAGE = "lessons"


@dataclass
class Attempt:
    """A student's work on one step."""

    prediction: str | float | None = None  # a choice, or a number; a construction has none
    tried: bool = False
    value: float | None = None  # of the step's fact, when it was tried
    private: bool = False  # the value comes from the visitor's own data


@dataclass
class LessonProgress:
    """Where a visitor is in a lesson. The number after the last step's is that of the summary."""

    name: str
    lesson: Lesson
    number: int
    attempts: dict[int, Attempt] = field(default_factory=dict)  # by the step's number
    due: bool = True  # the page has yet to be set up
    held: bool = False  # on the step's page, until the browser has got there

    @property
    def finished(self) -> bool:
        return self.number == len(self.lesson.steps)

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.number]

    @property
    def page(self) -> str:
        return SUMMARY_PAGE if self.finished else self.step.page

    @property
    def attempt(self) -> Attempt:
        return self.attempts.setdefault(self.number, Attempt())

    def is_right(self, number: int) -> bool | None:
        """Return whether a step was answered rightly, or None if it has no answer yet."""
        attempt = self.attempts.get(number, Attempt())
        if attempt.value is None:
            return None
        return self.lesson.steps[number].is_right(attempt.prediction, attempt.value)


def start(name: str, number: int = 0) -> LessonProgress:
    """Open a lesson at a step, counted from 0, with the answers that it has had so far."""
    lesson = read_lesson(lesson_files(unlisted=True)[name])
    attempts = visitor().attempts.setdefault(name, {})
    progress = LessonProgress(name, lesson, range(len(lesson.steps) + 1)[number], attempts)
    visitor().lesson = progress
    return progress


def start_again(name: str) -> None:
    """Forget a lesson's answers, and open its first step."""
    visitor().attempts.pop(name, None)
    start(name)


def is_open() -> bool:
    """Return whether the visitor is in a lesson."""
    return visitor().lesson is not None


def place() -> str:
    """Return the lesson and its step as a link names them, or "" outside a lesson."""
    progress = visitor().lesson
    return f"{progress.name}.{progress.number + 1}" if progress else ""


def leave() -> None:
    """Close the lesson, and leave the page as it is."""
    visitor().lesson = None


def turn(steps: int, hold: bool = False) -> None:
    """Move some steps on, or back, if the lesson goes that far.

    After quick key presses, requests for the old page may still be on their way. With `hold`
    they lead to the step's page too, until `release` is called.
    """
    old = visitor().lesson
    if old and old.number + steps in range(len(old.lesson.steps) + 1):
        new = LessonProgress(old.name, old.lesson, old.number + steps, old.attempts)
        new.held = old.held or (hold and new.page != old.page)
        visitor().lesson = new


def held_on(page: str) -> bool:
    """Return whether the lesson is holding the visitor on this page: see `turn`."""
    progress = visitor().lesson
    return progress is not None and progress.held and progress.page == page


def release() -> None:
    """End the hold that `turn` began, once the browser has reached the step's page."""
    if progress := visitor().lesson:
        progress.held = False


def hides(page: str) -> bool:
    """Return whether the page must wait for the student's prediction."""
    progress = visitor().lesson
    if progress is None or progress.finished or progress.page != page:
        return False
    return progress.step.hidden and not progress.attempt.tried


def page_due(page: str) -> str | None:
    """Set the current step up if that is due. If it is on another page, return that instead."""
    progress = visitor().lesson
    if progress and (progress.due or progress.held) and progress.page != page:
        return progress.page
    if progress and progress.due and not progress.finished and not hides(page):
        step = progress.step
        latest = step.change if progress.attempt.tried else step.setup
        links.follow(step.setup | latest, needed=latest)
    if progress:
        progress.due = False
    return None


def take_answer(page: str) -> None:
    """Note the fact that the page has just worked out, if a try is waiting for it."""
    progress = visitor().lesson
    if progress and not progress.finished and progress.page == page:
        attempt = progress.attempt
        if attempt.tried and attempt.value is None:
            value = record.current().facts.get(progress.step.fact)
            attempt.value = None if value is None or math.isnan(value) else float(value)
            attempt.private = links.is_private()


def take_link() -> None:
    """Open the lesson that a link names, as far as its sender had got.

    A link with nothing but the step's name asks for that step's own setup.
    """
    progress = links.take("lesson", _start_from_link)
    if progress is None:
        return
    progress.due = not links.incoming_names()
    progress.attempts.clear()
    progress.attempts |= links.take("earlier", lambda text: _attempts(progress, text)) or {}
    if progress.finished:
        return
    attempt, step = progress.attempt, progress.step
    attempt.prediction = links.take("prediction", lambda text: _prediction(step, text))
    tried = links.take("tried", {"no": False, "yes": True}.__getitem__)
    attempt.tried = bool(tried and (attempt.prediction is not None or step.goal))
    value = links.take("answer", float)
    attempt.value = value if attempt.tried else None


def give_link() -> None:
    """Put the step, and the answers so far, into the address. A reload then keeps them."""
    progress = visitor().lesson
    if progress is None:
        return
    links.give("lesson", place())
    answered = {k: a for k, a in progress.attempts.items() if a.value is not None}
    if any(attempt.private for attempt in answered.values()):
        links.leave_out("the lesson's answer for your own data", too_large=False)
    earlier = [
        [number + 1, _written(progress.lesson.steps[number], attempt), attempt.value]
        for number, attempt in sorted(answered.items())
        if number != progress.number and not attempt.private
    ]
    links.give("earlier", json.dumps(earlier, separators=(",", ":")) if earlier else "")
    if not progress.finished:
        attempt = progress.attempt
        # Always there, so that a page whose settings are all at their defaults is not set up anew.
        links.give("tried", "yes" if attempt.tried else "no")
        links.give("prediction", _written(progress.step, attempt))
        links.give("answer", "" if attempt.value is None or attempt.private else str(attempt.value))


def _start_from_link(words: str) -> LessonProgress:
    name, _, number = words.rpartition(".")
    if int(number) < 1:
        raise ValueError(words)
    return start(name, int(number) - 1)


def _written(step: Step, attempt: Attempt) -> str:
    """Write a prediction for a link: a choice by its place, from 1, and a number as it is."""
    if attempt.prediction in step.choices:
        return str(list(step.choices).index(str(attempt.prediction)) + 1)
    return "" if attempt.prediction is None else str(attempt.prediction)


def _prediction(step: Step, text: str) -> str | float | None:
    if step.choices:
        return {str(place): choice for place, choice in enumerate(step.choices, 1)}[text]
    if text and not math.isfinite(float(text)):
        raise ValueError(text)
    return float(text) if text else None


def _attempts(progress: LessonProgress, text: str) -> dict[int, Attempt]:
    steps = dict(enumerate(progress.lesson.steps, 1))
    return {
        int(number) - 1: Attempt(_prediction(steps[number], str(prediction)), True, float(value))
        for number, prediction, value in json.loads(text)
    }
