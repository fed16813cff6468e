"""Typing, dragging and downloads in a stock Firefox, driven by Selenium."""

import shutil

import pytest

from engine import Poset
from engine.drawing.files import from_json
from engine.drawing.gallery import gallery_drawing
from views import show

webdriver = pytest.importorskip("selenium.webdriver", reason="needs Selenium, to drive Firefox")
waiting = pytest.importorskip("selenium.webdriver.support.wait")
Keys = webdriver.Keys

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
DRIVER = shutil.which("geckodriver")
pytestmark = pytest.mark.skipif(not (FIREFOX and DRIVER), reason="needs Firefox and geckodriver")

FIND = """
    const [selector, text] = arguments;
    const hosts = [...document.querySelectorAll("[data-testid=stBidiComponentIsolated]")];
    const roots = [document, ...hosts.map((host) => host.shadowRoot).filter(Boolean)];
    return roots.flatMap((root) => [...root.querySelectorAll(selector)])
        .find((element) => element.textContent.includes(text) && element.checkVisibility());
"""


@pytest.fixture
def firefox(tmp_path):
    options = webdriver.FirefoxOptions()
    options.binary_location = FIREFOX
    options.add_argument("-headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(tmp_path))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    with webdriver.Firefox(options, webdriver.FirefoxService(DRIVER)) as driver:
        driver.set_window_size(1366, 900)
        yield driver


def test_typing_dragging_and_downloads(firefox, address, tmp_path):
    wait = waiting.WebDriverWait(firefox, 60, 0.1)

    def find(selector, text=""):
        return wait.until(lambda _: firefox.execute_script(FIND, selector, text))

    def hands():
        return webdriver.ActionChains(firefox, duration=0)

    def downloaded(button, name):
        button.click()
        path = tmp_path / name
        wait.until(lambda _: path.exists() and path.stat().st_size)
        return path.read_bytes()

    firefox.get(f"{address}/draw")
    a, b = (find(f'.node[data-label="{label}"]') for label in "ab")
    hands().drag_and_drop(a, b).perform()
    weight = find('[aria-label="weight of a"]')
    hands().click(weight).send_keys("779", Keys.BACKSPACE, Keys.ENTER, "5", Keys.TAB).perform()
    hands().key_down(Keys.CONTROL).send_keys("z").key_up(Keys.CONTROL).perform()
    hands().double_click(find("button", "+ Element")).send_keys(Keys.F2, "α", Keys.ENTER).perform()
    hands().click(find('[aria-label="Name this drawing"]')).send_keys("mine", Keys.ENTER).perform()
    find("select", "mine (6 elements)")

    drawing = gallery_drawing("diamond").connected("a", "b").with_weight("a", 77)
    expected = drawing.added().added().renamed("d", "α")
    assert "α" in downloaded(find("button", "SVG"), "hasse.svg").decode()
    assert downloaded(find("button", "PNG"), "hasse.png").startswith(b"\x89PNG")
    find("button", "Save").click()
    assert from_json(downloaded(find("button", "(JSON)"), "drawing.json")) == expected
    assert rb"$\alpha$" in downloaded(find("button", "(TikZ)"), "drawing.tex")

    firefox.get(f"{address}/draw")
    find('.node[data-label="α"]')
    find("button", "Add ⊥").click()
    assert b"<h1>" in downloaded(find("button", "Report"), "posetile-draw.html")


def test_a_figures_modules_load_from_a_file_and_in_a_cells_frame(firefox, tmp_path):
    figure = show(Poset.from_covers([("low", "high")]))
    figure.save(tmp_path / "figure.html")
    (tmp_path / "cell.html").write_text(figure._repr_html_(), "utf-8-sig")
    drawn = 'return document.querySelector(".figure")?.shadowRoot?.querySelectorAll(".node").length'
    wait = waiting.WebDriverWait(firefox, 60, 0.1)
    firefox.get((tmp_path / "figure.html").as_uri())
    assert wait.until(lambda _: firefox.execute_script(drawn)) == 2
    firefox.get((tmp_path / "cell.html").as_uri())
    firefox.switch_to.frame(0)
    assert wait.until(lambda _: firefox.execute_script(drawn)) == 2
