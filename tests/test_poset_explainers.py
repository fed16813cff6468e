"""The worked examples on the poset pages have the engine's numbers, and their sums are true."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy

from engine import knock_down, mix
from engine.drawing.files import to_link
from engine.drawing.gallery import GALLERY, gallery_drawing
from ui.posets.editor import Editor
from views.coordinates import mobius_recursion, sliders
from views.explainers.typeset import number
from views.gallery_notes import NOTES
from views.geometry import panels
from views.hierarchies import hierarchies

from .conftest import ROOT
from .pages import opened, text_of, visitor_of

diamond = gallery_drawing("diamond")


def worked(page, settings):
    record = visitor_of(opened(page, settings)).record
    return [step.formula for step in record.explainer().example], record.facts


def value(latex):
    """Evaluate plain arithmetic. None if there is a symbol in it."""
    for pattern, python in [
        (r"\{,\}", ""),
        (r"\\times 10\^\{(.*?)\}", r"e\1"),
        (r"\\times", "*"),
        (r"\\log\\frac\{(.*?)\}\{(.*?)\}", r"log((\1)/(\2))"),
        (r"\\log(?:_(2))? ([\d.]+)", r"log\1(\2)"),
        (r"(\d) ?log", r"\1*log"),
    ]:
        latex = re.sub(pattern, python, latex)
    if re.fullmatch(r"([-+*/(). \de]|log)+", latex):
        return eval(latex, {"log": np.log, "log2": np.log2})
    return None


@pytest.mark.parametrize(
    ("page", "settings", "fact", "expected"),
    [
        ("draw", {"poset": "berkeley"}, "log odds ratio", np.log(557 * 1493 / (1278 * 1198))),
        ("draw", {"poset": "example-1", "selected": "{2}"}, "theta {2}", 1.098612),
        ("entropy", {"poset": "example-1"}, "entropy", 1.846439),
        ("entropy", {"poset": "example-1", "split": "set", "set": '["{2}"]'}, "p-value", 0.306),
        ("divergence", {}, "KL to R", 0.6912),
        ("divergence", {"view": "chain"}, "first step", 0.6912),
        ("divergence", {"view": "duality"}, "KL", 0.8687),
        ("divergence", {"view": "elements"}, None, 0.2 * np.log(0.2 / 0.8) + 0.6),
        ("divergence", {"view": "orthogonal"}, None, 1),
        ("algorithms", {"poset": "chain", "which": "1"}, None, 0.4 * 60 / 85),
    ],
    ids=str,
)
def test_the_worked_example(page, settings, fact, expected):
    formulas, facts = worked(page, settings)
    sides = [[v for side in f.split("=") if (v := value(side)) is not None] for f in formulas]
    assert any(len(values) > 1 for values in sides)
    for formula, values in zip(formulas, sides, strict=True):
        if r"\qquad" not in formula:
            assert values == pytest.approx([values[-1]] * len(values), abs=2e-3), formula
    written = [float(word) for word in re.findall(r"-?\d+\.?\d*", " ".join(formulas))]
    assert pytest.approx(expected, abs=6e-4) in written
    assert fact is None or facts[fact] == pytest.approx(expected, abs=6e-4)


@pytest.mark.parametrize(
    ("page", "settings"),
    [
        ("draw", {"family": "true", "matrices": "true"}),
        ("entropy", {}),
        ("divergence", {}),
        ("divergence", {"view": "chain"}),
        ("divergence", {"view": "elements"}),
    ],
    ids=str,
)
def test_zeros_are_explained_and_names_stay_out_of_formulas(page, settings):
    drawing = diamond.with_weight("a", 0).renamed("⊤", r"\href{evil}")
    formulas, _ = worked(page, settings | {"poset": to_link(drawing)})
    assert formulas
    assert not re.search("evil|nan|inf(?!ty)", " ".join(formulas))


def test_numbers_are_latex():
    values = [-2.5e-7, 123456.0, -np.inf]
    assert list(map(number, values)) == [r"-2.50\times 10^{-7}", "123{,}456", r"-\infty"]


@pytest.mark.parametrize(("name", "departments"), [("berkeley", "ABCDEF"), ("berkeley-a", "A")])
def test_berkeley_has_the_counts_of_the_file(name, departments):
    rows = pd.read_csv(ROOT / "assets" / "examples" / "admissions.csv")
    rows = rows[rows["Dept"].isin(list(departments))]
    names = rows["Admit"].str.lower() + rows["Gender"].map({"Male": " man", "Female": " woman"})
    drawing = gallery_drawing(name)
    assert {e.name: e.weight for e in drawing.elements} == dict(rows["count"].groupby(names).sum())
    if name == "berkeley":  # the textbook's G² for independence
        test = knock_down(drawing.distribution(), ["admitted woman"])
        assert test.g(4526) == pytest.approx(93.45, abs=0.01)


def test_a_drag_of_a_slider_is_one_step_to_undo():
    editor = Editor(diamond)
    for serial, (weight, drag) in enumerate([(30, "x"), (50, "x"), (80, "x"), (81, "y")]):
        gesture = {"type": "weigh", "label": "⊤", "weight": weight, "drag": drag}
        editor.handle(gesture | {"serial": serial, "seen": 0})
    assert [drawing.by_name["⊤"].weight for drawing in editor.history.past] == [30, 80]


def test_facts_follow_an_edit():
    app = opened("draw", {"selected": "⊤"})
    gesture = {"type": "weigh", "label": "⊤", "weight": 80, "drag": "x", "serial": 1, "seen": 0}
    visitor_of(app).drawings.handle(gesture)
    assert "log(2 / 2)" in text_of(app.run())
    facts = visitor_of(app).record.facts
    assert [facts["theta ⊤"], facts["odds ratio"]] == pytest.approx([0, 1])
    selected = [facts[f"selected {name}"] for name in ("p", "theta", "eta", "gain")]
    assert selected == pytest.approx([8 / 15, 0, 8 / 15, 0])
    assert facts["entropy"] == pytest.approx(entropy([1, 4, 2, 8], base=2))


def test_facts_follow_a_drag_of_q():
    app = opened("divergence", {})
    moved = {"name": "Q", "labels": ["⊥", "a", "b", "⊤"], "values": [0.1, 0.4, 0.2, 0.3]}
    visitor_of(app).drawings.handle({"type": "reweigh", "serial": 1, "seen": 0} | moved)
    facts = visitor_of(app.run()).record.facts
    assert [facts["KL"], facts["KL to R"], facts["KL from R"]] == pytest.approx([0] * 3, abs=1e-9)
    assert [facts["theta ⊤"], facts["Q's theta ⊤"]] == pytest.approx([np.log(3 / 8)] * 2)


@pytest.mark.parametrize("largest", [0, 1e-300, 0.37, 1, 40, 1493, 1e100])
def test_a_slider_reaches_beyond_the_largest_weight(largest):
    scale = sliders(["a"], [largest], [0])["scale"]
    assert scale["max"] > 1.9 * largest
    assert 99 < scale["max"] / scale["step"] < 1000


def test_an_example_is_described_until_it_is_changed():
    assert set(NOTES) == set(GALLERY) - {"blank"}
    app = opened("divergence", {"poset": "berkeley"})
    assert "Bickel" in text_of(app)
    assert "Q is department A" in text_of(app)
    gesture = {"type": "weigh", "label": "admitted man", "weight": 8, "drag": "x"}
    visitor_of(app).drawings.handle(gesture | {"serial": 1, "seen": 0})
    assert "Bickel" not in text_of(app.run())


@pytest.mark.parametrize("weight", [1e-9, 0.01, 30, 31, 1e4, 1e10])
def test_each_axis_has_a_few_ticks_within_its_ends(weight):
    p = diamond.with_weight("⊤", weight).distribution()
    q = diamond.distribution()
    for panel in panels(p, q, mix(p, q, ["a"]), ["a"], [], 0)["panels"][1:]:
        for axis in panel["axes"]:
            places = [place for place, _ in axis["ticks"]]
            assert 2 <= len(places) <= 5
            assert axis["low"] - 1e-9 <= min(places) < max(places) <= axis["high"] + 1e-9


def test_the_mobius_recursion_on_divisors_is_number_theorys():
    poset = gallery_drawing("divisors").order
    table = mobius_recursion(poset, poset.position("30"))[1]
    found = dict(re.findall(r"<tr><td>(\d+)</td><td.*?</td><td>(.*?)</td>", table))
    assert found == {"1": "1", "30": "−1"} | dict.fromkeys("235", "−1") | dict.fromkeys(
        ["6", "10", "15"], "1"
    )


def test_the_incomplete_hierarchy_lacks_what_the_complete_one_marks():
    complete, incomplete = hierarchies()
    marked = {complete["labels"][x] for x in complete["rare"]}
    assert marked == {"12", "123", "124", "1234"}
    assert set(incomplete["labels"]) == set(complete["labels"]) - marked
