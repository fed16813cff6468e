"""Options, missing values, refusals, and input of any shape."""

import contextlib
import io
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from benchmarks import limits
from engine import InputError, Upload, decompose, read_patterns
from engine.data.reading import LAYOUTS
from engine.errors import TooLargeError

from .helpers import as_counter, read_text

GAPS = "a,b\n1,0\n1,NA\n0,1\n1,1\n"
SPACED = "a b\n\na\nb a\n\n\nb\n"
AGES = "age,ill\n31.5,1\n22,0\n58,1\n40,0\n19,0\n64,1\n"
IDS = "id,a,b\n7,1,0\n9,0,1\n3,1,0\n"

# A text, options, and its rows: one word a row, + between items, - for none.
READINGS = [
    ("a,b\na,c\nd,c\n", {"layout": "baskets"}, "a+b a+c d+c"),
    ("1 2\n1 3\n2 3\n", {"layout": "table", "id_columns": []}, "1=1+2=2 1=1+2=3 1=2+2=3"),
    ("who,what\np,a\nq,a\np,b\n", {"layout": "long"}, "a+b a"),
    ("who,what\np,a|b\nq,c\n", {"layout": "list"}, "a+b c"),
    ("id,u,v\n1,a,c\n1,b,c\n2,a,d\n", {"item_column": "u"}, "a+b a"),
    ("a,1,0,1\nb,0,1,1\n", {"item_axis": 0}, "a b a+b"),
    ("a:b\nb\na:c\n", {"separator": ":"}, "a+b b a+c"),
    ("a b,c\nc\n", {"separator": "space"}, 'a+"b,c" c'),
    ("a,b\nb\na,c\nc\n", {"skip_rows": 1}, "b a+c c"),
    ("5,9\n1,0\n0,1\n", {"header": True}, "5 9"),
    ("item1,item2\na\na,b\n", {"header": False}, "item1+item2 a a+b"),
    (IDS, {}, "a b a"),
    (IDS, {"id_columns": []}, "id=7+a id=9+b id=3+a"),
    (IDS, {"id_columns": ["ID", "b"]}, "a - a"),
    (IDS, {"columns": ["b"]}, "- b -"),
    (IDS, {"top": 1}, "a - a"),
    ("a,w\n1,2\n0,1\n", {"count_column": "w"}, "a a -"),
    ("a,count\n1,2\n0,1\n", {"count_column": ""}, "a+count=2 count=1"),
    ("a,count\n1,2\n0,1\nTotal,3\n", {}, "a a -"),
    (GAPS, {}, "a b a+b"),
    (GAPS, {"columns": ["a"]}, "a a - a"),
    (GAPS, {"missing": "zero"}, "a a b a+b"),
    (GAPS, {"missing": "level"}, "a a+b=missing b a+b"),
    ("a,b\n1,0\n1,\n0,1\n1,1\n", {}, "a b a+b"),
    ("a,b\n(cm),(kg)\n1,0\n0,1\na,b\n1,1\n", {}, "a b a+b"),
    ("| a | b |\n|:--|---|\n| 1 | 0 |\n| 0 | 1 |\n| 1 | 1 |\n", {}, "a b a+b"),
    ("V1,V2\na,u\nb,NA\na,NA\na,v\nb,u\n", {}, "- V2=v V1=b"),
    ("x1 x2\nx3 x4\nx3\nx4\n", {}, "x1+x2 x3+x4 x3 x4"),
    (SPACED, {}, "a+b - a a+b - - b"),
    (SPACED, {"blank_lines": "skip"}, "a+b a a+b b"),
    ("a b\na\nb\n\n", {}, "a+b a b"),
    ("a b\na\nb\n\n", {"blank_lines": "empty"}, "a+b a b -"),
    ("milk,tea\nmilk\nMilk.\ntea\n", {}, "milk+tea milk milk tea"),
    ("milk,tea\nmilk\nMilk\ntea\n", {"match_case": True}, "milk+tea milk Milk tea"),
    ("g,a\n5,1\n2,0\n5,0\n", {"categorical": ["g"]}, "a g=2 -"),
    ("s,a\nlo,1\nhi,0\nmid,0\nlo,0\n", {"ordered": {"s": ["lo", "mid", "hi"]}}, "a s=hi s=mid -"),
    (AGES, {}, "age=>22_and_≤40+ill - age=>40+ill age=>22_and_≤40 - age=>40+ill"),
    (AGES, {"bins": {"age": 2}}, "ill - age=>31.5+ill age=>31.5 - age=>31.5+ill"),
    (AGES, {"bins": {"age": [40]}}, "ill - age=>40+ill - - age=>40+ill"),
]


@pytest.mark.parametrize(("text", "options", "rows"), READINGS)
def test_options(text, options, rows):
    sets = [frozenset(row.replace("_", " ").split("+")) - {"-"} for row in rows.split()]
    assert as_counter(read_text(text, **options)) == {row: sets.count(row) for row in sets}


@pytest.mark.parametrize("encoding", ["cp1251", "euc-jp", "UTF-8", "utf-8-sig", "utf-16-le"])
def test_a_named_encoding(encoding):
    upload = Upload("data.csv", '"чай",сок\nчай\nсок\n'.encode(encoding))
    assert read_patterns(upload, encoding=encoding).variables == ["сок", "чай"]


def test_the_fullest_sheet_is_read_unless_one_is_named():
    file = io.BytesIO()
    with pd.ExcelWriter(file) as book:
        pd.DataFrame({"a": [1, 0]}).to_excel(book, sheet_name="Few", index=False)
        pd.DataFrame({"b": [1, 0, 1]}).to_excel(book, sheet_name="Many", startrow=2, startcol=1)
    upload = Upload("data.xlsx", file.getvalue())
    assert read_patterns(upload).variables == ["b"]
    assert read_patterns(upload, sheet="Few").variables == ["a"]


def test_the_description_says_what_was_left_out():
    said = " ".join(read_text("id,a,b,n\n1,1,0,3\n2,1,?,4\n3,0,1,2\n").describe())
    for fact in ("not items: id", "as often as n", "4 rows with a missing value in b", "5 rows"):
        assert fact in said


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (" \n", {}, "empty"),
        ("alpha,beta\n", {"layout": "table"}, "no rows"),
        ("a,b\n1,0\n0,1\n1,1\nl,0\n", {}, "Row 5, column a, holds “l”"),
        ("a,count\n1,2\n0,-1\n", {}, "Row 3, column count"),
        ("a;count\n1;2.000\n0;1\n", {}, "thousands"),
        ('a,b\n"c,d\ne\n', {}, "quotation marks"),
        ("id,item\n1,a\n1,b\n,c\n2,a\n", {}, "Row 4, column id, is empty"),
        (GAPS, {"count_column": "c"}, "no column 'c'"),
        (GAPS, {"encoding": "klingon"}, "klingon"),
        ("PK\3\4\0\0", {}, "not plain text"),
        (GAPS, {"colour": 1}, "no option"),
        (GAPS, {"name": "data.xlsx"}, "could not be read as .xlsx"),
    ],
)
def test_refusals_name_the_cause(text, options, message):
    with pytest.raises(InputError, match=message):
        read_text(text, **options)


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory from /proc")
@pytest.mark.parametrize("case", limits.EXPANDING)
def test_a_file_that_expands_is_refused_within_the_cap(tmp_path, case):
    suffix, write = limits.EXPANDING[case]
    write(tmp_path / f"data{suffix}")
    outcome, _, megabytes = limits.measured(tmp_path / f"data{suffix}", timeout=60)
    assert outcome == "refused (TooLargeError)"
    assert int(megabytes.replace(",", "")) < 2_000


def test_patterns_with_overlong_labels_are_refused_with_a_threshold_that_fits():
    names = [letter * 10_000 for letter in "abcdefghijkl"]
    frame = pd.DataFrame(np.random.default_rng(0).integers(2, size=(20_000, 12)), columns=names)
    with pytest.raises(TooLargeError, match=r"letters in all.* fits"):
        decompose(read_patterns(frame), min_count=1)


@pytest.mark.parametrize("encoding", ["PLAIN", "DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"])
def test_parquet_text_in_each_encoding(encoding):
    frame = pd.DataFrame(
        {"colour": ["red", "red", "blue"] * 9, "size": ["big", "big", "big"] * 8 + ["small"] * 3}
    )
    content = frame.to_parquet(use_dictionary=False, column_encoding=encoding)
    assert read_patterns(Upload("data.parquet", content)).counts.tolist() == [16, 8, 2, 1]


def test_a_header_that_promises_more_than_the_file_holds(tmp_path):
    limits.npy_header(tmp_path / "header.npy")
    with pytest.raises(InputError, match="could not be read"):
        read_patterns(tmp_path / "header.npy")


NAMES = st.sampled_from(["a", "id", "count", "1", "column 1"])
OPTIONS = {
    "layout": st.sampled_from(list(LAYOUTS)),
    "sheet": NAMES,
    "item_axis": st.integers(-1, 2),
    "separator": st.sampled_from(["comma", "space", '"', "\n", "a"]),
    "encoding": st.sampled_from(["utf-16", "cp932", "hex", ""]),
    "skip_rows": st.integers(0, 4),
    "header": st.booleans(),
    "id_columns": st.lists(NAMES, max_size=2),
    "count_column": NAMES,
    "item_column": NAMES,
    "missing": st.sampled_from(["drop", "level", "zero"]),
    "blank_lines": st.sampled_from(["empty", "skip"]),
    "match_case": st.booleans(),
    "categorical": st.lists(NAMES, max_size=1),
    "ordered": st.dictionaries(NAMES, st.lists(NAMES, max_size=3), max_size=1),
    "bins": st.dictionaries(NAMES, st.integers(0, 3) | st.lists(st.floats()), max_size=1),
}
options = st.lists(st.sampled_from(list(OPTIONS)), max_size=2).flatmap(
    lambda names: st.fixed_dictionaries({name: OPTIONS[name] for name in names})
)
CELLS = '|0|1|2|-1|1.5|1e308|a|b|a b|a,b|[]|id|count|items|NA|yes|x|(m)|Total|卵|"|# c'
grids = st.lists(st.lists(st.sampled_from(CELLS.split("|")), max_size=4), max_size=7)


def result_or_refusal(source, options):
    with contextlib.suppress(InputError):
        patterns = read_patterns(source, **options)
        assert patterns.describe()
        assert (patterns.counts > 0).all()


@given(st.binary(), st.sampled_from([".csv", ".xlsx", ".parquet", ".npy", ".mat"]), options)
def test_any_bytes_give_a_result_or_a_refusal(content, suffix, options):
    result_or_refusal(Upload(f"data{suffix}", content), options)


@example([[""]], ".parquet", {})
@settings(max_examples=300)
@given(grids, st.sampled_from([",", "\t", " ", ".xlsx", ".parquet", ".npy"]), options)
def test_any_cells_give_a_result_or_a_refusal(rows, form, options):
    file = io.BytesIO()
    width = max(map(len, rows), default=0)
    frame = pd.DataFrame([row + [""] * (width - len(row)) for row in rows])
    if form == ".xlsx":
        frame.to_excel(file, index=False, header=False)
    elif form == ".parquet":
        frame.to_parquet(file)
    elif form == ".npy":
        np.save(file, frame.to_numpy(str))
    else:
        file.write("\n".join(map(form.join, rows)).encode())
    result_or_refusal(Upload(f"data{form}", file.getvalue()), options)


def test_times_in_a_workbook_are_ids_though_midnight_is_written_as_a_date():
    times = pd.date_range("2024-03-01", periods=60, freq="6h")
    file = io.BytesIO()
    pd.DataFrame({"when": times, "a": [0, 1] * 30, "b": [1, 1, 0] * 20}).to_excel(file, index=False)
    assert read_patterns(Upload("data.xlsx", file.getvalue())).variables == ["a", "b"]
