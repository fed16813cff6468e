"""A full table's information, order by order."""

from typing import Any

import numpy as np
import pandas as pd

from ..errors import require_whole
from ..levels import LEVEL
from ..progress import Progress
from .loglinear import LogLinearFit, fit_free, table_of
from .sparse_tests import Test


def by_order(
    patterns: Any, max_order: int | None = None, progress: Progress | None = None
) -> pd.DataFrame:
    """Split a full table's information by order, fitting R_k with θ = 0 above order k.

    Args:
        patterns: from `read_patterns`, or anything that it reads.
        max_order: the last order to fit; by default all.
        progress: called with a few words on each step.

    Returns:
        A row for each order from 0. `gain` is KL[R_k,R_{k−1}]. The `deviance` 2N·KL[P,R_k] has its
        `df`, its `p_value` and its size by `chance`. `g`, `g_df`, `g_p_value` and `g_chance` are
        the same for order k itself, given those below. A p-value is NaN where rows are too few.

    Example:
        >>> from posetile.engine import by_order
        >>> by_order("assets/examples/substances.csv")["deviance"].round(1).tolist()
        [2851.5, 1286.0, 0.4, 0.0]

    Source: the complete hierarchy in Sugiyama, Nakahara and Tsuda (2016).
    """
    table = table_of(patterns)
    if max_order is not None:
        require_whole("max_order", max_order)
    orders, rows = np.bitwise_count(table.involved), []
    smaller: LogLinearFit | None = None
    for k in range(min(max_order or len(table.shape), len(table.shape)) + 1):
        fit = fit_free(table, orders <= k, smaller, progress, f"Order {k}")
        below = smaller or fit
        g = max(below.deviance - fit.deviance, 0.0)
        step = smaller.test_against(fit) if smaller else Test(p_value=1.0, expected=0.0)
        rows.append(
            {
                "order": k,
                "gain": g / (2 * table.n),
                "deviance": fit.deviance,
                "df": fit.df,
                "p_value": fit.p_value,
                "g": g,
                "g_df": below.df - fit.df,
                "g_p_value": step.p_value,
                "chance": fit.deviance_test.expected,
                "g_chance": step.expected,
            }
        )
        smaller = fit
    return pd.DataFrame(rows)


def share_of_pairs(orders: pd.DataFrame) -> float | None:
    """Return the share of all dependence that order 2 explains; None unless there is a significant
    one.

    Pairs' G and the deviance that they leave are each taken less what chance gives, since a small
    sample leaves a large deviance even where pairs explain everything.

    Args:
        orders: the table from `by_order`.

    Returns:
        A share from 0 to 1, or None.

    Example:
        >>> from posetile.engine import by_order, share_of_pairs
        >>> round(share_of_pairs(by_order("assets/examples/titanic.csv")), 2)
        0.91

    Source: the gains are those of the complete hierarchy in Sugiyama, Nakahara and Tsuda (2016).
    """
    if len(orders) < 3 or not np.fmin(orders["p_value"][1], orders["g_p_value"][2]) <= LEVEL / 4:
        return None
    pairs, rest = (
        max(orders[g][2] - orders[chance][2], 0.0)
        for g, chance in (("g", "g_chance"), ("deviance", "chance"))
    )
    return float(pairs / (pairs + rest)) if pairs + rest > 0 else None
