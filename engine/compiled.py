"""Numba kernels that small inputs never wait for.

A kernel is a plain Python function. It is interpreted while its inputs are small and it has
cost little so far, and compiled (or loaded from Numba's cache) from then on.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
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

    with _registering:
        while _unregistered:
            helper, options = _unregistered.pop()
            register_jitable(error_model="numpy", **options)(helper)
    return cast(
        Callable[..., Any], numba.njit(nogil=True, cache=True, error_model="numpy")(function)
    )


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
