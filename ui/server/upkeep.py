"""What a server does in the background: compiling its kernels, and freeing memory."""

import atexit
import gc
import subprocess
import sys
import threading
import time
from functools import cache
from importlib import import_module

import psutil
import pyarrow as pa
import streamlit as st

from views.assets import ROOT

GROWTH_BYTES, LONGEST_WAIT_SECONDS = 50_000_000, 60


@cache
def start() -> None:
    """Start the background threads, once for each server."""
    if st.runtime.exists():
        # Arrow's own allocator keeps what each finished script thread has freed.
        pa.set_memory_pool(pa.system_memory_pool())
        for job in (_compile_then_load, _free_memory):
            threading.Thread(target=job, daemon=True).start()


def _compile_then_load() -> None:
    """Compile the kernels in another process, since the compiler holds the interpreter lock."""
    # Ctrl+C reaches that process too, and it would print a traceback. A real fault in a kernel
    # is logged when a page calls that kernel.
    compiler = subprocess.Popen(
        [sys.executable, "-m", "engine.warm_up"], cwd=ROOT, stderr=subprocess.DEVNULL
    )
    atexit.register(compiler.kill)
    if compiler.wait() == 0:
        import_module("engine.warm_up").warm_up()


def _free_memory() -> None:
    """Collect garbage whenever the server has grown, and once a minute.

    An ended session is a reference cycle, files and all. Python seldom collects those, since it
    counts objects and not bytes, and Streamlit's collection after every rerun is too slow.
    """
    server = psutil.Process()
    while True:
        before, began = server.memory_info().rss, time.monotonic()
        while (
            server.memory_info().rss < before + GROWTH_BYTES
            and time.monotonic() < began + LONGEST_WAIT_SECONDS
        ):
            time.sleep(2)
        gc.collect()
        pa.default_memory_pool().release_unused()
