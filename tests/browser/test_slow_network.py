"""Pages behind a slow or broken network."""

from playwright.sync_api import expect

from benchmarks.slow_room import lesson
from engine.warm_up import warm_up


def test_a_page_answers_through_a_delay_and_after_a_cut(visit, network):
    page = visit("restaurant", via=network)
    network.delay = 0.3
    network.cut()
    expect(page.get_by_role("button", name="Present")).to_be_disabled()
    network.restore()
    page.get_by_role("button", name="Present").click()
    expect(page.get_by_role("button", name="Leave")).to_be_visible()


def test_late_answers_take_back_no_key_press(visit, network):
    page = visit("restaurant", via=network)
    network.delay = 0.3
    page.get_by_role("slider", name="Customers").focus()
    for _ in range(12):
        page.keyboard.press("ArrowRight", delay=270)
    page.get_by_role("spinbutton", name="Seed").click()
    page.keyboard.press("Control+a")
    page.keyboard.type("123456", delay=200)
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{network.address}/restaurant?n=72&seed=123456")


def test_two_visitors_fit_while_a_third_downloads_reports(browser, address):
    warm_up()
    outcome = lesson(browser, address, seconds=0, least_rounds=3)
    assert (outcome.faults, outcome.reports) == ([], 3)


def test_a_download_outlasts_other_visitors_and_its_own_page_running_again(visit, network):
    page, other = visit("restaurant", via=network), visit("tilings")
    other.get_by_role("slider", name="Rows").focus()
    network.delay = 1.0
    with page.expect_download(timeout=60_000) as download:
        page.get_by_text("runs", exact=False).first.click()
        page.get_by_role("button", name="Report").click()
        for _ in range(14):
            other.keyboard.press("ArrowRight", delay=300)
    assert "To reproduce it in Python" in download.value.path().read_text("utf-8")


def test_the_address_follows_a_setting_that_is_changed_and_changed_back(visit, network):
    page = visit("restaurant?n=70", via=network)
    network.delay = 0.6
    for key in ("ArrowRight", "ArrowLeft"):
        page.get_by_role("slider", name="Customers").press(key, delay=600)
    page.wait_for_timeout(2_000)  # for both answers; any further gesture would mend the address
    expect(page.get_by_text("70 customers")).to_be_visible()
    expect(page).to_have_url(f"{network.address}/restaurant?n=70")


def test_gestures_that_arrive_together_all_count(visit, network):
    page = visit("pitfalls?view=bridge", via=network)
    network.delay = 0.3
    for name in ("Scorecard", "Reach", "Cutting off", "Reach", "Experiment", "Cutting off"):
        page.get_by_text(name, exact=True).first.click(force=True)
    expect(page.get_by_text("Two cells of a row share a block")).to_be_visible(timeout=120_000)
    expect(page).to_have_url(f"{network.address}/pitfalls?view=pieces")
