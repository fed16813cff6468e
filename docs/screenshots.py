"""Takes the README's screenshots and the home page's pictures: `python -m docs.screenshots`."""

import io

from PIL import Image, ImageOps
from playwright.sync_api import Page

from benchmarks.server import ROOT, chromium, serving, settle

DIAGRAM, CHART, PLAYER = "svg[role=application]", ".js-plotly-plot", "canvas"
PICTURES = {
    "data?source=substances": DIAGRAM,
    "hierarchy?source=coronary&view=model": f"{CHART} >> nth=1",
    "blocks": "svg[aria-label^='The sorted']",
    "calibration": CHART,
    "draw?poset=incomplete&selected=%7B1%2C+3%7D": DIAGRAM,
    "entropy?poset=boolean": CHART,
    "divergence": CHART,
    "algorithms": PLAYER,
    "restaurant": PLAYER,
    "tilings": PLAYER,
    "arrays?view=three": PLAYER,
    "pitfalls": CHART,
}
README = {"interactions": "data?selected=%7BC%2C+D%2C+E%7D", "blocks": "blocks?view=blocks"}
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
        for name, path in README.items():
            visit(page, f"{address}/{path}")
            page.screenshot(path=ROOT / "docs" / f"{name}.png")


if __name__ == "__main__":
    main()
