"""A new σ in the browser beside a trivial Streamlit rerun: `python -m benchmarks.repaint`."""

import shutil
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page

from engine.warm_up import warm_up

from .decompose import write_dense
from .server import ROOT, STREAMLIT, chromium, serving, settle, upload
from .timing import duration, header, row

TRIVIAL = """
import streamlit as st
st.session_state.n = st.session_state.get("n", 0) + 1
st.button("Again")
st.text(st.session_state.n)
"""
# From the gesture until the watched element has changed and the next frame is painted.
REPAINT = """async ([control, watched, value]) => {
  const before = watched.innerHTML, start = performance.now();
  if (value === null) control.click();
  else { control.value = value; control.dispatchEvent(new Event("change")); }
  while (watched.innerHTML === before && performance.now() - start < 20000)
    await new Promise(requestAnimationFrame);
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return (performance.now() - start) / 1000;
}"""


def repaint(page: Page, control: str, watched: str, values: list[int | None]) -> float:
    times = []
    for value in values:
        handles = [page.locator(selector).first.element_handle() for selector in (control, watched)]
        times.append(page.evaluate(REPAINT, [*handles, value]))
        settle(page)
    return median(times)


def trivial_rerun(browser: Browser, folder: Path) -> float:
    """Under the app's own Streamlit settings."""
    shutil.copytree(ROOT / ".streamlit", folder / ".streamlit")
    (folder / "trivial.py").write_text(TRIVIAL)
    with serving((*STREAMLIT, folder / "trivial.py"), folder) as (address, _):
        page = browser.new_page()
        page.goto(address)
        return repaint(page, "[data-testid=stButton] button", "[data-testid=stText]", [None] * 15)


def main() -> None:
    warm_up()
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        folder = Path(name)
        trivial = trivial_rerun(browser, folder)
        header("In the browser", "Time", "Trivial reruns")
        row("A trivial rerun", duration(trivial), 1)
        with serving() as (address, _):
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            page.goto(f"{address}/data")
            upload(page, write_dense(folder / "dense.txt", 10, 30_000))
            page.get_by_role("radio", name="Poset").click()
            page.get_by_role("button", name="Items").click()
            page.get_by_text("All", exact=True).click()
            page.keyboard.press("Escape")
            page.wait_for_timeout(6_000)  # lets the server load its kernels
            for view in ("the strongest", "all"):
                taken = repaint(
                    page, "input[type=range]", "svg[role=application]", [1, 6] * 7 + [1]
                )
                size = page.locator(".readout b").first.inner_text()
                row(f"A new σ at {size}, {view} drawn", duration(taken), f"{taken / trivial:.1f}")
                page.get_by_role("button", name="View").click()
                page.get_by_text("Draw every element").click()
                page.keyboard.press("Escape")
                settle(page)
                repaint(page, "input[type=range]", "svg[role=application]", [6])
        # Last, because the compiler that this server starts goes on for a minute.
        with serving(environment={"NUMBA_CACHE_DIR": name}) as (address, _):
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            start = time.perf_counter()
            page.goto(f"{address}/data")
            page.wait_for_selector(".finding")
            row(
                "First page of a new server, nothing compiled",
                duration(time.perf_counter() - start),
                "",
            )


if __name__ == "__main__":
    main()
