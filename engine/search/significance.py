"""From a G to a p-value that allows for all the tests of a search."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import chdtrc, chdtri

from ..arrays import Floats, Integers
from .variables import Variable

MOST_SPARSITY = 0.15


def strength(g: Floats, df: Integers) -> Floats:
    """Return about the G that one degree of freedom would need for the same p-value.

    It is G − (df − 1)(1 + log(G/df)), from the χ² tail bound, and stays finite where p underflows.
    """
    return np.where(g > df, g - (df - 1) * (1 + np.log(np.maximum(g / df, 1))), g / df)


def inflation(members: list[Variable], n_rows: float, n_parameters: int) -> float:
    """Return by how much G exceeds χ² in a small sample.

    Williams's (1976) factor is 1 + Π(Σ 1/share − 1) / (6 N df), over the members' levels. It is
    capped, since it grows without bound for rare items, whose G does not. Fitting many parameters
    to few rows adds their number over N.
    """
    sparsity = 1.0
    for variable in members:
        total, smallest = variable.counts.sum(), variable.counts.min()
        if variable.scores is None:
            sparsity *= (total * (1 / variable.counts).sum() - 1) / variable.df
        else:
            sparsity *= (
                total / smallest + total / (total - smallest) - 1 if variable.n_levels == 2 else 3
            )
    return 1 + min(sparsity / (6 * n_rows), MOST_SPARSITY) + n_parameters / n_rows


@lru_cache(maxsize=1_024)
def _quantile(df: int, tail: float) -> float:
    return float(chdtri(df, tail))


@dataclass
class Correction:
    """Bonferroni's correction: pairs and triples each share half of `alpha` among all searched."""

    alpha: float
    n_pairs: int
    n_triples: int
    with_triples: bool

    def factor(self, order: int) -> int:
        """Return the number by which a p-value of this order is multiplied."""
        return max(self.n_pairs if order == 2 else self.n_triples, 1) * (1 + self.with_triples)

    def critical(self, order: int, df: int = 1) -> float:
        """Return the least G that is significant for a term of this order."""
        return _quantile(df, self.alpha / self.factor(order))

    def adjusted(self, g: float, order: int, df: int) -> float:
        """Return the adjusted p-value of a G."""
        tail = math.erfc(math.sqrt(g / 2)) if df == 1 else float(chdtrc(df, g))
        return min(tail * self.factor(order), 1.0)
