"""The one player of runs: play, pause, step, scrub and speed, all in the browser."""

from typing import Any

from . import links
from .components import mount


def player(
    stage: str, run: dict[str, Any], steps: int, start: int, rate: float, story: str = ""
) -> None:
    """`rate` is in steps a second. A new run keeps its place, unless `story` or the stage
    changes, or a lesson sets the page up."""
    data = {"stage": stage, "run": run, "steps": steps, "start": min(start, steps), "rate": rate}
    mount("player", "player", data | {"story": f"{stage} {story} {links.followed()}"})
