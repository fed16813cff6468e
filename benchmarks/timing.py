"""What the benchmarks share: timing, peak memory and Markdown tables."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared" / "data"
# A child's peak memory starts from its parent's, so the parent has to be a small one.
MEASURE = """
import resource, subprocess, sys, threading, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[2:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
limit = threading.Timer(float(sys.argv[1]), child.terminate)
limit.start()
status = child.wait()
taken = time.perf_counter() - start
limit.cancel()
assert status in (0, -15), f"{sys.argv[2:]} ended with status {status}"
print("inf" if status else taken, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def seconds(work: Callable[[], object], repeats: int = 5, warm: bool = True) -> float:
    """The median time, after one untimed run if `warm`."""
    if warm:
        work()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times)


def process(
    arguments: Sequence[object], timeout: float = 600, environment: Mapping[str, str] | None = None
) -> tuple[float, float]:
    """Seconds and peak megabytes of a command. Infinite seconds if it had to be stopped."""
    report = subprocess.run(
        [sys.executable, "-c", MEASURE, str(timeout), *map(str, arguments)],
        cwd=ROOT,
        env=os.environ | dict(environment or {}),
        check=True,
        stdout=subprocess.PIPE,
    )
    taken, kilobytes = map(float, report.stdout.split())
    return taken, kilobytes / 1024


def duration(time_taken: float) -> str:
    if time_taken == float("inf"):
        return "stopped"
    return f"{time_taken * 1000:.3g} ms" if time_taken < 0.9995 else f"{time_taken:.3g} s"


def versus(peer: float, ours: float) -> str:
    return duration(ours) + ("" if peer == float("inf") else f" ({peer / ours:,.1f}×)")


def header(*names: str) -> None:
    print()
    row(*names)
    row(*["---"] * len(names))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def shared_file(name: str) -> Path | None:
    if not (SHARED / name).exists():
        print(f"Skipped: {name} is not in ../shared/data.")
        return None
    return SHARED / name
