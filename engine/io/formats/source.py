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
from functools import partial
from pathlib import Path, PurePath
from typing import Any, NamedTuple

import numpy as np

from ...data.limits import LIMITS, check_size
from ...errors import InputError
from ..options import Options
from . import parsers
from .capped import run_capped
from .packed import parquet_grid, workbook_grid
from .text import decoded, text_grid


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
    """The part that was taken of a file with several: a variable, or a file in an archive."""

    names: list[str]
    name: str
    data: Any


def _capped(parser: Callable[..., Any], *more: object) -> Callable[[bytes, Options], Any]:
    return lambda content, _: run_capped(parser, content, *more, room=24 * len(content))


def _network(content: bytes, options: Options, ending: str) -> Any:
    text = content if ending == ".graphml" else decoded(content, options.encoding)[0]
    return run_capped(parsers.network, text, ending, room=60 * len(content))


def _matlab(content: bytes, options: Options) -> Part:
    if content.startswith(b"MATLAB 7.3"):
        raise InputError("This is a MATLAB 7.3 file. Save it again with save(..., '-v7').")
    return Part(*run_capped(parsers.mat_variable, content, options.sheet, room=4 * len(content)))


LOADERS: dict[str, Callable[[bytes, Options], Any]] = {
    **dict.fromkeys([".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"], workbook_grid),
    **dict.fromkeys([".parquet", ".pq"], parquet_grid),
    ".npy": lambda content, _: np.lib.format.read_array(io.BytesIO(content), allow_pickle=False),
    ".mat": _matlab,
    ".json": lambda content, _: json.loads(content),
    ".jsonl": lambda content, _: [json.loads(line) for line in content.splitlines() if line],
    ".dta": _capped(parsers.stata_frame),
    **dict.fromkeys([".sav", ".zsav"], _capped(parsers.spss_frame)),
    ".mtx": _capped(parsers.market_matrix),
    **{end: partial(_network, ending=end) for end in (".gml", ".graphml", ".net", ".paj")},
}
COMPRESSED: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def is_packed(upload: Upload) -> bool:
    """Whether a file is other than plain text, so that its size says little about its data."""
    return upload.suffix in (*LOADERS, *COMPRESSED, ".zip")


def parse(upload: Upload, options: Options) -> Any:
    """Return what a file holds. Its ending chooses the library, and any other ending is text."""
    try:
        if upload.suffix == ".zip":
            return _unzipped(upload, options)
        if upload.suffix in COMPRESSED:
            content = COMPRESSED[upload.suffix](io.BytesIO(upload.content)).read(
                LIMITS["bytes"] + 1
            )
            upload = Upload(PurePath(upload.name).stem, content)
        return _unpacked(upload, options)
    except InputError:
        raise
    except Exception as error:  # each library fails on damaged bytes in many ways
        raise InputError(
            f"The file could not be read as {upload.suffix or 'text'} ({error!s:.200}). Check that"
            " its ending matches its format, or save it again as CSV."
        ) from error


def _unpacked(upload: Upload, options: Options) -> Any:
    check_size("bytes", len(upload.content))
    if not upload.content or upload.content.isspace():
        raise InputError("The file is empty. Check that it was saved completely.")
    market = upload.content.startswith(b"%%MatrixMarket")  # it says so under any ending
    return LOADERS.get(".mtx" if market else upload.suffix, text_grid)(upload.content, options)


def _unzipped(upload: Upload, options: Options) -> Any:
    """Take the file that `sheet` names, or else the largest, whose own sheet it then names."""
    archive = zipfile.ZipFile(io.BytesIO(upload.content))
    files = [part for part in archive.infolist() if not part.is_dir()]
    sizes = {f.filename: f.file_size for f in files if not f.filename.startswith("__MACOSX")}
    wanted = options.sheet if len(sizes) > 1 else None
    name = max(parsers.candidates(list(sizes), wanted, "file"), key=sizes.__getitem__)
    check_size("bytes", sizes[name])
    inner = Upload(name, archive.open(name).read(sizes[name]))
    data = _unpacked(inner, replace(options, sheet=None) if wanted else options)
    return Part(list(sizes), name, data) if len(sizes) > 1 else data


def opened(source: Any, options: Options) -> tuple[Any, Options]:
    """Read a path or an open file into an upload. Anything else is returned as it is."""
    try:
        if isinstance(source, str | os.PathLike):
            check_size("bytes", Path(source).stat().st_size)
            return Upload(Path(source).name, Path(source).read_bytes()), options
        if not hasattr(source, "read"):
            return source, options
        content = source.read()
    except InputError:
        raise
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{source} cannot be opened: {cause}. Check the path.") from None
    name = PurePath(str(getattr(source, "name", "data"))).name
    if isinstance(source, gzip.GzipFile):  # it has its archive's name, and gives what is inside
        name = name.removesuffix(".gz")
    if isinstance(content, str):
        return Upload(name, content.encode()), replace(options, encoding="utf-8")
    return Upload(name, content), options
