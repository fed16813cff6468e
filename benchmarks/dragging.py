"""Frames a second while P is dragged, beside an idle page: `python -m benchmarks.dragging`."""

import numpy as np
from playwright.sync_api import Page

from .server import chromium, serving, settle
from .timing import duration, header, row

FRAMES = 180
# Once a frame, moves the pointer round a small circle, as a hand would. Gives each frame's seconds.
FRAME_TIMES = """async ([handle, x, y, frames]) => {
  const times = [], places = new Set();
  let last = await new Promise(requestAnimationFrame);
  for (let i = 0; i < frames; i++) {
    const at = {clientX: x + 12 * Math.sin(i / 9), clientY: y + 12 * (Math.cos(i / 9) - 1)};
    handle?.dispatchEvent(new PointerEvent("pointermove", {pointerId: 1, ...at}));
    places.add(handle?.getAttribute("transform"));
    const now = await new Promise(requestAnimationFrame);
    times.push((now - last) / 1000);
    last = now;
  }
  if (handle && places.size < frames / 4) throw new Error("P did not follow the pointer.");
  return times;
}"""


def dragged(page: Page, panel: str) -> list[float]:
    handle = page.locator(f"[data-panel={panel}] [data-point=P]")
    handle.hover()
    box = handle.bounding_box()
    assert box
    x = box["x"] + box["width"] / 2
    y = box["y"] + box["height"] / 2
    page.mouse.down()
    times: list[float] = page.evaluate(FRAME_TIMES, [handle.element_handle(), x, y, FRAMES])
    page.mouse.up()
    settle(page)
    return times


def main() -> None:
    header("Poset", "Panel", "Frames a second", "Share of the idle rate", "95th percentile")
    with serving() as (address, _), chromium() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        for poset in ("chain", "diamond"):
            page.goto(f"{address}/divergence?poset={poset}")
            page.wait_for_selector("[data-point=P]", timeout=120_000)
            settle(page)
            idle = np.mean(page.evaluate(FRAME_TIMES, [None, 0, 0, FRAMES]))
            for panel in ("simplex", "mixed", "theta", "eta"):
                times = dragged(page, panel)
                mean = np.mean(times)
                slow = duration(float(np.quantile(times, 0.95)))
                row(poset, panel, f"{1 / mean:.0f}", f"{idle / mean:.0%}", slow)


if __name__ == "__main__":
    main()
