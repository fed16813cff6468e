"""A cached kernel is used again until anything that was compiled into it changes."""

import os
import subprocess
import sys

import pytest

from .conftest import ROOT

FILES = {
    "__init__": "",
    "constants": "FACTOR = 10\nOFFSET = 0\n",
    "shapes": """
from typing import NamedTuple

class Pair(NamedTuple):
    first: int
    second: int
""",
    "inner": """
from engine.compiled import lean
from . import constants
from .constants import FACTOR

@lean
def scaled(x):
    return FACTOR * x + constants.OFFSET
""",
    "outer": """
from engine.compiled import subroutine
from .inner import scaled

def wrapping(function):
    @subroutine
    def wrapper(x):
        return function(x)
    return wrapper

wrapped = wrapping(scaled)
""",
    "kernels": """
from engine.compiled import kernel
from .outer import wrapped
from .shapes import Pair

@kernel
def dependent(pair: Pair):
    return wrapped(pair.first)

@kernel
def unrelated(x):
    return x + 1
""",
}
SCRIPT = """
from engine.compiled import always_compiled
from toy.kernels import Pair, dependent, unrelated
with always_compiled():
    print("result", dependent(Pair(first=2, second=3)), unrelated(0))
"""


def run(folder):
    """Return the dependent kernel's result in a new process, and the kernels that it compiled."""
    variables = {
        "PYTHONPATH": str(ROOT),
        "PYTHONDONTWRITEBYTECODE": "1",  # Python's own cache misses edits within a second
        "NUMBA_DEBUG_CACHE": "1",
        "NUMBA_CACHE_DIR": "",
    }
    lines = subprocess.run(
        [sys.executable, "-c", SCRIPT],
        cwd=folder,
        env=os.environ | variables,
        check=True,
        capture_output=True,
        text=True,
    ).stdout.splitlines()
    saved = "".join(line for line in lines if "data saved" in line)
    compiled = [name for name in ("dependent", "unrelated") if f"kernels.{name}" in saved]
    return int(lines[-1].split()[1]), compiled


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kernels")
    (folder / "toy").mkdir()
    for name, source in FILES.items():
        (folder / f"toy/{name}.py").write_text(source)
    return folder


def edit(folder, module, old, new):
    path = folder / f"toy/{module}.py"
    path.write_text(path.read_text().replace(old, new))


def test_a_kernel_is_compiled_again_exactly_when_something_in_it_changes(folder):
    assert run(folder) == (20, ["dependent", "unrelated"])

    edit(folder, "inner", "@lean", "# A comment changes no code.\n@lean")
    assert run(folder) == (20, [])

    edit(folder, "inner", "FACTOR * x", "FACTOR * x * x")
    assert run(folder) == (40, ["dependent"])

    edit(folder, "constants", "FACTOR = 10", "FACTOR = 100")
    assert run(folder) == (400, ["dependent"])

    edit(folder, "constants", "OFFSET = 0", "OFFSET = 1")
    assert run(folder) == (401, ["dependent"])

    edit(folder, "shapes", "first: int\n    second: int", "second: int\n    first: int")
    assert run(folder) == (401, ["dependent"])

    # One index and one piece of machine code for each kernel: outdated ones are gone.
    assert len(list((folder / "toy/__pycache__").glob("*.nb[ic]"))) == 4
