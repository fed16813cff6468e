"""Lessons, presenting, offline reports, and users' text on every page that shows it."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from benchmarks.server import settle, upload

from .hands import enter

HOSTILE = [
    "<img src=/marked onerror=window.ran=1>",
    "![m](/marked) **b** :red[r]",
    "<a href='/marked'>l</a></script>",
    "=1+1",
]


def go_to(page, section, title):
    page.get_by_test_id("stHeader").get_by_text(section, exact=True).click()
    page.get_by_role("menuitem", name=title).click()
    settle(page)


def assert_all_is_text(page):
    settle(page)
    assert page.evaluate("window.ran") is None
    assert not page.evaluate(
        "performance.getEntriesByType('resource').some(r => r.name.includes('marked'))"
    )
    expect(page.locator("img[src*=marked], a[href*=marked], svg a")).to_have_count(0)


def offline_report(page, tmp_path):
    with page.expect_download() as download:
        page.get_by_role("button", name="Report").click()
    download.value.save_as(tmp_path / "report.html")
    reader = page.context.new_page()
    reader.goto((tmp_path / "report.html").as_uri())
    expect(reader.get_by_text("To reproduce it in Python")).to_be_visible()
    assert reader.evaluate("window.ran") is None
    expect(reader.locator("img[src*=marked], a[href*=marked], svg a")).to_have_count(0)
    return reader


def test_a_lesson_from_the_home_page_with_the_keyboard_and_presenting(visit):
    page = visit()
    page.get_by_role("button", name="Learn").click()
    page.get_by_role("button", name="Start").first.click()
    enter(page, "Your number", "0.3")
    expect(page.get_by_text("You said “0.3”. It is (22 + 24) / 714 = 0.0644")).to_be_visible()
    page.get_by_role("button", name="Present").click()
    expect(page.get_by_test_id("stHeader")).to_be_hidden()
    for key, title in [("ArrowRight", "θ compares the odds"), ("PageDown", "Make it even")]:
        settle(page)
        page.keyboard.press(key)
        expect(page.get_by_role("heading", name=title)).to_be_visible()
    settle(page)
    again = visit(page.url.split("/")[-1])
    expect(again.get_by_role("heading", name="Make it even")).to_be_visible()
    assert again.url == page.url
    again.keyboard.press("Escape")
    again.get_by_role("button", name="Link").click()
    expect(again.locator("code")).to_contain_text("/draw?")
    expect(again.locator("code")).to_contain_text("lesson=1-admissions.3")


def test_users_text_stays_text(visit, tmp_path):
    path = tmp_path / "![m](marked) <b>.csv"
    values = np.random.default_rng(0).integers(2, size=(200, 4))
    values[:130, 1], values[70:, 3] = values[:130, 0], values[70:, 2]
    pd.DataFrame(values, columns=HOSTILE).to_csv(path, index=False)
    page = visit("data")
    upload(page, path)
    expect(page.locator(".variable")).to_have_count(4)
    page.get_by_role("button", name="Look up a pair").click()
    expect(page.get_by_text("also held fixed")).to_be_visible()
    assert_all_is_text(page)
    page.keyboard.press("Escape")
    expect(offline_report(page, tmp_path).locator(".variable").first).to_be_visible()
    page.locator("tbody tr").first.click()
    expect(page.locator(".node")).to_have_count(4)
    assert_all_is_text(page)

    page.get_by_role("button", name="All findings").click()
    page.get_by_role("radio", name="Poset").click()
    page.get_by_role("table", name="Patterns, interactions").locator("tbody tr").first.click()
    page.get_by_role("button", name="How it was read").click()
    assert_all_is_text(page)
    page.keyboard.press("Escape")
    expect(offline_report(page, tmp_path).locator(".node").first).to_be_visible()

    page.get_by_role("button", name="Draw").click()
    page.get_by_text("Show ζ and μ").click()
    assert_all_is_text(page)
    for section, title, view in [
        ("Posets", "Entropy", "By element"),
        ("Posets", "Divergence", "By element"),
        ("Data", "Orders and models", "A log-linear model"),
    ]:
        go_to(page, section, title)
        page.get_by_text(view, exact=True).first.click()
        expect(page.locator(".js-plotly-plot").get_by_text("=1+1").first).to_be_attached()
        assert_all_is_text(page)
        assert "?" not in page.url
    expect(
        offline_report(page, tmp_path).locator(".js-plotly-plot").get_by_text("=1+1").first
    ).to_be_visible()

    pd.DataFrame(np.eye(4), HOSTILE, HOSTILE).to_csv(path)
    go_to(page, "Data", "Blocks of a matrix")
    upload(page, path)
    expect(page.get_by_text("4 × 4")).to_be_visible()
    for view in ("Blocks", "Pairings", "Cells"):
        page.get_by_text(view, exact=True).first.click(timeout=240_000)
        assert_all_is_text(page)
