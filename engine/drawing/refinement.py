"""Laws on partitions as distributions on a poset.

Under refinement, ⊥ is all singletons, and η(π) is the probability that everything together in π
ends up together.
"""

from itertools import combinations

import numpy as np
from scipy import sparse

from ..order.containment import containment_zeta
from ..order.poset import Poset
from ..partitions.labels import partition_text
from ..partitions.laws import Law
from .drawing import Drawing


def refinement_drawing(law: Law) -> Drawing:
    """Draw a law's partitions as a poset, ordered by refinement and weighted by probability.

    One partition is below another where its pairs that are together are among the other's.
    """
    flat = law.partitions.reshape(len(law.partitions), -1)
    order = np.argsort(-flat.max(axis=1), kind="stable")
    first, second = np.array([(0, 0), *combinations(range(flat.shape[1]), 2)]).T
    together = sparse.csr_array((flat[order][:, first] == flat[order][:, second]).astype(np.int8))
    poset = Poset(
        [partition_text(labels) for labels in law.partitions[order]], containment_zeta(together)
    )
    return Drawing.of(
        poset.covers,
        dict(zip(poset.labels, law.probabilities[order].astype(float).tolist(), strict=True)),
    )
