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
from .files import Lesson, Step, lesson_files, read_lesson

KEY = "lesson"


@dataclass
class Place:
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


def start(name: str, number: int = 0) -> Place:
    lesson = read_lesson(lesson_files()[name])
    place = st.session_state[KEY] = Place(name, lesson, range(len(lesson.steps))[number])
    return place


def turn(steps: int, hold: bool = False) -> None:
    """Move some steps on, or back, if the lesson goes that far.

    After quick key presses, requests for the old page may still be on their way. With `hold`
    they lead to the step's page too, until `release` is called.
    """
    old: Place | None = st.session_state.get(KEY)
    if old and old.number + steps in range(len(old.lesson.steps)):
        new = Place(old.name, old.lesson, old.number + steps)
        new.held = old.held or (hold and new.step.page != old.step.page)
        st.session_state[KEY] = new


def held_on(page: str) -> bool:
    place: Place | None = st.session_state.get(KEY)
    return place is not None and place.held and place.step.page == page


def release() -> None:
    if KEY in st.session_state:
        st.session_state[KEY].held = False


def _start_from_link(words: str) -> Place:
    name, _, number = words.rpartition(".")
    if int(number) < 1:
        raise ValueError(words)
    return start(name, int(number) - 1)


def take_link() -> None:
    """Open the lesson that a link names, as far as its sender had got.

    A link with nothing but the step's name asks for that step's own setup.
    """
    place = links.take("lesson", _start_from_link)
    if place is None:
        return
    place.due = not links.carries_settings()
    choices = {str(number): choice for number, choice in enumerate(place.step.choices, 1)}
    place.prediction = links.take("prediction", choices.__getitem__)
    tried = links.take("tried", {"no": False, "yes": True}.__getitem__)
    place.tried = bool(tried and place.prediction)
    value = links.take("answer", lambda words: int(words) if words.isdigit() else float(words))
    place.value = value if place.tried else None


def _give_link(place: Place) -> None:
    links.give("lesson", f"{place.name}.{place.number + 1}")
    # Always there, so that a page whose settings are all at their defaults is not set up anew.
    links.give("tried", "yes" if place.tried else "no")
    if place.prediction is not None:
        links.give("prediction", str(list(place.step.choices).index(place.prediction) + 1))
    if place.value is not None and place.private:
        links.leave_out("the lesson's answer for your own data", too_large=False)
    elif place.value is not None:
        links.give("answer", str(place.value))


def page_due(page: str) -> str | None:
    """Set the current step up if that is due. If it is on another page, return that instead."""
    place: Place | None = st.session_state.get(KEY)
    if place and (place.due or place.held) and place.step.page != page:
        return place.step.page
    if place and place.due:
        latest = place.step.change if place.tried else place.step.setup
        links.follow(place.step.setup | latest, needed=latest)
        place.due = False
    return None


def card(page: str, spot: DeltaGenerator) -> None:
    place: Place | None = st.session_state.get(KEY)
    if place is None:
        return
    step, last = place.step, len(place.lesson.steps) - 1
    shown = record.current()
    if place.tried and place.value is None and page == step.page:
        place.value = shown.facts.get(step.fact)
        place.private = links.is_private()
    _give_link(place)
    with spot, st.container(key="card"), record.paused():
        text.show(
            markup.line(f"{place.lesson.title}: {place.number + 1} of {last + 1}", style="quiet"),
            markup.heading(step.title),
            markup.line(step.claim),
            markup.line(markup.strong(step.question)),
        )
        if page != step.page:
            st.button("Back to this step", on_click=turn, args=(0,), type="primary")
        elif not place.tried:
            for choice in step.choices:
                st.button(
                    text.label(choice),
                    f"lesson.choice.{choice}",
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
        with st.container(horizontal=True):
            st.button("Back", "lesson.back", on_click=turn, args=(-1,), disabled=place.number == 0)
            st.button(
                "Next", "lesson.next", on_click=turn, args=(1,), disabled=place.number == last
            )
        st.button(
            "Leave the lesson", on_click=st.session_state.pop, args=(KEY, None), type="tertiary"
        )


def _verdict(place: Place, facts: list[str]) -> list[markup.Safe]:
    if place.value is None and facts:
        words = f"The lesson asks for the fact “{place.step.fact}”, but this view has only"
        return [markup.line(f"{words} {listed(facts, 12)}.", style="notice error")]
    if place.value is None:
        return [markup.line("The page has no answer yet.", style="quiet")]
    right = place.step.right_choice(place.value)
    opening = "✓ Yes: " if right == place.prediction else f"You said “{place.prediction}”. It is: "
    answer = place.step.answer.replace("{%}", f"{place.value:.0%}").replace(
        "{}", number_text(place.value, rounding=1e-9)
    )
    return [
        markup.line(opening, markup.strong(right), ". ", answer, style="notice"),
        markup.line("The page is yours: change anything.", style="quiet"),
    ]


def _try(place: Place) -> None:
    place.tried = place.due = True
