"""File to table beside the authors' program: `python -m benchmarks.decompose --peer PATH`."""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import median

import numpy as np

from engine import decompose, read_patterns

from .timing import duration, header, process, row, seconds, shared_file, versus


def write_dense(path: Path, variables: int = 12, rows: int = 200_000) -> Path:
    """Simulated: correlated through one Gaussian factor, weakly enough that every pattern
    occurs."""
    rng = np.random.default_rng(0)
    present = rng.normal(size=(rows, variables)) + 0.35 * rng.normal(size=(rows, 1)) > 0
    path.write_text("".join(" ".join(map(str, np.flatnonzero(r))) + "\n" for r in present))
    return path


def compare(path: Path, sigma: float, peer: str | None, timeout: float) -> None:
    theirs = float("inf")
    if peer:
        command = [peer, "-i", path, "-s", f"{sigma:.8f}"]
        theirs = process(command, timeout)[0]
        if theirs < 5:
            theirs = median(process(command)[0] for _ in range(5))
    patterns = read_patterns(path)
    whole = seconds(lambda: decompose(read_patterns(path), sigma, "pool"), 9)
    again = seconds(lambda: decompose(patterns, sigma, "pool"), 9)
    ours = [sys.executable, "cli.py", "decompose", path, "--sigma", sigma, "--rare", "pool"]
    with tempfile.TemporaryDirectory() as cache:
        first, _ = process(ours, environment={"NUMBA_CACHE_DIR": cache})
        later, memory = process(ours, environment={"NUMBA_CACHE_DIR": cache})
    row(
        f"{path.name}, σ = {sigma:.6f}",
        f"{len(decompose(patterns, sigma, 'pool').poset):,}",
        duration(theirs) if peer else "not run",
        versus(theirs, whole),
        versus(theirs, again),
        f"{duration(later)}, {memory:.0f} MB",
        duration(first),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", help="the built `decomp` program")
    parser.add_argument("--timeout", type=float, default=60, help="seconds allowed to the peer")
    options = parser.parse_args()
    header("Input", "Elements", "decomp", "File to table", "New σ", "Command", "Its first run")
    for name, sigma in [("T10I4D100K.data", 1e-4), ("retina.dat", 7e-6), ("T10I4D100K.data", 2e-5)]:
        if path := shared_file(f"patterns/{name}"):
            compare(path, sigma, options.peer, options.timeout)
    with tempfile.TemporaryDirectory() as folder:
        compare(write_dense(Path(folder, "dense.txt")), 4e-6, options.peer, options.timeout)


if __name__ == "__main__":
    main()
