"""A visitor's fits. Each matrix, model and seed keeps its own, and only the one in view runs."""

from dataclasses import dataclass, field
from typing import NamedTuple

import streamlit as st

from engine.inference.fit import MAX_SWEEPS, SWEEPS, Fitting

from .. import controls, links
from ..data.sources import Dataset, uploads
from .live import Halt, LiveFit
from .reading import LoadedMatrix

MAX_FITS, MAX_CELLS = 40, 50_000_000  # beyond these, the least recently seen make room
SWEEPS_KEY, IN_VIEW = "blocks.sweeps", "blocks.live"


class Subject(NamedTuple):
    """All that a fit depends on, except its number of sweeps."""

    dataset: Dataset
    reading: str
    model: str
    seed: int


@dataclass
class Fits:
    kept: dict[LiveFit, Subject] = field(default_factory=dict)  # least recently seen first
    asked: int = SWEEPS  # by the visitor or a link; new fits get as many
    in_control: int | None = None  # the sweeps that the page last showed in the control

    def latest(self, subject: Subject) -> LiveFit | None:
        return next((live for live in reversed(self.kept) if self.kept[live] == subject), None)

    def with_sweeps(self, subject: Subject, sweeps: int) -> LiveFit | None:
        """Return a fit of that many sweeps: one that is kept, or else a shorter one continued."""
        candidates = [live for live, about in self.kept.items() if about == subject]
        if exact := next((live for live in candidates if live.sweeps == sweeps), None):
            return exact
        shorter = [live for live in candidates if live.can_end_at(sweeps)]
        furthest = max(shorter, key=lambda live: live.fitting.progress(sweeps), default=None)
        if furthest:
            furthest.run_to(sweeps)
        return furthest

    def keep(self, live: LiveFit, subject: Subject) -> None:
        self.kept.pop(live, None)
        self.kept[live] = subject
        while len(self.kept) > 1 and (len(self.kept) > MAX_FITS or self._cells() > MAX_CELLS):
            del self.kept[next(iter(self.kept))]

    def drop_removed_uploads(self) -> None:
        present = uploads("blocks").values()
        self.kept = {
            live: about
            for live, about in self.kept.items()
            if not about.dataset.own or about.dataset in present
        }

    def _cells(self) -> int:
        sizes = {id(live.fitting.cells): live.fitting.cells.coded.size for live in self.kept}
        return sum(sizes.values())


def choose(loaded: LoadedMatrix, model: str, seed: int) -> LiveFit:
    """Show the control for sweeps, and return the fit to show, started if need be.

    A change in the control applies to the fit in view. Otherwise the control follows that fit,
    through Continue and through a change of matrix or model.
    """
    fits: Fits = st.session_state.setdefault("blocks.fits", Fits())
    fits.drop_removed_uploads()
    subject = Subject(*loaded.identity, model, seed)
    sweeps = links.setting(SWEEPS_KEY, SWEEPS, controls.within(4, MAX_SWEEPS))
    if sweeps != fits.in_control or links.following():
        fits.asked = sweeps
        live = fits.with_sweeps(subject, sweeps)
    else:
        live = fits.latest(subject)
    live = live or LiveFit(Fitting(loaded.matrix, loaded.cells, model, seed), fits.asked)
    fits.keep(live, subject)
    show(live)
    st.session_state[SWEEPS_KEY] = fits.in_control = live.sweeps
    controls.amount("Sweeps of each chain", 4, MAX_SWEEPS, SWEEPS_KEY, SWEEPS, step=SWEEPS)
    return live


def show(live: LiveFit | None) -> None:
    """Put a fit in view, or none, and pause the one that was."""
    earlier = st.session_state.get(IN_VIEW)
    if earlier not in (None, live):
        earlier.stop(Halt.OUT_OF_VIEW)
    if live is None:
        st.session_state.pop(IN_VIEW, None)
        return
    st.session_state[IN_VIEW] = live
    if live.halt is Halt.OUT_OF_VIEW:
        live.run_to(live.sweeps)
