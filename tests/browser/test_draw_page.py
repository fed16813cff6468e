from playwright.sync_api import expect

from benchmarks.server import settle


def node(page, label):
    return page.locator(f'.node[data-label="{label}"]')


def centre(page, label):
    box = node(page, label).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, start, end):
    page.mouse.move(*centre(page, start))
    page.mouse.down()
    page.mouse.move(*centre(page, end), steps=4)
    page.mouse.up()
    settle(page)


def enter(page, field, value):
    page.get_by_label(field, exact=True).click()
    page.keyboard.type(value)
    page.keyboard.press("Enter")
    settle(page)


def test_draw_the_diamond_and_read_example_1_off_it(visit):
    page = visit("draw?poset=blank")
    box = page.get_by_role("application").bounding_box()
    for label, (x, y) in zip(
        "abcd", [(0.5, 0.85), (0.3, 0.5), (0.7, 0.5), (0.5, 0.15)], strict=True
    ):
        page.mouse.dblclick(box["x"] + x * box["width"], box["y"] + y * box["height"])
        expect(node(page, label)).to_be_visible()
    expect(page.get_by_role("button", name="Add ⊥ below everything")).to_be_visible()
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

    expect(visit(page.url.split("/")[-1]).get_by_label("θ of d")).to_have_value("−0.4055")
    page.get_by_text("Posets").click()
    page.get_by_role("menuitem", name="Entropy").click()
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
