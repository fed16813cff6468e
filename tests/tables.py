"""Simulated surveys and tills, and ways to read them, for the tests of the reader."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest

from engine import AmbiguousFileError

from .helpers import read_text

GOODS = ["Brot", "Milch", "Eier", "Bier", "Saft", "Reis", "Salz", "Tee"]


def read(frame, **options):
    return read_text(frame.to_csv(index=False), **options)


def answers(frame):
    """The question's text, and the patterns that each of its answers gives."""
    with pytest.raises(AmbiguousFileError) as asked:
        read(frame)
    choices = [
        {k: 1000 if v is ... else v for k, v in a.options.items()} for a in asked.value.answers
    ]
    return str(asked.value), [read(frame, **options) for options in choices]


def survey(n=300, seed=0, /, **more):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({name: rng.choice(["yes", "no"], n) for name in ("car", "pet", "gym")})
    return frame.assign(**{k: v(rng, n) if callable(v) else v for k, v in more.items()})


def till(n=120, seed=0):
    rng = np.random.default_rng(seed)
    baskets = [rng.choice(GOODS, rng.integers(1, 5), replace=False).tolist() for _ in range(n)]
    rows = pd.DataFrame(
        [(k, good) for k, b in enumerate(baskets) for good in b], columns=["k", "x"]
    )
    return rows.k, rows.x, Counter(map(frozenset, baskets))
