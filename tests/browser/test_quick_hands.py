"""Gestures made without waiting, behind a slow network, give what the engine gives."""

import random
from contextlib import suppress

import pytest
from playwright.sync_api import expect

from engine import InputError
from engine.drawing.drawing import Drawing
from engine.drawing.gallery import gallery_drawing

from .hands import (
    caught_up,
    centre,
    choose,
    drag_between,
    enter,
    field,
    go_to,
    node,
    press,
    stored,
)

DELAY = 0.3


@pytest.fixture
def slowly(visit, network):
    def open_page(path):
        page = visit(path, via=network)
        page.get_by_role("application").wait_for()
        network.delay = DELAY
        return page

    return open_page


def test_six_clicks_add_six_elements_and_a_double_click_one_bottom(slowly):
    page, expected = slowly("draw"), gallery_drawing("diamond")
    press(page, "Add an element", times=6)
    press(page, "Add ⊥", times=2)
    caught_up(page)
    for _ in range(6):
        expected = expected.added()
    assert stored(page) == {"Diamond, edited": expected.with_bottom()}
    expect(page.locator(".node")).to_have_count(11)


class Model:
    """The engine's edits, with a plain list for undo."""

    def __init__(self, drawing):
        self.states, self.at, self.selected = [drawing], 0, None

    @property
    def drawing(self):
        return self.states[self.at]

    def edit(self, method, *arguments):
        with suppress(InputError):
            changed = getattr(self.drawing, method)(*arguments)
            if changed != self.drawing:
                self.states[self.at + 1 :] = [changed]
                self.at += 1

    def add(self, *place):
        self.edit("added", *place)
        self.selected = self.drawing.elements[-1].name

    def travel(self, steps):
        before = list(self.drawing.by_name)
        self.at = min(max(self.at + steps, 0), len(self.states) - 1)
        if len(before) == len(self.drawing.elements) and self.selected in before:
            self.selected = self.drawing.elements[before.index(self.selected)].name


@pytest.mark.parametrize("seed", range(2))
def test_random_keys_buttons_and_typing(slowly, seed):
    page, model, rng = slowly("draw"), Model(gallery_drawing("diamond")), random.Random(seed)
    diagram = page.get_by_role("application")

    def by_key_or_button(key, button):
        if rng.random() < 0.5:
            diagram.press(key)
        else:
            press(page, button)

    actions = ["add", "undo", "redo", "tidy", "bottom", "delete", "rename", "nudge", "weigh"]
    for step, action in enumerate(["add", *rng.sample(actions * 3 + ["add"] * 3, 30)]):
        element = model.drawing.by_name.get(model.selected)
        if action == "add":
            by_key_or_button("n", "Add an element")
            model.add()
        elif action == "undo":
            by_key_or_button("Control+z", "Undo")
            model.travel(-1)
        elif action == "redo":
            by_key_or_button("Control+y", "Redo")
            model.travel(1)
        elif action == "tidy":
            by_key_or_button("t", "Tidy")
            model.edit("tidied")
        elif action == "bottom":
            press(page, "Add ⊥")
            model.edit("with_bottom")
        elif action == "delete":
            by_key_or_button("Delete", "Delete the selected")
            model.edit("removed", model.selected)
        elif action == "rename" and element:
            by_key_or_button("F2", "Rename the selected")
            page.keyboard.type(f"tender {step}\n")  # most of these letters are commands, too
            model.edit("renamed", element.name, f"tender {step}")
            model.selected = f"tender {step}"
        elif action == "nudge" and element:
            diagram.press("Shift+ArrowRight")
            model.edit("moved", element.name, element.x + 0.04, element.y)
        elif action == "weigh":
            name, weight = rng.choice("ab"), rng.randrange(100)
            enter(page, f"weight of {name}", weight)
            model.edit("with_weight", name, weight)
        page.wait_for_timeout(rng.choice([0, 0, 0, 100, 400]))  # so that replies come in between
    caught_up(page)
    assert stored(page) == {"Diamond, edited": model.drawing}
    expect(page.locator(".node")).to_have_count(len(model.drawing.elements))


@pytest.mark.parametrize("seed", range(2))
def test_random_pointing_at_elements_that_are_not_drawn_yet(slowly, seed):
    page, model, rng = slowly("draw?poset=blank"), Model(Drawing()), random.Random(seed)
    box = page.get_by_role("application").bounding_box()
    free = rng.sample([(x / 8, y / 3) for x in range(1, 8) for y in range(4)], 28)

    def pixel(x, y):
        across, up = box["width"] - 16, box["height"] - 64
        return box["x"] + 8 + x * across, box["y"] + 32 + (1 - y) * up

    actions = ["add"] * 3 + ["connect"] * 6 + ["move", "rename"] * 2 + ["delete"]
    for step, action in enumerate(["add"] * 3 + rng.sample(actions, len(actions))):
        elements = sorted(model.drawing.elements, key=lambda element: element.y)
        one = rng.choice(elements) if elements else None
        if action == "add":
            page.mouse.dblclick(*pixel(*free[-1]))
            model.add(*free.pop())
        elif action == "connect" and (above := [e for e in elements if e.y > one.y]):
            other = rng.choice(above)
            drag_between(page, pixel(one.x, one.y), pixel(other.x, other.y))
            model.edit("connected", one.name, other.name)
        elif action == "move":
            spot = next(spot for spot in free if abs(spot[1] - one.y) < 0.01)
            free.remove(spot)
            drag_between(page, pixel(one.x, one.y), pixel(*spot))
            model.edit("moved", one.name, *spot)
        elif action == "rename":
            page.mouse.dblclick(*pixel(one.x, one.y))
            page.keyboard.type(f"n{step}\n")
            model.edit("renamed", one.name, f"n{step}")
        elif action == "delete":
            page.mouse.click(*pixel(one.x, one.y))
            page.keyboard.press("Delete")
            model.edit("removed", one.name)
        page.wait_for_timeout(rng.choice([0, 0, 100, 400]))
    caught_up(page)
    drawing = stored(page)["Drawing"]
    assert drawing.edges == model.drawing.edges != ()
    assert list(drawing.by_name) == list(model.drawing.by_name)
    for got, wanted in zip(drawing.elements, model.drawing.elements, strict=True):
        assert (got.x, got.y) == pytest.approx((wanted.x, wanted.y), abs=0.01)


def test_a_name_on_the_screen_means_its_element_even_if_another_has_taken_it(slowly):
    page = slowly("draw")
    a, b = centre(page, "a"), centre(page, "b")
    page.mouse.dblclick(*a)
    page.keyboard.type("x\nn")  # the new element is called a
    drag_between(page, a, b)
    page.mouse.click(*b)
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Delete")
    caught_up(page)
    expected = gallery_drawing("diamond").renamed("a", "x").added().connected("x", "b")
    assert stored(page) == {"Diamond, edited": expected.removed("⊤")}


def test_edits_keep_their_place_among_choices_in_the_menu_and_a_change_of_page(slowly):
    page = slowly("draw")
    press(page, "Add an element")
    choose(page, "Chain of three")
    enter(page, "weight of a", 7)
    page.get_by_role("radio", name="η").click()
    enter(page, "weight of b", 8)
    go_to(page, "Divergence")
    expect(field(page, "Q's weight of b")).to_have_value("60")
    caught_up(page)
    assert stored(page) == {
        "Diamond, edited": gallery_drawing("diamond").added(),
        "Chain of three, edited": gallery_drawing("chain").with_weight("a", 7).with_weight("b", 8),
    }


def test_a_chain_is_built_as_fast_as_one_clicks(slowly):
    page = slowly("entropy?split=chain&set=[]")
    for label in ("⊤", "b"):
        page.mouse.click(*centre(page, label))
        press(page, "Add the picked set", times=2)
    press(page, "Last step first")
    expect(page.get_by_text("1: b lowers")).to_be_visible()
    expect(page.get_by_text("2: ⊤")).to_be_visible()


def test_gestures_outlast_a_cut_in_the_network(visit, network):
    page = visit("draw", via=network)
    press(page, "Add an element")
    caught_up(page)
    network.cut()
    page.keyboard.type("nn")
    page.keyboard.press("Delete")
    page.wait_for_selector("[data-test-connection-state=CONNECTED]", state="detached")
    page.keyboard.press("n")
    network.restore()
    expect(node(page, "e")).to_be_visible()
    caught_up(page)
    assert list(stored(page)["Diamond, edited"].by_name)[4:] == ["c", "d", "e"]
