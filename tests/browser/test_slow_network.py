"""Pages behind a slow or broken network."""

from playwright.sync_api import expect


def test_a_page_answers_through_a_delay_and_after_a_cut(visit, network):
    page = visit("restaurant", via=network)
    network.delay = 0.3
    network.cut()
    expect(page.get_by_role("button", name="Present")).to_be_disabled()
    network.restore()
    page.get_by_role("button", name="Present").click()
    expect(page.get_by_role("button", name="Leave")).to_be_visible()
