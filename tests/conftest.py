import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the public data files in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def cases(shared):
    """The module that simulates data with a known truth."""
    return SimpleNamespace(**runpy.run_path(shared.parent / "cases" / "simulate.py"))
