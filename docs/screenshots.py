"""Takes the README's screenshots and the home page's pictures: `python -m docs.screenshots`."""

import io

from PIL import Image, ImageOps
from playwright.sync_api import Page

from benchmarks.server import ROOT, chromium, serving, settle, upload
from benchmarks.timing import shared_file

DIAGRAM, CHART, PLAYER = "svg[role=application]", ".js-plotly-plot", "canvas"
PICTURES = {
    "data?source=substances&view=poset": DIAGRAM,
    "hierarchy?source=admissions&view=model": CHART,
    "blocks": "svg[aria-label^='The sorted']",
    "calibration": CHART,
    "draw?poset=incomplete&selected=%7B1%2C+3%7D": DIAGRAM,
    "entropy?poset=boolean": CHART,
    "divergence?poset=chain": ".panels",
    "algorithms": PLAYER,
    "restaurant": PLAYER,
    "mixture": "svg[aria-label^='A scatter plot']",
    "tilings": PLAYER,
    "arrays?view=three": PLAYER,
    "pitfalls?model=process": PLAYER,
}
SIZE = (580, 240)


def visit(page: Page, address: str) -> None:
    page.goto(address)
    page.wait_for_selector("text=row groups" if "/blocks" in address else "h1", timeout=180_000)
    page.wait_for_timeout(1_000)
    settle(page)
    page.wait_for_timeout(1_000)


def main() -> None:
    with serving() as (address, _), chromium() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        for path, selector in PICTURES.items():
            visit(page, f"{address}/{path}")
            shot = Image.open(io.BytesIO(page.locator(selector).first.screenshot())).convert("RGB")
            small = ImageOps.pad(shot, SIZE, Image.Resampling.LANCZOS, "white").quantize(96)
            small.save(ROOT / "assets" / "pictures" / f"{path.split('?')[0]}.png", optimize=True)
        visit(page, f"{address}/blocks?source=pinwheel&view=blocks")
        page.screenshot(path=ROOT / "docs" / "blocks.png")
        if groceries := shared_file("patterns/groceries.csv"):
            visit(page, f"{address}/data")
            upload(page, groceries)
            page.locator("h1").click()
            page.wait_for_timeout(1_000)
            page.screenshot(path=ROOT / "docs" / "interactions.png")


if __name__ == "__main__":
    main()
