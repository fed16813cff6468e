"""Hands the gestures of a visitor's components to their handlers: each once, and in order."""

import threading
from collections.abc import Callable, Iterable
from typing import Any
from uuid import uuid4

Gesture = dict[str, Any]
Handler = Callable[[Gesture], None]


class Dispatcher:
    """The server's end of the queue in assets/components/gestures.js.

    The browser numbers the gestures of all components in one series, and repeats them with every
    request until it hears that they are `confirmed`.
    """

    def __init__(self) -> None:
        self.session = uuid4().hex  # so that a new session does not replay an old one's gestures
        self.confirmed = 0
        self.handlers: dict[str, Handler | None] = {}  # by the component's key
        self._lock = threading.Lock()  # a run that is out of date overlaps with the next

    def deliver(self, gestures: Iterable[Gesture], carrier: str) -> bool:
        """Handle the gestures that are new, and say if there were any.

        A gesture that names no component belongs to `carrier`, the one that it came through.
        """
        with self._lock:
            before = self.confirmed
            for gesture in gestures:
                ours = gesture.get("session", self.session) == self.session
                if ours and gesture["serial"] > self.confirmed:
                    self._handle(gesture, self.handlers.get(gesture.get("component", carrier)))
            return self.confirmed > before

    def _handle(self, gesture: Gesture, handler: Handler | None) -> None:
        # Streamlit stops a run with a BaseException. That gesture stays due, for the next run;
        # one that fails does not, or it would fail for ever.
        try:
            if handler:
                handler(gesture)
        except Exception:
            self.confirmed = gesture["serial"]
            raise
        self.confirmed = gesture["serial"]
