"""The border of a family of patterns: those outside it whose immediate sub-patterns are all in."""

import numpy as np
from scipy import sparse

from ..arrays import Integers, offsets_of, owners, row_sums
from ..compiled import kernel


def border_size(family: sparse.csr_array, ceiling: Integers, next_variable: Integers) -> int:
    """Count the border without listing it: 50,000 single items have a billion pairs.

    Only possible patterns count. Item i goes up to `ceiling[i]`, and the items from i + 1 to
    `next_variable[i]` − 1 are other levels of its variable, which it cannot occur with.
    """
    offsets, items = family.indptr.astype(np.int64), family.indices.astype(np.int64)
    # Additive 64-bit hashes name x − e_i without building it. A collision is a 1-in-10⁷ event
    # at the largest poset, and would move a Bonferroni factor by a few units.
    salt = np.random.default_rng(0).integers(2**64, size=family.shape[1], dtype=np.uint64)
    hashes = row_sums(offsets, salt[items] * family.data.astype(np.uint64))
    lowered = hashes[owners(offsets)] - salt[items]

    order = np.lexsort((items, lowered))
    _, sibling_group, sizes = np.unique(lowered, return_inverse=True, return_counts=True)
    can_rise = family.data < ceiling[items]
    reachable = _count_extensions(
        offsets, items, can_rise, sibling_group, offsets_of(sizes), items[order], next_variable
    )
    lengths = np.diff(offsets)
    if (lengths == 0).any():
        reachable += int(np.count_nonzero(ceiling))
    fully_supported = row_sums(offsets, np.isin(lowered, hashes)) == lengths
    return int(reachable - np.count_nonzero(fully_supported & (lengths > 0)))


@kernel
def _count_extensions(
    offsets: Integers,
    items: Integers,
    can_rise: Integers,
    group: Integers,
    group_start: Integers,
    group_items: Integers,
    next_variable: Integers,
) -> int:
    """Count the y = x + e_i, with i at or after x's last item, whose sub-patterns are all in.

    The group of x's entry j lists, ascending, the items i for which x − e_j + e_i is in the
    family. So i must be in the group of each entry of x.
    """
    total = 0
    for x in range(len(offsets) - 1):
        groups = group[offsets[x] : offsets[x + 1]]
        if len(groups) == 0:
            continue
        last = offsets[x + 1] - 1
        shortest = groups[0]
        for g in groups:
            if (
                group_start[g + 1] - group_start[g]
                < group_start[shortest + 1] - group_start[shortest]
            ):
                shortest = g
        candidates = group_items[group_start[shortest] : group_start[shortest + 1]]
        if len(groups) == 1:
            later = len(candidates) - np.searchsorted(candidates, next_variable[items[last]])
            total += int(later) + (1 if can_rise[last] else 0)
            continue
        lowest = items[last] if can_rise[last] else items[last] + 1
        for i in candidates[np.searchsorted(candidates, lowest) :]:
            for g in groups:
                members = group_items[group_start[g] : group_start[g + 1]]
                at = np.searchsorted(members, i)
                if at == len(members) or members[at] != i:
                    break
            else:
                total += 1
    return total
