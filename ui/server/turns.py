"""Heavy work of all visitors shares the cores: first come, first served, in short slices."""

import threading
import time

from engine.cores import usable_cores

SLICE_SECONDS = 0.3
CORES = max(usable_cores() - 1, 1)  # one stays free for visitors who only move a slider
WAITING = "Waiting: the server is busy with other visitors' work."

_line: list["Turn"] = []  # the first `CORES` are at work
_moved = threading.Condition()


class Turn:
    """One job's place in the line. Leaving the `with` block gives it up."""

    def __init__(self) -> None:
        self._since: float | None = None

    def __enter__(self) -> "Turn":
        return self

    def __exit__(self, *_: object) -> None:
        self._leave()

    def take(self) -> bool:
        """Return whether the job may work now.

        If not, it has waited a moment and keeps its place.

        A job that has had its slice goes to the back, so one that asks often lets others in.
        """
        with _moved:
            if self._since is not None and time.monotonic() - self._since > SLICE_SECONDS:
                self._leave()
            if self not in _line:
                _line.append(self)
            if _moved.wait_for(lambda: self in _line[:CORES], timeout=1.5 * SLICE_SECONDS):
                self._since = self._since or time.monotonic()
            return self._since is not None

    def _leave(self) -> None:
        with _moved:
            if self in _line:
                _line.remove(self)
                _moved.notify_all()
            self._since = None
