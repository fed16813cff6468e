import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.server import settle, upload

BASKETS = (
    "牛乳,パン\n" * 60 + "牛乳\n" * 20 + "パン\n" * 20 + "\n" * 90 + "卵\n" * 6 + "卵,牛乳\n" * 5
)


def node(page, label):
    return page.locator(f'.node[data-label="{label}"]')


def test_upload_move_sigma_and_select(visit, tmp_path):
    (tmp_path / "買い物.csv").write_text(BASKETS, "cp932")
    page = visit("data")
    upload(page, tmp_path / "買い物.csv")
    expect(page.locator(".node")).to_have_count(6)
    expect(page.locator(".readout")).to_contain_text("100.0% of rows kept")

    slider = page.get_by_role("slider", name="Threshold σ")
    slider.press("ArrowRight")
    slider.press("ArrowRight")
    expect(page.locator(".node")).to_have_count(4)
    expect(page.locator(".readout")).to_contain_text("94.5% of rows kept")

    node(page, "{パン, 牛乳}").click()
    expect(page.get_by_text("is seen 60 times against 33.68 expected")).to_be_visible()  # 80²/190
    expect(page.locator("tr.selected")).to_have_attribute("data-label", "{パン, 牛乳}")
    expect(page.locator('.node[data-role="down"]')).to_have_count(3)
    page.locator('tr[data-label="{牛乳}"]').click()
    expect(node(page, "{パン, 牛乳}")).to_have_attribute("data-role", "up")
    assert "?" not in page.url

    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    assert pd.read_csv(download.value.path()).theta.iloc[-1] == pytest.approx(2.60269, abs=1e-5)
    expect(visit("data").get_by_text("牛乳")).to_have_count(0)


def test_the_papers_example_opens_with_its_rules(visit):
    page = visit("data?source=example-1")
    row = page.locator('tr[data-label="{2}"]')
    expect(row.locator("[data-column=theta]")).to_have_text("1.1")
    expect(row.locator("[data-column=p_value]")).to_have_text("0.79")


def test_sorting_searching_and_the_keyboard(visit):
    page = visit("data")
    expect(page.locator("tbody tr").first).to_have_attribute("data-label", "{C, D, E}")
    page.get_by_role("button", name="count", exact=True).click()
    expect(page.locator("tbody tr").first).to_have_attribute("data-label", "⊥")
    page.get_by_placeholder("Search items").fill("a b c d e")
    page.keyboard.press("Enter")
    expect(page.locator("tbody tr")).to_have_count(1)
    page.get_by_role("application").press("ArrowUp")
    page.keyboard.press("Enter")
    expect(node(page, "⊥")).to_have_attribute("data-role", "selected")


def test_a_bad_file_is_explained_and_can_be_read_otherwise(visit, tmp_path):
    (tmp_path / "survey.csv").write_text("a,b\n" + "1,0\n0,1\n1,1\n0,0\n" * 5 + "maybe,1\n")
    page = visit("data")
    upload(page, tmp_path / "survey.csv")
    expect(page.get_by_role("alert")).to_contain_text("Row 22, column a, holds “maybe”")
    page.get_by_role("button", name="How it was read").click()
    codes = page.get_by_role("combobox", name="Numbers that are codes")
    codes.scroll_into_view_if_needed()
    settle(page)
    codes.click()
    page.get_by_role("option", name="a", exact=True).click()
    settle(page)
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(node(page, "{a=1, b}")).to_be_visible()
