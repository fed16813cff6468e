import re

from playwright.sync_api import expect

from benchmarks.server import settle


def pixels(canvas):
    """The canvas's own: a screenshot also has the frame's round corners, whose shades vary."""
    return canvas.evaluate("(canvas) => canvas.toDataURL()")


def test_play_step_scrub_and_export_with_the_server_idle(visit):
    page = visit("restaurant?n=200")
    counter, picture = page.locator(".counter"), page.locator("canvas")
    page.evaluate(
        "() => { window.sent = 0; const send = WebSocket.prototype.send; "
        "WebSocket.prototype.send = function (m) { window.sent++; send.call(this, m); }; }"
    )
    expect(counter).to_have_text("20 / 200")
    before = pixels(picture)
    page.get_by_role("button", name="Step forward").click()
    expect(page.locator(".caption")).to_contain_text("Customer 22")
    expect(page.locator(".caption")).to_have_attribute("aria-live", "polite")
    assert pixels(picture) != before
    page.keyboard.press("ArrowLeft")
    expect(counter).to_have_text("20 / 200")
    assert pixels(picture) == before

    for key in ("Home", "ArrowRight", "ArrowRight"):
        page.get_by_role("slider", name="Step").press(key)
    expect(counter).to_have_text("2 / 200")
    page.get_by_label("Speed").select_option("16")
    page.get_by_role("button", name="Play or pause").click()
    expect(counter).to_have_text("200 / 200")
    for kind, mark in [("SVG", b"<circle"), ("PNG", b"\x89PNG")]:
        with page.expect_download() as download:
            page.get_by_role("button", name=f"Save as {kind}").click()
        assert mark in download.value.path().read_bytes()
    assert page.evaluate("window.sent") == 0


def test_every_stage_plays_to_its_end(visit):
    for path in [
        "tilings",
        "tilings?view=lines",
        "arrays",
        "arrays?view=three",
        "restaurant?beside=retrospective",
        "restaurant?beside=dishes",
        "restaurant?view=breaking",
        "pitfalls?rows=2+1+3",
        "mixture?view=steps&source=drawn",
        "algorithms?which=1",
    ]:
        page = visit(path)
        page.get_by_role("button", name="Back to the start").click()
        page.get_by_label("Speed").select_option("64")
        page.locator("canvas").press("Space")
        expect(page.locator(".counter")).to_have_text(re.compile(r"^(\d+) / \1$"))
        page.close()


def test_quick_clicks_and_keys_add_points_that_become_a_cluster(visit):
    page = visit("mixture?source=drawn")
    picture = page.get_by_role("application", name="A scatter plot")
    expect(picture).to_have_accessible_name("A scatter plot of 12 points in 2 clusters.")
    for x, y in [(650, 300), (680, 320), (640, 330), (690, 290), (665, 310), (620, 305)]:
        picture.click(position={"x": x, "y": y})
    expect(picture).to_have_accessible_name("A scatter plot of 18 points in 3 clusters.")
    page.get_by_role("button", name="Clear").click()
    expect(page.get_by_text("There are no points yet")).to_be_visible()
    for key in ("ArrowUp", "Enter"):
        picture.press(key)
    expect(page).to_have_url(re.compile("points=%5B%5B50%2C53%5D%5D"))


def test_walls(visit):
    page = visit("tilings?view=walls")
    expect(page.get_by_text("625/331776")).to_be_visible()
    page.get_by_role("switch", name="Wall right of row 1, column 1").click()
    expect(page.get_by_text("It is hierarchical")).to_be_visible()
    page.get_by_role("switch", name="Wall right of row 2, column 2").press("Space")
    expect(page.get_by_text("Not rectangular")).to_be_visible()


def test_the_scorecard_opens_its_evidence_and_the_bridge_its_poset(visit):
    page = visit("pitfalls?view=scorecard")
    page.get_by_role("button", name="✗ No").nth(1).click()
    expect(page.get_by_text("49297/165888")).to_be_visible()
    page.get_by_text("As a poset").first.click()
    settle(page)
    page.get_by_role("button", name="Open its Hasse diagram").click()
    expect(page.get_by_label("η of 12|3|4")).to_have_value("0.5")
