import io

import pandas as pd
import pytest

from cli import main
from engine.data.export import to_csv

from .helpers import EXAMPLE_1


def test_decompose_writes_a_table_and_a_summary(tmp_path, capsys):
    (tmp_path / "rows.txt").write_text(EXAMPLE_1)
    assert main(["decompose", str(tmp_path / "rows.txt"), "--sigma", "0.2", "--rare", "pool"]) == 0
    out, err = capsys.readouterr()
    assert pd.read_csv(io.StringIO(out)).gain[1] == pytest.approx(0.0523248144)
    assert "10 rows, 5 items" in err


def test_bad_input_exits_with_2(tmp_path, capsys):
    assert main(["decompose", str(tmp_path / "absent.csv"), "--min-count", "2"]) == 2
    out, err = capsys.readouterr()
    assert not out
    assert "cannot be opened" in err


def test_formulas_stay_text_in_a_spreadsheet():
    frame = pd.DataFrame({"=name": ["=1+1", "@x", " -2", "a=b"], "value": [-1.5, 0, 1, 2]})
    back = pd.read_csv(io.BytesIO(to_csv(frame)))
    assert list(back["'=name"]) == ["'=1+1", "'@x", "' -2", "a=b"]
    assert back.value[0] == -1.5
