"""The matrices that come with the app."""

from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd

from engine import Upload
from engine.arrays import Integers
from engine.inference.arrangement import Arrangement
from engine.partitions.array_models import ArrayRun
from engine.partitions.shapes import PINWHEEL
from engine.partitions.synthetic import noisy_matrix, planted_matrix

from ..data.sources import Dataset


def simulated_dataset(
    title: str, values: Integers, truth: Arrangement, credit: str = "Simulated."
) -> Dataset:
    """Return a simulated matrix as a data set that knows its true blocks."""
    frame = pd.DataFrame(values).add_prefix("c").add_prefix("r", axis=0)
    upload = Upload("simulated-matrix.csv", frame.to_csv().encode())
    return Dataset(title, lambda: upload, credit, truth=truth)


def _network(name: str, weight: str | None = None) -> Callable[[], Upload]:
    """Return a loader of the adjacency matrix of one of NetworkX's graphs."""

    @cache
    def load() -> Upload:
        import networkx as nx

        graph = getattr(nx, f"{name}_graph")()
        frame = nx.to_pandas_adjacency(graph, weight=weight)
        frame = frame.mask(np.eye(len(frame), dtype=bool))  # nobody is tied to themselves
        if "top" in graph.graph:
            frame = frame.loc[graph.graph["top"], graph.graph["bottom"]]
        return Upload(f"{name}.csv", frame.to_csv(float_format="%g").encode())

    return load


def _pinwheel() -> Dataset:
    values, rows, columns = planted_matrix(
        PINWHEEL, np.array([0.9, 0.1, 0.3, 0.5, 0.7]), 100, np.random.default_rng(0)
    )
    return simulated_dataset(
        "Pinwheel (simulated)",
        values,
        Arrangement(rows, columns, PINWHEEL),
        "Simulated: five noisy blocks in a pinwheel, shuffled.",
    )


def sampled_dataset(title: str, run: ArrayRun, seed: int) -> Dataset:
    """Return a noisy matrix whose blocks are those of a draw from an array model."""
    truth = Arrangement.sorted_by(run.labels, run.orders)
    return simulated_dataset(
        f"{title} sample (simulated)",
        noisy_matrix(run.labels, seed),
        truth,
        f"Simulated, with seed {seed}.",
    )


EXAMPLES: dict[str, Callable[[], Dataset]] = {
    "pinwheel": _pinwheel,
    "sample": lambda: sampled_dataset(
        "Tiling model", ArrayRun.of(80, 80, "tiling", 3, 2.0, 0.5, 0.0), 3
    ),
    "karate": lambda: Dataset(
        "Karate club", _network("karate_club"), "Zachary (1977), from NetworkX."
    ),
    "women": lambda: Dataset(
        "Women and events",
        _network("davis_southern_women"),
        "Davis, Gardner and Gardner (1941), from NetworkX.",
    ),
    "miserables": lambda: Dataset(
        "Les Misérables (counts)",
        _network("les_miserables", "weight"),
        "Co-appearances: Knuth (1993), from NetworkX.",
    ),
    "florence": lambda: Dataset(
        "Florentine families",
        _network("florentine_families"),
        "Breiger and Pattison (1986), from NetworkX.",
    ),
}


def _factions() -> dict[int, str]:
    import networkx as nx

    return dict(nx.karate_club_graph().nodes(data="club"))


KNOWN_LABELS = {"karate": _factions}


@cache
def examples() -> dict[str, Dataset]:
    """Return the example matrices, by their names in links."""
    return {name: make() for name, make in EXAMPLES.items()}
