"""Every lesson, walked from its first step to the file to hand in."""

import pytest
from playwright.sync_api import expect

from benchmarks.server import settle
from ui.lessons.files import lesson_files, read_lesson

from ..lesson_answers import ANSWERS
from .hands import drag_between, enter, middle

SCREENS = {"laptop": {"width": 1366, "height": 768}, "phone": {"width": 390, "height": 800}}
LONG = {"timeout": 300_000}  # a first fit compiles


def presses(page, slider, *keys):
    page.get_by_role("slider", name=slider).focus(**LONG)
    for key in keys:
        page.keyboard.press(key)


def drag_p_to_r(page):
    p, r = (page.locator(f"[data-panel=mixed] [data-point={name}]") for name in "PR")
    p.scroll_into_view_if_needed()
    drag_between(page, middle(p), middle(r))


def click_a_cluster(page):
    picture = page.get_by_role("application")
    picture.scroll_into_view_if_needed()
    box = picture.bounding_box()
    for across, down in [(82, 72), (86, 76), (84, 68), (88, 71), (81, 77), (85, 73)]:
        page.mouse.click(
            box["x"] + box["width"] * across / 100, box["y"] + box["height"] * down / 100
        )


def choose_the_irm(page):
    page.get_by_role("combobox", name="Model").click()
    page.get_by_role("option", name="Infinite relational model").click()


CONSTRUCTIONS = {
    "Make it even": lambda page: enter(page, "weight of admitted woman", "1025"),
    "Remove one side": drag_p_to_r,
    "Lose an interaction": lambda page: presses(page, "Threshold σ", "End", *["ArrowLeft"] * 5),
    "Tune the restaurant": lambda page: presses(page, "β", *["ArrowLeft"] * 4),
    "Break a stick": lambda page: presses(page, "β", "ArrowRight"),
    "Make a cluster": click_a_cluster,
    "Swap two rows": choose_the_irm,
    "Compare with a zoologist": lambda page: presses(page, "Groups", "ArrowLeft", "ArrowLeft"),
    "Find the five": lambda page: page.get_by_role("radio", name="Tiling").click(),
}


@pytest.mark.parametrize("screen", SCREENS)
@pytest.mark.parametrize("name", ANSWERS)
def test_a_lesson_from_start_to_finish(visit, name, screen, tmp_path):
    lesson = read_lesson(lesson_files()[name])
    page = visit("lessons", viewport=SCREENS[screen])
    page.get_by_role("button", name="Start").nth(list(ANSWERS).index(name)).click()
    card = page.locator(".st-key-card")
    for step, answer in zip(lesson.steps, ANSWERS[name], strict=True):
        heading = card.get_by_role("heading", name=step.title)
        expect(heading).to_be_visible(**LONG)
        settle(page)
        expect(heading).to_be_in_viewport()
        if step.goal:
            CONSTRUCTIONS[step.title](page)
            settle(page)
            card.get_by_role("button", name="Check").click()
        elif step.choices:
            card.get_by_role("button", name=list(step.choices)[answer], exact=True).click()
            card.get_by_role("button", name="Try it").click()
        else:
            enter(page, "Your number", answer)
        expect(card.locator(".notice")).to_be_visible(**LONG)
        expect(card.locator(".notice")).to_contain_text("✓ Right")
        assert page.get_by_test_id("stMain").evaluate("e => e.scrollWidth <= e.clientWidth")
        card.get_by_role("button", name="Finish" if step is lesson.steps[-1] else "Next").click()

    n = len(lesson.steps)
    expect(page.get_by_text(f"Answered: {n} of {n}. Right: {n}.")).to_be_visible()
    settle(page)
    page.reload()
    enter(page, "Type your name, and press Enter", "Kim")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download to hand in").click()
    download.value.save_as(tmp_path / "lesson.html")
    document = (tmp_path / "lesson.html").read_text("utf-8")
    assert "Kim, " in document
    assert document.count("✓ ") == n
