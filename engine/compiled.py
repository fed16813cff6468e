"""Numba kernels that small inputs never wait for.

A kernel is a plain Python function. It is interpreted while its inputs are small and it has
cost little so far, and compiled (or loaded from Numba's cache) from then on.
"""

import os
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial, wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])

SMALL_INPUT = 12_000  # array entries, over all arguments
PATIENCE = 0.25  # seconds that one kernel may spend in the interpreter

_always = ContextVar("always_compile", default=False)
_unregistered: list[tuple[Callable[..., Any], dict[str, bool]]] = []
_registering = threading.Lock()


@contextmanager
def always_compiled(when: bool = True) -> Iterator[None]:
    """Compile every kernel that is called inside, however small its input."""
    token = _always.set(when or _always.get())
    try:
        yield
    finally:
        _always.reset(token)


def subroutine(function: Function) -> Function:
    """Let kernels call `function`. Numba's cache watches only a kernel's own file, so after
    editing a subroutine that other files use, delete their `__pycache__`."""
    _unregistered.append((function, {}))
    return function


def lean(function: Function) -> Function:
    """A subroutine that makes no arrays, and so is spared Numba's reference counting, which would
    otherwise take most of its time."""
    _unregistered.append((function, {"_nrt": False}))
    return function


def inlined(function: Function) -> Function:
    """A lean subroutine for inner loops, where a call would cost more than its work."""
    _unregistered.append((function, {"_nrt": False, "forceinline": True}))
    return function


def _compile(function: Callable[..., Any]) -> Callable[..., Any]:
    import numba  # a third of a second, which small jobs need not pay
    from numba.extending import register_jitable

    jit = partial(numba.njit, nogil=True, error_model="numpy")
    with _registering:
        while _unregistered:
            helper, options = _unregistered.pop()
            register_jitable(error_model="numpy", **options)(helper)
        with suppress(RuntimeError):  # Numba can write neither beside the source nor at home
            return jit(cache=True)(function)
        with suppress(RuntimeError, OSError):
            numba.config.CACHE_DIR = str(_temporary_cache())
            return jit(cache=True)(function)
        return jit(function)


def _temporary_cache() -> Path:
    """Return a folder for compiled kernels among the temporary files, for this user alone."""
    if not hasattr(os, "getuid"):  # Windows gives each user a temporary folder of their own
        return Path(tempfile.gettempdir(), "posetile-kernels")
    folder = Path(tempfile.gettempdir(), f"posetile-kernels-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    status = folder.lstat()
    # Loading a kernel runs its code, so nobody else may be able to put one there.
    if status.st_uid != os.getuid() or folder.is_symlink() or status.st_mode & 0o077:
        raise PermissionError(folder)
    return folder


def kernel(function: Function) -> Function:
    # The engine loads as `engine` and as `posetile.engine`. A cache entry imports the module
    # that wrote it and is filed by qualified name, so each name needs entries of its own.
    function.__qualname__ = f"{function.__module__}.{function.__name__}"
    machine_code: Callable[..., Any] | None = None
    spent = 0.0

    @wraps(function)
    def call(*arguments: Any) -> Any:
        nonlocal machine_code, spent
        if machine_code is not None:
            return machine_code(*arguments)
        if spent < PATIENCE and _entries(arguments) <= SMALL_INPUT and not _always.get():
            start = time.thread_time()
            with np.errstate(all="ignore"):
                result = function(*arguments)
            spent += time.thread_time() - start
            return result
        compiled = _compile(function)
        result = compiled(*arguments)
        machine_code = compiled  # only now, so that small calls on other threads did not wait
        return result

    return cast(Function, call)


def _entries(value: Any) -> int:
    if isinstance(value, tuple):
        return sum(_entries(part) for part in value)
    return value.size if isinstance(value, np.ndarray) else 0
