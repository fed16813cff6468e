"""Which patterns lie below which rows, coordinate by coordinate, 64 rows to a machine word.

Patterns and rows are sparse non-negative integer vectors; a set is a vector of ones. Each
condition "item i is at least v" that some pattern makes gets a bit mask over a block of rows.
The rows above a pattern are the AND of its conditions' masks.
"""

import numpy as np
from scipy import sparse

from ..arrays import Integers, offsets_of
from ..compiled import kernel, subroutine
from ..errors import TooLargeError

MAX_PAIRS = 50_000_000  # the Boolean lattice on 16 items has 43 million
BLOCK_WORDS = 64

Rows = tuple[Integers, Integers, Integers]  # offsets, items, values
Queries = tuple[Integers, Integers]  # offsets, conditions
Conditions = tuple[Integers, Integers]  # offsets by item, least values ascending


def support(patterns: sparse.csr_array, rows: sparse.csr_array, weights: Integers) -> Integers:
    """Return for each pattern x, Σ weights[r] over the rows r ≥ x. Sorted weights are quickest."""
    return _weigh_above(*_encode(patterns, rows), weights.astype(np.int64, copy=False))


def containment_zeta(patterns: sparse.csr_array) -> sparse.csc_array:
    """Return the matrix with ζ(s, x) = 1 where pattern s ≤ pattern x."""
    n = patterns.shape[0]
    encoded = _encode(patterns, patterns)
    start = offsets_of(_weigh_above(*encoded, np.ones(n, np.int64)))
    if start[-1] > MAX_PAIRS:
        raise TooLargeError(
            f"The poset would have {start[-1]:,} comparable pairs; the limit is {MAX_PAIRS:,}."
        )
    above = _list_above(*encoded, start)
    ones = np.ones(len(above), np.int8)
    return sparse.csr_array((ones, above, start.astype(np.int32)), shape=(n, n)).tocsc()


def _encode(patterns: sparse.csr_array, rows: sparse.csr_array) -> tuple[Queries, Conditions, Rows]:
    distinct, asked = np.unique(
        patterns.indices.astype(np.int64) << 32 | patterns.data, return_inverse=True
    )
    by_item = np.searchsorted(distinct >> 32, np.arange(patterns.shape[1] + 1))
    items, values = (part.astype(np.int32, copy=False) for part in (rows.indices, rows.data))
    return (
        (patterns.indptr.astype(np.int64), asked),
        (by_item, distinct & 0xFFFFFFFF),
        (rows.indptr.astype(np.int64), items, values),
    )


@subroutine
def _mask_block(masks: Integers, conditions: Conditions, rows: Rows, first: int) -> None:
    """Fill each condition's mask for the block that starts at row `first`; the last is "any"."""
    by_item, least = conditions
    offsets, items, values = rows
    masks[:] = 0
    for r in range(min(64 * masks.shape[1], len(offsets) - 1 - first)):
        word, bit = r >> 6, np.uint64(1) << np.uint64(r & 63)
        masks[-1, word] |= bit
        for at in range(offsets[first + r], offsets[first + r + 1]):
            low, high = by_item[items[at]], by_item[items[at] + 1]
            if high - low > 1:
                low += max(np.searchsorted(least[low:high], values[at], "right") - 1, 0)
            if low < high and least[low] <= values[at]:
                masks[low, word] |= bit
    for item in range(len(by_item) - 1):  # meeting a condition meets the item's weaker ones
        for weaker in range(by_item[item + 1] - 2, by_item[item] - 1, -1):
            for word in range(masks.shape[1]):
                masks[weaker, word] |= masks[weaker + 1, word]


@subroutine
def _intersect(hits: Integers, masks: Integers, queries: Queries, x: int) -> bool:
    """Set `hits` to the block's rows above pattern x, and say whether there are any."""
    offsets, asked = queries
    for word in range(len(hits)):
        hits[word] = masks[-1, word]
    for at in range(offsets[x], offsets[x + 1]):
        condition, any_hit = asked[at], np.uint64(0)
        for word in range(len(hits)):
            hits[word] &= masks[condition, word]
            any_hit |= hits[word]
        if not any_hit:
            return False
    return True


@subroutine
def _count_bits(word: np.uint64) -> np.int64:
    """Count a word's set bits, by the idiom that the compiler turns into one instruction."""
    word -= (word >> np.uint64(1)) & np.uint64(0x5555555555555555)
    pairs = np.uint64(0x3333333333333333)
    word = (word & pairs) + ((word >> np.uint64(2)) & pairs)
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return np.int64((word * np.uint64(0x0101010101010101)) >> np.uint64(56))


@subroutine
def _set_bits(hits: Integers, first: int, found: Integers) -> int:
    """Write the rows that `hits` marks to `found`, and return how many they are."""
    count = 0
    for word in range(len(hits)):
        left = hits[word]
        while left:
            less = left - np.uint64(1)
            found[count] = first + 64 * word + _count_bits(~left & less)
            count += 1
            left &= less
    return count


@subroutine
def _scratch(conditions: Conditions, rows: Rows) -> tuple[Integers, Integers]:
    words = min(BLOCK_WORDS, len(rows[0]) // 64 + 1)
    return np.empty((len(conditions[1]) + 1, words), np.uint64), np.empty(words, np.uint64)


@kernel
def _weigh_above(
    queries: Queries, conditions: Conditions, rows: Rows, weights: Integers
) -> Integers:
    masks, hits = _scratch(conditions, rows)
    block = 64 * len(hits)
    found = np.empty(block, np.int32)
    totals = np.zeros(len(queries[0]) - 1, np.int64)
    for first in range(0, len(weights), block):
        _mask_block(masks, conditions, rows, first)
        all_equal = (weights[first : first + block] == weights[first]).all()
        for x in range(len(totals)):
            if not _intersect(hits, masks, queries, x):
                continue
            total = np.int64(0)
            if all_equal:
                for word in range(len(hits)):
                    total += _count_bits(hits[word])
                total *= weights[first]
            else:
                for at in range(_set_bits(hits, first, found)):
                    total += weights[found[at]]
            totals[x] += total
    return totals


@kernel
def _list_above(queries: Queries, conditions: Conditions, rows: Rows, start: Integers) -> Integers:
    masks, hits = _scratch(conditions, rows)
    above = np.empty(start[-1], np.int32)
    cursor = start[:-1].copy()
    for first in range(0, len(rows[0]) - 1, 64 * len(hits)):
        _mask_block(masks, conditions, rows, first)
        for x in range(len(cursor)):
            if _intersect(hits, masks, queries, x):
                cursor[x] += _set_bits(hits, first, above[cursor[x] :])
    return above
