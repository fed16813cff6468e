"""Heavy work shares the cores in order, and light work does not wait for it."""

import os
import threading
import time
from contextlib import ExitStack

import pytest

from engine import Upload, cores
from ui.data.sources import Dataset
from ui.server import turns
from ui.server.turns import Turn

from .pages import opened, text_of


@pytest.fixture(autouse=True)
def one_core(monkeypatch):
    monkeypatch.setattr(turns, "CORES", 1)
    monkeypatch.setattr(turns, "SLICE_SECONDS", 0.05)


def test_first_come_first_served_and_back_of_the_line_after_a_slice():
    with Turn() as first, Turn() as third:
        with Turn() as second:
            assert first.take()
            assert not second.take()
            assert not third.take()
            assert not first.take()  # its slice ran out while the others waited
            assert not third.take()
            assert second.take()
        assert not first.take()
        assert third.take()


def test_a_large_file_waits_its_turn_and_a_small_one_does_not():
    def page_of(rows):
        upload = Upload("mine.txt", b"milk,eggs\nmilk\n" * rows)
        return text_of(opened("data", {}, Dataset("mine.txt", lambda: upload, own=True)))

    def let_in():
        while len(turns._line) < 2:
            time.sleep(0.01)
        queued.set()
        busy.close()

    queued = threading.Event()
    with ExitStack() as busy:
        assert busy.enter_context(Turn()).take()
        assert "20 rows" in page_of(10)
        threading.Thread(target=let_in, daemon=True).start()
        assert "200,000 rows" in page_of(100_000)
    assert queued.is_set()


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, 8),
        ({"cpu.max": "max 100000"}, 8),
        ({"cpu.max": "1600000 100000"}, 8),
        ({"cpu.max": "150000 100000"}, 2),
        ({"school/cpu.max": "300000 100000", "school/app/cpu.max": "max 100000"}, 3),
        ({"cpu/cpu.cfs_quota_us": "50000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 1),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 8),
    ],
)
def test_cores_are_those_of_the_process_and_not_of_the_host(files, expected, tmp_path, monkeypatch):
    for name, content in (files | {"membership": "0::/school/app\n"}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    monkeypatch.setattr(cores, "CONTROL_GROUPS", tmp_path)
    monkeypatch.setattr(cores, "MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(8)), raising=False)
    assert cores.usable_cores() == expected
