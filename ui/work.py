"""Longer work: it waits its turn, shows progress, and can be stopped."""

import os
import threading
import time
from collections.abc import Callable
from typing import TypeVar

import streamlit as st

from engine import InputError

from . import text
from .state import remembered

Value = TypeVar("Value")
Progress = Callable[[str], None]

QUIET_SECONDS = 0.4  # work that ends sooner shows nothing, and needs no turn
# One core stays free for visitors who only move a slider.
TURNS = threading.BoundedSemaphore(max((os.cpu_count() or 2) - 1, 1))
WAITING = "Waiting: the server is busy with other visitors' work."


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
    status, has_turn = None, False

    def report(message: str) -> None:
        nonlocal status, has_turn
        if time.monotonic() - began < QUIET_SECONDS:
            return
        if status is None:
            with place.container(horizontal=True, vertical_alignment="center"):
                st.button("Stop", key=f"stop.{slot}", icon=":material/stop:", on_click=stop)
                status = st.empty()
        while not (has_turn := has_turn or TURNS.acquire(timeout=0.2)):
            with status:
                text.say(WAITING)
        with status:
            text.say(f"{message} ({time.monotonic() - began:.0f} s)…")

    try:
        result = compute(report)
    finally:
        if has_turn:
            TURNS.release()
    place.empty()
    return result
