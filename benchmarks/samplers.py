"""Samplers beside NumPy's uniforms, and the player's frame rate: `python -m
benchmarks.samplers`."""

from functools import partial

import numpy as np

from engine import sample_array_partition, sample_partition, sample_tiling
from engine.compiled import always_compiled

from .server import chromium, serving, settle
from .timing import duration, header, row, seconds

FRAME_RATE = """async () => {
  let frames = 0;
  const start = performance.now();
  for (; performance.now() - start < 3000; frames++) await new Promise(requestAnimationFrame);
  return (1000 * frames) / (performance.now() - start);
}"""


def samplers() -> None:
    rng = np.random.default_rng(0)
    cases = [
        (f"{n:,}×{n:,} tiling", n * n, partial(sample_tiling, n, n, 0.5, rng))
        for n in (300, 1_000, 3_000)
    ]
    for method, beta in [("restaurant", 1), ("sticks", 1), ("sticks", 1_000)]:
        cases += [
            (
                f"{n:,} customers, {method}, β = {beta:,}",
                n,
                partial(sample_partition, n, beta, method, rng),
            )
            for n in (10**6, 10**7)
        ]
    for model in ("irm", "mondrian", "tiling"):
        cases.append(
            (
                f"3,000×3,000 array, {model}",
                9 * 10**6,
                partial(sample_array_partition, 3_000, 3_000, model, rng),
            )
        )
    header("Sample", "Time", "As many uniforms", "Ratio")
    for name, n, draw in cases:
        ours = seconds(draw)
        theirs = seconds(partial(rng.random, n))
        row(name, duration(ours), duration(theirs), f"{ours / theirs:.1f}")
    header("100,000 samples", "Time")
    row(
        "restaurant, 6 customers",
        duration(seconds(partial(sample_partition, 6, rng=rng, size=100_000))),
    )
    row(
        "tiling process, 3×3",
        duration(seconds(partial(sample_tiling, 3, 3, rng=rng, size=100_000))),
    )
    for model in ("irm", "mondrian", "tiling"):
        row(
            f"{model} array, 3×3",
            duration(seconds(partial(sample_array_partition, 3, 3, model, rng, size=100_000))),
        )


def frame_rates() -> None:
    header("Playing the last tenth of", "Frames a second")
    with serving() as (address, _), chromium() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        for name, path, steps in [
            ("500 customers", "restaurant?n=500", 500),
            ("a 60×60 tiling", "tilings?rows=60&columns=60", 3_600),
        ]:
            page.goto(f"{address}/{path}")
            page.get_by_role("slider", name="Step").fill(str(steps * 9 // 10))
            settle(page)
            page.wait_for_timeout(3_000)
            page.get_by_role("button", name="Play or pause").click()
            row(name, f"{page.evaluate(FRAME_RATE):.0f}")


if __name__ == "__main__":
    with always_compiled():
        samplers()
    frame_rates()
