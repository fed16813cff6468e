"""A real server and a real browser, for the benchmarks and the browser tests."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import urlopen

from playwright.sync_api import Browser, Page, sync_playwright

ROOT = Path(__file__).resolve().parent.parent
STREAMLIT = (sys.executable, "-m", "streamlit", "run")
CHROMIUM = os.environ.get("CHROMIUM") or next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)


@contextmanager
def serving(
    command: Sequence[str | Path] = (*STREAMLIT, ROOT / "app.py"),
    cwd: Path = ROOT,
    environment: Mapping[str, str] | None = None,
) -> Iterator[tuple[str, int]]:
    """Start the app on a free local port. Gives its address and process id."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    arguments = [*command, "--server.port", str(port), "--server.headless", "true"]
    server = subprocess.Popen(
        arguments, cwd=cwd, env=os.environ | dict(environment or {}), stdout=subprocess.DEVNULL
    )
    address = f"http://localhost:{port}"
    try:
        for _ in range(600):
            with suppress(OSError), urlopen(f"{address}/_stcore/health", timeout=1):
                break
            time.sleep(0.05)
        yield address, server.pid
    finally:
        server.kill()
        server.wait()


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


def upload(page: Page, path: Path) -> None:
    page.get_by_role("button", name="Your data").click()
    page.locator("input[type=file]").set_input_files(path)
    page.wait_for_function(
        "name => [...document.querySelectorAll('[data-testid=stSelectbox]')]"
        ".some(menu => (menu.innerText + menu.querySelector('input').value).includes(name))",
        arg=path.name,
        timeout=120_000,
    )
    settle(page)
    page.keyboard.press("Escape")


def settle(page: Page) -> None:
    """Wait for the rerun that the last gesture started."""
    page.wait_for_timeout(250)
    page.wait_for_selector("[data-test-script-state=notRunning]", timeout=120_000)
