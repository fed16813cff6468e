"""The card beside the page: a claim, a prediction, a try, and the page's own answer.

page.css puts it at the side, or on a phone at the top, where Streamlit's sidebar would be hidden.
"""

from dataclasses import dataclass

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.english import listed
from views import markup
from views.numerals import number_text

from .. import links, record, text
from ..state import visitor
from .files import Lesson, Step, lesson_files, read_lesson


@dataclass
class LessonProgress:
    """Where a visitor is in a lesson."""

    name: str
    lesson: Lesson
    number: int
    due: bool = True  # the page has yet to be set up
    held: bool = False  # on the step's page, until the browser has got there
    prediction: str | None = None
    tried: bool = False
    value: float | None = None
    private: bool = False  # the value comes from the visitor's own data

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.number]


def start(name: str, number: int = 0) -> LessonProgress:
    """Open a lesson at a step, counted from 0."""
    lesson = read_lesson(lesson_files()[name])
    progress = LessonProgress(name, lesson, range(len(lesson.steps))[number])
    visitor().lesson = progress
    return progress


def is_open() -> bool:
    """Return whether the visitor is in a lesson."""
    return visitor().lesson is not None


def leave() -> None:
    """Close the lesson, and leave the page as it is."""
    visitor().lesson = None


def turn(steps: int, hold: bool = False) -> None:
    """Move some steps on, or back, if the lesson goes that far.

    After quick key presses, requests for the old page may still be on their way. With `hold`
    they lead to the step's page too, until `release` is called.
    """
    old = visitor().lesson
    if old and old.number + steps in range(len(old.lesson.steps)):
        new = LessonProgress(old.name, old.lesson, old.number + steps)
        new.held = old.held or (hold and new.step.page != old.step.page)
        visitor().lesson = new


def held_on(page: str) -> bool:
    """Return whether the lesson is holding the visitor on this page: see `turn`."""
    progress = visitor().lesson
    return progress is not None and progress.held and progress.step.page == page


def release() -> None:
    """End the hold that `turn` began, once the browser has reached the step's page."""
    if progress := visitor().lesson:
        progress.held = False


def _start_from_link(words: str) -> LessonProgress:
    name, _, number = words.rpartition(".")
    if int(number) < 1:
        raise ValueError(words)
    return start(name, int(number) - 1)


def take_link() -> None:
    """Open the lesson that a link names, as far as its sender had got.

    A link with nothing but the step's name asks for that step's own setup.
    """
    progress = links.take("lesson", _start_from_link)
    if progress is None:
        return
    progress.due = not links.incoming_names()
    choices = {str(number): choice for number, choice in enumerate(progress.step.choices, 1)}
    progress.prediction = links.take("prediction", choices.__getitem__)
    tried = links.take("tried", {"no": False, "yes": True}.__getitem__)
    progress.tried = bool(tried and progress.prediction)
    value = links.take("answer", lambda words: int(words) if words.isdigit() else float(words))
    progress.value = value if progress.tried else None


def _give_link(progress: LessonProgress) -> None:
    links.give("lesson", f"{progress.name}.{progress.number + 1}")
    # Always there, so that a page whose settings are all at their defaults is not set up anew.
    links.give("tried", "yes" if progress.tried else "no")
    if progress.prediction is not None:
        links.give("prediction", str(list(progress.step.choices).index(progress.prediction) + 1))
    if progress.value is not None and progress.private:
        links.leave_out("the lesson's answer for your own data", too_large=False)
    elif progress.value is not None:
        links.give("answer", str(progress.value))


def page_due(page: str) -> str | None:
    """Set the current step up if that is due. If it is on another page, return that instead."""
    progress = visitor().lesson
    if progress and (progress.due or progress.held) and progress.step.page != page:
        return progress.step.page
    if progress and progress.due:
        latest = progress.step.change if progress.tried else progress.step.setup
        links.follow(progress.step.setup | latest, needed=latest)
        progress.due = False
    return None


def show_card(page: str, container: DeltaGenerator) -> None:
    """Show the current step's question, and after the try its answer, in `container`."""
    progress = visitor().lesson
    if progress is None:
        return
    step, last = progress.step, len(progress.lesson.steps) - 1
    shown = record.current()
    if progress.tried and progress.value is None and page == step.page:
        progress.value = shown.facts.get(step.fact)
        progress.private = links.is_private()
    _give_link(progress)
    with container, st.container(key="card"), record.paused():
        text.show(
            markup.line(
                f"{progress.lesson.title}: {progress.number + 1} of {last + 1}", style="quiet"
            ),
            markup.heading(step.title),
            markup.line(step.claim),
            markup.line(markup.strong(step.question)),
        )
        if page != step.page:
            st.button("Back to this step", on_click=turn, args=(0,), type="primary")
        elif not progress.tried:
            for choice in step.choices:
                st.button(
                    text.label(choice),
                    f"lesson.choice.{choice}",
                    on_click=setattr,
                    args=(progress, "prediction", choice),
                    width="stretch",
                    type="primary" if choice == progress.prediction else "secondary",
                )
            st.button(
                "Try it",
                icon=":material/science:",
                on_click=_try,
                args=(progress,),
                disabled=progress.prediction is None,
            )
        else:
            text.show(*_verdict(progress, list(shown.facts)))
        with st.container(horizontal=True):
            st.button(
                "Back", "lesson.back", on_click=turn, args=(-1,), disabled=progress.number == 0
            )
            st.button(
                "Next", "lesson.next", on_click=turn, args=(1,), disabled=progress.number == last
            )
        st.button("Leave the lesson", on_click=leave, type="tertiary")


def _verdict(progress: LessonProgress, facts: list[str]) -> list[markup.Safe]:
    if progress.value is None and facts:
        words = f"The lesson asks for the fact “{progress.step.fact}”, but this view has only"
        return [markup.line(f"{words} {listed(facts, 12)}.", style="notice error")]
    if progress.value is None:
        return [markup.line("The page has no answer yet.", style="quiet")]
    right = progress.step.right_choice(progress.value)
    opening = (
        "✓ Yes: " if right == progress.prediction else f"You said “{progress.prediction}”. It is: "
    )
    answer = progress.step.answer.replace("{%}", f"{progress.value:.0%}").replace(
        "{}", number_text(progress.value, rounding=1e-9)
    )
    return [
        markup.line(opening, markup.strong(right), ". ", answer, style="notice"),
        markup.line("The page is yours: change anything.", style="quiet"),
    ]


def _try(progress: LessonProgress) -> None:
    progress.tried = progress.due = True
