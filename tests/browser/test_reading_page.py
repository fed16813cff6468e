"""Questions about a file, and its preview, in a real browser."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from benchmarks.server import settle, upload

LONG = {"timeout": 180_000}


def written(frame, path):
    frame.to_csv(path, index=False)
    return path


def open_preview(page):
    page.get_by_role("button", name="How it was read").click()
    preview = page.get_by_role("table", name="Preview")
    expect(preview).to_be_visible()
    return preview


def test_a_question_is_answered_in_one_click_and_can_be_changed(visit, tmp_path):
    visits = np.arange(360) // 2
    till = pd.DataFrame(
        {
            "member": visits // 3,
            "*date*": [f"2024-05-0{visit % 3 + 1}" for visit in visits],
            "item": [f"good {(7 * row + row // 9) % 11}" for row in range(360)],
        }
    )
    page = visit("data")
    upload(page, written(till, tmp_path / "till.csv"))
    expect(
        page.get_by_role("button", name="60 baskets of item, one for each member")
    ).to_be_visible()
    page.get_by_role("button", name="180 baskets of item, one for each member and *date*").click()
    expect(page.get_by_text("360 of 360 rows read")).to_be_visible(**LONG)
    open_preview(page)
    expect(page.get_by_text("180 rows, 11 items").first).to_be_visible()
    page.get_by_role("combobox", name="Role of *date*").select_option("unused")
    expect(page.get_by_text("60 rows, 11 items").first).to_be_visible()


def test_roles_types_and_cut_points_typed_quickly_on_a_slow_network(visit, network, tmp_path):
    rng = np.random.default_rng(0)
    people = pd.DataFrame({name: rng.integers(2, size=200) for name in "abc"})
    people = people.assign(code=rng.integers(1, 4, 200), age=rng.uniform(18, 80, 200).round(1))
    page = visit("data", via=network)
    upload(page, written(people, tmp_path / "people.csv"))
    preview = open_preview(page)
    network.delay = 0.3
    preview.get_by_role("combobox", name="Role of c", exact=True).press("u")
    preview.get_by_role("combobox", name="Type of code").press("c")
    cuts = preview.get_by_role("textbox", name="Cut points of age")
    cuts.click()
    page.keyboard.press("Control+a")
    page.keyboard.type("30; 60,5", delay=120)
    page.keyboard.press("Enter")
    account = page.get_by_text("Cut into bins: age at 30 | 60.5")
    expect(account).to_contain_text("Not used: c (as you said)")
    expect(account).to_contain_text("Baseline level, the commonest: code=")
    expect(cuts).to_have_value("30; 60.5")


def test_a_choice_that_fails_can_be_taken_back(visit, tmp_path):
    (tmp_path / "survey.csv").write_text("a,b\n" + "1,0\n0,1\n1,1\n0,0\n" * 5 + "maybe,1\n")
    page = visit("data")
    upload(page, tmp_path / "survey.csv")
    expect(page.get_by_text("Row 22, column a, holds “maybe”")).to_be_visible()
    page.get_by_role("button", name="One of 3 categories").click()
    kind = open_preview(page).get_by_role("combobox", name="Type of a")
    kind.select_option("bins")
    expect(page.get_by_test_id("stMain").get_by_role("alert")).to_contain_text("only numbers go")
    kind.select_option("categories")
    expect(page.get_by_text("21 rows, 3 items").first).to_be_visible()


def test_shares_take_a_number_of_observations(visit, tmp_path):
    (tmp_path / "p.csv").write_text("a,b,p\n0,0,0.1\n0,1,0.4\n1,0,0.2\n1,1,0.3\n")
    page = visit("data")
    upload(page, tmp_path / "p.csv")
    page.get_by_role("spinbutton", name="Observations").press_sequentially("500")
    page.get_by_role("button", name="That many observations").click()
    settle(page)
    open_preview(page)
    expect(page.get_by_text("500 rows, 2 items").first).to_be_visible()


def test_a_question_about_a_matrix_and_its_edges_options(visit, tmp_path):
    rated = np.argwhere(np.random.default_rng(0).random((40, 25)) < 0.4) + 1
    rows = [f"{user}\t{film}\t{(user + film) % 5 + 1}\t88{user:07}" for user, film in rated]
    (tmp_path / "ratings.tsv").write_text("\n".join(rows))
    page = visit("blocks?model=irm")
    upload(page, tmp_path / "ratings.tsv")
    page.get_by_role("button", name="two kinds: 40 × 25").click()
    expect(page.get_by_text(f"with {1000 - len(rated)} cells missing").first).to_be_visible(**LONG)
    expect(open_preview(page).get_by_role("combobox", name="Role of 4")).to_have_value("unused")
    page.get_by_role("combobox", name="Unlisted pairs are").click()
    page.get_by_role("option", name="0", exact=True).click()
    expect(page.get_by_text("with 0 cells missing").first).to_be_visible(**LONG)
