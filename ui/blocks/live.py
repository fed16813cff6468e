"""A fit that runs on a thread of its own, for as long as its visitor stays."""

import threading
from enum import Enum, auto

from engine import BlockFit
from engine.inference.fit import MAX_SWEEPS, Fitting

from ..server import sessions
from ..server.turns import Turn


class Halt(Enum):
    """Why a fit ended before its sweeps were done."""

    STOPPED = auto()  # by the visitor
    DISCONNECTED = auto()
    OUT_OF_VIEW = auto()  # the only kind that goes on unasked, when the fit is shown again


class LiveFit:
    """Chains that run in the background until they have had `sweeps` sweeps, or are halted.

    If `sweeps` is None, they run until the answer is stable.
    """

    def __init__(self, fitting: Fitting, sweeps: int | None) -> None:
        self.fitting = fitting
        self.waiting = self.failed = False
        self.starts = 0
        self.halt: Halt | None = None
        self._result: BlockFit | None = None
        self._stop = threading.Event()
        self._thread = threading.Thread()
        self.run_to(sweeps)

    @property
    def running(self) -> bool:
        return self._thread.is_alive() and not self._stop.is_set()

    @property
    def target(self) -> int:
        """The sweeps that were asked for, or that are planned so far."""
        return self.sweeps or self.fitting.planned

    @property
    def progress(self) -> float:
        return self.fitting.progress(self.sweeps)

    @property
    def finished(self) -> bool:
        result = self.result()
        if result is None or (self.sweeps is None and not self.fitting.plan_is_final):
            return False
        return result.sweeps >= self.target

    def result(self) -> BlockFit | None:
        """Return the fit so far: None while it runs, and until every chain has a sample.

        It stays the same until the next start, though a round that was under way may still end.
        """
        if self.running:
            return None
        self._result = self._result or self.fitting.result()
        return self._result

    def can_end_at(self, sweeps: int | None) -> bool:
        """Return whether no chain is past `sweeps`, counting a round that is under way."""
        rounds = max(chain.rounds for chain in self.fitting.chains) + self._thread.is_alive()
        return rounds <= self.fitting.rounds_for(sweeps or self.fitting.planned)

    def stop(self, reason: Halt = Halt.STOPPED) -> None:
        """Halt the chains after the round that is under way."""
        if self.running:
            self.halt = reason
            self._stop.set()

    def resume(self) -> None:
        """Finish the sweeps that were asked for, or if they are done, run as many again."""
        if not self.running:
            self.run_to(min(2 * self.target, MAX_SWEEPS) if self.finished else self.sweeps)

    def run_to(self, sweeps: int | None) -> None:
        """Go on from where the chains are, until each has had `sweeps` sweeps."""
        self._stop.set()
        self.sweeps = sweeps
        self.starts += 1
        self.halt = self._result = None
        self._stop = threading.Event()
        arguments = (self._thread, self._stop, sessions.current_id())
        self._thread = threading.Thread(
            target=self._work, args=arguments, name="posetile-fit", daemon=True
        )
        self._thread.start()

    def _work(self, earlier: threading.Thread, stop: threading.Event, session: str) -> None:
        if earlier.is_alive():
            earlier.join()
        try:
            with Turn() as turn:
                while not stop.is_set():
                    if not sessions.is_connected(session):
                        self.halt = Halt.DISCONNECTED
                        break
                    self.waiting = not turn.take()
                    if not self.waiting and not self.fitting.step(self.sweeps):
                        break
        except Exception:
            self.failed = True
            raise
