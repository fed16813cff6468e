"""Inputs and slow, plain reference computations that several test files use."""

from itertools import combinations

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from engine import Poset, Upload, read_patterns

EXAMPLE_1 = "2\n" * 3 + "4 5\n" * 2 + "1 2 4 5\n" * 4 + "3\n"
DIAMOND = [("bottom", "a"), ("bottom", "b"), ("a", "top"), ("b", "top")]


def read_text(text, name="data.csv", **options):
    return read_patterns(Upload(name, text.encode()), **options)


def counted_rows(rows, counts, **options):
    frame = pd.DataFrame(rows).add_prefix("v").assign(count=counts)
    return read_patterns(frame, layout="table", id_columns=[], count_column="count", **options)


def as_counter(patterns):
    """{frozenset of item texts: count}, which no order of rows or columns changes."""
    return {
        frozenset(patterns.items[i].text(v) for i, v in enumerate(row) if v): int(count)
        for row, count in zip(patterns.rows.toarray(), patterns.counts, strict=True)
    }


@st.composite
def posets(draw, most=9):
    """Random orders with a least element; most are not lattices."""
    n = draw(st.integers(2, most))
    pairs = [pair for pair in combinations(range(1, n), 2) if draw(st.booleans())]
    return Poset.from_covers([(0, x) for x in range(1, n)] + pairs)


vector_sets = st.integers(1, 4).flatmap(
    lambda width: st.lists(
        st.tuples(*[st.integers(0, 3)] * width), min_size=2, max_size=25, unique=True
    )
)


def dense_order(rows):
    rows = np.asarray(rows)
    return (rows[:, None] <= rows[None]).all(axis=2)
