"""A file's bytes to what they hold: a grid, a data frame, an array, a graph or plain lists."""

import bz2
import gzip
import io
import json
import lzma
import os
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...data.limits import LIMITS, check_size
from ...errors import InputError
from ..options import Options
from . import parsers
from .capped import run_capped
from .grid import Grid
from .text import decoded, text_grid
from .typed import parquet_grid

COMPRESSED: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
NETWORKS = (".gml", ".graphml", ".net", ".paj")
FRAMES_AND_MATRICES = (".dta", ".sav", ".zsav", ".mtx")
PARQUET = (".parquet", ".pq")
OTHERS = (*FRAMES_AND_MATRICES, *PARQUET, ".npy", ".mat", ".json", ".jsonl")


@dataclass(frozen=True)
class Upload:
    """A file held in memory.

    Args:
        name: its ending says what format the file has.
        content: the file's bytes.

    Example:
        >>> from posetile.engine import Upload, read_patterns
        >>> read_patterns(Upload("baskets.txt", b"tea,milk\\ntea\\n")).n_rows
        2
    """

    name: str
    content: bytes = field(repr=False)

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()


class Part(NamedTuple):
    """What was taken of a file with several parts: a sheet, a variable, or a file in an archive."""

    names: list[str]
    name: str
    data: Any


def is_packed(upload: Upload) -> bool:
    """Whether a file is other than plain text, so that its size says little about its data."""
    return upload.suffix in (*COMPRESSED, ".zip", *WORKBOOKS, *NETWORKS, *OTHERS)


def load(source: Any, options: Options) -> Any:
    """Parse a path, an open file or an upload. Python's own objects are returned as they are."""
    source, options = _opened(source, options.of_format())
    try:
        return _unpacked(source, options) if isinstance(source, Upload) else source
    except InputError:
        raise
    except Exception as error:  # each library fails on damaged bytes in many ways
        raise InputError(
            f"The file could not be read as {source.suffix or 'text'} ({error!s:.200}). Check that"
            " its ending matches its format, or save it again as CSV."
        ) from error


def _opened(source: Any, options: Options) -> tuple[Any, Options]:
    """Read a path or an open file into an upload. Anything else is returned as it is."""
    try:
        if isinstance(source, str | os.PathLike):
            check_size("bytes", (path := Path(source)).stat().st_size)
            return Upload(path.name, path.read_bytes()), options
        if not hasattr(source, "read"):
            return source, options
        content, name = source.read(), str(getattr(source, "name", "data"))
    except InputError:
        raise
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{source} cannot be opened: {cause}. Check the path.") from None
    if isinstance(content, str):
        content, options = content.encode(), replace(options, encoding="utf-8")
    # An open GzipFile has its archive's name, and gives what is inside.
    unzipped = isinstance(getattr(source, "buffer", source), gzip.GzipFile)
    return Upload(name.removesuffix(".gz" * unzipped), content), options


def _unpacked(upload: Upload, options: Options) -> Any:
    """Parse a file, or the one inside it: that which `sheet` names, or else the largest."""
    if (suffix := upload.suffix) in COMPRESSED:
        content = COMPRESSED[suffix](io.BytesIO(upload.content)).read(LIMITS["bytes"] + 1)
        return _parsed(content, PurePath(upload.name[: -len(suffix)]).suffix.lower(), options)
    if suffix != ".zip":
        return _parsed(upload.content, suffix, options)
    archive = zipfile.ZipFile(io.BytesIO(upload.content))
    files = [f for f in archive.infolist() if not (f.is_dir() or f.filename.startswith("__MACOSX"))]
    sizes = {file.filename: file.file_size for file in files}
    wanted = options.sheet if len(sizes) > 1 else None  # or else it names a sheet of the one file
    name = max(parsers.candidates(list(sizes), wanted, "file"), key=sizes.__getitem__)
    check_size("bytes", sizes[name])
    options = replace(options, sheet=None) if wanted else options
    data = _parsed(archive.open(name).read(sizes[name]), PurePath(name).suffix.lower(), options)
    return Part(list(sizes), name, data) if len(sizes) > 1 else data


def _parsed(content: bytes, suffix: str, options: Options) -> Any:
    """The ending chooses the library, and any other ending is text."""
    check_size("bytes", size := len(content))
    if not content or content.isspace():
        raise InputError("The file is empty. Check that it was saved completely.")
    if content.startswith(b"%%MatrixMarket"):  # it says so under any ending
        suffix = ".mtx"
    if suffix in WORKBOOKS:
        return _sheet(content, options.sheet)
    if suffix in NETWORKS:
        text = content if suffix == ".graphml" else decoded(content, options.encoding)[0]
        return run_capped(parsers.network, text, suffix, room=60 * size)
    if suffix in FRAMES_AND_MATRICES:
        return run_capped(parsers.frame_or_matrix, content, suffix, room=24 * size)
    if suffix in PARQUET:
        return parquet_grid(content)
    if suffix == ".mat":
        return Part(*run_capped(parsers.mat_variable, content, options.sheet, room=4 * size))
    if suffix == ".npy":
        return np.lib.format.read_array(io.BytesIO(content), allow_pickle=False)
    if suffix == ".jsonl":
        return [json.loads(line) for line in content.splitlines() if line]
    return json.loads(content) if suffix == ".json" else text_grid(content, options)


def _sheet(content: bytes, wanted: str | None) -> Part:
    """Read a sheet. Merged cells take half as long again, so they are sought only where marked."""
    size, merges = len(content), True
    if zipfile.is_zipfile(io.BytesIO(content)):
        archive = zipfile.ZipFile(io.BytesIO(content))
        check_size("bytes", size := sum(part.file_size for part in archive.infolist()))
        sheets = [name for name in archive.namelist() if "worksheets/" in name]
        merges = any(name.endswith(".bin") or b"mergeCell" in archive.read(name) for name in sheets)
    names, name, text = run_capped(parsers.sheet_text, content, wanted, merges, room=12 * size)
    lines = pc.split_pattern(pa.array([text]), parsers.ROW_END).flatten()
    return Part(names, name, Grid.from_batches([pc.split_pattern(lines, parsers.CELL_END)]))
