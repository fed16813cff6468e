"""A visitor's files, and the fits and reports that are made of them."""

import re

import numpy as np
import pandas as pd
import pytest

from engine import Upload, fit_blocks
from ui.catalogue import PAGES
from ui.data.sources import Dataset
from ui.report import report

from .pages import finished, opened, text_of, visitor_of
from .test_reports import reproduce


def matrix(rows):
    values = np.random.default_rng(rows).integers(2, size=(rows, 6))
    return pd.DataFrame(values).add_prefix("c").add_prefix("r", axis=0).to_csv().encode()


def upload(app, name, content):
    return finished(app.file_uploader[0].set_value((name, content, "text/csv")).run())


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def change(app, **settings):
    for name, value in settings.items():
        visitor_of(app).settings[f"blocks.{name}"] = value
    return finished(app.run())


def fit_of(app):
    return visitor_of(app).fits.in_view.result()


@pytest.fixture
def app():
    return opened("blocks", {"source": "florence", "model": "irm", "sweeps": "8"})


def test_a_refused_upload_displaces_no_file_and_no_fit(app):
    fits = [fit_of(upload(app, f"{rows}.csv", matrix(rows))) for rows in (7, 8, 9)]
    for name in ("9.csv", "other.csv"):
        assert 'role="alert"' in text_of(upload(app, name, b"\n"))
    assert all(fit_of(change(app, source=f"own-{n}")) is fit for n, fit in enumerate(fits, 1))


def test_files_of_one_name_are_told_apart_and_the_same_file_keeps_its_fit(app):
    first = fit_of(upload(app, "m.csv", matrix(7)))
    upload(app, "m.csv", matrix(8))
    assert labelled(app.selectbox, "Data").options[:2] == ["m.csv", "m.csv (earlier)"]
    assert fit_of(upload(app, "m.csv", matrix(7))) is first


def test_a_fit_comes_back_with_its_reading_seed_and_sweeps(app):
    change(app, likelihood="count")
    fit = fit_of(finished(labelled(app.button, "Continue").click().run()))
    assert fit_of(change(app, source="women")).sweeps == 8
    assert fit_of(change(app, source="florence")) is fit
    assert fit_of(change(app, seed=1)) is not fit
    assert fit_of(change(app, seed=0)) is fit
    assert (fit.sweeps, fit.cells.likelihood) == (16, "count")


def test_raising_sweeps_continues_the_chains_and_lowering_them_keeps_the_longer_fit(app):
    live = visitor_of(app).fits.in_view
    finished(labelled(app.button, "Continue").click().run())
    longer = fit_of(change(app, sweeps=24))
    assert visitor_of(app).fits.in_view is live
    assert longer.blocks.equals(fit_blocks(longer.matrix, "irm", sweeps=24).blocks)
    assert fit_of(change(app, sweeps=12)).sweeps == 12
    assert fit_of(change(app, sweeps=24)) is longer


def test_removing_a_file_frees_its_fits(app):
    upload(app, "m.csv", matrix(7))
    finished(labelled(app.button, "Remove the data in use").click().run())
    assert app.file_uploader[0].value is None
    assert not visitor_of(app).files["blocks"].uploads
    assert not any(about.dataset.own for about in visitor_of(app).fits.kept.values())


def test_a_report_names_the_file_and_asks_for_no_click(app):
    change(upload(app, "survey.csv", matrix(7)), view="blocks")
    document = report(visitor_of(app).record)
    assert "Click a block" in text_of(app)
    assert "Click a block" not in document
    assert "<td>Data</td><td>survey.csv</td>" in document
    assert "own-1" not in document


@pytest.mark.parametrize(
    ("page", "settings"),
    [("data", {}), ("draw", {}), ("tilings", {"rows": "60"}), ("arrays", {"view": "three"})],
)
def test_a_reports_python_prints_its_result_whole(page, settings, capsys, tmp_path, monkeypatch):
    document = report(visitor_of(opened(page, settings)).record)
    monkeypatch.chdir(tmp_path)
    narrow = ("display.max_columns", 4, "display.max_rows", 4, "display.max_colwidth", 6)
    with pd.option_context(*narrow, "display.expand_frame_repr", True), np.printoptions():
        reproduce(document)
    printed = capsys.readouterr().out
    assert printed.count("\n") > 3
    assert "..." not in printed


@pytest.mark.parametrize(
    ("page", "settings"),
    [
        *((page, {}) for page in PAGES if page not in ("home", "lessons", "blocks")),
        ("data", {"view": "poset"}),
        ("tilings", {"view": "walls"}),
        ("entropy", {"split": "set"}),
    ],
    ids=str,
)
def test_no_report_tells_its_reader_to_use_the_page(page, settings):
    document = report(visitor_of(opened(page, settings)).record)
    words = document[document.index("<body") : document.index("<script")]
    assert not re.findall(r"[Cc]lick|Select (?:an|one)|Drag|open “", words)


def test_compare_follows_the_runs_settings_and_a_cut_list_says_so():
    settings = {"source": "miserables", "sweeps": "8", "offsets": "none", "view": "compare"}
    words = text_of(opened("blocks", settings))
    assert "(an offset)" not in words
    assert "each model ran for 8 sweeps" in words
    gaps = "name,a,b,c\n" + "".join(f"r{i},{i % 2},{i % 3 // 2},\n" for i in range(249)) + "s,1,0,1"
    own = Dataset("gaps.csv", lambda: Upload("gaps.csv", gaps.encode()), own=True)
    app = opened("blocks", {"model": "irm", "sweeps": "8", "view": "cells"}, own=own)
    assert "200 of 249 cells are shown" in text_of(app)
