"""Frames a second while P is dragged, beside an idle page: `python -m benchmarks.dragging`."""

import numpy as np
from playwright.sync_api import CDPSession, Page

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


def dragged(page: Page, session: CDPSession, panel: str) -> tuple[float, float]:
    """Drag P in a panel. Gives the elapsed and the CPU seconds of a mean frame."""
    handle = page.locator(f"[data-panel={panel}] [data-point=P]")
    handle.hover()
    box = handle.bounding_box()
    assert box
    x = box["x"] + box["width"] / 2
    y = box["y"] + box["height"] / 2
    page.mouse.down()
    before = busy_seconds(session)
    times = page.evaluate(FRAME_TIMES, [handle.element_handle(), x, y, FRAMES])
    busy = busy_seconds(session) - before
    page.mouse.up()
    settle(page)
    return np.mean(times), busy / FRAMES


def busy_seconds(session: CDPSession) -> float:
    """The CPU time that the page's thread has used, which other programs do not inflate."""
    metrics = session.send("Performance.getMetrics")["metrics"]
    return float(next(each["value"] for each in metrics if each["name"] == "TaskDuration"))


def main() -> None:
    header("Poset", "Panel", "Frames a second", "Share of the idle rate", "CPU a frame")
    with serving() as (address, _), chromium() as browser:
        for poset in ("chain", "diamond"):
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            page.goto(f"{address}/divergence?poset={poset}")
            page.wait_for_selector("[data-point=P]", timeout=120_000)
            settle(page)
            session = page.context.new_cdp_session(page)
            session.send("Performance.enable", {"timeDomain": "threadTicks"})
            idle = np.mean(page.evaluate(FRAME_TIMES, [None, 0, 0, FRAMES]))
            for panel in ("simplex", "mixed", "theta", "eta"):
                mean, busy = dragged(page, session, panel)
                row(poset, panel, f"{1 / mean:.0f}", f"{idle / mean:.0%}", duration(busy))
            page.close()


if __name__ == "__main__":
    main()
