"""The card beside the page: a claim, a prediction, a try, and the page's own answer.

page.css puts it at the side, or on a phone at the top, where Streamlit's sidebar would be hidden.
"""

import math
from contextlib import suppress

import streamlit as st

from engine.english import listed
from engine.io.formats.numbers import lone_number
from views import markup
from views.numerals import number_text

from .. import record, text
from ..state import visitor, widget_value
from . import guide
from .files import Step, with_value
from .guide import Attempt, LessonProgress

MARKS = {True: "✓", False: "✗", None: "○"}


def show_card(page: str) -> None:
    """Show the current step's question, and after the try its answer."""
    progress = visitor().lesson
    if progress is None or progress.finished:
        return
    step, n_steps = progress.step, len(progress.lesson.steps)
    marks = " ".join(MARKS[progress.is_right(number)] for number in range(n_steps))
    with st.container(key="card"), record.paused():
        text.show(
            markup.line(f"Step {progress.number + 1} of {n_steps}  {marks}", style="quiet"),
            markup.heading(step.title),
            markup.line(step.claim),
            markup.line(markup.strong(step.question)),
        )
        if page != step.page:
            st.button("Back to this step", on_click=guide.turn, args=(0,), type="primary")
        else:
            if progress.attempt.tried:
                text.show(_verdict(progress))
            if not progress.attempt.tried or (step.goal and not progress.is_right(progress.number)):
                _ask(progress)
        with st.container(horizontal=True):
            st.button(
                "Back", "lesson.back", on_click=guide.turn, args=(-1,), disabled=not progress.number
            )
            onward = "Finish" if progress.number + 1 == n_steps else "Next"
            st.button(onward, "lesson.next", on_click=guide.turn, args=(1,))
            st.button("Leave", "lesson.leave", on_click=guide.leave, type="tertiary")
        text.say("↓ The page for this step is below.", style="quiet phone")


def show_cover() -> None:
    """Stand in for a page that would give the answer away."""
    text.claim("Predict first")
    text.say("The page appears when you have answered and pressed “Try it”.")


def _ask(progress: LessonProgress) -> None:
    step, attempt = progress.step, progress.attempt
    if step.goal:
        st.button("Check", icon=":material/check:", on_click=_check, args=(attempt,))
        return
    if not step.choices:
        _ask_number(progress)
        return
    for choice in step.choices:
        st.button(
            text.label(choice),
            f"lesson.choice.{choice}",
            on_click=setattr,
            args=(attempt, "prediction", choice),
            width="stretch",
            type="primary" if choice == attempt.prediction else "secondary",
        )
    st.button(
        "Try it",
        icon=":material/science:",
        on_click=_try,
        args=(progress,),
        disabled=attempt.prediction is None,
    )


def _ask_number(progress: LessonProgress) -> None:
    key = f"lesson.number.{progress.name}.{progress.number}"

    def take_number() -> None:
        with suppress(ValueError, ZeroDivisionError):
            progress.attempt.prediction = typed_number(widget_value(key, ""))
            _try(progress)

    with st.form(f"{key}.form", border=False):  # so that Enter tries it too
        st.text_input(
            "Your number", key=key, placeholder="such as 3, 0.25 or 1/4", autocomplete="off"
        )
        if st.form_submit_button("Try it", icon=":material/science:", on_click=take_number):
            text.say("Type one number, such as 0.25, 25% or 1/4.", style="notice")


def _try(progress: LessonProgress) -> None:
    progress.attempt.tried = True
    progress.due = True


def _check(attempt: Attempt) -> None:
    attempt.tried = True
    attempt.value = None


def typed_number(words: str) -> float:
    """Read a student's number, which may be a fraction or a percentage."""
    above, slash, below = words.partition("/")
    number = lone_number(above) / (lone_number(below) if slash else 100 if "%" in words else 1)
    if not math.isfinite(number):
        raise ValueError(words)
    return number


def _verdict(progress: LessonProgress) -> markup.Safe:
    step, attempt, facts = progress.step, progress.attempt, list(record.current().facts)
    if attempt.value is None and facts and step.fact not in facts and not step.goal:
        words = f"The lesson asks for the fact “{step.fact}”, but this view has only"
        return markup.line(f"{words} {listed(facts, 12)}.", style="notice error")
    if attempt.value is None:
        return markup.line(
            "The page has no answer yet. Wait if it is still working.", style="quiet"
        )
    explanation = with_value(step.answer, attempt.value)
    if progress.is_right(progress.number):
        return markup.line(markup.strong("✓ Right. "), explanation, style="notice right")
    if step.goal:
        hint = with_value(step.hint, attempt.value)
        return markup.line(markup.strong("✗ Not yet. "), hint, style="notice wrong")
    said = markup.strong(f"✗ You said “{said_text(attempt)}”.{correction(step, attempt.value)} ")
    return markup.line(said, explanation, style="notice wrong")


def correction(step: Step, value: float) -> str:
    """Name the right choice, if the step has choices."""
    return f" The answer is “{step.right_choice(value)}”." * bool(step.choices)


def said_text(attempt: Attempt) -> str:
    """Write a student's prediction."""
    said = attempt.prediction
    return number_text(said, 4) if isinstance(said, float) else said or ""
