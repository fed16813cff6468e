"""A question about how to read a file, with a button for each answer."""

from collections.abc import Callable

import streamlit as st

from engine import AmbiguousFileError, InputError
from engine.io.formats.grid import Grid
from views import markup
from views.preview import first_rows

from .. import controls, text
from ..state import widget_value

TOTAL_KEY = "question.total"


class OpenQuestionError(InputError):
    """A page cannot go on until the visitor answers. `answer` takes the chosen options."""

    def __init__(
        self, asked: AmbiguousFileError, answer: Callable[..., None], grid: Grid | None
    ) -> None:
        super().__init__(asked.question)
        self.answers = asked.answers
        self.answer = answer
        self.rows = first_rows(grid) if grid else []


def show_refusal(error: InputError) -> None:
    """Show why a page cannot go on: an error, or a question."""
    if not isinstance(error, OpenQuestionError):
        text.error(error)
        return
    with st.container(border=True, width=760, key="question"):
        text.show(markup.heading("One question about this file"), markup.line(str(error)))
        for outcome, options in error.answers:
            with controls.toolbar("bottom"):
                if ... in options.values():
                    st.number_input("Observations", 1, 10**12, None, key=TOTAL_KEY, width=160)
                st.button(
                    text.label(outcome),
                    key=f"question.{error}.{outcome}",
                    on_click=_choose,
                    args=(error.answer, options),
                )
        text.say(
            "You can change your answer under “How it was read”. The file begins:", style="quiet"
        )
        text.show(markup.grid(error.rows))


def _choose(answer: Callable[..., None], options: dict[str, object]) -> None:
    if ... not in options.values():
        answer(**options)
    elif total := widget_value(TOTAL_KEY):
        answer(**{name: total if value is ... else value for name, value in options.items()})
    else:
        st.toast("Type the number of observations first.")
