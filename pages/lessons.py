"""The list of lessons."""

import streamlit as st

from engine import InputError
from engine.english import counted
from ui import shell, text
from ui.catalogue import PAGES
from ui.lessons import guide
from ui.lessons.files import Lesson, lesson_files, read_lesson
from ui.lessons.summary import show_summary
from ui.state import visitor
from views import markup


def page() -> None:
    progress = visitor().lesson
    if progress and progress.finished:
        show_summary(progress)
        return
    text.claim(
        "Predict first, then try",
        "Each lesson takes about twenty minutes. A step sets up a real page and asks what will"
        " happen. Basic probability is all you need.",
    )
    with st.container(horizontal=True):
        for name, path in lesson_files().items():
            with st.container(border=True, width=420):
                try:
                    lesson = read_lesson(path)
                except InputError as error:
                    text.error(error)
                    continue
                text.show(markup.heading(lesson.title), markup.line(lesson.summary))
                start_or_continue(name, len(lesson.steps))
                with st.expander(f"Go to one of its {counted(len(lesson.steps), 'step')}"):
                    steps(name, lesson)


def start_or_continue(name: str, n_steps: int) -> None:
    answered = {k for k, a in visitor().attempts.get(name, {}).items() if a.value is not None}
    first_open = min(set(range(n_steps + 1)) - answered)
    label = "Start" if not answered else "Continue" if first_open < n_steps else "See the summary"
    if st.button(label, f"{name}.start", type="primary"):
        guide.start(name, first_open)
        st.rerun()


def steps(name: str, lesson: Lesson) -> None:
    for number, step in enumerate(lesson.steps):
        title = PAGES[step.page].title if step.page in PAGES else step.page
        label = text.label(f"{number + 1}. {step.title} ({title})")
        if st.button(label, f"{name}.{number}", type="tertiary"):
            guide.start(name, number)
            st.rerun()


shell.enter(page)
