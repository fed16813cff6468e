"""Numba kernels that small inputs never wait for.

A kernel is a plain Python function. It is interpreted while its inputs are small and it has
cost little so far, and compiled (or loaded from Numba's cache) from then on.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial, wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np

from .kernel_cache import fingerprint, private_temporary_folder, remove_outdated

Function = TypeVar("Function", bound=Callable[..., Any])

SMALL_INPUT = 12_000  # array entries, over all arguments
PATIENCE = 0.25  # seconds that one kernel may spend in the interpreter

_always = ContextVar("always_compile", default=False)
_options: dict[Callable[..., Any], dict[str, object]] = {}  # Numba's, for each function
_unregistered: list[Callable[..., Any]] = []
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
    """Let kernels call `function`. Python can still call it as it is."""
    return _declare_subroutine(function)


def lean(function: Function) -> Function:
    """Declare a subroutine that allocates no arrays.

    It is spared Numba's reference counting, which would otherwise take most of its time.
    """
    return _declare_subroutine(function, _nrt=False)


def inlined(function: Function) -> Function:
    """Declare a lean subroutine for inner loops, where a call would cost more than its work."""
    return _declare_subroutine(function, _nrt=False, forceinline=True)


def _declare_subroutine(function: Function, **options: object) -> Function:
    _options[function] = {"error_model": "numpy", **options}
    _unregistered.append(function)
    return function


def _compile(function: Callable[..., Any]) -> Callable[..., Any]:
    """Return Numba's version of a kernel, cached in the first place that can be written."""
    import numba  # a third of a second, which small jobs need not pay
    from numba.extending import register_jitable

    jit = partial(numba.njit, **_options[function])
    with _registering:
        while _unregistered:
            helper = _unregistered.pop()
            register_jitable(**_options[helper])(helper)

        # Numba files a kernel under its qualified name. The module is part of it because the
        # engine loads as `engine` and as `posetile.engine`, and an entry imports the one that
        # wrote it.
        name = f"{function.__module__}.{function.__name__}"
        version = fingerprint(function, _options)
        function.__qualname__ = f"{name}.{version}"

        def cached() -> Callable[..., Any]:
            compiled = jit(cache=True)(function)
            remove_outdated(Path(compiled.stats.cache_path), name, version)
            return compiled

        with suppress(RuntimeError):  # Numba can write neither beside the source nor at home
            return cached()
        with suppress(RuntimeError, OSError):
            numba.config.CACHE_DIR = str(private_temporary_folder())
            return cached()
        return jit(function)


def kernel(function: Function) -> Function:
    """Declare a function that Python calls, and that is compiled once that is worth the wait."""
    _options[function] = {"nogil": True, "error_model": "numpy"}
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
    """Count the array entries in a value, or in the tuples that it holds."""
    if isinstance(value, tuple):
        return sum(_entries(part) for part in value)
    return value.size if isinstance(value, np.ndarray) else 0
