"""Longer work: it waits its turn, shows progress, and can be stopped."""

import os
import threading
import time
from collections.abc import Callable
from typing import TypeVar

import streamlit as st

from engine import InputError

from . import record, text
from .state import remembered

Value = TypeVar("Value")
Progress = Callable[[str], None]

QUIET_SECONDS = 0.4  # work that ends sooner shows nothing, and needs no turn
SLICE_SECONDS = 1.0
WAITING = "Waiting: the server is busy with other visitors' work."
# One core stays free for visitors who only move a slider.
_cores = threading.BoundedSemaphore(max((os.cpu_count() or 2) - 1, 1))


class Turn:
    """A share of the cores for heavy work, given up every second to whoever is waiting."""

    def __init__(self) -> None:
        self._since: float | None = None

    def take(self) -> bool:
        """Whether it is this job's turn. Waits a little if not."""
        if self._since is not None and time.monotonic() - self._since > SLICE_SECONDS:
            self.give_up()
            time.sleep(0.01)
        if self._since is None and _cores.acquire(timeout=0.2):
            self._since = time.monotonic()
        return self._since is not None

    def give_up(self) -> None:
        if self._since is not None:
            self._since = None
            _cores.release()


def long_task(slot: str, inputs: object, compute: Callable[[Progress], Value]) -> Value:
    """Like `remembered`. Any click ends the script at the next progress report, Stop included."""
    stopped = f"stopped.{slot}"
    if stopped in st.session_state and st.session_state[stopped] == inputs:
        st.button(
            "Start again", key=f"again.{slot}", on_click=st.session_state.pop, args=(stopped,)
        )
        raise InputError("Stopped. Start again, or choose something smaller.")
    st.session_state.pop(stopped, None)
    return remembered(
        slot,
        inputs,
        lambda: _run(slot, lambda: st.session_state.update({stopped: inputs}), compute),
    )


def _run(slot: str, stop: Callable[[], None], compute: Callable[[Progress], Value]) -> Value:
    place, began = st.empty(), time.monotonic()
    status, turn, shown = None, Turn(), 0.0

    def report(message: str) -> None:
        nonlocal status, shown
        if time.monotonic() - began < QUIET_SECONDS:
            return
        if status is None:
            with place.container(horizontal=True, vertical_alignment="center"):
                st.button("Stop", key=f"stop.{slot}", icon=":material/stop:", on_click=stop)
                status = st.empty()
        while not turn.take():
            with status:
                text.say(WAITING)
        if time.monotonic() - shown > 0.2:
            shown = time.monotonic()
            with status:
                text.say(f"{message} ({shown - began:.0f} s)…")

    try:
        with record.paused():
            result = compute(report)
    finally:
        turn.give_up()
    place.empty()
    return result
