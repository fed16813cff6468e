"""Reading times beside those of another checkout: `python -m benchmarks.reading FOLDER`."""

import io
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import engine

from .timing import ROOT, SHARED, duration, header, row

SIZES = (100, 5_000, 200_000)
MATRICES = ("matrices", "networks", "zoo", "simulated-network")

Case = tuple[str, str, Any]  # a title, the reading function's name, and what it is given


def simulated_tables(n: int) -> Iterator[tuple[str, str, pd.DataFrame]]:
    rng = np.random.default_rng(n)

    def words(stem: str, k: int) -> pd.Series:
        return stem + pd.Series(rng.zipf(1.3, n) % k).astype(str)

    order, goods = np.arange(n) // 4 + 1000, words("product ", max(n // 100, 20))
    till = {"order_id": order, "item": goods, "quantity": rng.integers(1, 5, n)}
    yield "till", "read_patterns", pd.DataFrame(till | {"price": goods.str.len() + 0.99})
    lists = pd.Series(goods + ";" + words("extra ", 30)).where(rng.random(n) < 0.7, goods)
    yield "lists", "read_patterns", pd.DataFrame({"id": range(n), "items": lists})
    survey = pd.DataFrame(rng.integers(1, 6, (n, 12))).add_prefix("q")
    survey = survey.mask(rng.random(survey.shape) < 0.02)
    more = {"town": words("town ", 8), "income": rng.lognormal(10, 1, n).round(2)}
    yield "survey", "read_patterns", survey.assign(**more, id=range(n))
    flags = pd.DataFrame((rng.random((n // 10, 200)) < 0.05).astype(int)).add_prefix("gene")
    yield "0/1 table", "read_patterns", flags
    nodes = rng.integers(min(n // 4, 2_000), size=(2, n))
    edges = pd.DataFrame({"source": nodes[0], "target": nodes[1]}).drop_duplicates()
    yield "edges", "read_matrix", edges.assign(weight=rng.integers(1, 9, len(edges)))
    cells = pd.DataFrame(rng.normal(size=(n // 10, 30)).round(3)).add_prefix("sample")
    yield "matrix", "read_matrix", cells.add_prefix("gene", axis=0).reset_index(names="name")


def cases() -> Iterator[Case]:
    for path in sorted([*SHARED.glob("*/*"), *(ROOT / "assets" / "examples").iterdir()]):
        if "labels" not in path.name and "classes" not in path.name:
            matrix = path.parent.name in MATRICES or path.stem in MATRICES
            yield f"{path.parent.name}/{path.name}", ["read_patterns", "read_matrix"][matrix], path
    for n in SIZES:
        for kind, function, frame in simulated_tables(n):
            title = f"simulated {kind}, {len(frame):,} rows"
            yield f"{title}, CSV", function, ("data.csv", frame.to_csv(index=False).encode())
            yield f"{title}, Parquet", function, ("data.parquet", frame.to_parquet(index=False))
            yield f"{title}, data frame", function, frame.reset_index(drop=True)
            if n == SIZES[1]:
                frame.to_excel(book := io.BytesIO(), index=False)
                yield f"{title}, workbook", function, ("data.xlsx", book.getvalue())


def in_turns(*works: Callable[[], object]) -> list[float]:
    """Return each work's best time. They take turns, so that a busy moment slows all alike."""
    rounds: list[list[float]] = []
    while len(rounds) < 10 or np.sum(rounds) < 0.6:
        rounds.append([])
        for work in works:
            start = time.perf_counter()
            work()
            rounds[-1].append(time.perf_counter() - start)
    return [min(times) for times in zip(*rounds[1:], strict=True)]


def main(checkout: Path) -> None:
    sys.path.append(str(checkout.resolve().parent))
    engines = import_module(f"{checkout.resolve().name}.engine"), engine
    header("Input", "There", "Here", "Ratio")
    ratios = []
    for title, function, data in cases():
        sources = [e.Upload(*data) if isinstance(data, tuple) else data for e in engines]
        reads = [partial(getattr(e, function), s) for e, s in zip(engines, sources, strict=True)]
        there, here = in_turns(*reads)
        ratios.append(here / there)
        row(title, duration(there), duration(here), f"{ratios[-1]:.2f}")
    low, middle, high = np.quantile(ratios, [0, 0.5, 1])
    print(f"\n{len(ratios)} inputs: ratios from {low:.2f} to {high:.2f}, median {middle:.2f}.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
