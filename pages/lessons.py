"""The list of lessons."""

import streamlit as st

from engine import InputError
from ui import shell, text
from ui.catalogue import PAGES
from ui.lessons import guide
from ui.lessons.files import lesson_files, read_lesson
from views import markup


def page() -> None:
    text.claim(
        "Predict first, then try",
        "Each step sets up a real page and asks what will happen. Basic probability is all you"
        " need.",
    )
    with st.container(horizontal=True):
        for name, path in lesson_files().items():
            with st.container(border=True, width=600):
                try:
                    lesson = read_lesson(path)
                except InputError as error:
                    text.error(error)
                    continue
                text.show(markup.heading(lesson.title), markup.line(lesson.summary))
                for number, step in enumerate(lesson.steps):
                    title = PAGES[step.page].title if step.page in PAGES else step.page
                    if st.button(
                        text.label(f"{number + 1}. {step.title} ({title})"),
                        f"{name}.{number}",
                        type="tertiary" if number else "primary",
                    ):
                        guide.start(name, number)
                        st.rerun()


shell.enter(page)
