"""`show` draws what the app draws, and refuses what it cannot draw."""

import ast
import json
from importlib import import_module

import numpy as np
import pandas as pd
import pytest

from engine import Distribution, InputError, Poset, entropy_steps, find_interactions
from ui.report import report
from views import _engine, show

from .conftest import ROOT
from .pages import opened, visitor_of
from .test_reports import reproduce

DIAMOND = Poset.from_covers([("⊥", "a"), ("⊥", "b"), ("a", "⊤"), ("b", "⊤")])
P = Distribution(DIAMOND, [0.1, 0.4, 0.2, 0.3])
STEPS = entropy_steps(P, {"atoms": ["a", "b"]})


def drawn(parts, name):
    data = json.loads(next(content for kind, content in parts if kind == name))
    del data["height"]
    return data


@pytest.mark.parametrize(
    ("page", "settings", "variable", "component"),
    [
        ("data", {"source": "titanic"}, "found", "findings"),
        ("data", {"source": "example-2"}, "result", "hasse"),
        ("entropy", {"from": "data"}, "P", "hasse"),
        ("blocks", {"source": "miserables", "sweeps": "16"}, "fit", "matrix"),
    ],
)
def test_the_figure_is_the_apps(page, settings, variable, component, tmp_path, monkeypatch):
    record = visitor_of(opened(page, settings)).record
    monkeypatch.chdir(tmp_path)
    result = reproduce(report(record))[variable]
    assert drawn(show(result).parts, component) == drawn(record.parts, component)


def test_the_waterfall_runs_from_the_uniform_entropy_to_that_of_p():
    [(_, chart)] = show(STEPS).parts
    ends, steps, _ = chart.data
    assert ends.y == pytest.approx([np.log(4), P.entropy])
    assert steps.y == pytest.approx(STEPS["divergence"].to_numpy())


def test_one_element_has_a_diagram_and_a_level_waterfall():
    point = Distribution(Poset.from_covers([], ["⊥"]), [1])
    assert drawn(show(point.poset).parts, "hasse")["labels"] == ["⊥"]
    assert drawn(show(point).parts, "hasse")["labels"] == ["⊥"]
    assert show(entropy_steps(point, {})).parts[0][1].data[0].y == (0, 0)


def test_a_poset_too_large_to_draw_says_how_much_is_drawn():
    figure = show(Poset.from_covers([(k // 2, k) for k in range(2, 6_001)]))
    n = len(drawn(figure.parts, "hasse")["labels"])
    assert 1 < n <= 40
    assert f"Drawn: {n} of 6,000 elements" in figure.parts[-1][1]


def test_a_search_with_no_findings_gives_its_verdict():
    found = find_interactions([[], ["a"], ["b"], ["a", "b"]] * 50)
    [(kind, words)] = show(found).parts
    assert kind == "text"
    assert found.verdict in words


@pytest.mark.parametrize(
    "value",
    [None, "rows.csv", np.eye(2), pd.DataFrame(), P.table, STEPS[1:], STEPS[:1], STEPS[::-1]],
    ids=lambda value: type(value).__name__,
)
def test_anything_else_is_refused(value):
    with pytest.raises(InputError, match="entropy_steps"):
        show(value)


@pytest.mark.parametrize("name", ["figure.png", "figure", "missing/figure.html"])
def test_a_path_that_will_not_do_is_refused(name, tmp_path):
    with pytest.raises(InputError, match="figure"):
        show(P).save(tmp_path / name)
    assert not any(tmp_path.iterdir())


def test_views_get_the_engine_names_that_the_type_checker_sees():
    tree = ast.parse((ROOT / "views" / "_engine.py").read_text("utf-8"))
    homes = {
        alias.name: node.module
        for node in ast.walk(tree)
        if isinstance(node, ast.ImportFrom) and node.module.startswith("engine")
        for alias in node.names
    }
    assert sorted(homes) == sorted(" ".join(_engine._NAMES.values()).split())
    for name, module in homes.items():
        assert getattr(_engine, name) is getattr(import_module(module), name)
