import doctest
import inspect
import re
import shlex

import pytest

import engine
from cli import main
from ui.lessons.files import read_lesson

from .conftest import ROOT

MANUAL = (ROOT / "docs" / "python.md").read_text("utf-8")


@pytest.fixture(autouse=True)
def _from_the_root(monkeypatch):
    monkeypatch.chdir(ROOT)


@pytest.mark.parametrize(
    "example",
    re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL),
    ids=lambda text: str(len(text)),
)
def test_python_examples(example):
    assert "assert " in example
    exec(example.replace("posetile.engine", "engine"), {})


@pytest.mark.parametrize("line", re.findall(r"^posetile (.*)$", MANUAL, re.MULTILINE))
def test_commands(line, capsys):
    assert main(shlex.split(line)) == 0
    assert capsys.readouterr().out.count("\n") > 1


def test_ci_runs_the_readmes_test_command():
    command = re.search(
        r"^python3 .*pytest$", (ROOT / "README.md").read_text("utf-8"), re.MULTILINE
    )[0]
    assert command in (ROOT / ".ci" / "run").read_text()


def test_the_lesson_in_the_manual_can_be_read(tmp_path):
    example = re.search(
        r"```toml\n(.*?)```", (ROOT / "docs" / "teaching.md").read_text("utf-8"), re.DOTALL
    )[1]
    (tmp_path / "mine.toml").write_text(example, "utf-8")
    assert read_lesson(tmp_path / "mine.toml").steps[0].right_choice(0.7) == "More than half"


@pytest.mark.parametrize("name", engine.__all__)
def test_the_example_of_each_public_name(name):
    public = getattr(engine, name)
    text = public.__doc__.replace("posetile.engine", "engine")
    example = doctest.DocTestParser().get_doctest(text, {}, name, None, None)
    assert not doctest.DocTestRunner().run(example).failed
    assert example.examples
    if not isinstance(public, type):
        assert "Args:" in text or not inspect.signature(public).parameters
        assert "Returns:" in text
