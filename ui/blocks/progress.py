"""What the page shows of a fit that is under way, or that was halted."""

import streamlit as st

from engine import BlockFit
from views import markup
from views.blocks import Picture, traces

from .. import record
from ..components import mount
from ..server.turns import WAITING
from .live import Halt, LiveFit

COLUMNS = [1.15, 1]  # the picture, and what is beside it


def halt_notice(live: LiveFit, fit: BlockFit | None) -> list[str]:
    """Return the words that say how far a halted fit has got."""
    cause = "The connection was lost, so the fit" if live.halt is Halt.DISCONNECTED else "The fit"
    done = (
        f"after {fit.sweeps:,} of {live.sweeps:,} sweeps"
        if fit
        else "before every chain had a sample"
    )
    return [f"{cause} stopped {done}.", markup.hint(" Continue runs the rest.")]


def show_progress(live: LiveFit, picture: Picture, was_running: bool) -> None:
    """Show one chain's latest sample and the traces. Run the whole page once the fit ends."""
    if was_running and not live.running:
        st.rerun()
    record.restart("under way")
    latest = live.fitting.chains[0].latest
    left, right = st.columns(COLUMNS)
    with left:
        arrangement = latest.in_order().arrangement if latest else None
        mount("matrix", "matrix", picture.arranged(arrangement))
    if not was_running:
        return
    with right:
        if live.waiting:
            words = WAITING
        elif latest is None:
            words = "Starting. A new installation first compiles the samplers, for about a minute."
        else:
            words = f"Sampling: {live.progress:.0%}. The picture follows one chain."
        st.progress(live.progress, words)
        mount("traces", "traces", traces(live.fitting, live.sweeps))
