"""The shared files as people save them, against their right readings."""

import json

import numpy as np
import pytest

from engine import AmbiguousFileError, Upload, read_matrix, read_patterns
from ui import text
from ui.data.sources import Dataset

from .conftest import ROOT
from .pages import finished, opened, text_of, visitor_of

FOLDER = ROOT.parent / "shared" / "cases" / "files"
CASES = json.loads((FOLDER / "expected.json").read_text("utf-8")) if FOLDER.is_dir() else []


def filled(answer):
    """An answer's options, with 1,000 observations where it asks for their number."""
    return {name: 1000 if value is ... else value for name, value in answer[1].items()}


def is_right(case, data):
    if "shape" in case:
        # The mean that is stated for messages is the rate that they were drawn with.
        mean = np.nanmean(data.values)
        return list(data.shape) == case["shape"] and mean == pytest.approx(
            case.get("mean", mean), rel=0.11
        )
    found = {
        "rows": data.n_rows,
        "counts": data.frequencies.to_dict(),
        "has": case.get("has") in data.variables and case["has"],
        "at_most_items": max(data.n_items, case.get("at_most_items", 0)),
        "says": case.get("says", "\0") in " ".join(data.describe()) and case["says"],
    }
    return all(found[key] == case[key] for key in found.keys() & case.keys())


@pytest.mark.skipif(not CASES, reason="needs ../shared")
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_a_file_is_read_as_meant_or_an_answer_makes_it_so(case):
    read, path = read_matrix if "shape" in case else read_patterns, FOLDER / case["file"]
    try:
        assert is_right(case, read(path))
    except AmbiguousFileError as error:
        assert any(word in str(error) for word in case["ask"])
        assert any(is_right(case, read(path, **filled(answer))) for answer in error.answers)


@pytest.mark.skipif(not CASES, reason="needs ../shared")
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_the_page_reads_a_file_as_python_does_or_asks_for_one_click(case):
    page, read = ("blocks", read_matrix) if "shape" in case else ("data", read_patterns)
    file = Upload(case["file"], (FOLDER / case["file"]).read_bytes())
    app = opened(
        page, {"sweeps": "16"} if "shape" in case else {}, Dataset("mine", lambda: file, own=True)
    )
    try:
        data = read(file)
    except AmbiguousFileError as error:
        assert "One question about this file" in text_of(app)
        outcome, options = next(
            answer for answer in error.answers if is_right(case, read(file, **filled(answer)))
        )
        data = read(file, **filled((outcome, options)))
        if ... in options.values():
            next(field for field in app.number_input if field.label == "Observations").set_value(
                1000
            )
        next(button for button in app.button if button.label == text.label(outcome)).click()
        finished(app.run())
    assert "notice error" not in text_of(app)
    assert visitor_of(app).record.reading() == (
        data.describe() if "shape" in case else data.describe_file()
    )
