"""What the page shows of a fit that is under way, or that was halted."""

import streamlit as st

from engine import BlockFit
from engine.inference.cells import Cells
from views import block_words, markup
from views.blocks import traces
from views.matrix_picture import Picture

from .. import record, text
from ..components import mount
from ..server.turns import WAITING
from .live import Halt, LiveFit
from .reading import LoadedMatrix

COLUMNS = [1.15, 1]  # the picture, and what is beside it


def halt_notice(live: LiveFit, fit: BlockFit | None) -> list[str]:
    """Return the words that say how far a halted fit has got."""
    cause = "The connection was lost, so the fit" if live.halt is Halt.DISCONNECTED else "The fit"
    goal = f"of {live.sweeps:,} sweeps" if live.sweeps else "sweeps, before its answer was stable"
    done = f"after {fit.sweeps:,} {goal}" if fit else "before every chain had a sample"
    return [f"{cause} stopped {done}.", markup.hint(" Continue runs the rest.")]


def show_caption(loaded: LoadedMatrix, cells: Cells) -> None:
    """Say under the picture how to read it, how its cells are modelled, and whose they are."""
    size = loaded.matrix.describe()[-1]
    text.say(
        f"The matrix is {size} Its blocks are outlined. {block_words.how_modelled(cells)}"
        f" {loaded.dataset.credit}",
        style="quiet",
    )


def show_progress(loaded: LoadedMatrix, live: LiveFit, picture: Picture, was_running: bool) -> None:
    """Show one chain's latest sample and the traces. Run the whole page once the fit ends."""
    if was_running and not live.running:
        st.rerun()
    record.restart("under way")
    latest = live.fitting.chains[0].latest
    left, right = st.columns(COLUMNS)
    with left:
        arrangement = latest.in_order().arrangement if latest else None
        mount("matrix", "matrix", picture.arranged(arrangement))
        show_caption(loaded, live.fitting.cells)
    if not was_running:
        return
    with right:
        if live.waiting:
            words = WAITING
        elif latest is None:
            words = "Searching for good first groups. A new installation first compiles its code."
        else:
            goal = f": {live.progress:.0%}" if live.sweeps else " until the answer is stable"
            words = f"Sampling groups at random{goal}. The picture follows one run (chain)."
        st.progress(live.progress, words)
        mount("traces", "traces", traces(live.fitting, live.target))
