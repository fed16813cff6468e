"""The card beside the page: a claim, a prediction, a try, and the page's own answer.

page.css puts it at the side, or on a phone at the top, where Streamlit's sidebar would be hidden.
"""

from dataclasses import dataclass

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.data.reading import listed

from .. import links, record, text
from .files import Lesson, Step, lesson_files, read_lesson

KEY = "lesson"


@dataclass
class Place:
    name: str
    lesson: Lesson
    number: int
    due: bool = True  # the page has yet to be set up
    prediction: str | None = None
    tried: bool = False
    value: float | None = None

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.number]


def start(name: str, number: int = 0) -> Place:
    lesson = read_lesson(lesson_files()[name])
    place = st.session_state[KEY] = Place(name, lesson, range(len(lesson.steps))[number])
    return place


def _from_link(words: str) -> Place:
    name, _, number = words.rpartition(".")
    if int(number) < 1:
        raise ValueError(words)
    return start(name, int(number) - 1)


def page_due() -> str | None:
    """Sets the current step up if that is due, and says on which page."""
    if (linked := links.take("lesson", _from_link)) and links.carries_settings():
        linked.due = False
    place: Place | None = st.session_state.get(KEY)
    if place is None or not place.due:
        return None
    place.due = False
    latest = place.step.change if place.tried else place.step.setup
    links.follow(place.step.setup | latest, needed=latest)
    return place.step.page


def card(page: str, spot: DeltaGenerator) -> None:
    place: Place | None = st.session_state.get(KEY)
    if place is None:
        return
    step, last = place.step, len(place.lesson.steps) - 1
    links.give("lesson", f"{place.name}.{place.number + 1}")
    shown = record.current()
    if place.tried and place.value is None and page == step.page:
        place.value = shown.facts.get(step.fact)
    with spot, st.container(key="card"), record.paused():
        text.show(
            text.line(f"{place.lesson.title}: {place.number + 1} of {last + 1}", style="quiet"),
            text.heading(step.title),
            text.line(step.claim),
            text.line(text.strong(step.question)),
        )
        if page != step.page:
            st.button("Back to this step", on_click=_go, args=(place, place.number), type="primary")
        elif not place.tried:
            for choice in step.choices:
                st.button(
                    choice,
                    on_click=setattr,
                    args=(place, "prediction", choice),
                    width="stretch",
                    type="primary" if choice == place.prediction else "secondary",
                )
            st.button(
                "Try it",
                icon=":material/science:",
                on_click=_try,
                args=(place,),
                disabled=place.prediction is None,
            )
        else:
            text.show(*_verdict(place, list(shown.facts)))
        # A clicker sends Page Up and Page Down. A player takes the arrow keys for its own steps.
        with st.container(horizontal=True, key="turning"):
            _turning_buttons(place, "PageUp", "PageDown")
        if all(kind != "player" for kind, _ in shown.parts):
            with st.container(key="arrows"):
                _turning_buttons(place, "Left", "Right")
        st.button("Leave the lesson", on_click=st.session_state.pop, args=(KEY,), type="tertiary")


def _turning_buttons(place: Place, back: str, forward: str) -> None:
    for label, key, number in [
        ("Back", back, place.number - 1),
        ("Next", forward, place.number + 1),
    ]:
        beyond = number not in range(len(place.lesson.steps))
        st.button(label, key, on_click=_go, args=(place, number), disabled=beyond, shortcut=key)


def _verdict(place: Place, facts: list[str]) -> list[text.Safe]:
    if place.value is None and facts:
        words = f"The lesson asks for the fact “{place.step.fact}”, but this view has only"
        return [text.line(f"{words} {listed(facts, 12)}.", style="notice error")]
    if place.value is None:
        return [text.line("The page has no answer yet.", style="quiet")]
    right = place.step.right_choice(place.value)
    opening = "✓ Yes: " if right == place.prediction else f"You said “{place.prediction}”. It is: "
    answer = place.step.answer.replace("{%}", f"{place.value:.0%}").replace(
        "{}", text.number(place.value, rounding=1e-9)
    )
    return [
        text.line(opening, text.strong(right), ". ", answer, style="notice"),
        text.line("The page is yours: change anything.", style="quiet"),
    ]


def _try(place: Place) -> None:
    place.tried = place.due = True


def _go(place: Place, number: int) -> None:
    st.session_state[KEY] = Place(place.name, place.lesson, number)
