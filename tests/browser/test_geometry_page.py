"""Dragging distributions and weights, and the mathematics that the browser does for that."""

import json
from itertools import combinations

import numpy as np
import pytest
from playwright.sync_api import expect

from engine import Distribution, Poset, kl, mix
from engine.drawing.files import to_link
from engine.drawing.gallery import gallery_drawing
from views.assets import COMPONENTS
from views.geometry import panels

from .hands import caught_up, drag_between, field, middle, press, stored

COMPUTE = """async ([source, cases]) => {
  const address = URL.createObjectURL(new Blob([source], {type: "text/javascript"}));
  const {Manifold, kl, eGeodesic, mGeodesic} = await import(address);
  return JSON.stringify(JSON.parse(cases).map((data) => {
    const manifold = new Manifold(data), {P, Q} = data.ends, R = manifold.mixed(P, Q);
    return {
      R, kl: kl(P, Q), e: eGeodesic(P, Q, 0.3), m: mGeodesic(P, Q, 0.3),
      theta: P.map((_, x) => manifold.theta(P, x)), eta: P.map((_, x) => manifold.eta(P, x)),
      tilted: manifold.tilted(P, 1, 0.7), contour: manifold.contours(P, Q, R, [1e-4], 3)[0],
    };
  }));
}"""
# Every poset of three or four elements that has a least one.
POSETS = ["0a ab", "0a 0b", "0a ab bc", "0a 0b 0c", "0a ab ac", "0a ab 0c", "0a 0b ac bc"]


def point(page, panel, name):
    return page.locator(f"[data-panel={panel}] [data-point={name}]")


def test_the_browsers_mathematics_is_the_engines(browser):
    rng, cases = np.random.default_rng(0), []
    for covers in POSETS:
        poset = Poset.from_covers(map(tuple, covers.split()))
        for size in range(len(poset)):
            for chosen in combinations(poset.labels[1:], size):
                p, q = (Distribution(poset, 10 ** rng.uniform(-3, 0, len(poset))) for _ in "pq")
                cases.append((p, q, mix(p, q, chosen), chosen))
    data = json.dumps([panels(*case, [], 0) for case in cases])
    with browser.new_page() as page:
        results = page.evaluate(COMPUTE, [(COMPONENTS / "manifold.js").read_text("utf-8"), data])
    for (p, q, r, _), found in zip(cases, json.loads(results), strict=True):
        e, m, *contour = (
            Distribution(p.poset, v) for v in (found["e"], found["m"], *found["contour"])
        )
        for actual, expected in [
            (found["R"], r.values),
            (found["kl"], kl(p, q)),
            (found["theta"], p.theta),
            (found["eta"], p.eta),
            (found["tilted"], p.with_theta(p.poset.labels[1], p.theta.iloc[1] + 0.7).values),
            (e.theta.iloc[1:], (0.7 * p.theta + 0.3 * q.theta).iloc[1:]),
            (m.eta, 0.7 * p.eta + 0.3 * q.eta),
            ([kl(p, x) for x in contour], 1e-4),
        ]:
            np.testing.assert_allclose(actual, expected, rtol=1e-6, atol=1e-9)


def test_dragging_in_each_panel(visit, network):
    page = visit("divergence?poset=chain", via=network)
    network.delay = 0.1
    for panel, name in [("simplex", "P"), ("mixed", "Q"), ("theta", "P"), ("eta", "Q")]:
        x, y = middle(point(page, panel, name))
        drag_between(page, (x, y), (x - 6, y - 8))
        assert middle(point(page, panel, name)) == pytest.approx((x - 6, y - 8), abs=1)
    point(page, "eta", "Q").press("ArrowLeft")
    page.keyboard.press("Shift+ArrowLeft")
    caught_up(page)

    drawing = stored(page)["Chain of three, edited"]
    p, q = drawing.distribution(), drawing.distribution("second_weight")
    r = mix(p, q, ["b"])
    expect(page.locator(".equation")).to_contain_text(
        f"{kl(p, q):.4g} = {kl(p, r):.4g} + {kl(r, q):.4g}"
    )
    assert q.values[2] < 0.55
    at = {name: middle(point(page, "mixed", name)) for name in "PQR"}
    assert at["R"] == pytest.approx((at["Q"][0], at["P"][1]), abs=0.5)  # the right angle

    drag_between(page, middle(point(page, "simplex", "P")), (1, 760))
    caught_up(page)
    assert 0 < stored(page)["Chain of three, edited"].distribution().values.min() < 0.001
    page.keyboard.press("Control+z")
    expect(field(page, "weight of a")).to_have_value(f"{drawing.by_name['a'].weight:.3g}")


def test_a_point_stays_under_the_pointer_in_an_enlarged_figure(visit):
    page = visit("divergence?poset=chain")
    page.locator(".panels").evaluate("(panels) => { panels.style.transform = 'scale(1.3)'; }")
    x, y = middle(point(page, "theta", "P"))
    drag_between(page, (x, y), (x + 30, y - 12))
    assert middle(point(page, "theta", "P")) == pytest.approx((x + 30, y - 12), abs=1)


def test_no_drag_takes_a_probability_out_of_the_panels(visit):
    steep = gallery_drawing("chain").with_weight("b", 1e-6)
    page = visit(f"divergence?poset={to_link(steep)}")
    x, y = middle(point(page, "theta", "P"))
    drag_between(page, (x, y), (1, y + 100))
    caught_up(page)
    point(page, "mixed", "Q").press("ArrowUp")  # stores the drawing, even if P has not moved
    caught_up(page)
    (drawing,) = stored(page).values()
    assert drawing.distribution().values.min() > 0.99e-9


def test_a_finger_drags_a_point_on_a_phone(visit):
    page = visit("divergence", viewport={"width": 390, "height": 800}, has_touch=True)
    handle = point(page, "theta", "P")
    handle.scroll_into_view_if_needed()
    x, y = middle(handle)
    touch = page.context.new_cdp_session(page)
    for kind, rise in [("Start", 0), ("Move", 10), ("Move", 20), ("Move", 30), ("End", None)]:
        points = [] if rise is None else [{"x": x, "y": y + rise}]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    caught_up(page)
    theta = stored(page)["Diamond, edited"].distribution().theta
    assert theta[["a", "b"]].tolist() == pytest.approx(np.log([4, 2]))
    assert theta["⊤"] < -2


def test_a_weight_is_dragged_until_the_table_is_independent(visit, network):
    page = visit("draw", via=network)
    network.delay = 0.1
    slider = field(page, "Slider for ⊤")
    box = slider.bounding_box()
    x, y = middle(slider)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + box["width"] / 8, y, steps=5)
    expect(field(page, "weight of ⊤")).to_have_value(slider.input_value())  # before it is let go
    page.mouse.move(x + box["width"] / 4, y, steps=5)
    page.mouse.up()
    dropped = int(slider.input_value())
    for _ in range(80 - dropped):
        page.keyboard.press("ArrowRight")
    caught_up(page)
    expect(field(page, "θ of ⊤")).to_have_value("0")
    press(page, "Undo", 80 - dropped + 1)
    caught_up(page)
    expect(slider).to_have_value("30")
