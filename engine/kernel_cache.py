"""Where compiled kernels are kept, and when a kept one is out of date.

Numba watches only the file that defines a kernel. It would go on loading old machine code after a
subroutine or a constant has changed in another file. So each kernel is filed under a fingerprint of
everything that is compiled into it.
"""

import hashlib
import inspect
import os
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from enum import EnumType
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, get_args

import numpy as np

CompilerOptions = Mapping[Callable[..., Any], Mapping[str, object]]


def fingerprint(kernel: Callable[..., Any], options: CompilerOptions) -> str:
    """Return a hash of a kernel's code and of all that it uses, in whichever file.

    That is the subroutines that it calls, directly or not; the constants that they read; and the
    fields of the named tuples in their annotations. The hash is of the code as it was imported, so
    a file that is edited while the program runs cannot give old code a new fingerprint.

    Args:
        kernel: The plain Python function.
        options: Numba's options for the kernel and for each subroutine.
    """
    description = _Describer(kernel.__module__, options).describe(kernel)
    return hashlib.sha256("\n".join(description).encode()).hexdigest()[:16]


class _Describer:
    """Turns code into lines of text that are the same in every process."""

    def __init__(self, module: str, options: CompilerOptions) -> None:
        self._package = module.partition(".")[0]
        self._options = options
        self._seen: dict[object, int] = {}

    def describe(self, value: Any) -> Iterator[str]:
        if isinstance(value, int | float | complex | str | bytes | np.generic | np.dtype | None):
            yield repr(value)
        elif isinstance(value, np.ndarray):
            yield f"{value.dtype} {value.shape} {value.tobytes().hex()}"
        elif isinstance(value, tuple):
            yield f"tuple of {len(value)} {getattr(value, '_fields', '')}"
            for part in value:
                yield from self.describe(part)
        elif isinstance(value, frozenset):
            yield repr(sorted(map(repr, value)))
        elif isinstance(value, CodeType):
            yield f"{value.co_code.hex()} {value.co_names} {value.co_varnames}"
            yield from self.describe(value.co_consts)
        elif isinstance(value, EnumType):
            yield repr(dict(value.__members__))
        elif isinstance(value, type) and hasattr(value, "_fields"):
            yield repr(value._fields)
            yield from self.describe(tuple(inspect.get_annotations(value).values()))
        elif get_args(value):  # an annotation such as tuple[Lines, Lines]
            yield from self.describe(get_args(value))
        elif inspect.isfunction(value) and value in self._options:
            yield from self._describe_function(value)
        elif isinstance(value, ModuleType):
            yield value.__name__
        elif self._is_ours(getattr(value, "__module__", "")):  # such as a Numba intrinsic
            yield inspect.getsource(sys.modules[value.__module__])
        else:
            yield getattr(value, "__name__", type(value).__name__)

    def _describe_function(self, function: Any) -> Iterator[str]:
        if function in self._seen:
            yield f"function {self._seen[function]}"
            return
        self._seen[function] = len(self._seen)
        yield repr(self._options[function])
        yield from self.describe(function.__code__)
        yield from self.describe(function.__defaults__)
        yield from self.describe(tuple(function.__annotations__.values()))
        yield from self.describe(tuple(cell.cell_contents for cell in function.__closure__ or ()))
        names = sorted(set(_names_in(function.__code__)))
        namespaces = [function.__globals__]
        for namespace in namespaces:  # grows, to follow `module.name`
            for value in (namespace[name] for name in names if name in namespace):
                yield from self.describe(value)
                is_our_module = isinstance(value, ModuleType) and self._is_ours(value.__name__)
                if is_our_module and not any(vars(value) is known for known in namespaces):
                    namespaces.append(vars(value))

    def _is_ours(self, module: str | None) -> bool:
        return (module or "").partition(".")[0] == self._package


def _names_in(code: CodeType) -> Iterator[str]:
    """Yield the global and attribute names in some code, its comprehensions included."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def remove_outdated(folder: Path, name: str, current: str) -> None:
    """Delete what this version of Python has cached for a kernel under other fingerprints."""
    python = f"py{sys.version_info.major}{sys.version_info.minor}"
    for path in folder.glob(f"*.{name}[.-]*.{python}*.nb[ic]"):
        # The name of `engine`'s kernel is the end of `posetile.engine`'s, which is not ours.
        if path.name.partition(".")[2].startswith(name) and current not in path.name:
            with suppress(OSError):  # another process was quicker, or has it open
                path.unlink()


def private_temporary_folder() -> Path:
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
