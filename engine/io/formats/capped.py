"""Runs a parser in a process of its own, which is ended if it takes too much memory.

A few hundred bytes of a packed format can unfold to gigabytes, in more ways than its headers
admit, and a parser that runs out of memory may abort the process with every visitor in it.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from ...errors import TooLargeError

Result = TypeVar("Result")
ALLOWANCE = 1_250_000_000  # bytes; a sheet's largest rectangle takes 32 for each cell


def run_capped(parser: Callable[..., Result], *arguments: Any, room: int = 0) -> Result:
    """`room` is the memory that the file's stated size earns it beyond the allowance. The
    parser's module should import little, since each call pays for that."""
    home = Path(__file__).parents[__name__.count(".")]  # in case the directory has changed since
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, [home, *sys.path]))},
    ) as child:
        assert child.stdin and child.stdout
        threading.Thread(target=_watch, args=(child, ALLOWANCE + room), daemon=True).start()
        try:
            pickle.dump((parser, arguments), child.stdin)
            child.stdin.close()
            result = pickle.load(child.stdout)
        except (EOFError, pickle.UnpicklingError):  # it was ended, or it aborted
            result = MemoryError()
        finally:
            child.kill()
    if isinstance(result, MemoryError):
        raise TooLargeError(
            "The file is damaged, or unpacks to more memory than one of its size may take"
            f" ({(ALLOWANCE + room) / 1e6:,.0f} MB). A value in a far-off cell does that, and so"
            " does a long text in many cells. Remove it, or save the data as CSV."
        )
    if isinstance(result, Exception):
        raise result
    return result


def _watch(child: "subprocess.Popen[bytes]", most: int) -> None:
    import psutil

    with suppress(psutil.Error):  # it has ended
        launched = psutil.Process(child.pid)
        while child.returncode is None:
            # In a virtual environment on Windows, the interpreter is a launcher's child.
            family = [launched, *(launched.children() if os.name == "nt" else ())]
            if sum(process.memory_info().rss for process in family) > most:
                child.kill()
            time.sleep(0.01)


if __name__ == "__main__":
    function, given = pickle.load(sys.stdin.buffer)
    try:
        outcome = function(*given)
    except Exception as error:
        # A parser's own exception classes may not survive pickling.
        plain = isinstance(error, ValueError | MemoryError)
        outcome = error if plain else ValueError(str(error))
    pickle.dump(outcome, sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
    sys.stdout.flush()
