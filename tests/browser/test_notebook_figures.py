"""The figures of `show`, in a cell's frame and as saved files, with no network."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from engine import Distribution, Poset, decompose, entropy_steps, find_interactions, fit_blocks
from views import show

NAME = "</script><i>&lt;"
CHAIN = Poset.from_covers([("⊥", NAME), (NAME, "top")])
P = Distribution(CHAIN, [5, 3, 1])
BASKETS = [[], [NAME, "b"]] * 80 + [[NAME], ["b"]] * 20
MATRIX = pd.DataFrame(np.kron(np.eye(2), np.ones((4, 4))), [NAME, *"bcdefgh"])
RESULTS = {
    "poset": lambda: CHAIN,
    "distribution": lambda: P,
    "decomposition": lambda: decompose(BASKETS),
    "findings": lambda: find_interactions(BASKETS),
    "waterfall": lambda: entropy_steps(P, {NAME: [NAME]}),
    "matrix": lambda: fit_blocks(MATRIX, sweeps=16, seed=0),
}


@pytest.fixture
def page(browser):
    """Any script error or request to a network fails."""
    context, faults = browser.new_context(offline=True, viewport={"width": 700, "height": 900}), []
    page = context.new_page()
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", lambda request: request.url.startswith("http") and faults.append(request))
    yield page
    context.close()
    assert not faults


@pytest.mark.parametrize("kind", RESULTS)
def test_a_figure_is_drawn_with_its_names_as_text(page, kind, tmp_path):
    figure = show(RESULTS[kind]())
    page.set_content(figure._repr_html_())
    cell = page.frame_locator("iframe")
    expect(cell.locator("svg text").filter(has_text=NAME).first).to_be_visible()
    assert cell.locator("html").evaluate("root => root.scrollHeight <= innerHeight")

    figure.save(tmp_path / "figure.html")
    page.goto((tmp_path / "figure.html").as_uri())
    expect(page.locator("svg text").filter(has_text=NAME).first).to_be_visible()


def test_a_cells_diagram_saves_itself_as_a_picture(page):
    page.set_content(show(P)._repr_html_())
    with page.expect_download() as download:
        page.frame_locator("iframe").get_by_role("button", name="Save as PNG").click()
    assert download.value.path().read_bytes().startswith(b"\x89PNG")
