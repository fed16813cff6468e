import pytest
from playwright.sync_api import expect

from benchmarks.server import settle
from engine.drawing.drawing import Drawing, Element
from engine.drawing.files import to_json, to_link
from engine.drawing.gallery import gallery_drawing

from .hands import caught_up, centre, choose, drag, enter, field, go_to, node, press


def test_draw_the_diamond_and_read_example_1_off_it(visit):
    page = visit("draw?poset=blank")
    box = page.get_by_role("application").bounding_box()
    for label, (x, y) in zip(
        "abcd", [(0.5, 0.85), (0.3, 0.5), (0.7, 0.5), (0.5, 0.15)], strict=True
    ):
        page.mouse.dblclick(box["x"] + x * box["width"], box["y"] + y * box["height"])
        expect(node(page, label)).to_be_visible()
    expect(page.get_by_role("button", name="Add ⊥ below everything")).to_be_enabled()
    for edge in ("ab", "ac", "bd", "cd"):
        drag(page, *edge)
    for label, weight in zip("bcd", "324", strict=True):
        enter(page, f"weight of {label}", weight)

    for label, theta, gain in [
        ("b", "1.099", "0.05232"),
        ("c", "0.6931", "0.01699"),
        ("d", "−0.4055", "0.004022"),
    ]:
        expect(page.get_by_label(f"θ of {label}")).to_have_value(theta)
        expect(page.locator(f'tr[data-label="{label}"] [data-column=gain]')).to_have_text(gain)

    drag(page, "d", "a")
    expect(page.get_by_role("alert")).to_contain_text("would close a cycle")
    expect(page.locator("tr.alarm, tr.selected")).to_have_count(3)
    drag(page, "a", "d")
    expect(page.get_by_role("alert")).to_contain_text("follows from a < b < d")
    enter(page, "η of d", "0.9")
    expect(page.get_by_role("alert")).to_contain_text("from 0.3 to 0.6")
    expect(page.get_by_label("η of d")).to_have_value("0.4")
    settle(page)

    expect(visit(page.url.split("/")[-1]).get_by_label("θ of d")).to_have_value("−0.4055")
    go_to(page, "Entropy")
    expect(page.get_by_text("= 1.846 bits")).to_be_visible()
    page.goto(page.url.split("/entropy")[0] + "/draw")  # a new session, with nothing in the address
    expect(page.get_by_label("θ of d")).to_have_value("−0.4055")


def test_the_keyboard_undo_and_export(visit):
    page = visit("draw")
    diagram = page.get_by_role("application")
    diagram.press("n")
    expect(node(page, "c")).to_have_attribute("data-role", "selected")
    diagram.press("F2")
    page.keyboard.type("<b>rc</b>\n")
    expect(node(page, "<b>rc</b>")).to_be_visible()
    diagram.press("Delete")
    expect(page.locator(".node")).to_have_count(4)
    diagram.press("Control+z")
    expect(page.locator(".node")).to_have_count(5)
    for kind, mark in [("SVG", b"&lt;b&gt;rc"), ("PNG", b"\x89PNG")]:
        with page.expect_download() as download:
            page.get_by_role("button", name=f"Save as {kind}").click()
        assert mark in download.value.path().read_bytes()


def test_touch(visit):
    page = visit("draw?poset=chain", has_touch=True)
    page.get_by_role("button", name="Add an element").tap()
    expect(node(page, "c")).to_have_attribute("data-role", "selected")
    page.get_by_role("button", name="Add an edge").tap()
    page.touchscreen.tap(*centre(page, "⊥"))
    expect(page.get_by_label("θ of c")).to_be_visible()


def test_picking_a_set_and_stepping_an_algorithm(visit):
    page = visit("divergence")
    expect(page.get_by_text("0.8687 = 0.6912 + 0.1775")).to_be_visible()
    node(page, "⊤").click()
    expect(page.get_by_text("0.8687 = 0.8687 + 0")).to_be_visible()
    page = visit("algorithms")
    page.get_by_role("button", name="Step forward").click()
    expect(page.locator(".caption")).to_contain_text("Set θ(b)")


def test_a_poset_from_data_opens_in_the_editor_and_costs_no_drawing(visit):
    page = visit("draw")
    page.get_by_role("button", name="Add an element").click()
    expect(node(page, "c")).to_be_visible()
    page.goto(page.url.split("/draw")[0] + "/data?source=example-2")
    page.get_by_role("button", name="Draw").click()
    expect(page.get_by_label("θ of (0, 1)")).to_have_value("1.099")
    settle(page)
    page.reload()
    expect(page.get_by_label("θ of (0, 1)")).to_be_visible()
    settle(page)
    page.get_by_role("combobox", name="Poset").click()
    page.get_by_role("option", name="(5 elements)").click()
    expect(node(page, "c")).to_be_visible()


@pytest.mark.parametrize("path", ["draw", "divergence"])
def test_typing_into_the_table(visit, network, path):
    page = visit(path, via=network, permissions=["clipboard-read", "clipboard-write"])
    network.delay = 0.3
    weight, p = field(page, "weight of a"), page.locator('tr[data-label="a"] [data-column=p]')
    weight.click()
    for key in ["7", "7", "Enter", "1", "2", "9", "Backspace"]:
        page.keyboard.press(key)
    caught_up(page)  # a reply comes while the next number is half typed
    for key in ["Home", "3", "Enter"]:
        page.keyboard.press(key)
    caught_up(page)
    expect(weight).to_have_value("312")

    for key in ["Control+c", "9", "Escape", "Control+z"]:
        page.keyboard.press(key)
    expect(weight).to_have_value("77")
    for key in ["5", "Control+z", "Control+y"]:  # the first takes back only the 5
        page.keyboard.press(key)
    expect(weight).to_have_value("312")

    field(page, "weight of b").click()
    page.keyboard.press("Control+v")
    page.keyboard.press("Tab")
    expect(field(page, "p of b" if path == "draw" else "Q's weight of b")).to_be_focused()
    caught_up(page)
    assert p.evaluate("cell => cell.textContent || cell.firstChild.value").startswith("0.4")
    expect(field(page, "weight of b")).to_have_value("312")


def test_weights_that_are_all_0_can_be_mended_where_they_were_typed(visit):
    page = visit("divergence?poset=chain")
    for column, owner in [("Q's weight", "Q"), ("weight", "P")]:
        for label in "⊥ab":
            enter(page, f"{column} of {label}", 0)
        expect(page.get_by_text(f"Every weight of {owner} is 0")).to_be_visible()
        page.keyboard.type("5\n")  # the field still has the focus
        enter(page, f"{column} of a", 5)
        expect(page.get_by_text("KL[P,Q] = KL[P,R] + KL[R,Q]")).to_be_visible()
        expect(field(page, f"{column} of b")).to_have_value("5")


def test_a_stated_bound_for_eta_can_be_typed(visit):
    drawing = gallery_drawing("diamond").with_weight("⊤", 20)
    page = visit(f"draw?poset={to_link(drawing)}")
    enter(page, "η of a", 1)
    expect(page.get_by_role("alert")).to_contain_text("from 0.222222 to 0.777778")
    page.keyboard.type("0.777778\n")
    expect(field(page, "weight of ⊥")).to_have_value("0")
    page.keyboard.type("0.222222\n")
    expect(field(page, "weight of a")).to_have_value("0")


def test_a_chain_follows_renames_and_deletions(visit, network):
    page = visit('entropy?split=chain&chain=[["a"],["b","⊤"]]&set=["a"]', via=network)
    go_to(page, "Draw")
    field(page, "weight of a").wait_for()
    a, top = centre(page, "a"), centre(page, "⊤")
    network.delay = 0.3
    page.mouse.dblclick(*a)
    page.keyboard.type("x\n")
    page.mouse.click(*top)
    page.keyboard.press("Delete")
    go_to(page, "Entropy")
    expect(page.get_by_text("1: x lowers")).to_be_visible()
    expect(page.get_by_text("2: b")).to_be_visible()
    expect(node(page, "x")).to_have_attribute("data-role", "picked")


def test_files_open_under_their_names_and_a_cut_one_costs_nothing(visit, tmp_path):
    whole = to_json(gallery_drawing("chain").added())
    page = visit("draw")
    page.get_by_role("button", name="Open").click()
    for name, content in [("week 3", whole), ("cut", whole[:200])]:
        (tmp_path / f"{name}.json").write_text(content, "utf-8")
        page.locator("input[type=file]").set_input_files(tmp_path / f"{name}.json")
        expect(page.locator("option:checked")).to_have_text("week 3 (4 elements)")
    expect(page.get_by_role("alert")).to_contain_text("is cut off at line")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Save", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Drawing (JSON)").click()
    assert download.value.path().read_text("utf-8") == whole


def test_names_at_the_sides_are_whole_on_the_page_and_in_an_svg(visit):
    places = {
        "the leftmost element": (0, 0),
        "the rightmost one": (1, 1),
        "its neighbour": (0.8, 1),
    }
    drawing = Drawing(tuple(Element(name, *place) for name, place in places.items()))
    page = visit(f"draw?poset={to_link(drawing)}")
    frame = page.get_by_role("application").bounding_box()
    for name in places:
        box = node(page, name).bounding_box()
        assert frame["x"] <= box["x"] <= frame["x"] + frame["width"] - box["width"]
    with page.expect_download() as download:
        press(page, "Save as SVG")

    viewer = page.context.new_page()  # which has none of the app's fonts
    viewer.set_content(download.value.path().read_text("utf-8"))
    frame = viewer.locator("svg").bounding_box()
    assert sorted(viewer.locator("text").all_text_contents()) == sorted(places)
    for part in viewer.locator("text, .node").all():
        box = part.bounding_box()
        assert frame["x"] <= box["x"] <= frame["x"] + frame["width"] - box["width"]


def test_the_algorithms_ring_their_own_set_and_say_where_they_end(visit):
    page = visit("algorithms")
    ringed = page.locator(".node[data-role=picked]")

    def last_caption():
        caught_up(page)
        page.locator("canvas").press("End")
        return page.locator(".caption")

    expect(ringed).to_have_count(2)
    expect(last_caption()).to_contain_text("This is R.")
    page.get_by_role("radio", name="Algorithm 1").click()
    expect(page.get_by_text("here I holds only b")).to_be_visible()
    expect(ringed).to_have_count(1)
    expect(ringed).to_have_attribute("data-label", "b")
    page.mouse.click(*centre(page, "⊤"))
    expect(ringed).to_have_attribute("data-label", "⊤")

    page.get_by_role("radio", name="Algorithm 2").click()
    choose(page, "Divisors of 60, with p ∝ 1/d")
    node(page, "60").wait_for()
    press(page, "All")
    expect(page.get_by_text("stops after 1,000 steps, short of R")).to_be_visible()
    expect(last_caption()).to_contain_text("stops here, short of R")


def test_a_link_to_entropy_holds_the_selection(visit):
    page = visit("entropy")
    page.mouse.click(*centre(page, "b"))
    page.wait_for_url("**selected=b**")
    expect(node(visit(page.url.split("/")[-1]), "b")).to_have_attribute("data-role", "selected")
