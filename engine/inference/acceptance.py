"""How often each kind of move was proposed, and how often accepted.

A sampler lists its moves in an enumeration numbered from 0, and keeps a row of counts for each.
"""

from enum import Enum

import numpy as np
import pandas as pd

from ..arrays import Integers
from ..compiled import inlined

PROPOSED, ACCEPTED = range(2)


def new_counts(moves: type[Enum]) -> Integers:
    """Return counts of zero for some moves."""
    return np.zeros((len(moves), 2), np.int64)


@inlined
def count_moves(counts: Integers, move: Enum, accepted: int, proposed: int) -> None:
    """Count several proposals of one move."""
    counts[move.value, PROPOSED] += proposed
    counts[move.value, ACCEPTED] += accepted


@inlined
def count_move(counts: Integers, move: Enum, accepted: bool) -> None:
    """Count one proposal."""
    count_moves(counts, move, int(accepted), 1)


def acceptance_table(moves: type[Enum], counts: Integers) -> pd.DataFrame:
    """Return a row for each move: its name, its counts, and their ratio or NaN."""
    table = pd.DataFrame(
        {
            "move": [move.name.lower().replace("_", " ") for move in moves],
            "proposed": counts[:, PROPOSED],
            "accepted": counts[:, ACCEPTED],
        }
    )
    return table.assign(rate=table["accepted"] / table["proposed"])
