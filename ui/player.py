"""The one player of runs: play, pause, step, scrub and speed, all in the browser."""

from collections.abc import Sequence
from typing import Any

from . import links, settings
from .components import mount
from .settings import forget_when_changed

STEP = "player.step"  # the one that a link asked for


def player(
    stage: str,
    run: dict[str, Any],
    steps: int,
    start: int,
    rate: float,
    identity: str = "",
    phase_ends: Sequence[int] = (),
) -> None:
    """Show a run from step `start` on, at `rate` steps a second.

    A new run keeps its place, unless `identity` or the stage changes, or a lesson sets the page up.
    If the run has phases, whose last steps are `phase_ends`, it keeps its place in the phase.
    """
    identity = f"{stage} {identity} {links.times_followed()}"
    usual = min(start, steps)
    forget_when_changed(STEP, identity, STEP)
    if (linked := links.take("step", lambda words: range(steps + 1).index(int(words)))) is not None:
        settings.put(STEP, linked)
    start = min(settings.get(STEP, usual), steps)
    # The browser keeps the address up with the step from here on, so that the server stays idle.
    links.give("step", "" if start == usual else str(start))
    data = {
        "stage": stage,
        "run": run,
        "steps": steps,
        "start": start,
        "rate": rate,
        "identity": identity,
        "phase_ends": [*phase_ends, steps],
        "link": None if links.is_private() else {"usual": usual},
    }
    mount("player", "player", data)
