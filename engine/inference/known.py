"""A fit's groups beside classes that were known before."""

import csv
from collections.abc import Mapping
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import entr
from scipy.stats import hypergeom

from ..arrays import Integers
from ..english import counted
from ..errors import InputError
from ..partitions.labels import adjusted_rand_index
from ..summary import Summarised
from .posterior import BlockFit

MAX_CLASSES = 1_000


@dataclass(frozen=True, eq=False)
class LabelComparison(Summarised):
    """What `compare_labels` returns.

    Attributes:
        side: "row" or "column", whichever has more of the labels; "node" in a network.
        classes: The known class of each of that side's lines, or None.
        table: The number of lines in each group (a row) and known class (a column).
        adjusted_rand_index: 1 if groups and classes are the same, and about 0 by chance.
        adjusted_mutual_information: Likewise; it minds less if a class is split in several groups.
    """

    side: str
    classes: pd.Series = field(repr=False)
    table: pd.DataFrame = field(repr=False)
    adjusted_rand_index: float
    adjusted_mutual_information: float

    def describe(self) -> list[str]:
        n_known = int(self.classes.count())
        part = f"{n_known:,} of " * (n_known < len(self.classes))
        return [
            f"The groups agree with the known labels of {part}"
            f"{counted(len(self.classes), self.side)} at {self.adjusted_rand_index:z.2f} (adjusted"
            " Rand index: 1 is perfect, 0 is chance).",
            "The adjusted mutual information, which minds less if a class is split, is"
            f" {self.adjusted_mutual_information:z.2f}.",
        ]


def compare_labels(fit: BlockFit, known: Mapping[Any, Any] | pd.Series) -> LabelComparison:
    """Compare a fit's groups with known classes of its rows, its columns or its nodes.

    Args:
        fit: What `fit_blocks` or `coarsen` returned.
        known: A class for each of some labels. Labels are matched as text.

    Returns:
        The table of groups against classes, and two measures of their agreement.

    Raises:
        InputError: If fewer than two labels are in the matrix, or one has two classes.

    Example:
        >>> import networkx as nx
        >>> from posetile.engine import compare_labels, fit_blocks
        >>> graph = nx.karate_club_graph()
        >>> found = compare_labels(fit_blocks(graph).coarsen(2), dict(graph.nodes(data="club")))
        >>> found.adjusted_rand_index > 0.7
        True
    """
    given = pd.Series(known).dropna()
    pairs = pd.DataFrame({"label": given.index.map(str), "class": given.map(str).to_numpy()})
    pairs = pairs.drop_duplicates()
    if (twice := pairs["label"].duplicated()).any():
        raise InputError(f"“{pairs['label'][twice].iloc[0]}” has two known classes. Keep one.")
    members = fit.members
    members["class"] = members["label"].map(pairs.set_index("label")["class"])
    side = str(members.groupby("side", sort=False)["class"].count().idxmax())
    members = members[members["side"] == side]
    matched = members.dropna()
    if len(matched) < 2:
        raise InputError(
            "The known labels name fewer than two of the matrix's rows or columns. Give names"
            f" such as “{members['label'].iloc[0]}”, each with its class."
        )
    if matched["class"].nunique() > MAX_CLASSES:
        raise InputError(f"There are over {MAX_CLASSES:,} known classes. Check their column.")
    table = pd.crosstab(matched["group"], matched["class"])
    rand = adjusted_rand_index(matched["group"], matched["class"])
    classes = members.set_index("label")["class"]
    return LabelComparison(side, classes, table, rand, adjusted_information(table.to_numpy()))


def read_labels(source: bytes | str) -> pd.Series:
    """Read a CSV file, or its bytes, with a name and its class in each row.

    A header is a name like any other, and matches nothing.
    """
    try:
        content = source if isinstance(source, bytes) else Path(source).read_bytes()
        table = pd.read_csv(
            BytesIO(content), sep=None, engine="python", header=None, dtype=str, na_filter=False
        )
    except (OSError, ValueError, csv.Error):
        table = pd.DataFrame()
    if table.shape[1] < 2:
        raise InputError(
            "The known labels could not be read. Give a UTF-8 CSV file with names in its first"
            " column, and their classes in the second."
        )
    names, classes = (table[column].str.strip().str.removeprefix("\ufeff") for column in (0, 1))
    return classes.set_axis(names).replace("", None)


def adjusted_information(table: Integers) -> float:
    """Return (I − E I) / ((H₁ + H₂)/2 − E I), where E is over shuffles of one partition.

    Source: Vinh, Epps and Bailey (2010), with the arithmetic mean as in scikit-learn.
    """
    n = int(table.sum())
    down, across = table.sum(axis=1), table.sum(axis=0)
    entropies = entr(down / n).sum() + entr(across / n).sum()
    joint_by_chance = 0.0
    for a, n_rows in zip(*np.unique(down, return_counts=True), strict=True):
        for b, n_columns in zip(*np.unique(across, return_counts=True), strict=True):
            mean = a * b / n
            reach = 10 * np.sqrt(mean) + 20  # the law has no mass further out
            counts = np.arange(int(max(mean - reach, 0)), int(min(mean + reach, a, b)) + 1)
            chances = np.exp(hypergeom.logpmf(counts, n, a, b))
            joint_by_chance += n_rows * n_columns * (chances @ entr(counts / n))
    attainable = joint_by_chance - entropies / 2
    gained = joint_by_chance - entr(table / n).sum()
    return float(gained / attainable) if attainable > 1e-12 else 1.0
