"""Three browsers behind a slow network: `python -m benchmarks.slow_room [MINUTES]`.

Two visitors upload a matrix while the example is still being fitted, then stop and continue long
fits of it. The third moves a slider and, without waiting for the page, downloads its report.
"""

import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Browser, Error, Page

from engine.warm_up import warm_up

from .proxy import delayed
from .server import chromium, serving, upload
from .timing import header, row

DELAY_SECONDS = 0.3  # each way
PATIENCE_MS = 60_000


@dataclass
class Outcome:
    rounds: int = 0
    reports: int = 0
    faults: list[str] = field(default_factory=list)


def arrive(browser: Browser, address: str, sign: str, outcome: Outcome) -> Page:
    """Open a page in a browser of its own, and wait until it shows the words `sign`."""
    page = browser.new_context(viewport={"width": 1366, "height": 768}).new_page()
    page.set_default_timeout(PATIENCE_MS)
    page.on("pageerror", lambda error: outcome.faults.append(str(error)))
    page.on("console", lambda line: "MISS" in line.text and outcome.faults.append(line.text))
    page.goto(address)
    page.get_by_text(sign).wait_for()
    return page


def stop_and_continue(page: Page, rows: int) -> None:
    main = page.get_by_test_id("stMain")
    main.get_by_role("button", name="Stop").click()
    main.get_by_role("button", name="Continue").click()
    main.get_by_role("button", name="Stop").wait_for()
    main.get_by_text(f"{rows} × ").wait_for()  # it is still this visitor's matrix


def download_report(page: Page, key: str) -> str:
    page.get_by_role("slider", name="Customers").press(key)
    with page.expect_download() as download:
        page.get_by_role("button", name="Report").click()
    return download.value.path().read_text("utf-8")


def lesson(browser: Browser, address: str, seconds: float, least_rounds: int = 1) -> Outcome:
    """Play rounds for `seconds`. In each, both fits stop and continue, and a report is fetched."""
    outcome, rng = Outcome(), np.random.default_rng(0)
    with delayed(address, 0.0) as network, tempfile.TemporaryDirectory() as folder:
        reader = arrive(browser, f"{network.address}/restaurant", "On average", outcome)
        fitters = {
            rows: arrive(browser, f"{network.address}/blocks?sweeps=100000", "Sampling", outcome)
            for rows in (130, 140)
        }
        network.delay = DELAY_SECONDS
        try:
            for rows, page in fitters.items():
                path = Path(folder, f"matrix-{rows}.csv")
                values = pd.DataFrame(rng.integers(2, size=(rows, 120)))
                values.add_prefix("c").add_prefix("r", axis=0).to_csv(path)
                upload(page, path)
            end = time.monotonic() + seconds
            while time.monotonic() < end or outcome.rounds < least_rounds:
                outcome.rounds += 1
                for rows, page in fitters.items():
                    stop_and_continue(page, rows)
                key = "ArrowRight" if outcome.rounds % 2 else "ArrowLeft"
                outcome.reports += "To reproduce it in Python" in download_report(reader, key)
        except Error as error:
            outcome.faults.append(str(error))
        for page in (reader, *fitters.values()):
            page.context.close()
    return outcome


def main(minutes: float) -> None:
    warm_up()
    with serving() as (address, _), chromium() as browser:
        outcome = lesson(browser, address, 60 * minutes)
    header("Minutes", "Rounds", "Reports downloaded", "Faults")
    row(f"{minutes:g}", outcome.rounds, outcome.reports, len(outcome.faults))
    sys.exit("\n".join(outcome.faults) or None)


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 5)
