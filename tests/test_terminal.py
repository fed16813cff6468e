"""The command in a terminal: its help, Ctrl+C, and serving a room."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from types import SimpleNamespace
from urllib.parse import urlsplit

import psutil
import pytest
from streamlit.proto.BackMsg_pb2 import BackMsg
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks.server import ROOT
from ui.server import room

COMMAND = (sys.executable, str(ROOT / "cli.py"))
unix_only = pytest.mark.skipif(os.name == "nt", reason="signals a process group")


@pytest.mark.parametrize("command", ["", "serve", "decompose", "orders", "loglinear", "fit"])
def test_help_can_be_read_under_cp1252(command):
    done = subprocess.run(
        [*COMMAND, *command.split(), "--help"],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        check=True,
    )
    assert done.stdout.startswith(b"usage: posetile")
    assert b"\\u" not in done.stdout


@contextmanager
def terminal(*arguments, **variables):
    """The command in a process group of its own, all of which Ctrl+C would reach."""
    with subprocess.Popen(
        [*COMMAND, *arguments],
        env=os.environ | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def press_ctrl_c(process):
    os.killpg(process.pid, signal.SIGINT)
    return process.communicate(timeout=60)[0]


def wait_for(attempt):
    for _ in range(1_200):
        with suppress(OSError):
            if result := attempt():
                return result
        time.sleep(0.1)
    raise TimeoutError


@unix_only
def test_ctrl_c_ends_a_fit_quietly():
    matrix = ROOT / "assets/examples/simulated-network.csv"
    with terminal("fit", matrix, "--sweeps", "100000") as process:
        process.stdout.readline()
        assert "Traceback" not in press_ctrl_c(process)
        assert process.returncode == -signal.SIGINT


@unix_only
def test_a_room_answers_to_every_name_of_the_machine_and_stops_quietly(tmp_path):
    options = ["--name=lectern.example.edu", "--server.address=127.0.0.1", "--server.headless=true"]
    # With an empty cache, the process that compiles the kernels is at work when Ctrl+C comes.
    with terminal("serve", *options, NUMBA_CACHE_DIR=str(tmp_path)) as process:
        words, _, address = process.stdout.readline().strip().partition(":  ")
        port = urlsplit(address).port
        assert (words, address) == ("Hand out this address", f"http://lectern.example.edu:{port}")

        def arrive(name):
            return connect(
                f"ws://{name}:{port}/_stcore/stream",
                sock=wait_for(lambda: socket.create_connection(("127.0.0.1", port))),
                origin=f"http://{name}:{port}",
                open_timeout=60,
            )

        own = [socket.gethostname(), *room.network_addresses(), "192.0.2.7"]
        for name in ["lectern.example.edu", "lectern", "lectern.local", "127.0.0.1", *own]:
            with arrive(name):
                pass
        with pytest.raises(InvalidStatus), arrive("elsewhere.example.org"):
            pass
        with arrive("localhost") as visitor:
            visitor.send(BackMsg(rerun_script={}).SerializeToString())
            wait_for(lambda: any(tmp_path.iterdir()))
            assert "Traceback" not in press_ctrl_c(process)


def test_the_rooms_address_comes_before_a_containers(monkeypatch):
    addresses = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "eth0": "10.0.0.9",
        "eth1": "169.254.3.4",
        "wlan0": "192.168.1.20",
    }
    entries = {n: [SimpleNamespace(family=socket.AF_INET, address=a)] for n, a in addresses.items()}
    states = {name: SimpleNamespace(isup=name != "eth0") for name in addresses}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    assert room.network_addresses() == ["192.168.1.20", "172.17.0.1", "169.254.3.4"]
    assert "no address to hand out" in room.announcement([], 8501)
