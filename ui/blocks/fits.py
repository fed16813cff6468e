"""A visitor's fits. Each matrix, model and seed keeps its own, and only the one in view runs."""

from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

import pandas as pd

from engine.inference.fit import MAX_SWEEPS, Fitting
from engine.inference.schedule import FIRST_SWEEPS

from .. import controls, links, settings
from ..data.sources import Dataset, data_files
from ..state import visitor
from .choices import Modelling
from .live import Halt, LiveFit
from .reading import LoadedMatrix

MAX_FITS, MAX_CELLS = 40, 50_000_000  # beyond these, the least recently seen make room
SWEEPS_KEY = "blocks.sweeps"
UNTIL_STABLE = 0  # in the control and in links


class FitInputs(NamedTuple):
    """All that a fit depends on, except its number of sweeps."""

    dataset: Dataset
    reading: str  # with the choices of how to model the cells
    model: str
    seed: int


@dataclass
class VisitorFits:
    """The fits and model comparisons that one visitor has made."""

    kept: dict[LiveFit, FitInputs] = field(default_factory=dict)  # least recently seen first
    sweeps_asked: int | None = None  # by the visitor or a link; new fits get as many
    sweeps_shown: int | None = None  # the sweeps that the page last showed in the control
    in_view: LiveFit | None = None
    # By data set, and then by reading, seed and sweeps.
    comparisons: WeakKeyDictionary[Dataset, dict[tuple[str, int, int | None], pd.DataFrame]] = (
        field(default_factory=WeakKeyDictionary)
    )
    known_labels: WeakKeyDictionary[Dataset, bytes] = field(default_factory=WeakKeyDictionary)

    def latest(self, inputs: FitInputs) -> LiveFit | None:
        """Return the fit of these inputs that was seen last."""
        return next((live for live in reversed(self.kept) if self.kept[live] == inputs), None)

    def with_sweeps(self, inputs: FitInputs, sweeps: int | None) -> LiveFit | None:
        """Return a fit of that many sweeps: one that is kept, or else a shorter one continued."""
        candidates = [live for live, its in self.kept.items() if its == inputs]
        if exact := next((live for live in candidates if live.sweeps == sweeps), None):
            return exact
        shorter = [live for live in candidates if live.can_end_at(sweeps)]
        furthest = max(shorter, key=lambda live: live.fitting.progress(sweeps), default=None)
        if furthest:
            furthest.run_to(sweeps)
        return furthest

    def keep(self, live: LiveFit, inputs: FitInputs) -> None:
        """Keep a fit as the one seen last, and drop old ones beyond the limits."""
        self.kept.pop(live, None)
        self.kept[live] = inputs
        while len(self.kept) > 1 and (len(self.kept) > MAX_FITS or self._n_cells() > MAX_CELLS):
            del self.kept[next(iter(self.kept))]

    def drop_removed_uploads(self) -> None:
        """Drop the fits of uploads that are gone."""
        present = data_files("blocks").uploads.values()
        self.kept = {
            live: its
            for live, its in self.kept.items()
            if not its.dataset.own or its.dataset in present
        }

    def _n_cells(self) -> int:
        lists = {live.fitting.cells.listed for live in self.kept}
        return sum(len(listed.values) for listed in lists)


def visitor_fits() -> VisitorFits:
    """Return this visitor's fits."""
    state = visitor()
    state.fits = state.fits or VisitorFits()
    return state.fits


def current_fit(loaded: LoadedMatrix, modelling: Modelling, model: str, seed: int) -> LiveFit:
    """Show the control for sweeps, and return the fit to show, started if need be.

    A change in the control applies to the fit in view. Otherwise the control follows that fit,
    through Continue and through a change of matrix or model.
    """
    fits = visitor_fits()
    fits.drop_removed_uploads()
    dataset, reading = loaded.identity
    inputs = FitInputs(dataset, f"{reading}{modelling.arguments}", model, seed)
    sweeps = controls.setting(SWEEPS_KEY, UNTIL_STABLE, controls.within(0, MAX_SWEEPS))
    if sweeps != fits.sweeps_shown or links.following():
        fits.sweeps_asked = sweeps or None
        live = fits.with_sweeps(inputs, fits.sweeps_asked)
    else:
        live = fits.latest(inputs)
    live = live or LiveFit(Fitting(loaded.matrix, modelling.cells, model, seed), fits.sweeps_asked)
    fits.keep(live, inputs)
    put_in_view(live)
    fits.sweeps_shown = live.sweeps or UNTIL_STABLE
    settings.put(SWEEPS_KEY, fits.sweeps_shown)
    controls.amount(
        "Sweeps of each chain (0: until stable)",
        0,
        MAX_SWEEPS,
        SWEEPS_KEY,
        UNTIL_STABLE,
        step=FIRST_SWEEPS,
        help="A chain is one run of random moves. In a sweep, it lets every row and column choose"
        " its group again.",
    )
    return live


def put_in_view(live: LiveFit | None) -> None:
    """Put a fit in view, or none, and pause the one that was."""
    fits = visitor_fits()
    if fits.in_view is not None and fits.in_view is not live:
        fits.in_view.stop(Halt.OUT_OF_VIEW)
    fits.in_view = live
    if live is not None and live.halt is Halt.OUT_OF_VIEW:
        live.run_to(live.sweeps)
