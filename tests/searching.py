"""What the tests of the search share."""

import numpy as np
import pandas as pd
from scipy.special import expit

from engine import find_interactions, read_patterns

from .conftest import ROOT

EXAMPLES = ROOT / "assets" / "examples"


def search(frame, **options):
    return find_interactions(read_patterns(frame), **options)


def found_sets(found):
    return set(map(frozenset, found.table["items"]))


def sets(*texts):
    return {frozenset(text.split()) for text in texts}


def coins(rng, rows, n, rate=0.3):
    return pd.DataFrame(rng.random((rows, n)) < rate).add_prefix("x")


def till_in_shops(seed):
    """Items that are independent within each of six shops, but for milk with bread."""
    rng = np.random.default_rng(seed)
    shop, names = rng.integers(6, size=8_000), ["milk", "bread", *(f"item {k}" for k in range(20))]
    held = rng.random((8_000, 22)) < expit(rng.normal(-2, 0.8, (6, 22))[shop])
    held[rng.random(8_000) < 0.04, :2] = True
    basket, item = np.nonzero(held)
    long = pd.DataFrame({"receipt_id": basket, "item": np.array(names)[item], "shop": shop[basket]})
    return long, pd.DataFrame(held, columns=names).assign(shop=[f"shop {k}" for k in shop])[
        held.any(axis=1)
    ]
