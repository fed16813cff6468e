"""A link opens what its sender sees."""

import random

import numpy as np
import pandas as pd
import pytest

from engine import Upload
from ui.catalogue import PAGES
from ui.data.sources import Dataset
from ui.share import address_for_others

from .pages import assert_link_opens_the_same, finished, opened, text_of, visitor_of

QUICK = {"blocks": {"source": "florence", "sweeps": "8"}}


def change_a_control(app, rng):
    """Any control in view, to a value near its own. Returns whether the page has one."""
    menus = [*app.selectbox, *app.radio, *app.segmented_control]
    controls = [*menus, *app.slider, *app.select_slider, *app.toggle]
    controls = [w for w in controls if setting_of(w) in visitor_of(app).widgets]
    if not controls:
        return False
    control = rng.choice(controls)
    match control.type:
        case "toggle":
            control.set_value(not control.value)
        case "slider":
            lower = round(max(control.value - control.step, control.min), 6)
            control.set_value(type(control.value)(lower))
        case "select_slider":
            control.set_value(float(rng.choice(control.options[: len(control.options) // 2 + 1])))
        case _:
            chosen = rng.choice([words for words in control.options if words != "Compare models"])
            control.set_value(value_of(control, chosen))
    return True


def setting_of(widget):
    return str(widget.key).rpartition(".")[0]


def value_of(menu, words):
    names = menu.format_func.__self__
    return next(value for value in names if names[value] == words)


@pytest.mark.parametrize("page", PAGES)
def test_a_link_to_any_page_after_any_changes(page):
    sender, rng = opened(page, QUICK.get(page, {})), random.Random(page)
    assert_link_opens_the_same(page, sender)
    for _ in range(4):
        if change_a_control(sender, rng):
            assert_link_opens_the_same(page, finished(sender.run()))


def test_a_released_link_to_a_lesson_step_still_sets_its_page_up():
    assert "The laws are the same" in text_of(opened("pitfalls", {"lesson": "2-partitions.5"}))
    changed = opened("pitfalls", {"lesson": "2-partitions.5", "model": "irm"})
    assert visitor_of(changed).record.settings["rows"] == "1 3"


def test_a_lessons_answer_stays_that_of_the_try_when_the_page_has_moved_on():
    settings = {"lesson": "2-partitions.1", "tried": "yes", "prediction": "1", "n": "500"}
    sender = opened("restaurant", settings)
    next(slider for slider in sender.slider if slider.label == "Customers").set_value(5).run()
    assert "11.6 on average" in text_of(sender)
    assert_link_opens_the_same("restaurant", sender)


def test_the_order_of_a_hierarchy_is_not_taken_for_the_order_of_the_search():
    rows = np.random.default_rng(0).integers(2, size=(600, 9))
    upload = Upload("wide.csv", pd.DataFrame(rows).add_prefix("v").to_csv(index=False).encode())
    app = opened("hierarchy", {"order": "1"}, Dataset("wide.csv", lambda: upload, own=True))
    assert "link is damaged" not in text_of(app)
    listed = visitor_of(app).record.settings
    assert (listed["order"], listed["max_order"]) == (1, "3")


def test_a_link_holds_the_selected_block():
    sender = opened("blocks", QUICK["blocks"] | {"view": "blocks", "block": "1"})
    assert "Block 1" in text_of(sender)
    assert_link_opens_the_same("blocks", sender)


@pytest.mark.parametrize("step", ["-1", "9999", "1.5", "x"])
def test_a_step_that_the_run_lacks_is_named(step):
    assert "out of range (step)" in text_of(opened("restaurant", {"step": step}))


@pytest.mark.parametrize(
    ("host", "room", "shared"),
    [
        ("localhost:8501", "10.0.0.5", "10.0.0.5:8501"),
        ("lectern:8501", "10.0.0.5", "lectern:8501"),
        ("127.0.0.1:8501", "localhost", "127.0.0.1:8501"),
    ],
)
def test_a_lecturers_link_works_for_the_room(host, room, shared):
    address = address_for_others(f"http://{host}/pitfalls", room, {"rows": "1 2"})
    assert address == f"http://{shared}/pitfalls?rows=1+2"
