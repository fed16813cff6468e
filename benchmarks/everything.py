"""Every feature through Python, the command and its page: `python -m benchmarks.everything`.

Inputs are simulated, at a usual size and ten times that. Cold is the first use in a new process or
server, with compiled kernels already on disk; warm is a later use. A page's time runs from the
upload or the visit until its result is in view.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Browser

from engine.warm_up import warm_up

from .mixture import planted
from .server import ROOT, chromium, serving
from .timing import duration, header, process, row

REPEATED = """
import sys, time
start = time.perf_counter()
import numpy as np, engine
file, n = sys.argv[2], int(sys.argv[3])
globals().update({name: getattr(engine, name) for name in engine.__all__ if name in sys.argv[1]})
for _ in range(3):
    exec(sys.argv[1])
    print(time.perf_counter() - start)
    start = time.perf_counter()
"""


def baskets(path: Path, n: int) -> None:
    rng = np.random.default_rng(n)
    path.write_text(
        "".join(
            ",".join(f"item {i}" for i in rng.zipf(1.5, k) % 300) + "\n" for k in rng.poisson(3, n)
        )
    )


def survey(path: Path, n: int) -> None:
    rng = np.random.default_rng(n)
    answers = (rng.normal(size=(n, 6)) + rng.normal(size=(n, 1))).round().clip(-1, 1).astype(int)
    frame = pd.DataFrame(np.array(["unsure", "agree", "disagree"])[answers]).add_prefix("q")
    frame.to_excel(path, index=False) if path.suffix == ".xlsx" else frame.to_csv(path, index=False)


def matrix(path: Path, n: int) -> None:
    rng, side = np.random.default_rng(n), round(n**0.5)
    rates = rng.gamma(1, 2, (5, 7))[np.ix_(rng.integers(5, size=side), rng.integers(7, size=side))]
    pd.DataFrame(rng.poisson(rates)).add_prefix("c").add_prefix("r", axis=0).to_csv(path)


def points(path: Path, n: int) -> None:
    pd.DataFrame(planted(n, 4, 5)[0]).add_prefix("x").to_csv(path, index=False)


def edges(path: Path, n: int) -> None:
    rng = np.random.default_rng(n)
    path.write_text(
        "".join(f"e{lower},e{x}\n" for x in range(1, n) for lower in rng.integers(x, size=2))
    )


@dataclass(frozen=True)
class Feature:
    name: str
    usual: int
    python: str
    command: str = ""
    page: str = ""  # {n} is the size, and {side} its square root
    done: str = ""  # what shows that the page has its result
    write: Callable[[Path, int], None] | None = None
    suffix: str = ".csv"


CHARTED = ("hierarchy", "entropy", "divergence", "pitfalls", "calibration")
POSET = (
    "S = Poset.from_covers(line.split(',') for line in open(file).read().split()); "
    "P = Distribution(S, np.arange(1, n + 1)); "
)
DATA = (
    "r = decompose(read_patterns(file, top=8), min_count=5); "
    "P = Distribution(r.poset, r.kept.counts); "
)
FEATURES = [
    Feature(
        "Search, baskets",
        20_000,
        "find_interactions(read_patterns(file))",
        "interactions",
        "data",
        "text=basket size",
        baskets,
    ),
    Feature(
        "Search, workbook rows",
        3_000,
        "find_interactions(read_patterns(file))",
        "interactions",
        "data",
        "text=of 6 variables",
        survey,
        ".xlsx",
    ),
    Feature(
        "Orders, rows",
        20_000,
        "by_order(read_patterns(file))",
        "orders",
        "hierarchy",
        "text=/q\\d, q\\d/ >> visible=true",
        survey,
    ),
    Feature(
        "Log-linear model, rows",
        20_000,
        "fit_loglinear(read_patterns(file), '.**2')",
        "loglinear",
        "hierarchy?view=model",
        "th:text-matches('q[0-5]')",
        survey,
    ),
    Feature(
        "Drawing, elements",
        30,
        POSET + "element_gains(P)",
        "",
        "draw",
        '.node[data-label="e0"]',
        edges,
    ),
    Feature(
        "Entropy steps, baskets",
        20_000,
        DATA + "entropy_steps(P, {'atoms': r.poset.labels[1:9]})",
        "",
        "entropy?from=data",
        '.node[data-label*="item"]',
        baskets,
    ),
    Feature(
        "Divergence, baskets",
        20_000,
        DATA + "mix(P, Distribution.uniform(r.poset), r.poset.labels[1::2])",
        "",
        "divergence?from=data",
        '.node[data-label*="item"]',
        baskets,
    ),
    Feature(
        "Divergence chain, baskets",
        20_000,
        DATA + "divergence_steps(P, Distribution.uniform(r.poset), {'atoms': r.poset.labels[1:9]})",
        "",
        "divergence?from=data&view=chain",
        '.node[data-label*="item"]',
        baskets,
    ),
    Feature(
        "Restaurant, customers",
        50,
        "sample_partition(n, 3.0)",
        "",
        "restaurant?n={n}&seed=77",
        ".counter",
    ),
    Feature(
        "Tiling, cells",
        360,
        "sample_tiling(round(n**0.5), round(n**0.5), 0.4)",
        "",
        "tilings?rows={side}&columns={side}&seed=77",
        ".counter",
    ),
    Feature(
        "Array models, cells",
        640,
        "sample_array_partition(round(n**0.5), round(n**0.5))",
        "",
        "arrays?view=three&size={side}&seed=77",
        ".counter",
    ),
    Feature(
        "Clusters, points of four columns",
        10_000,
        "fit_mixture(read_points(file))",
        "cluster",
        "mixture",
        "text=mean x0",
        points,
    ),
    Feature(
        "Pitfall experiment, β in tenths",
        10,
        "sample_array_partition(3, 3, beta=n / 10, size=200_000)",
        "",
        "pitfalls?model=tiling&beta={tenths}&seed={seed}",
        "text=Total variation",
    ),
    Feature(
        "False findings, rows",
        3_000,
        "false_findings(20, 0.1, n, 10, 20); planted_findings(20, 0.1, n, 10, 20, 1.5)",
        "",
        "calibration?rows={n}&seed={seed}",
        "text=All data here is simulated",
    ),
    Feature(
        "Trap of basket size, rows",
        1_000,
        "trap_findings('size', 0.6, n)",
        "",
        "calibration?view=size&baskets={n}&seed={seed}",
        "text=the mean of ten",
    ),
    *(
        Feature(
            f"Fit {model}, cells of counts",
            6_400,
            f"fit_blocks(read_matrix(file), '{model}').predict()",
            f"fit --model {model}",
            f"blocks?model={model}&source=florence",
            "text=/settled|stable/i >> visible=true",
            matrix,
        )
        for model in ("irm", "tiling", "mondrian")
    ),
]


def page_time(
    browser: Browser, address: str, feature: Feature, path: Path, n: int, seed: int
) -> float:
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.set_default_timeout(300_000)
    start = time.perf_counter()
    page.goto(
        f"{address}/" + feature.page.format(n=n, side=round(n**0.5), tenths=n // 10, seed=seed)
    )
    if feature.write:
        page.get_by_role("button", name="Open" if feature.write is edges else "Your data").click()
        page.get_by_role("button", name="Report").wait_for()
        start = time.perf_counter()
        page.locator("input[type=file]").set_input_files(path)
    # Playwright's own waits look only every half second.
    wanted = [feature.done, "[data-test-script-state=notRunning]"]
    if feature.write is matrix:
        wanted.insert(0, "text=the count likelihood")
    if feature.page.startswith(CHARTED):
        wanted.append(".js-plotly-plot .main-svg")
    while not all(page.locator(selector).count() for selector in wanted):
        assert time.perf_counter() - start < 300, f"{feature.name} never showed its result."
        page.wait_for_timeout(25)
    taken = time.perf_counter() - start
    page.context.close()
    return taken


def measure(browser: Browser, feature: Feature, folder: Path) -> None:
    for n in (feature.usual, 10 * feature.usual):
        path = folder / f"input{feature.suffix}"
        if feature.write:
            feature.write(path, n)
        run = subprocess.run(
            [sys.executable, "-c", REPEATED, feature.python, path, str(n)],
            cwd=ROOT,
            check=True,
            stdout=subprocess.PIPE,
        )
        cold, *later = map(float, run.stdout.split())
        command = (
            duration(process([sys.executable, "cli.py", *feature.command.split(), path])[0])
            if feature.command
            else ""
        )
        with serving() as (address, _):
            pages = [page_time(browser, address, feature, path, n, 1)]
            time.sleep(2)  # the new server loads its kernels
            pages.append(page_time(browser, address, feature, path, n, 2))
        row(
            feature.name,
            f"{n:,}",
            duration(cold),
            duration(min(later)),
            command,
            *map(duration, pages),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "words", nargs="*", help="only the features with one of these in their name"
    )
    words = parser.parse_args().words
    warm_up()
    header("Feature", "Size", "Python, cold", "Python, warm", "Command", "Page, cold", "Page, warm")
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        for feature in FEATURES:
            if not words or any(word in feature.name for word in words):
                measure(browser, feature, Path(folder))


if __name__ == "__main__":
    main()
