"""Every view of every page runs, from its link, with no error."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from engine import Upload
from engine.drawing.gallery import GALLERY
from engine.io.options import Options
from ui.blocks.examples import EXAMPLES as MATRICES
from ui.data.examples import EXAMPLES
from ui.data.sources import Dataset

from .pages import opened, text_of, visitor_of

VIEWS = [
    *(
        ("blocks", {"source": "florence", "view": view, "sweeps": "16"})
        for view in ("blocks", "members", "known", "pairings", "cells", "compare")
    ),
    ("blocks", {"order": "truth", "model": "irm", "sweeps": "16"}),
    ("lessons", {}),
    ("calibration", {}),
    ("calibration", {"view": "power", "present": "on"}),
    ("calibration", {"view": "chain", "baskets": "500"}),
    *(("blocks", {"source": name, "sweeps": "16"}) for name in MATRICES),
    *(
        ("restaurant", {"beside": beside, "beta": beta})
        for beside in ("infinite", "cut", "retrospective", "dishes")
        for beta in ("0.001", "1000")
    ),
    *(
        ("restaurant", {"view": "runs", "chart": chart, "n": n})
        for chart in ("tables", "growth", "partitions")
        for n in ("1", "60")
    ),
    *(
        ("tilings", {"view": view, "p": p})
        for view in ("cells", "lines", "eight", "walls")
        for p in ("0", "1")
    ),
    *(("restaurant", {"view": "breaking", "beta": beta}) for beta in ("0.001", "1000")),
    ("tilings", {"view": "sum", "p": "1", "delete": "left", "pair": "apart"}),
    ("pitfalls", {"p": "0", "rows": "3 1", "columns": "2"}),
    ("pitfalls", {"height": "1", "width": "1"}),
    ("pitfalls", {"view": "reach", "model": "restaurant"}),
    *(("mixture", {"source": name}) for name in ("penguins", "drawn", "arc")),
    ("mixture", {"view": "steps", "columns": '["body_mass_g"]', "beta": "100"}),
    ("mixture", {"source": "drawn", "points": "[[5,5]]"}),
    ("mixture", {"source": "drawn", "points": "[[5,5],[9,70]]", "view": "steps"}),
    ("tilings", {"rows": "1"}),
    ("tilings", {"view": "walls", "height": "1", "width": "1"}),
    *(
        ("arrays", {"view": view, "beta": beta})
        for view in ("stages", "three")
        for beta in ("0.001", "10")
    ),
    ("arrays", {"view": "three", "budget": "0", "size": "1"}),
    *(("pitfalls", {"view": view}) for view in ("scorecard", "pieces", "bridge")),
    *(
        ("pitfalls", {"view": view, "model": model})
        for view in ("experiment", "reach")
        for model in ("cut-off", "tiling", "irm", "mondrian")
    ),
    ("home", {}),
    *(
        ("data", {"source": name, "view": view})
        for name in EXAMPLES
        for view in ("findings", "poset")
    ),
    ("data", {"source": "titanic", "finding": '["class","age"]', "selected": "{class=3rd}"}),
    ("data", {"source": "titanic", "finding": '["sex","age"]', "focus": "sex"}),
    ("data", {"source": "coronary", "size": "off"}),
    ("hierarchy", {"view": "model", "source": "titanic", "terms": "drop", "mosaic": '["age"]'}),
    ("data", {"use": "top", "top": "3", "selected": "{C}", "colour": "gain", "everything": "true"}),
    *(("draw", {"poset": name, "matrices": "true"}) for name in GALLERY if name != "blank"),
    ("draw", {"poset": "blank"}),
    *(
        ("entropy", {"split": split, "from": origin})
        for split in ("level", "element", "chain", "set")
        for origin in ("drawing", "data")
    ),
    ("entropy", {"split": "chain", "chain": '[["⊤"],["a"]]', "unit": "nats"}),
    *(
        ("divergence", {"view": view, "poset": poset})
        for view in ("triangle", "elements", "simplex", "orthogonal")
        for poset in ("chain", "diamond")
    ),
    ("divergence", {"from": "data", "source": "titanic", "group": "without survived"}),
    ("divergence", {"view": "duality", "poset": "berkeley"}),
    ("divergence", {"view": "chain", "split": "chain", "chain": '[["⊤"]]'}),
    ("draw", {"family": "true", "hierarchies": "true", "selected": "⊥"}),
    ("divergence", {"view": "simplex", "set": "[]", "q": "uniform"}),
    *(
        ("algorithms", {"which": which, "from": origin})
        for which in "12"
        for origin in ("drawing", "data")
    ),
    *(
        ("hierarchy", {"view": view, "source": name})
        for view in ("orders", "model")
        for name in EXAMPLES
    ),
]


@pytest.mark.parametrize(("page", "settings"), VIEWS, ids=str)
def test_view(page, settings):
    app = opened(page, settings)
    shown = text_of(app)
    assert "<h1>" in shown
    analysis = page not in ("home", "lessons") and settings != {"poset": "blank"}
    if analysis:
        why, idea, example, source = visitor_of(app).record.explainer()
        assert all([why, source, any(step.formula for step in idea)])
        assert example or settings.get("view") in ("scorecard", "bridge")
    assert bool(visitor_of(app).record.code) == analysis
    assert 'role="alert"' not in shown
    assert "link is damaged" not in shown


@pytest.mark.parametrize(
    ("page", "settings"),
    [
        ("data", {"min_count": "-3"}),
        ("draw", {"poset": "eNoL"}),
        ("entropy", {"set": '[["x"]]'}),
        ("data", {"sorce": "x"}),
        ("data", {"selected": "{Z}"}),
        ("draw", {"selected": "99"}),
        ("draw", {"lesson": "1-posets.0"}),
    ],
)
def test_a_damaged_link_gets_a_message(page, settings):
    app = opened(page, settings).run()  # a page may run again unasked
    assert "link is damaged" in text_of(app)
    next(button for button in app.button if button.label == "Dismiss").click().run()
    assert "link is damaged" not in text_of(app)


@pytest.mark.parametrize(
    ("page", "content", "words"),
    [
        ("data", b"Groceries\n" + b"milk,eggs\nmilk\neggs,tea\ntea\n" * 5, "If it is a title"),
        ("data", "Käse,Brötchen\nKäse\n".encode("cp1252") * 5, "If names look garbled"),
        ("blocks", b"1,2,5\n1,3,4\n2,1,1\n3,2,2\n4,5,3\n5,6,1\n6,4,2\n1,6,2\n", "two ends"),
    ],
)
def test_a_guess_about_a_file_is_on_the_page(page, content, words):
    dataset = Dataset("mine.csv", lambda: Upload("mine.csv", content), own=True)
    assert words in text_of(opened(page, {}, own=dataset))


@pytest.mark.parametrize(
    ("page", "settings", "source"),
    [
        ("data", {}, "votes"),
        ("hierarchy", {}, "votes"),
        ("data", {"min_count": "300"}, "spikes"),
        ("entropy", {"from": "data"}, "spikes"),
    ],
)
def test_data_pages_open_on_real_data_but_a_link_without_a_source_keeps_its_meaning(
    page, settings, source
):
    assert visitor_of(opened(page, settings)).link.outgoing["source"] == source


def test_a_blank_drawing_is_explained():
    assert "The drawing is empty" in text_of(opened("entropy", {"poset": "blank"}))


LINKED = {
    "data": ["source", "min_count", "use", "top", "items", "selected", "rare"],
    "entropy": ["poset", "split", "set", "chain", "n"],
    "hierarchy": ["columns", "order", "view", "model"],
    "tilings": ["p", "rows", "view", "walls", "seed", "lesson", "present"],
    "restaurant": ["beta", "n", "d"],
    "pitfalls": ["rows", "height", "budget"],
}
JUNK = [
    "",
    "0",
    "-1",
    "1e999",
    "NaN",
    "true",
    "null",
    "[]",
    "[[]]",
    "[{}]",
    '["a"]',
    '[["a"],["a"]]',
    "{}",
    "9" * 5_000,
    "set",
    "chain",
    "chosen",
    "model",
    "walls",
    "1-posets.99",
    "x.1",
]


@hypothesis_settings(max_examples=80)
@given(st.sampled_from(list(LINKED)), st.data())
def test_any_link_gives_a_page_or_a_message(page, data):
    values = st.sampled_from(JUNK) | st.text(max_size=8)
    assert "<h1>" in text_of(
        opened(page, data.draw(st.dictionaries(st.sampled_from(LINKED[page]), values)))
    )


def test_unreadable_data_does_not_push_out_good_data():
    app = opened("data", {})
    for name, content in [("good.txt", b"a,b\na\n"), *((f"{k}.xlsx", b"x") for k in range(4))]:
        app.file_uploader[0].set_value((name, content, "text/plain")).run()
    titles = [dataset.title for dataset in visitor_of(app).files["data"].uploads.values()]
    assert titles == ["good.txt", "2.xlsx", "3.xlsx"]


def test_a_correction_to_the_reading_keeps_the_items_sigma_and_rules():
    rows = np.random.default_rng(0).integers(3, size=(600, 5))
    content = pd.DataFrame(rows, columns=[*"abcde"]).to_csv(index=False).encode()
    dataset = Dataset("mine.csv", lambda: Upload("mine.csv", content), own=True)
    app = opened("data", {"view": "poset"}, own=dataset)
    for key, value in {
        "use": "chosen",
        "items": ["b", "d"],
        "min_count": 17,
        "df": "paper",
    }.items():
        visitor_of(app).settings[f"data.{key}"] = value
        app.run()
    visitor_of(app).files["data"].options["own-1"] = Options(categorical=["b"])
    settings = visitor_of(app.run().run()).record.settings
    assert (settings["min_count"], settings["df"]) == (17, "paper")
    assert [name[0] for name in settings["items"]] == ["b", "b", "d"]


def test_the_poset_stars_only_what_the_search_of_the_whole_file_confirms():
    rng = np.random.default_rng(0)
    held = rng.random((20_000, 30)) < 0.12 * rng.lognormal(0, 0.6, (20_000, 1))
    held[:400, :2] = True
    content = pd.DataFrame(held).add_prefix("item ").astype(int).to_csv(index=False).encode()
    dataset = Dataset("mine.csv", lambda: Upload("mine.csv", content), own=True)
    parts = dict(visitor_of(opened("data", {"use": "top", "top": "4"}, own=dataset)).record.parts)
    diagram = json.loads(parts["hasse"])
    assert [diagram["labels"][x] for x in diagram["marked"]] == ["{item 0, item 1}"]
    assert "that the search of the whole file does not confirm" in text_of(
        opened("data", {"use": "top", "top": "4"}, own=dataset)
    )
