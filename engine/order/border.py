"""The border of a family of patterns: those outside it whose immediate sub-patterns are all in."""

import numpy as np
from scipy import sparse

from ..arrays import Integers, offsets_of, owners, row_sums
from ..compiled import kernel


class Border:
    """The possible patterns outside a family whose immediate sub-patterns are all in it.

    Item i goes up to `ceiling[i]`, and the items from i + 1 to `next_variable[i]` − 1 are other
    levels of its variable, which it cannot occur with.
    """

    def __init__(
        self, family: sparse.csr_array, ceiling: Integers, next_variable: Integers
    ) -> None:
        self.family, self.ceiling = family, ceiling
        offsets, items = family.indptr.astype(np.int64), family.indices.astype(np.int64)
        self.salt = salt_for(family.shape[1])
        self.hashes = additive_hashes(family, self.salt)
        lowered = self.hashes[owners(offsets)] - self.salt[items]
        order = np.lexsort((items, lowered))
        _, sibling_group, sizes = np.unique(lowered, return_inverse=True, return_counts=True)
        can_rise = family.data < ceiling[items]
        self._index = (
            offsets,
            items,
            can_rise,
            sibling_group,
            offsets_of(sizes),
            items[order],
            next_variable,
        )
        lengths = np.diff(offsets)
        self._empty = np.flatnonzero(lengths == 0)
        fully_supported = row_sums(offsets, np.isin(lowered, self.hashes)) == lengths
        self._n_inside = int(np.count_nonzero(fully_supported & (lengths > 0)))
        self._n_extensions = _extensions(*self._index, np.empty((0, 2), np.int64))

    @property
    def size(self) -> int:
        """The number of patterns, counted without listing: 50,000 single items have a billion
        pairs.
        """
        n_single = len(self._empty) * int(np.count_nonzero(self.ceiling))
        return int(self._n_extensions) + n_single - self._n_inside

    def patterns(self) -> sparse.csr_array:
        """List the border, a row a pattern."""
        found = np.empty((self._n_extensions, 2), np.int64)
        _extensions(*self._index, found)
        singles = [(x, i) for x in self._empty for i in np.flatnonzero(self.ceiling)]
        parent, item = np.vstack([found, np.array(singles, np.int64).reshape(-1, 2)]).T
        outside = ~np.isin(self.hashes[parent] + self.salt[item], self.hashes)
        parent, item = parent[outside], item[outside]
        steps = (np.ones(len(item), np.int32), item, np.arange(len(item) + 1))
        return self.family[parent] + sparse.csr_array(steps, (len(item), self.family.shape[1]))


def salt_for(n_items: int) -> Integers:
    """Return a fixed random 64-bit number for each item, for `additive_hashes`."""
    return np.random.default_rng(0).integers(2**64, size=n_items, dtype=np.uint64)


def additive_hashes(rows: sparse.csr_array, salt: Integers) -> Integers:
    """Hash each pattern as Σ x_i·salt_i modulo 2⁶⁴, which names x − e_i without building it.

    Even among millions of patterns, a collision has a chance of under one in a million.
    """
    return row_sums(rows.indptr, salt[rows.indices] * rows.data.astype(np.uint64))


@kernel
def _extensions(
    offsets: Integers,
    items: Integers,
    can_rise: Integers,
    group: Integers,
    group_start: Integers,
    group_items: Integers,
    next_variable: Integers,
    found: Integers,
) -> int:
    """Count the y = x + e_i, with i at or after x's last item, whose sub-patterns are all in.
    Unless `found` is empty, write each (x, i) to it.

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
            later = candidates[np.searchsorted(candidates, next_variable[items[last]]) :]
            n = len(later) + (1 if can_rise[last] else 0)
            for k in range(n if len(found) else 0):
                found[total + k, 0] = x
                found[total + k, 1] = later[k] if k < len(later) else items[last]
            total += n
            continue
        lowest = items[last] if can_rise[last] else items[last] + 1
        for i in candidates[np.searchsorted(candidates, lowest) :]:
            for g in groups:
                members = group_items[group_start[g] : group_start[g + 1]]
                at = np.searchsorted(members, i)
                if at == len(members) or members[at] != i:
                    break
            else:
                if len(found):
                    found[total, 0], found[total, 1] = x, i
                total += 1
    return total
