"""The Python in a report gives the numbers on its page."""

import base64
import html
import json
import re
from pathlib import Path

import numpy as np
import pytest

from engine import Upload, kl, share_of_pairs
from engine.io.options import Options
from engine.partitions.labels import as_labels
from engine.partitions.shapes import PINWHEEL
from ui.data.sources import Dataset
from ui.report import report

from .pages import finished, opened, visitor_of

CASES = [
    (
        "data",
        {"source": "titanic", "use": "top", "top": "4", "min_count": "30"},
        "elements",
        lambda v: len(v["result"].poset),
    ),
    ("data", {"source": "titanic"}, "findings", lambda v: len(v["found"])),
    (
        "data",
        {"source": "titanic", "adjust": '["class"]', "order": "2"},
        "findings",
        lambda v: len(v["found"]),
    ),
    ("data", {"source": "coronary", "effort": "0.001"}, "findings", lambda v: len(v["found"])),
    ("data", {"finding": '["A","B"]'}, "elements", lambda v: len(v["result"].poset)),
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
        lambda v: share_of_pairs(v["orders"]),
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
    (
        "pitfalls",
        {"view": "reach", "model": "tiling"},
        "pinwheel",
        lambda v: v["law"].on(PINWHEEL[None])[0],
    ),
    (
        "mixture",
        {"columns": '["bill_length_mm","bill_depth_mm"]', "beta": "1", "seed": "3"},
        "probability",
        lambda v: v["mixture"].n_clusters.max(),
    ),
    ("mixture", {"source": "drawn"}, "probability", lambda v: v["mixture"].n_clusters.max()),
    ("tilings", {"view": "eight", "p": "0.3"}, "one block", lambda v: v["law"].probabilities[0]),
    (
        "restaurant",
        {"view": "runs", "seed": "5"},
        "cut-off tables",
        lambda v: v["runs"]["cut-off stick (d = 4)"].growth[-1],
    ),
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
    record = visitor_of(opened(page, settings)).record
    monkeypatch.chdir(tmp_path)
    assert value(reproduce(report(record))) == pytest.approx(record.facts[fact], abs=1e-12)


@pytest.mark.parametrize(
    ("page", "settings", "printed", "shown"),
    [
        ("pitfalls", {"view": "pieces"}, "5/6 53/72 2/3", "53/72"),
        ("pitfalls", {"view": "scorecard"}, "projective=True, reached=733", "733 of 751"),
        ("pitfalls", {"view": "bridge", "items": "3"}, "0.33333333", "of 5 partitions"),
        ("tilings", {"view": "walls"}, "0.0018838", "625/331776"),
        ("divergence", {"view": "elements"}, "share", "0.8687"),
        ("divergence", {"view": "chain"}, "0.691", "0.6912 + 0.1775"),
        ("divergence", {"view": "duality"}, "0.8687", "0.8687 = 4.605"),
        ("divergence", {"view": "orthogonal"}, "⊤", "1 on the diagonal"),
        ("algorithms", {}, "0.615385", "0.615"),
        ("blocks", {"source": "women", "view": "cells", "sweeps": "16"}, "surprise", "surprising"),
    ],
    ids=str,
)
def test_the_lines_print_what_the_report_shows(
    page, settings, printed, shown, capsys, tmp_path, monkeypatch
):
    document = report(visitor_of(opened(page, settings)).record)
    monkeypatch.chdir(tmp_path)
    reproduce(document)
    assert printed in capsys.readouterr().out
    assert shown in document


def test_the_lines_of_a_run_give_the_run_that_is_played():
    def played(page):
        record = visitor_of(opened(page, {"seed": "7"})).record
        return reproduce(report(record)), json.loads(dict(record.parts)["player"])["run"]

    lines, run = played("restaurant")
    assert lines["labels"].tolist() == run["tables"]
    lines, run = played("tilings")
    assert (lines["labels"] == as_labels(run["labels"])).all()
    lines, run = played("arrays")
    assert (lines["arrays"]["tiling"] == as_labels(run["models"][0]["labels"])).all()


def test_a_continued_fit_gives_its_sweeps_to_the_link_and_the_report():
    app = opened("blocks", {"source": "florence", "sweeps": "16"})
    app = finished(next(b for b in app.button if b.label == "Continue").click().run())
    assert visitor_of(app).link.outgoing["sweeps"] == "32"
    assert "sweeps=32" in report(visitor_of(app).record)


def test_a_users_file_is_named_with_its_reading_but_not_attached(tmp_path, monkeypatch):
    name = 'it\'s "mine".csv'
    content = b"age,smokes\n" + b"".join(b"%d,%d\n" % (20 + i, i % 3 == 0) for i in range(60))
    dataset = Dataset(name, lambda: Upload(name, content), own=True)
    options = Options(id_columns=[], bins={"age": 2})
    document = report(visitor_of(opened("data", {"view": "poset"}, dataset, options)).record)
    assert "Cut into bins: age" in document
    assert "<a download" not in document
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_bytes(content)
    assert len(reproduce(document)["result"].poset) == 4


def test_a_report_has_every_row_of_a_paged_table():
    assert report(visitor_of(opened("data", {"view": "poset"})).record).count("<tr><td>{") == 31


@pytest.mark.parametrize(("page", "settings"), [("data", {"view": "poset"}), ("hierarchy", {})])
def test_till_records_account_for_every_row_and_so_do_their_lines(
    page, settings, tmp_path, monkeypatch
):
    rows = np.random.default_rng(0).random((3_000, 7)) < 0.25
    content = "".join(",".join(np.array([*"abcdefg"])[r]) + "\n" for r in rows if r.any()).encode()
    dataset = Dataset("Pasted rows", lambda: Upload("till.txt", content), own=True)
    document = report(visitor_of(opened(page, settings, own=dataset)).record)
    monkeypatch.chdir(tmp_path)
    used, total = reproduce(document)["patterns"].testable.n_rows, rows.any(axis=1).sum()
    assert f"{total:,} rows: {used:,} in the " in document
    assert f"; {total - used:,} with no other item" in document
