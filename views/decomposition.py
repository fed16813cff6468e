"""A decomposition as a Hasse diagram of its strongest patterns.

A pattern goes by its index in `full_table`: a kept one by its position in the poset, and a rare one
by a number past those. A `ranking` lists such indices, strongest first.
"""

from typing import Any

import numpy as np
import pandas as pd

from . import hasse
from ._engine import Decomposition, Integers, Interactions

STARRED, INDIRECT = "★ yes", "only here"
MAX_CHECKED = 500
MAX_BORDER_DRAWN = 6
LEVEL_HEIGHT, MAX_HEIGHT = 33, 520  # pixels


def verdicts(result: Decomposition, found: Interactions | None) -> pd.Series:
    """Return a word for each row of `full_table`.

    With a search of the whole file, an interaction among these few items is starred only if it
    holds given the others too.
    """
    table = result.full_table
    indirect = pd.Series(False, table.index)
    if found is not None and not found.stopped:
        column = {part: name for name, parts in found.columns.items() for part in parts}
        direct = set(map(frozenset, found.table["items"]))
        for x in result.interactions.index[:MAX_CHECKED]:
            indirect[x] = frozenset(column.get(v) for v in result.variables_in(x)) not in direct
    cases = {
        "–": table.index == 0,
        "unknown": table["theta"].isna(),
        INDIRECT: indirect,
        STARRED: table["interaction"],
        "not pure": ~table["pure"],
        "one item": np.append(
            result.kept.order < 2, np.zeros(len(table) - len(result.poset), bool)
        ),
    }
    words = pd.array([*cases, "no"], dtype="str")
    return pd.Series(
        words.take(np.select(list(cases.values()), range(len(cases)), len(cases))), table.index
    )


def highlights(result: Decomposition, words: pd.Series, x: int | None) -> hasse.Highlights:
    """Star the interactions among the `words` of `verdicts`, and light the sets of pattern x."""
    marked = words.index[words == STARRED].tolist()
    if x is not None and x >= len(result.poset):
        return hasse.Highlights(x, [*result.below_border(x).tolist(), x], marked=marked)
    return hasse.Highlights.around(result.poset, x, marked=marked)


def kept_in_view(result: Decomposition, ranking: Integers, only_these: bool = False) -> Integers:
    """Choose the kept patterns to draw: the strongest, with all that lies below them."""
    kept = ranking[ranking < len(result.poset)]
    if not len(kept):
        return np.arange(1)
    return hasse.strongest(result.poset, kept, result.kept.rows.sum(axis=1), only_these)


def rare_in_view(result: Decomposition, ranking: Integers, x: int | None = None) -> list[int]:
    """Choose the rare patterns to draw: the strongest few, and x if it is one."""
    n = len(result.poset)
    strongest = ranking[ranking >= n][:MAX_BORDER_DRAWN].tolist()
    return [k for k in dict.fromkeys([*strongest, x]) if k and k >= n]


def scene_of(result: Decomposition, kept: Integers, rare: list[int]) -> hasse.Scene:
    """Lay out some kept and some rare patterns."""
    if not rare:
        return hasse.scene_of(result.poset, kept)
    border = {k: (result.full_table["pattern"][k], result.below_border(k)) for k in rare}
    return hasse.scene_with_border(result.poset, kept, border)


def diagram(
    result: Decomposition,
    scene: hasse.Scene,
    quantity: str,
    lit: hasse.Highlights,
    least_height: int,
) -> dict[str, Any]:
    """Return the `hasse` component's data, coloured by a column of `full_table`."""
    table = result.full_table
    values = table[quantity].reindex(range(table.index[-1] + 1)).to_numpy()
    needed = LEVEL_HEIGHT * len(np.unique(scene.points[:, 1]))
    return hasse.diagram(scene, quantity, values, lit, min(max(least_height, needed), MAX_HEIGHT))


def caption(result: Decomposition, scene: hasse.Scene) -> str:
    """Say how a pattern reads if it is a tuple, and how much is drawn if that is not all."""
    poset, words = result.poset, ""
    if str(poset.labels[-1]).startswith("("):
        names = ", ".join(item.name for item in result.kept.patterns.items)
        words += f" A pattern reads ({names})."
    if (n_drawn := len(scene.shown) - len(scene.rare)) < len(poset):
        words += (
            f" Drawn: the strongest with all below them, {n_drawn:,} of {len(poset):,} elements."
        )
    return words
