"""The search beside a lasso an item, and its error rates: `python -m benchmarks.interactions`.

Pass `--rscript PATH` for an R that has glmnet. Simulated data comes from ../shared/cases.
"""

import argparse
import runpy
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
from scipy.io import mmwrite

from engine import Interactions, Patterns, find_interactions, read_patterns
from engine.warm_up import warm_up

from .timing import SHARED, duration, header, process, row, shared_file

# Each item's path of penalties, the best by extended BIC, and the pairs that both ends keep.
LASSO = """
suppressMessages(library(glmnet))
x <- as(Matrix::readMM(commandArgs(TRUE)[1]), "CsparseMatrix") * 1
if (commandArgs(TRUE)[2] == "dense") x <- as.matrix(x)
kept <- matrix(FALSE, ncol(x), ncol(x))
taken <- system.time(for (i in which(Matrix::colSums(x) >= 5)) {
  path <- suppressWarnings(glmnet(x[, -i], x[, i], family = "binomial"))
  score <- deviance(path) + path$df * (log(nrow(x)) + 0.5 * log(ncol(x) - 1))
  kept[i, -i] <- path$beta[, which.min(score)] != 0
})
cat(taken[["user.self"]] + taken[["sys.self"]], t(which(kept & t(kept) & upper.tri(kept), TRUE)))
"""

Terms = set[frozenset[str]]


def terms(found: Interactions) -> Terms:
    return set(map(frozenset, found.table["items"]))


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def lasso(rscript: str, patterns: Patterns) -> tuple[float, Terms]:
    """CPU seconds with the quicker of a dense and a sparse matrix, and the pairs found."""
    runs = []
    with tempfile.TemporaryDirectory() as folder:
        rows = patterns.rows[np.repeat(np.arange(patterns.n_distinct), patterns.counts)]
        mmwrite(f"{folder}/rows.mtx", rows.astype(float))
        Path(folder, "lasso.R").write_text(LASSO)
        for storage in ("sparse", "dense"):
            command = [rscript, f"{folder}/lasso.R", f"{folder}/rows.mtx", storage]
            runs.append(subprocess.run(command, check=True, capture_output=True).stdout.split())
    taken, *ends = min(runs, key=lambda run: float(run[0]))
    names = [patterns.items[int(end) - 1].name for end in ends]
    return float(taken), set(map(frozenset, zip(names[::2], names[1::2], strict=True)))


def beside_glmnet(rscript: str, cases: Any) -> None:
    header("Input", "glmnet, pairs", "Posetile, pairs and triples", "Found: glmnet", "Posetile")
    frame, truth = cases.planted_baskets(0)
    inputs = {"groceries.csv": shared_file("patterns/groceries.csv"), "planted_baskets": frame}
    for name, source in inputs.items():
        patterns = read_patterns(source)
        theirs, their_terms = lasso(rscript, patterns)
        ours = median(cpu_seconds(partial(find_interactions, patterns)) for _ in range(5))
        found = [
            f"{len(part & truth.keys())} planted, {len(part - truth.keys())} not"
            if source is frame
            else len(part)
            for part in (their_terms, terms(find_interactions(patterns)))
        ]
        row(name, duration(theirs), f"{duration(ours)} ({theirs / ours:.0f}×)", *found)


def large_files() -> None:
    header("File", "Search", "Findings", "Whole command", "Where it stops")
    for name in ("retina.dat", "T10I4D100K.data", "bfi.csv", "LUAD_n12.csv"):
        if path := shared_file(f"patterns/{name}"):
            patterns, start = read_patterns(path), time.perf_counter()
            found = find_interactions(patterns)
            taken = time.perf_counter() - start
            whole, megabytes = process([sys.executable, "cli.py", "interactions", path])
            row(
                name,
                duration(taken),
                len(found),
                f"{duration(whole)}, {megabytes:,.0f} MB",
                found.stopped or "at the end",
            )


def search(frame: pd.DataFrame) -> Interactions:
    return find_interactions(read_patterns(frame))


def power(cases: Any) -> None:
    header("planted_baskets, seed", "Pairs", "Triples", "Not planted", "Intervals that cover θ")
    for seed in range(5):
        frame, truth = cases.planted_baskets(seed)
        found = {frozenset(r.items): r for r in search(frame).table.itertuples()}
        hits = [term for term in truth if term in found]
        counts = [
            f"{sum(len(t) == k for t in hits)} of {sum(len(t) == k for t in truth)}" for k in (2, 3)
        ]
        covered = sum(found[t].low <= truth[t] <= found[t].high for t in hits)
        row(seed, *counts, len(found) - len(hits), f"{covered} of {len(hits)}")
    header("Data", "Data sets", "All that was planted is found", "Something else is found")
    tills = ((cases.small_till(seed), {frozenset(["i0", "i1", "i2"])}) for seed in range(200))
    for name, runs in {"small_till": tills, "survey": map(cases.survey, range(200))}.items():
        pairs = [(terms(search(frame)), truth) for frame, truth in runs]
        row(
            name,
            len(pairs),
            sum(truth <= found for found, truth in pairs),
            sum(bool(found - truth) for found, truth in pairs),
        )


def false_findings(cases: Any) -> None:
    header("Nothing to find", "Data sets", "With any finding")
    variants = [{}, {"drop_empty": True}, {"spread": 0.7}, {"spread": 0.7, "drop_empty": True}]
    settings: list[tuple[dict[str, Any], int]] = [
        ({"rows": 100}, 200),
        ({"rows": 3_000}, 200),
        ({"rows": 50_000}, 60),
        ({"rows": 1_000_000}, 12),
    ]
    settings += [({"rows": 20_000, "spread": 0.7, "loadings": value}, 100) for value in (0.5, 1.0)]
    for setting, runs in settings:
        frames = (
            cases.no_interaction(seed, **variants[seed % 4] | setting) for seed in range(runs)
        )
        name = ", ".join(f"{key} = {value:,}" for key, value in setting.items())
        row(f"no_interaction, {name}", runs, sum(len(search(frame)) > 0 for frame in frames))
    surveys = (cases.survey(seed, linked=False)[0] for seed in range(200))
    row("survey", 200, sum(len(search(frame)) > 0 for frame in surveys))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rscript", help="the path of Rscript")
    parser.add_argument(
        "--errors", action="store_true", help="measure power and false findings, not speed"
    )
    options = parser.parse_args()
    if not (simulate := SHARED.parent / "cases" / "simulate.py").exists():
        sys.exit("Skipped: this needs ../shared.")
    cases = SimpleNamespace(**runpy.run_path(str(simulate)))
    warm_up()
    if options.errors:
        power(cases)
        false_findings(cases)
        return
    if options.rscript:
        beside_glmnet(options.rscript, cases)
    large_files()


if __name__ == "__main__":
    main()
