"""A fit that runs on a thread of its own, for as long as its visitor stays."""

import threading

from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from engine.inference.fit import SWEEPS, Fitting

from ..turns import Turn


def visitor_is_there(session: str) -> bool:
    return runtime.exists() and runtime.get_instance().is_active_session(session)


class LiveFit:
    def __init__(self, fitting: Fitting, sweeps: int = SWEEPS) -> None:
        self.fitting, self.sweeps = fitting, sweeps
        self.waiting = self.failed = False
        self._stop = threading.Event()
        self._thread = threading.Thread()
        self.resume()

    @property
    def running(self) -> bool:
        return self._thread.is_alive() and not self._stop.is_set()

    @property
    def progress(self) -> float:
        return self.fitting.progress(self.sweeps)

    def stop(self) -> None:
        self._stop.set()

    def resume(self) -> None:
        """Finish the sweeps that were asked for, or if they are done, run as many again."""
        if self.running:
            return
        if self.progress == 1:
            self.sweeps *= 2
        context = get_script_run_ctx()
        self._stop = threading.Event()
        arguments = (self._thread, self._stop, context.session_id if context else "")
        self._thread = threading.Thread(
            target=self._work, args=arguments, name="posetile-fit", daemon=True
        )
        self._thread.start()

    def _work(self, earlier: threading.Thread, stop: threading.Event, session: str) -> None:
        if earlier.is_alive():
            earlier.join()
        try:
            with Turn() as turn:
                while not stop.is_set() and visitor_is_there(session):
                    self.waiting = not turn.take()
                    if not self.waiting and not self.fitting.step(self.sweeps):
                        break
        except Exception:
            self.failed = True
            raise
