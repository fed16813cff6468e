import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.server import settle, upload

from .hands import node

BASKETS = (
    "牛乳,パン\n" * 60 + "牛乳\n" * 20 + "パン\n" * 20 + "\n" * 90 + "卵\n" * 6 + "卵,牛乳\n" * 5
)
LAPTOP = {"width": 1280, "height": 720}


def show(page, view):
    page.get_by_role("radio", name=view, exact=True).click()


def findings(page):
    return page.get_by_role("table", name="Findings").locator("tbody tr")


def pick(page, menu, option):
    page.get_by_role("combobox", name=menu).click()
    page.keyboard.type(option)
    page.get_by_role("option", name=option, exact=True).click()


def downloaded(page):
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    return pd.read_csv(download.value.path())


@pytest.fixture
def till(tmp_path):
    """Tea excludes coffee, jam goes with bread, and one of two shops sells more fish and rice."""
    rng = np.random.default_rng(0)
    names = ["tea", "coffee", "jam", "bread", "fish", "rice", *(f"other {k}" for k in range(30))]
    north = rng.random(6_000) < 0.5
    held = rng.random((6_000, 36)) < np.r_[[0.2] * 6, [0.06] * 30]
    held[:, 1] &= ~held[:, 0]
    held[:, 3] |= held[:, 2] & (rng.random(6_000) < 0.3)
    held[:, 4:6] = rng.random((6_000, 2)) < np.where(north, 0.4, 0.04)[:, None]
    basket, item = np.nonzero(held)
    shop = np.where(north, "north", "south")[basket]
    lines = pd.DataFrame({"receipt_id": basket, "item": np.array(names)[item], "shop": shop})
    lines.to_csv(tmp_path / "till.csv", index=False)
    return tmp_path / "till.csv"


def test_a_till_export_opens_on_its_findings_and_leads_to_their_posets(visit, till):
    page = visit("data", viewport=LAPTOP)
    upload(page, till)
    expect(page.get_by_text("3 pairs are significant")).to_be_in_viewport(ratio=1)
    expect(page.locator(".finding")).to_have_count(3)
    expect(page.locator("[data-direction=apart]")).to_have_attribute("data-finding", "coffee + tea")

    page.locator('.variable[data-name="jam"] circle').click()
    expect(findings(page)).to_have_count(1)
    page.get_by_role("button", name="Show all").click()
    page.locator('tr[data-label="coffee + tea"]').click()
    expect(page.get_by_text("meet in 0 rows")).to_be_in_viewport(ratio=1)
    expect(page.locator(".node")).to_have_count(4)
    expect(node(page, "{coffee, tea}")).to_be_in_viewport(ratio=0.98)
    expect(page.get_by_role("slider", name="Threshold σ")).to_be_in_viewport()
    node(page, "{coffee, tea}").click()
    expect(page.get_by_text("is seen 0 times against")).to_be_visible()

    page.get_by_role("button", name="All findings").click()
    page.locator('.finding[data-finding="bread + jam"] path').last.click()
    expect(node(page, "{bread, jam}")).to_be_visible()
    page.get_by_role("button", name="Split its entropy").click()
    expect(page.get_by_text("Using the selected finding (bread, jam)")).to_be_visible()


def test_adjusting_looking_up_and_saving_the_table_as_shown(visit, till):
    page = visit("data")
    upload(page, till)
    page.get_by_role("button", name="count", exact=True).click()
    expect(findings(page).last).to_have_attribute("data-label", "coffee + tea")
    page.get_by_placeholder("Search items").click()
    page.keyboard.type("a\n")
    expect(findings(page)).to_have_count(2)
    assert list(downloaded(page).finding) == ["bread + jam", "coffee + tea"]

    page.get_by_role("button", name="Adjust").click()
    pick(page, "Hold these columns fixed", "shop")
    expect(page.get_by_text("2 pairs are significant")).to_be_visible()
    page.locator("h1").click()
    page.get_by_role("button", name="Look up a pair").click()
    pick(page, "One variable", "fish")
    pick(page, "Another", "rice")
    expect(page.get_by_text("explained by shop")).to_be_visible()


def test_a_long_search_can_be_stopped_and_continued(visit, tmp_path):
    rng = np.random.default_rng(0)
    bundles = rng.integers(500, size=(900, 4))[rng.integers(900, size=(60_000, 3))]
    lines = (" ".join(map(str, row[rng.random(12) < 0.8])) for row in bundles.reshape(-1, 12))
    (tmp_path / "many.txt").write_text("\n".join(lines))
    page = visit("data")
    page.get_by_role("button", name="Your data").click()
    page.locator("input[type=file]").set_input_files(tmp_path / "many.txt")
    page.get_by_test_id("stMain").get_by_role("button", name="Stop").wait_for(timeout=120_000)
    page.keyboard.press("Escape")
    page.get_by_test_id("stMain").get_by_role("button", name="Stop").click()
    stopped = page.get_by_text("Stopped early")
    before = stopped.inner_text(timeout=120_000)
    page.get_by_role("button", name="Search further").click()
    expect(stopped).not_to_have_text(before, timeout=180_000)
    expect(findings(page)).to_have_count(20, timeout=180_000)


def test_upload_move_sigma_and_select(visit, tmp_path):
    (tmp_path / "買い物.csv").write_text(BASKETS, "cp932")
    page = visit("data")
    upload(page, tmp_path / "買い物.csv")
    show(page, "Poset")
    expect(node(page, "{パン, 牛乳}")).to_be_visible()
    expect(page.locator(".node")).to_have_count(6)
    expect(page.get_by_text("All 201 rows are in the poset")).to_be_visible()

    slider = page.get_by_role("slider", name="Threshold σ")
    slider.press("ArrowRight")
    slider.press("ArrowRight")
    expect(page.locator(".node")).to_have_count(4)
    expect(page.locator(".readout")).to_contain_text("94.5% of rows kept")
    expect(page.get_by_text("201 rows: 190 in the poset; 11 rarer than σ")).to_be_visible()

    node(page, "{パン, 牛乳}").click()
    expect(page.get_by_text("is seen 60 times against 33.68 expected")).to_be_visible()  # 80²/190
    expect(page.locator("tr.selected")).to_have_attribute("data-label", "{パン, 牛乳}")
    expect(page.locator('.node[data-role="down"]')).to_have_count(3)
    page.locator('tr[data-label="{牛乳}"]').click()
    expect(node(page, "{パン, 牛乳}")).to_have_attribute("data-role", "up")
    assert "?" not in page.url

    assert downloaded(page).theta.iloc[0] == pytest.approx(2.60269, abs=1e-5)
    expect(visit("data").get_by_text("牛乳")).to_have_count(0)


def test_the_papers_example_opens_with_its_rules(visit):
    page = visit("data?source=example-1")
    row = page.locator('tr[data-label="{2}"]')
    expect(row.locator("[data-column=theta]")).to_have_text("1.1")
    expect(row.locator("[data-column=p_value]")).to_have_text("0.79")


def test_sorting_searching_and_the_keyboard(visit):
    page = visit("data?min_count=5", viewport=LAPTOP)  # a link from before there was a search
    expect(page.get_by_text("2 significant pure interactions")).to_be_in_viewport(ratio=1)
    expect(page.locator("tbody tr").first).to_have_attribute("data-label", "{C, D, E}")
    page.get_by_role("button", name="count", exact=True).click()
    expect(page.locator("tbody tr").first).to_have_attribute("data-label", "⊥")
    page.get_by_placeholder("Search items").click()
    page.keyboard.type("a b c d e\n")
    expect(page.locator("tbody tr")).to_have_count(1)
    assert list(downloaded(page).pattern) == ["{A, B, C, D, E}"]
    page.get_by_role("application").press("ArrowUp")
    page.keyboard.press("Enter")
    expect(node(page, "⊥")).to_have_attribute("data-role", "selected")


def test_long_names_that_begin_alike_get_different_labels(visit, tmp_path):
    names = [
        f"How satisfied were you with the hotel's {part}"
        for part in ("bar", "beds", "bath", "boat")
    ]
    answers = np.random.default_rng(0).random((3_000, 4)) < 0.4
    answers[:1_000, 1], answers[1_000:2_000, 3] = answers[:1_000, 0], answers[1_000:2_000, 2]
    pd.DataFrame(answers, columns=names).to_csv(tmp_path / "hotel.csv", index=False)
    page = visit("data")
    upload(page, tmp_path / "hotel.csv")
    expect(page.locator(".variable")).to_have_count(4)
    assert len(set(page.locator(".variable text").all_text_contents())) == 4
    show(page, "Poset")
    expect(page.locator(".node")).to_have_count(16)
    labels = page.locator(".node").evaluate_all(
        """(nodes) => nodes.map((node) => [...node.querySelectorAll('text[font-weight="600"]')]
            .map((line) => line.textContent).join())"""
    )
    assert len(set(labels)) == 16
