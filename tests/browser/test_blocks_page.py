import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.server import serving, settle, upload
from engine.warm_up import warm_up

LONG = {"timeout": 180_000}


@pytest.fixture(scope="module")
def server():
    warm_up()
    with serving() as started:
        yield started


@pytest.fixture(scope="module")
def address(server):
    return server[0]


def test_upload_fit_inspect_compare_and_download(visit, tmp_path):
    values = np.kron(np.eye(2), np.ones((6, 5)))
    pd.DataFrame(values, [f"<b>r{i}</b>" for i in range(12)]).add_prefix("c").to_csv(
        tmp_path / "m.csv"
    )
    page = visit("blocks")
    expect(page.get_by_text("5 blocks on 3 row groups")).to_be_visible(**LONG)
    upload(page, tmp_path / "m.csv")
    expect(page.get_by_text("4 blocks on 2 row groups")).to_be_visible()
    page.get_by_role("img", name="The sorted matrix").click(position={"x": 300, "y": 120})
    expect(page.get_by_text("Rows: <b>r")).to_be_visible()
    page.get_by_text("Compare models").click()
    expect(page.get_by_text("behind the best")).to_be_visible(**LONG)
    page.get_by_role("button", name="Download").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Predictions for every cell").click()
    assert pd.read_csv(download.value.path(), index_col=0).to_numpy() == pytest.approx(
        values, abs=0.1
    )


def busy_share(pid):
    def ticks():
        return sum(map(int, Path(f"/proc/{pid}/stat").read_text().split()[13:15]))

    before = ticks()
    time.sleep(1)
    return (ticks() - before) / 100


@pytest.mark.skipif(not Path("/proc").is_dir(), reason="reads the server's processor time")
def test_a_fit_stops_continues_outlives_a_page_switch_and_ends_with_its_visitor(visit, server):
    page = visit("blocks?sweeps=100000")
    expect(page.get_by_text("Sampling")).to_be_visible(**LONG)
    page.wait_for_timeout(2_000)
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_text("row groups")).to_be_visible()
    page.get_by_role("button", name="Continue").click()
    page.get_by_role("link", name="Home").click()
    settle(page)
    assert busy_share(server[1]) > 0.15
    page.go_back()
    expect(page.get_by_text("Sampling")).to_be_visible()
    page.close()
    assert any(busy_share(server[1]) < 0.05 for _ in range(20))


def test_a_sample_from_the_arrays_page_is_fitted_beside_its_truth(visit):
    page = visit("arrays?view=three")
    page.get_by_role("button", name="Fit the IRM matrix").click()
    expect(page.get_by_text("adjusted Rand index")).to_be_visible(**LONG)
    page.get_by_text("The truth", exact=True).click()
    settle(page)
    expect(page.locator("path.blocks")).not_to_have_attribute("d", "")


def test_long_work_shows_progress_and_stops(visit):
    page = visit("calibration")
    page.goto(f"{page.url}?items=40&rate=0.05&rows=30000&count=2&runs=200")
    expect(page.get_by_text("of 200")).to_be_visible()
    page.get_by_role("button", name="Stop").last.click()
    expect(page.get_by_role("alert")).to_contain_text("Stopped")
    page.get_by_role("button", name="Start again").click()
    expect(page.get_by_text("of 200")).to_be_visible()
