"""The matrices that come with the app."""

from collections.abc import Callable, Mapping
from functools import cache

import numpy as np
import pandas as pd

from engine import Upload
from engine.arrays import Integers
from engine.inference.arrangement import Arrangement
from engine.inference.known import read_labels
from engine.partitions.array_models import ArrayRun
from engine.partitions.shapes import PINWHEEL
from engine.partitions.synthetic import noisy_matrix, planted_matrix
from views.assets import ASSETS

from ..data.sources import Dataset

OPENING = "zoo"  # for a visitor who comes with no link
FOR_TILINGS = ("pinwheel", "sample", "women")  # links to these mean the tiling model, unless told


def simulated_dataset(title: str, values: Integers, truth: Arrangement, story: str) -> Dataset:
    """Return a simulated matrix as a data set that knows its true blocks."""
    frame = pd.DataFrame(values).add_prefix("c").add_prefix("r", axis=0)
    upload = Upload("simulated-matrix.csv", frame.to_csv().encode())
    return Dataset(title, lambda: upload, "Simulated.", truth=truth, story=story)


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
        "We simulated five noisy blocks in the shape of a pinwheel, and shuffled the rows and"
        " columns. Can the blocks be found again?",
    )


def _noise() -> Dataset:
    values = np.random.default_rng(0).integers(2, size=(101, 15))
    return simulated_dataset(
        "Pure noise (simulated)",
        values,
        Arrangement.grid(*(np.zeros(n, np.int64) for n in values.shape)),
        "We simulated a matrix as large as the zoo, with a toss of a fair coin in every cell. Will"
        " the model see groups that are not there?",
    )


def _zoo() -> Dataset:
    return Dataset(
        "Zoo animals",
        lambda: Upload("zoo.csv", (ASSETS / "examples" / "zoo.csv").read_bytes()),
        "Forsyth's Zoo data (UCI, CC BY 4.0), without the number of legs.",
        story="For 101 animals, we know which of 15 features each has. Can a model that knows no"
        " biology find the mammals, the birds and the fish?",
    )


def sampled_dataset(title: str, run: ArrayRun, seed: int) -> Dataset:
    """Return a noisy matrix whose blocks are those of a draw from an array model."""
    truth = Arrangement.sorted_by(run.labels, run.orders)
    return simulated_dataset(
        f"{title} sample (simulated)",
        noisy_matrix(run.labels, seed),
        truth,
        f"We drew blocks from the model with seed {seed}, and simulated noisy cells in them.",
    )


EXAMPLES: dict[str, Callable[[], Dataset]] = {
    "pinwheel": _pinwheel,
    "zoo": _zoo,
    "noise": _noise,
    "sample": lambda: sampled_dataset(
        "Tiling model", ArrayRun.of(80, 80, "tiling", 3, 2.0, 0.5, 0.0), 3
    ),
    "karate": lambda: Dataset(
        "Karate club",
        _network("karate_club"),
        "Zachary (1977), from NetworkX.",
        story="A 1 marks two friends among the 34 members of a karate club. The club later split in"
        " two. Do the friendships foretell who went where?",
    ),
    "women": lambda: Dataset(
        "Women and events",
        _network("davis_southern_women"),
        "Davis, Gardner and Gardner (1941), from NetworkX.",
        story="A 1 says that one of 18 women went to one of 14 social events in a small town.",
    ),
    "miserables": lambda: Dataset(
        "Les Misérables (counts)",
        _network("les_miserables", "weight"),
        "Co-appearances: Knuth (1993), from NetworkX.",
        story="Each cell counts the chapters in which two of the novel's characters both appear.",
    ),
    "florence": lambda: Dataset(
        "Florentine families",
        _network("florentine_families"),
        "Breiger and Pattison (1986), from NetworkX.",
        story="A 1 marks a marriage between two of 15 leading families of Renaissance Florence.",
    ),
}


def _factions() -> dict[int, str]:
    import networkx as nx

    return dict(nx.karate_club_graph().nodes(data="club"))


KNOWN_LABELS: dict[str, Callable[[], Mapping[int, str] | pd.Series]] = {
    "karate": _factions,
    "zoo": lambda: read_labels(str(ASSETS / "examples" / "zoo-classes.csv")),
}


@cache
def examples() -> dict[str, Dataset]:
    """Return the example matrices, by their names in links."""
    return {name: make() for name, make in EXAMPLES.items()}
