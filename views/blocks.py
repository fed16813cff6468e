"""The chains' traces."""

import math
from typing import Any

from ._engine import SWEEPS_PER_ROUND, Fitting
from .numerals import number_text
from .theme import BLOCK_COLOURS

MAX_TRACE = 120


def traces(fitting: Fitting, sweeps: int) -> dict[str, Any]:
    """Return the `traces` component's data: each chain's log likelihood and number of blocks over
    its first `sweeps` sweeps."""
    every = 1 + sweeps // (SWEEPS_PER_ROUND * MAX_TRACE)
    chains = [chain.trace[: -(-sweeps // SWEEPS_PER_ROUND) : every] for chain in fitting.chains]
    is_network = fitting.cells.one_partition
    panels = []
    logs = [[point.log_likelihood for point in chain] for chain in chains]
    counts: list[list[float]] = [
        [math.isqrt(point.n_blocks) if is_network else point.n_blocks for point in chain]
        for chain in chains
    ]
    for title, lines in [("log likelihood", logs), ("groups" if is_network else "blocks", counts)]:
        later = [value for line in lines for value in line[len(line) // 8 :]] or [0]
        low, high = min(later), max(later)
        panels.append(
            {
                "title": title,
                "lines": lines,
                "low": low,
                "high": high,
                "ends": [number_text(end, 4) for end in (low, high)],
            }
        )
    return {
        "panels": panels,
        "length": sweeps / (SWEEPS_PER_ROUND * every),
        "sweeps": sweeps,
        "colours": BLOCK_COLOURS,
    }
