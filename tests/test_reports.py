"""The Python in a report gives the numbers on its page."""

import base64
import html
import re
from pathlib import Path

import numpy as np
import pytest

from engine import Upload, kl
from engine.data.reading import Options
from ui.data.sources import Dataset
from ui.report import report

from .pages import opened

CASES = [
    (
        "data",
        {"source": "titanic", "use": "top", "top": "4", "min_count": "30"},
        "elements",
        lambda v: len(v["result"].poset),
    ),
    ("data", {"source": "example-2"}, "rows kept", lambda v: v["result"].share_kept),
    ("draw", {"poset": "incomplete"}, "gain {1, 3}", lambda v: v["table"].gain["{1, 3}"]),
    ("entropy", {"from": "data"}, "entropy", lambda v: v["steps"].entropy.iloc[-1] / np.log(2)),
    ("entropy", {"split": "set", "n": "40"}, "p-value", lambda v: v["test"].p_value(40)),
    ("divergence", {}, "KL to R", lambda v: kl(v["P"], v["R"])),
    (
        "divergence",
        {"from": "data", "source": "coronary", "group": "without smoke"},
        "KL to R",
        lambda v: kl(v["P"], v["R"]),
    ),
    (
        "hierarchy",
        {"source": "coronary", "columns": '["smoke","phys","mental"]'},
        "share of pairs",
        lambda v: v["orders"].g[2] / v["orders"].deviance[1],
    ),
    (
        "hierarchy",
        {"view": "model", "model": "A*B + C*D*E"},
        "deviance",
        lambda v: v["fit"].deviance,
    ),
    (
        "blocks",
        {"source": "miserables", "sweeps": "16", "seed": "4"},
        "blocks",
        lambda v: v["fit"].n_blocks,
    ),
    ("calibration", {"items": "12"}, "false pooled", lambda v: v["shares"]["pooled"]),
    ("calibration", {"view": "power"}, "found paper", lambda v: v["shares"]["paper"]),
    ("pitfalls", {"model": "mondrian", "seed": "2"}, "distance", lambda v: v["found"].distance),
]


def reproduce(document):
    """As a reader would: save the attached file, then run the lines."""
    for name, content in re.findall(
        r'<a download="([^"]+)" href="data:text/plain;base64,([^"]*)"', document
    ):
        Path(name).write_bytes(base64.b64decode(content))
    variables = {}
    exec(
        html.unescape(re.search(r"<pre>(.*?)</pre>", document, re.DOTALL)[1]).replace(
            "posetile.engine", "engine"
        ),
        variables,
    )
    return variables


@pytest.mark.parametrize(("page", "settings", "fact", "value"), CASES)
def test_the_lines_reproduce_the_page(page, settings, fact, value, tmp_path, monkeypatch):
    record = opened(page, settings).session_state["record"]
    monkeypatch.chdir(tmp_path)
    assert value(reproduce(report(record))) == pytest.approx(record.facts[fact], abs=1e-12)


@pytest.mark.parametrize(
    ("page", "name"),
    [("restaurant", "labels"), ("tilings", "labels"), ("arrays", "arrays"), ("algorithms", "R")],
)
def test_the_lines_of_a_run(page, name):
    assert name in reproduce(report(opened(page, {}).session_state["record"]))


def test_a_users_file_is_named_with_its_reading_but_not_attached(tmp_path, monkeypatch):
    name = 'it\'s "mine".csv'
    content = b"age,smokes\n" + b"".join(b"%d,%d\n" % (20 + i, i % 3 == 0) for i in range(60))
    dataset = Dataset(name, lambda: Upload(name, content), own=True)
    state = {
        "data.uploads": {"own-1": dataset},
        "data.source": "own-1",
        "data.options.own-1": Options(id_columns=[], bins={"age": 2}),
    }
    document = report(opened("data", {}, **state).session_state["record"])
    assert "Cut into bins: age" in document
    assert "<a download" not in document
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_bytes(content)
    assert len(reproduce(document)["result"].poset) == 4
