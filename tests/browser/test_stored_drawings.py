"""Drawings stay in the browser, by name, until the visitor deletes them."""

import json

from playwright.sync_api import expect

from engine.drawing.files import from_json
from engine.drawing.gallery import GALLERY, gallery_drawing

from ..conftest import ROOT
from .hands import caught_up, choose, enter, field, menu, node, press, stored

SAVED = ROOT / "tests" / "saved"
diamond = gallery_drawing("diamond")


def chosen(page):
    return menu(page).locator("option:checked")


def give_name(page, name):
    press(page, "Name this drawing")
    page.keyboard.type(f"{name}\n")


def test_a_drawing_is_named_outlasts_the_examples_and_goes_only_when_deleted(visit):
    page = visit("draw?poset=blank")
    press(page, "Add an element", times=2)
    give_name(page, "<i>rc</i> *week 3*")
    for example, (title, _) in GALLERY.items():
        choose(page, title)
        if example != "blank":
            press(page, "Add an element")
    caught_up(page)
    assert len(stored(page)) == len(GALLERY)

    page.reload()
    menu(page).click()
    page.get_by_role("option", name="<i>rc</i> *week 3* (2 elements)").click()
    expect(page.locator(".node")).to_have_count(2)
    press(page, "Delete this drawing", times=2)  # the second click lands on Keep
    caught_up(page)
    assert len(stored(page)) == len(GALLERY)
    press(page, "Delete this drawing")
    press(page, "Delete for good")
    expect(chosen(page)).to_have_text("Diamond")
    assert sorted(stored(page)) == sorted(
        f"{title}, edited" for name, (title, _) in GALLERY.items() if name != "blank"
    )


def test_a_reload_goes_on_with_the_same_drawing(visit):
    page = visit("draw")
    enter(page, "weight of a", 1)
    caught_up(page)
    page.reload()
    expect(chosen(page)).to_have_text("Diamond, edited (4 elements)")
    enter(page, "weight of b", 2)
    caught_up(page)
    assert stored(page) == {"Diamond, edited": diamond.with_weight("a", 1).with_weight("b", 2)}


def test_a_link_to_the_first_example_does_not_open_the_receivers_own_drawing(visit):
    receiver = visit("draw")
    press(receiver, "Add an element")
    caught_up(receiver)
    link = visit("draw").url.split("/")[-1]
    expect(chosen(visit(link, beside=receiver))).to_have_text("Diamond")


def test_two_tabs_keep_each_others_work(visit):
    first = visit("draw")
    second = visit("draw?poset=chain", beside=first)
    for page in (first, second):
        enter(page, "weight of a", 1)
        caught_up(page)
    expect(menu(first)).to_contain_text("Chain of three, edited")

    choose(second, "Diamond, edited (4 elements)")
    enter(second, "weight of b", 2)
    caught_up(second)
    first.wait_for_function(
        """Object.values(localStorage).some((item) => item.includes('weight\\\\": 2.0'))"""
    )
    enter(first, "weight of b", 3)
    expect(first.get_by_text("yours goes on as “Diamond, edited 2”")).to_be_visible()
    assert stored(first) == {
        "Chain of three, edited": gallery_drawing("chain").with_weight("a", 1),
        "Diamond, edited": diamond.with_weight("a", 1).with_weight("b", 2),
        "Diamond, edited 2": diamond.with_weight("a", 1).with_weight("b", 3),
    }


def test_the_storage_of_version_1_opens_whole(visit):
    old = (SAVED / "storage-version-1.json").read_text("utf-8")
    page = visit("")
    page.evaluate("text => localStorage.setItem('posetile.drawings', text)", old)
    page = visit("draw", beside=page)
    expect(chosen(page)).to_have_text("Drawing 2 (3 elements)")
    expect(node(page, "低 & <b>")).to_be_visible()
    first, second = map(from_json, json.loads(old))
    assert stored(page) == {"Drawing 1": first, "Drawing 2": second}
    assert "poset=" not in page.url  # it was private, and stays so
    choose(page, "Drawing 1 (5 elements)")
    expect(field(page, "weight of a")).to_have_value("77")


def test_a_damaged_item_costs_no_other_drawing(visit):
    good = (SAVED / "drawing-version-1.json").read_text("utf-8")
    page = visit("")
    old = json.dumps([good, good[:100]])
    page.evaluate("text => localStorage.setItem('posetile.drawings', text)", old)
    page = visit("draw", beside=page)
    expect(page.get_by_text("“Drawing 2” cannot be opened")).to_be_visible()
    choose(page, "Drawing 1 (4 elements)")
    expect(page.get_by_text("cannot be opened")).to_be_hidden()
    expect(chosen(page)).to_have_text("Drawing 1 (4 elements)")


def test_full_storage_is_reported_and_the_drawing_stays_in_the_menu(visit):
    page = visit("draw")
    page.evaluate(
        """() => {
            for (let size = 1 << 22, i = 0; size; i++)
                try { localStorage.setItem(i, "x".repeat(size)) } catch { size >>= 1 }
        }"""
    )
    press(page, "Add an element")
    expect(page.get_by_text("storage is full")).to_be_visible()
    choose(page, "Grid")
    expect(page.locator(".node")).to_have_count(9)
    choose(page, "Diamond, edited (5 elements)")
    expect(node(page, "c")).to_be_visible()
