"""A class at once, on localhost: `python -m benchmarks.classroom`.

Half move σ on data of their own, half move a simulation's slider, and two run long fits.
"""

import asyncio
import re
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import psutil

from engine.warm_up import warm_up

from .limits import baskets
from .server import ROOT, STREAMLIT, serving
from .timing import duration, header, row
from .visitor import Visitor

ROUNDS = 10


@dataclass
class Outcome:
    times: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    fit_states: list[str] = field(default_factory=list)


async def student(address: str, number: int, moves: int, pause: float, outcome: Outcome) -> None:
    rng, own_data = np.random.default_rng(number), number % 2 == 0
    visitor = Visitor(address, "data" if own_data else ("restaurant", "tilings")[number % 4 // 2])
    await asyncio.sleep(rng.random() * pause)
    await visitor.arrive()
    if own_data:
        rows = rng.random((3_000, 5)) < 0.3
        await visitor.paste(
            "".join(",".join(f"own{number}x{i}" for i in np.flatnonzero(r)) + "\n" for r in rows)
        )
        await visitor.choose("View", "Poset")
    for _ in range(moves):
        await asyncio.sleep(rng.exponential(pause))
        value = int(rng.integers(2, 30))
        label = "Customers" if visitor.page == "restaurant" else "Rows"
        outcome.times.append(
            await (visitor.move_sigma(value) if own_data else visitor.slide(label, value))
        )
        owners = set(re.findall(r"own(\d+)x", visitor.heard))
        if owners != ({str(number)} if own_data else set()):
            outcome.errors.append(f"Visitor {number} saw the data of {owners}.")
    outcome.errors += visitor.errors
    await visitor.socket.close()


async def analyst(address: str, model: str, over: asyncio.Event, outcome: Outcome) -> None:
    """Polls by whole reruns, which cost more than the page's own polling."""
    visitor = Visitor(address, "blocks", f"model={model}&sweeps=100000")
    await visitor.arrive()
    while not over.is_set():
        await asyncio.sleep(1)
        await visitor.rerun()
        outcome.fit_states += re.findall("Sampling|Waiting", visitor.heard)
    outcome.errors += visitor.errors
    await visitor.socket.close()


async def lesson(address: str, students: int, fits: int, moves: int, pause: float) -> Outcome:
    outcome, over = Outcome(), asyncio.Event()
    analysts = asyncio.gather(
        *(analyst(address, model, over, outcome) for model in ("tiling", "mondrian")[:fits])
    )
    await asyncio.gather(
        *(student(address, number, moves, pause, outcome) for number in range(students))
    )
    over.set()
    await analysts
    return outcome


def megabytes(pid: int) -> str:
    return f"{psutil.Process(pid).memory_info().rss / 2**20:,.0f}"


def responses(address: str) -> None:
    asyncio.run(lesson(address, 4, 2, 10, 0.5))
    header("Visitors", "Pause between moves", "Moves", "Median", "95th percentile", "Errors")
    for students, fits, moves, pause in [(1, 0, 40, 0.1), (28, 2, 18, 3.0), (28, 2, 36, 0.0)]:
        outcome = asyncio.run(lesson(address, students, fits, moves, pause))
        times = map(duration, np.quantile(outcome.times, [0.5, 0.95]))
        row(students + fits, f"{pause:g} s", f"{len(outcome.times):,}", *times, len(outcome.errors))


def class_after_class(address: str, pid: int) -> None:
    sizes = [megabytes(pid)]
    for _ in range(ROUNDS):
        assert not asyncio.run(lesson(address, 28, 2, 36, 0.0)).errors
        sizes.append(megabytes(pid))
    row("30 visitors who make 1,008 moves", *sizes)


def file_after_file(address: str, pid: int) -> None:
    async def visit(rows: str) -> None:
        visitor = Visitor(address, "data")
        await visitor.arrive()
        await visitor.paste(rows)
        await visitor.socket.close()
        await asyncio.sleep(4)
        assert not visitor.errors

    with tempfile.TemporaryDirectory() as folder:
        baskets(Path(folder) / "baskets", 1_000_000, 1_000)
        rows = (Path(folder) / "baskets").read_text()
    sizes = [megabytes(pid)]
    for _ in range(ROUNDS):
        asyncio.run(visit(rows))
        sizes.append(megabytes(pid))
    row("one visitor with a million baskets", *sizes)


def main() -> None:
    warm_up()
    with serving() as (address, _):
        responses(address)
    header("Server's MB after each round of", *map(str, range(ROUNDS + 1)))
    for rounds in (class_after_class, file_after_file):
        # Sessions end after a second, not two minutes, so that they do so within the run.
        with serving((*STREAMLIT, ROOT / "app.py", "--server.disconnectedSessionTTL=1")) as server:
            asyncio.run(lesson(server[0], 4, 2, 10, 0.5))
            rounds(*server)


if __name__ == "__main__":
    main()
