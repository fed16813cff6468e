"""Laws on partitions as distributions on a poset.

Under refinement, ⊥ is all singletons, and η(π) is the probability that everything together in π
ends up together.
"""

from itertools import combinations
from string import ascii_lowercase

import numpy as np
from scipy import sparse

from ..arrays import Integers
from ..order.containment import containment_zeta
from ..order.poset import Poset
from ..partitions.laws import Law
from .drawing import Drawing


def refinement_drawing(law: Law) -> Drawing:
    """One partition is below another where its pairs that are together are among the other's."""
    flat = law.partitions.reshape(len(law.partitions), -1)
    order = np.argsort(-flat.max(axis=1), kind="stable")
    first, second = np.array([(0, 0), *combinations(range(flat.shape[1]), 2)]).T
    together = sparse.csr_array((flat[order][:, first] == flat[order][:, second]).astype(np.int8))
    poset = Poset([_name(labels) for labels in law.partitions[order]], containment_zeta(together))
    return Drawing.of(
        poset.covers,
        dict(zip(poset.labels, law.probabilities[order].astype(float).tolist(), strict=True)),
    )


def _name(labels: Integers) -> str:
    """`13|2` for a list, and `aab/ccb`, row by row, for an array."""
    if len(labels) == 1:
        return "|".join(
            "".join(map(str, np.flatnonzero(labels[0] == k) + 1)) for k in range(labels.max() + 1)
        )
    return "/".join("".join(ascii_lowercase[k] for k in row) for row in labels)
