"""A lecturer's hands: Esc, Space and a clicker, after any control."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from benchmarks.server import ROOT, STREAMLIT, serving, settle

MARKED_UP = ["a*b + b*c", "x_1 -> x_2 :smile:", "`$5 and $6`", "![m](/m) www.example.org", "Next"]


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """A copy of the app, with one more lesson."""
    folder = tmp_path_factory.mktemp("app")
    for part in ("assets", "views", "ui", "pages", ".streamlit"):
        shutil.copytree(ROOT / part, folder / part)
    shutil.copy(ROOT / "app.py", folder)
    choices = ", ".join(f"'{choice}' = inf" for choice in MARKED_UP)
    (folder / "assets/lessons/marks.toml").write_text(
        f"title = 't'\nsummary = 's'\n[[step]]\ntitle = '{MARKED_UP[0]}'\npage = 'arrays'\n"
        f"claim = 'c'\nquestion = 'q'\nfact = 'together'\nanswer = 'a'\nchoices = {{{choices}}}\n"
    )
    with serving((*STREAMLIT, folder / "app.py"), folder, {"PYTHONPATH": str(ROOT)}) as server:
        yield server[0]


def test_esc_closes_a_menu_before_it_ends_presenting(visit):
    page = visit("pitfalls?present=on")
    page.get_by_role("combobox", name="Model").click()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Parameters").click()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="The paper's pitfalls").click()
    page.get_by_role("button", name="Pitfall 2").click()
    expect(page).to_have_url(re.compile("model=cut-off.*present=on"))
    page.keyboard.press("Escape")
    page.get_by_role("slider", name="Columns").press("ArrowLeft")
    expect(page).to_have_url(re.compile("width=2.*present=on"))
    page.keyboard.press("Escape")
    expect(page.get_by_test_id("stHeader")).to_be_visible()


def test_space_plays_after_any_control_and_a_clicker_steps(visit):
    page = visit("arrays")
    play, counter = page.get_by_role("button", name="Play or pause"), page.locator(".counter")
    page.keyboard.press("Home")
    page.get_by_label("Speed").select_option("0.25")
    controls = [
        page.get_by_role("button", name="Present"),
        page.get_by_test_id("stSliderThumbValue").first,
        page.get_by_role("spinbutton", name="Seed"),
        page.get_by_text("The tiling model in stages"),
        page.get_by_role("button", name="Step forward"),
    ]
    for control in controls:
        control.click(force=True)
        page.keyboard.press("Space")
        expect(play).to_contain_text("Pause")
        page.keyboard.press("Space")
        expect(play).to_contain_text("Play")
        settle(page)
    expect(page.get_by_role("button", name="Size")).to_be_visible()

    page.keyboard.press("Home")
    slider = page.get_by_role("slider", name=re.compile("^p"))
    for key in ("PageDown", "PageDown", "PageDown", "PageUp"):
        slider.press(key)
    expect(counter).to_have_text(re.compile("^2 /"))
    expect(slider).to_have_value("0.5")


def test_a_clicker_turns_a_lesson_once_for_each_press_and_moves_no_slider(visit, network):
    page = visit("restaurant?lesson=2-partitions.1&present=on", via=network)
    network.delay = 0.3
    page.get_by_role("slider", name="Customers").focus()
    for key in ("PageDown", "PageDown", "PageDown", "PageUp", "PageDown", "PageDown", "PageDown"):
        page.keyboard.press(key, delay=150)
    expect(page.get_by_text("Letting rows fall")).to_be_visible()
    network.delay = 0
    settle(page)
    expect(page).to_have_url(re.compile(r"/arrays\?lesson=2-partitions.6&tried=no&present=on$"))
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Home").click()
    expect(page.get_by_role("button", name="Back to this step")).to_be_visible()


def test_a_lessons_words_are_shown_as_written(visit):
    page = visit("lessons")
    page.get_by_text("its 1 step").click()
    page.get_by_role("button", name="1. a*b + b*c (Arrays)").click()
    choices = page.locator("[class*=st-key-lesson-choice] button:visible")
    expect(choices).to_have_text(MARKED_UP, use_inner_text=True)


def test_esc_closes_the_menu_of_posets_before_it_ends_presenting(visit):
    page = visit("draw?present=on")
    page.get_by_role("combobox", name="Poset").click()
    page.keyboard.press("Escape")
    settle(page)
    expect(page.get_by_role("button", name="Leave")).to_be_visible()


def test_one_figure_fills_the_screen_and_can_still_be_used(visit):
    page = visit("data?source=example-1&present=on")
    diagram, top = page.get_by_role("application"), page.locator('.node[data-label="{1, 2, 4, 5}"]')
    before = diagram.bounding_box()
    diagram.hover()
    page.get_by_role("button", name="Fill the screen").click()
    after = diagram.bounding_box()
    assert after["width"] > 1.3 * before["width"]
    expect(diagram).to_be_in_viewport(ratio=1)
    top.click()
    expect(top).to_have_attribute("data-role", "selected")
    settle(page)
    assert diagram.bounding_box()["width"] == pytest.approx(after["width"], abs=2)

    page.keyboard.press("Escape")
    assert diagram.bounding_box()["width"] == pytest.approx(before["width"], abs=2)
    page.keyboard.press("f")
    expect(page.get_by_role("button", name="Back", exact=True)).to_be_visible()
    expect(page).to_have_url(re.compile("present=on"))
