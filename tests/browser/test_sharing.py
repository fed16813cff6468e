"""Links, the Back button and reports."""

import re

from playwright.sync_api import expect

from benchmarks.server import settle


def link_of(page, holding):
    """The path and settings in the Link panel, once they hold some text."""
    page.get_by_role("button", name="Link").click()
    address = page.get_by_test_id("stPopoverBody").locator("code")
    expect(address).to_contain_text(holding)
    return address.inner_text().split("/", 3)[3]


def test_a_link_after_trying_a_lesson_step_shows_the_same_answer(visit, network):
    sender = visit("pitfalls?lesson=2-partitions.5", via=network)
    network.delay = 0.3
    sender.get_by_role("button", name="No", exact=True).click()
    sender.get_by_role("button", name="Try it").click()
    receiver = visit(link_of(sender, "answer="))
    for page in (sender, receiver):
        expect(page.get_by_text("The laws differ")).to_be_visible()
        expect(page.get_by_text("✓ Right. The laws are 0.297 apart")).to_be_visible()


def test_a_link_holds_the_players_step_for_as_long_as_there_is_a_player(visit):
    sender = visit("tilings", permissions=["clipboard-read"])
    for key in ("Home", "ArrowRight", "ArrowRight", "ArrowRight"):
        sender.keyboard.press(key)
    sender.get_by_role("slider", name="Rows").press("ArrowRight")
    expect(sender).to_have_url(re.compile(r"\?rows=8&step=3$"))
    receiver = visit(link_of(sender, "rows=8&step=3"))
    expect(receiver.locator(".counter")).to_have_text("3 / 88")
    sender.get_by_role("button", name="Copy").click()
    assert sender.evaluate("navigator.clipboard.readText()") == sender.url

    receiver.get_by_text("The eight 2×2").first.click()
    expect(receiver).to_have_url(re.compile(r"\?view=eight$"))


def test_back_leaves_a_page_whatever_was_set_on_it(visit):
    page = visit("restaurant?n=70")
    page.get_by_test_id("stHeader").get_by_text("Partitions", exact=True).click()
    page.get_by_role("menuitem", name="Tilings").click()
    for rows in (8, 9):
        page.get_by_role("slider", name="Rows").press("ArrowRight")
        expect(page).to_have_url(re.compile(f"rows={rows}"))
    page.evaluate("history.back()")
    expect(page.get_by_text("70 customers")).to_be_visible()
    expect(page).to_have_url(re.compile(r"/restaurant\?n=70$"))
    page.evaluate("history.forward()")
    expect(page.locator(".counter")).to_contain_text("/ 99")


def test_back_leaves_a_link_that_the_page_has_filled_in(visit):
    page = visit("?lesson=2-partitions.1")
    expect(page).to_have_url(re.compile("n=50"))
    page.evaluate("history.back()")
    expect(page).not_to_have_url(re.compile("/restaurant"))


def test_arrays_keep_their_stage_through_a_new_seed_or_beta(visit):
    page = visit("arrays")
    caption, counter = page.locator(".caption"), page.locator(".counter")
    for stage, control in [("4. Sort", "β"), ("4. Sort", "Seed"), ("3. Column 12", "β")]:
        if stage.startswith("3"):
            page.get_by_role("button", name="Step back").click()
        before = counter.inner_text()
        if control == "β":
            page.get_by_role("slider", name="β").press("End" if "4" in stage else "Home")
        else:
            page.get_by_role("spinbutton", name="Seed").press("ArrowUp")
        expect(counter).not_to_have_text(before)
        expect(caption).to_contain_text(stage)


def test_a_reports_charts_cannot_be_sent_anywhere(visit, tmp_path):
    page = visit("pitfalls")
    with page.expect_download() as download:
        page.get_by_role("button", name="Report").click()
    download.value.save_as(tmp_path / "report.html")
    reader = page.context.new_page()
    reader.goto((tmp_path / "report.html").as_uri())
    for shown in (reader, page):
        expect(shown.locator(".modebar-btn").first).to_be_attached()
        tools = shown.locator(".modebar-btn").evaluate_all("all => all.map(b => b.dataset.title)")
        assert not re.search("share|cloud|studio", " ".join(tools), re.IGNORECASE)


def test_a_phone_keeps_headings_legends_and_the_menu_clear(visit):
    phone = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
    page = visit("pitfalls?view=scorecard", **phone)
    expect(page.get_by_text("open question")).to_be_visible(timeout=120_000)
    columns = {"Exchangeable": ("✗ No", 0), "Projective": ("✗ No", 1), "can reach": ("of 751", 0)}
    for title, (verdict, number) in columns.items():
        heading = page.locator(".st-key-scorecard p", has_text=title).bounding_box()
        cell = page.get_by_role("button", name=verdict).nth(number).bounding_box()
        assert abs(heading["x"] - cell["x"]) < 2
        assert cell["x"] + cell["width"] <= 360

    page.get_by_text("Experiment").tap()
    page.locator(".js-plotly-plot").tap()
    settle(page)
    tools, legend = (page.locator(part).bounding_box() for part in (".modebar", ".legend"))
    assert tools["y"] + tools["height"] <= legend["y"] + 1
    page.locator(".modebar-btn[data-title=Pan]").tap()

    page.get_by_test_id("stExpandSidebarButton").tap()
    page.get_by_test_id("stSidebarCollapseButton").get_by_role("button").tap()
    expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
    expect(page.get_by_role("button", name="Present")).to_be_visible()
