import io
import shlex
import subprocess
import sys

import pandas as pd
import pytest

from cli import main
from engine.data.export import to_csv

from .conftest import ROOT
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


def test_a_question_gives_flags_that_answer_it(tmp_path, capsys):
    rows = "".join(
        f"{k // 6},2024-05-0{k // 2 % 3 + 1},good{(3 * k + k // 7) % 11}\n" for k in range(120)
    )
    (tmp_path / "till.csv").write_text("member,the day,item\n" + rows)
    command = ["decompose", str(tmp_path / "till.csv")]
    assert main(command) == 2
    for answer in capsys.readouterr().err.splitlines()[1:]:
        outcome, flags = answer.split(": ")
        assert main([*command, *shlex.split(flags)]) == 0
        assert f"{outcome.split()[1]} rows, " in capsys.readouterr().err
    assert outcome.startswith("- 20 baskets")


def test_a_file_gets_the_mark_that_excel_needs_and_a_pipe_does_not(tmp_path):
    command = [
        sys.executable,
        ROOT / "cli.py",
        "decompose",
        ROOT / "assets/examples/substances.csv",
    ]
    piped = subprocess.run(command, capture_output=True, check=True).stdout
    with (tmp_path / "out.csv").open("wb") as file:
        subprocess.run(command, stdout=file, stderr=subprocess.DEVNULL, check=True)
    assert "⊥" in piped.decode()
    assert (tmp_path / "out.csv").read_bytes() == b"\xef\xbb\xbf" + piped
