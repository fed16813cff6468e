"""What a person does to a drawing. Only `caught_up` waits for the page."""

import json

from benchmarks.server import settle
from engine.drawing.files import from_json


def node(page, label):
    return page.locator(f'.node[data-label="{label}"]')


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def centre(page, label):
    """Read in one step, since a redraw replaces the elements."""
    node(page, label).wait_for()
    return page.get_by_role("application").evaluate(
        """(picture, label) => {
            const found = [...picture.children].find((part) => part.dataset.label === label);
            const box = found.getBoundingClientRect();
            return [box.x + box.width / 2, box.y + box.height / 2];
        }""",
        label,
    )


def press(page, name, times=1):
    """Click a button with the mouse, whether or not it looks disabled."""
    spot = middle(page.get_by_role("button", name=name))
    for _ in range(times):
        page.mouse.click(*spot)


def drag_between(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()


def drag(page, start, end):
    drag_between(page, centre(page, start), centre(page, end))


def field(page, name):
    return page.get_by_label(name, exact=True)


def enter(page, name, text):
    field(page, name).click()
    page.keyboard.type(f"{text}\n")


def menu(page):
    return page.get_by_role("combobox", name="Poset")


def choose(page, title):
    menu(page).select_option(label=title)


def go_to(page, title):
    page.get_by_text("Posets", exact=True).click()
    page.get_by_role("menuitem", name=title).click()


def caught_up(page):
    """Wait until every gesture has been answered."""
    page.wait_for_function(
        "!posetileGestures.unconfirmed.length && !posetileGestures.waiting.length", timeout=120_000
    )
    settle(page)


def stored(page):
    """The drawings in the browser's storage, by name."""
    items = page.evaluate("({...localStorage})")
    entries = [json.loads(items[key]) for key in items if key.startswith("posetile.drawing.")]
    return {entry["name"]: from_json(entry["content"]) for entry in entries}
