"""The search when it is stopped, refused, given any table, or run as a command."""

import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from cli import main
from engine import InputError, find_interactions, read_patterns
from engine.compiled import always_compiled
from engine.search.interactions import Search

from .helpers import read_text
from .searching import EXAMPLES, search, till_in_shops


def test_what_could_not_be_tested_is_said():
    assert "No row is empty" in " ".join(search_text("a\nb\nc\na b\nb c\n" * 40).limits)
    assert "fewer than 5 rows: z" in " ".join(search_text("a b\n\na\nb\n" * 20 + "a z\n").limits)
    rng = np.random.default_rng(0)
    picks = "".join(
        " ".join(rng.choice([*"abcdefghij"], 3, replace=False)) + "\n" for _ in range(500)
    )
    found = search_text(picks)
    assert not len(found)
    assert "Every row has 3 items" in " ".join(found.limits)


def search_text(text):
    return find_interactions(read_text(text, "baskets.txt"))


def test_a_stopped_search_says_where_and_goes_on_to_the_same_end():
    patterns = read_patterns(till_in_shops(0)[0])
    whole, parts = find_interactions(patterns), Search(patterns)
    steps = iter(range(30))
    with pytest.raises(StopIteration):
        parts.run(progress=lambda _: next(steps))
    early = parts.result()
    assert "Stopped early" in early.stopped
    assert early.table.equals(find_interactions(patterns, effort=early.effort).table)
    parts.run()
    assert not whole.stopped
    assert list(parts.result().table.g) == list(whole.table.g)


def test_work_follows_the_items_present_and_not_rows_times_items():
    def work(rows):
        rng, items = np.random.default_rng(0), rows // 20
        held = (
            np.ones(4 * rows),
            (np.repeat(np.arange(rows), 4), rng.integers(items, size=4 * rows)),
        )
        run = Search(read_patterns(sparse.csr_array(held, (rows, items)) > 0))
        run.run()
        assert not run.result().stopped
        return run.selection.sample.work

    assert work(32_000) < 10 * work(4_000)  # rows × items grows 64-fold


@settings(max_examples=40)
@given(st.integers(0, 10**6), st.integers(2, 80), st.integers(1, 7))
def test_any_small_table_gives_findings_or_a_clear_error(seed, rows, width):
    rng = np.random.default_rng(seed)
    makers = [
        lambda: rng.random(rows) < rng.random(),
        lambda: rng.integers(0, rng.integers(1, 30), rows),
        lambda: rng.choice([*"uvwxyz"][: rng.integers(1, 7)], rows),
        lambda: rng.normal(size=rows),
    ]
    frame = pd.DataFrame({f"c{k}": makers[rng.integers(4)]() for k in range(width)})
    frame = frame.assign(copy=frame.c0).mask(rng.random((rows, width + 1)) < rng.choice([0, 0.3]))
    try:
        patterns = read_patterns(
            frame,
            layout="table",
            id_columns=[],
            count_column="",
            missing=rng.choice([None, "level"]),
        )
    except InputError:
        return
    with always_compiled():
        found = find_interactions(patterns)
        if len(found.columns) > 1:
            assert found.explain(*list(found.columns)[:2]).reason
    assert (found.table.p_adjusted <= 0.05).all()
    assert (found.table.low <= found.table.high).all()
    assert (found.table["count"] <= found.table.rows).all()


@pytest.mark.parametrize(
    "options",
    [
        {"alpha": 0},
        {"alpha": "5%"},
        {"max_order": 4},
        {"adjust": "nothing"},
        {"size": "yes"},
        {"effort": -1},
    ],
    ids=str,
)
def test_bad_settings_are_refused(options):
    with pytest.raises(InputError):
        search(EXAMPLES / "titanic.csv", **options)


def test_the_command_writes_findings_and_explains_a_pair(capsys):
    assert main(["interactions", str(EXAMPLES / "admissions.csv")]) == 0
    out, err = capsys.readouterr()
    items = list(pd.read_csv(io.StringIO(out))["items"])
    assert items == ["Gender + Dept", "Admit + Dept", "Admit + Gender + Dept"]
    assert "Searched 3 pairs and 1 triple" in err
    assert (
        main(["interactions", str(EXAMPLES / "admissions.csv"), "--explain", "Admit", "Gender"])
        == 0
    )
    assert "explained by Dept" in capsys.readouterr().err


def test_a_search_stopped_at_once_does_not_say_that_there_is_nothing():
    found = search(EXAMPLES / "coronary.csv", effort=1e-9)
    assert found.verdict == "Nothing has been found so far."
    assert found.searched.startswith("Searched in part")
