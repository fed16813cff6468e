"""The end of a lesson: what to remember, the student's answers, and the file to hand in."""

import datetime

import streamlit as st

from views import markup
from views.document import document

from .. import controls, text
from . import guide
from .card import correction, said_text
from .files import Step, with_value
from .guide import Attempt, LessonProgress


def show_summary(progress: LessonProgress) -> None:
    """Show the summary, with the tools to hand it in or go back."""
    text.claim(progress.lesson.title, _score(progress))
    with controls.toolbar("bottom"):
        name = st.text_input("Type your name, and press Enter", key="lesson.student", width=260)
        controls.download(
            "Download to hand in",
            f"posetile-{progress.name}.html",
            lambda: hand_in(progress, name),
            type="primary",
            disabled=not name.strip(),  # or a quick click would overtake the name
        )
        st.button("Back", on_click=guide.turn, args=(-1,))
        st.button("Start again", on_click=guide.start_again, args=(progress.name,))
        st.button("All lessons", on_click=guide.leave)
    with st.container(width=900):
        text.show(*_parts(progress))


def hand_in(progress: LessonProgress, student: str) -> str:
    """Return the summary as one HTML file."""
    opening = f"{student}, {datetime.date.today().isoformat()}. {_score(progress)}"
    parts = [markup.heading(progress.lesson.title), markup.line(opening), *_parts(progress)]
    return document([("text", part) for part in parts], progress.lesson.title)


def _score(progress: LessonProgress) -> str:
    results = [progress.is_right(number) for number in range(len(progress.lesson.steps))]
    answered = len(results) - results.count(None)
    return (
        f"Answered: {answered} of {len(results)}. Right: {results.count(True)}. Some steps ask for"
        " a guess, so a wrong prediction is no fault."
    )


def _parts(progress: LessonProgress) -> list[markup.Safe]:
    lesson, parts = progress.lesson, []
    if lesson.remember:
        parts += [markup.heading("What to remember"), *map(markup.line, lesson.remember)]
    parts.append(markup.heading("The questions"))
    for number, step in enumerate(lesson.steps):
        attempt, right = progress.attempts.get(number, Attempt()), progress.is_right(number)
        parts += [
            markup.line(markup.strong(f"{number + 1}. {step.title}")),
            markup.line(step.question),
            _outcome(step, attempt, bool(right)),
        ]
    return parts


def _outcome(step: Step, attempt: Attempt, right: bool) -> markup.Safe:
    if attempt.value is None or (step.goal and not right):
        return markup.line("Not solved." if step.goal else "Not answered.", style="notice")
    said = "Solved." if step.goal else f"Answer given: {said_text(attempt)}."
    verdict = f"✓ {said} " if right else f"✗ {said}{correction(step, attempt.value)} "
    style = "notice right" if right else "notice wrong"
    return markup.line(markup.strong(verdict), with_value(step.answer, attempt.value), style=style)
