"""The shared files as people save them, against their right readings."""

import json

import numpy as np
import pytest

from engine import AmbiguousFileError, read_matrix, read_patterns

from .conftest import ROOT

FOLDER = ROOT.parent / "shared" / "cases" / "files"
CASES = json.loads((FOLDER / "expected.json").read_text("utf-8")) if FOLDER.is_dir() else []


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
        answers = [
            {k: 1000 if v is ... else v for k, v in a.options.items()} for a in error.answers
        ]
        assert sum(is_right(case, read(path, **options)) for options in answers) > 0
