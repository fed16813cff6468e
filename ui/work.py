"""Longer work on a page: it waits its turn, says so, and where it can, may be stopped."""

import time
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import TypeVar, cast

import streamlit as st

from engine import InputError
from engine.progress import Progress

from . import record, text
from .server.turns import WAITING, Turn
from .state import remembered, stop_if_out_of_date, visitor

Value = TypeVar("Value")
QUIET_SECONDS = 0.4  # work that ends sooner shows nothing, and needs no turn


def in_turn(
    slot: str, inputs: object, compute: Callable[[], Value], doing: str, heavy: bool = True
) -> Value:
    """Compute a value in one piece when the server has a core free, and remember it.

    Work that is not `heavy` goes ahead at once.
    """

    def queued() -> Value:
        # Spinners take no place in the page, so the components after them are not mounted anew.
        with Turn() as turn:
            with st.spinner(WAITING):
                while not turn.take():
                    stop_if_out_of_date()
            with st.spinner(f"{doing}…"):
                return compute()

    return remembered(slot, inputs, queued if heavy else compute)


def long_task(slot: str, inputs: object, compute: Callable[[Progress], Value]) -> Value:
    """Compute a value with its progress and a Stop button in view, and remember it.

    Any click ends the script at the next progress report.
    """

    def stop() -> None:
        visitor().stopped[slot] = inputs

    def allow_again() -> None:
        visitor().stopped.pop(slot, None)

    if slot in visitor().stopped and visitor().stopped[slot] == inputs:
        st.button("Start again", key=f"again.{slot}", on_click=allow_again)
        raise InputError("Stopped. Start again, or choose something smaller.")
    allow_again()
    return remembered(slot, inputs, lambda: with_progress(slot, compute, stop))


def shared_task(slot: str, inputs: Hashable, compute: Callable[[Progress], Value]) -> Value:
    """Do a `long_task` once for all visitors, since a class asks for the same thing together.

    It is only for small results that owe nothing to a visitor's own data.
    """

    def once(progress: Progress) -> Value:
        place = _shared_place(slot, inputs)
        if not place:
            place.append(compute(progress))
        return cast(Value, place[0])

    return long_task(slot, inputs, once)


@lru_cache(maxsize=256)
def _shared_place(slot: str, inputs: Hashable) -> list[object]:
    """Return the list that holds a shared result. It is empty until a visitor has computed it."""
    return []


def with_progress(
    slot: str, compute: Callable[[Progress], Value], stop: Callable[[], None] | None = None
) -> Value:
    """Do work in turns and show its progress, with a Stop button if there is a `stop` to call."""
    place, began = st.empty(), time.monotonic()
    status, shown = None, 0.0

    def report(message: str) -> None:
        nonlocal status, shown
        if time.monotonic() - began < QUIET_SECONDS:
            return
        if status is None:
            with place.container(horizontal=True, vertical_alignment="center"):
                if stop:
                    st.button("Stop", key=f"stop.{slot}", icon=":material/stop:", on_click=stop)
                status = st.empty()
        while not turn.take():
            with status:
                text.say(WAITING)
        if time.monotonic() - shown > 0.2:
            shown = time.monotonic()
            with status:
                text.say(f"{message} ({shown - began:.0f} s)…")

    with Turn() as turn, record.paused():
        result = compute(report)
    place.empty()
    return result
