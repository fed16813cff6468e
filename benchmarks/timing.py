"""What the benchmarks share: timing, peak memory and Markdown tables."""

import os
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared" / "data"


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
    start = time.perf_counter()
    child = subprocess.Popen(
        ["timeout", str(timeout), *map(str, arguments)],
        cwd=ROOT,
        env=os.environ | dict(environment or {}),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in (0, 124):
        raise RuntimeError(f"{arguments} ended with status {child.returncode}")
    return float("inf") if child.returncode else time.perf_counter() - start, usage.ru_maxrss / 1024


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
