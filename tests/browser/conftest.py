import os

import pytest
from playwright.sync_api import expect

from benchmarks.proxy import delayed
from benchmarks.server import CHROMIUM, chromium, serving, settle

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None and not os.environ.get("CI"):
        pytest.skip("needs Chromium on PATH, or its path in CHROMIUM")
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def address():
    """A fresh server for each file, so that each file's first visit is a deep link."""
    with serving() as (address, _):
        yield address


@pytest.fixture
def network(address):
    """A proxy for `visit(..., via=network)`. It starts with no delay, so that a page loads fast:
    set `network.delay` (seconds, each way), or call `network.cut()` and `network.restore()`."""
    with delayed(address, 0.0) as proxy:
        yield proxy


@pytest.fixture
def visit(browser, address):
    """Opens a page as a new visitor, or with `beside=page` in another tab of that page's browser.
    Any script error, traceback or outside request fails."""
    faults, pages = [], []

    def guard(route):
        faults.append(route.request.url)
        route.abort()

    def open_page(path="", via=None, beside=None, **options):
        site = via.address if via else address
        if beside:
            context = beside.context
        else:
            context = browser.new_context(**{"viewport": {"width": 1366, "height": 768}} | options)
            context.route(lambda url: url.startswith("http") and not url.startswith(site), guard)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        pages.append(page)
        page.goto(f"{site}/{path}")
        page.wait_for_selector("h1", timeout=60_000)
        settle(page)
        return page

    yield open_page
    for page in pages:
        if not page.is_closed():
            faults += page.get_by_test_id("stException").all_inner_texts()
    for context in {page.context for page in pages}:
        context.close()
    assert not faults
