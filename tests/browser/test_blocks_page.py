import re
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
    page = visit("blocks?sweeps=80")
    expect(page.get_by_text("5 blocks on 3 row groups")).to_be_visible(**LONG)
    upload(page, tmp_path / "m.csv")
    expect(page.get_by_text("4 blocks on 2 row groups")).to_be_visible()
    page.get_by_role("img", name="The sorted matrix").click(position={"x": 300, "y": 120})
    expect(page.get_by_text("Rows: <b>r")).to_be_visible()
    page.get_by_role("radio", name="Compare models").click()
    expect(page.get_by_text("behind the best")).to_be_visible(**LONG)
    page.get_by_role("button", name="Download", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Predictions for every cell").click()
    assert pd.read_csv(download.value.path(), index_col=0).to_numpy() == pytest.approx(
        values, abs=0.1
    )


def test_a_network_opens_on_the_irm_with_its_graph_its_slider_and_known_labels(visit, tmp_path):
    page = visit("blocks?source=karate")
    expect(page.get_by_text("2 groups, so 4 blocks")).to_be_visible(**LONG)
    expect(page.get_by_text("known labels of 34 nodes at 0.8")).to_be_visible()
    expect(page.locator("rect.known")).to_have_count(34)
    expect(page.get_by_text("A disc's area")).to_be_visible()

    (tmp_path / "mine.csv").write_text("node,side\n0,<i>left\n1,<i>left\n33,right\n")
    page.get_by_role("radio", name="Labels").click()
    uploader = page.get_by_test_id("stFileUploader").filter(has_text="Known labels")
    uploader.locator("input").set_input_files(tmp_path / "mine.csv")
    expect(page.get_by_text("3 of 34 nodes at 1.00")).to_be_visible()
    expect(page.locator("th", has_text="<i>left")).to_be_visible()

    page.get_by_role("slider", name="Groups").press("ArrowLeft")
    expect(page.get_by_text("1 group, so 1 block")).to_be_visible()
    expect(page).to_have_url(re.compile("groups=1"))
    page.get_by_role("radio", name="Tiling").click()
    expect(page.get_by_text("one of two-sided arrays")).to_be_visible()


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
    page.get_by_text("The truth", exact=True).first.click()
    settle(page)
    expect(page.locator("path.blocks")).not_to_have_attribute("d", "")


def test_long_work_shows_progress_and_stops(visit):
    page = visit("calibration")
    page.goto(f"{page.url}?items=40&rate=0.05&rows=30000&count=2&runs=200")
    expect(page.get_by_text("of 200")).to_be_visible()
    expect(page.get_by_test_id("stStatusWidget")).to_be_visible()
    expect(page.get_by_role("button", name="Stop")).to_have_count(1)  # not Streamlit's as well
    page.get_by_test_id("stMain").get_by_role("button", name="Stop").click()
    expect(page.get_by_role("alert")).to_contain_text("Stopped")
    page.get_by_role("button", name="Start again").click()
    expect(page.get_by_text("of 200")).to_be_visible()


def write_matrix(path, rows):
    values = np.kron(np.eye(2), np.ones((rows // 2, 5)))
    pd.DataFrame(values).add_prefix("c").add_prefix("r", axis=0).to_csv(path)
    return path


def choose_data(page, title):
    page.get_by_role("combobox", name="Data").click()
    page.get_by_role("option", name=title).click()


def test_a_stopped_fit_says_how_far_it_got_and_stays_there(visit, network, tmp_path):
    page = visit("blocks?source=florence&view=chains&sweeps=100000", via=network)
    main, notice = page.get_by_test_id("stMain"), page.get_by_text("of 100,000 sweeps")
    expect(page.locator("polyline").last).to_have_attribute("points", re.compile(","), **LONG)
    network.delay = 0.3
    main.get_by_role("button", name="Stop").click()
    words = notice.inner_text()
    done = re.search(r"stopped after ([\d,]+) of", words)[1]
    expect(page.get_by_role("img", name="Traces")).to_contain_text(f"discarded{done} sweeps")
    expect(page).to_have_url(re.compile(f"sweeps={done.replace(',', '')}"))

    page.get_by_text("Tiling", exact=True).first.click()
    expect(page.get_by_text("Sampling")).to_be_visible()
    page.get_by_text("IRM", exact=True).first.click()
    expect(notice).to_have_text(words)
    choose_data(page, "Karate club")
    expect(page.get_by_text("34 × 34")).to_be_visible()
    choose_data(page, "Florentine")
    expect(notice).to_have_text(words)
    (tmp_path / "bad.xlsx").write_text("x")
    upload(page, tmp_path / "bad.xlsx")
    expect(page.get_by_role("alert")).to_be_visible()
    choose_data(page, "Florentine")
    expect(notice).to_have_text(words)

    main.get_by_role("button", name="Continue").click()
    expect(page.get_by_text("Sampling")).to_be_visible()
    network.cut()
    page.wait_for_timeout(3_000)
    network.restore()
    expect(notice).to_contain_text("The connection was lost", **LONG)
    expect(main.get_by_role("button", name="Continue")).to_be_enabled()


def test_sweeps_follow_continue_and_can_be_raised_from_there(visit):
    page = visit("blocks?source=florence&view=chains&sweeps=16")
    traces = page.get_by_role("img", name="Traces")
    page.get_by_role("button", name="Continue").click(**LONG)
    expect(traces).to_contain_text("32 sweeps")
    page.get_by_role("button", name="Run").click()
    field = page.get_by_role("spinbutton", name="Sweeps")
    expect(field).to_have_value("32")
    for key in ("Control+a", "4", "8", "Enter"):
        field.press(key)
    expect(traces).to_contain_text("48 sweeps")


def test_the_uploaders_cross_removes_its_file_and_a_change_of_page_does_not(visit, tmp_path):
    page = visit("blocks?source=florence&sweeps=8")
    upload(page, write_matrix(tmp_path / "first.csv", 12))
    page.get_by_role("link", name="Home").click()
    expect(page.get_by_role("button", name="Learn")).to_be_visible()
    page.go_back()
    expect(page.get_by_text("12 × 10")).to_be_visible()
    for name, rows in [("second.csv", 14), ("third.csv", 16)]:
        upload(page, write_matrix(tmp_path / name, rows))
    page.get_by_role("button", name="Your data").click()
    page.get_by_role("button", name="Remove third.csv").click()
    expect(page.get_by_text("16 × 10")).to_be_hidden()
    page.keyboard.press("Escape")
    page.get_by_role("combobox", name="Data").click()
    expect(page.get_by_role("option", name=".csv")).to_have_text(["second.csv", "first.csv"])


def test_a_reload_asks_first_and_then_names_the_upload_that_it_dropped(visit, tmp_path):
    page, asked = visit("blocks?source=florence&sweeps=8"), []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    upload(page, write_matrix(tmp_path / "mine.csv", 12))
    expect(visit("lessons", beside=page).get_by_text("mine.csv")).to_have_count(0)
    page.reload()
    notice = page.get_by_text("no longer here: mine.csv")
    expect(notice).to_be_visible()
    assert asked == ["beforeunload"]
    upload(page, tmp_path / "mine.csv")
    expect(notice).to_be_hidden()
