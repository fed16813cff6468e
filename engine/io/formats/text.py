"""Delimited text to a grid."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

import chardet
import pyarrow as pa
import pyarrow.compute as pc

from ...data.limits import LIMITS
from ...data.reading import ReadWarning
from ...errors import InputError
from ..options import SEPARATORS, Options
from .grid import Grid
from .networks import attributed_edges, has_attributes, without_comments

BATCH_CHARACTERS = 500_000  # small enough to stay in the cache
SAMPLE_CHARACTERS = 100_000
QUOTED = re.compile(r'"[^"]*"')

csv.field_size_limit(max(csv.field_size_limit(), LIMITS["bytes"]))


def text_grid(content: bytes, options: Options) -> Grid:
    """Split text into rows and cells."""
    text, encoding = decoded(content, options.encoding)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.startswith("```"):  # copied with its code fence; the first line passes for a title
        text = text.rstrip().removesuffix("```")
    text, form = without_comments(text)
    top = text[:SAMPLE_CHARACTERS].split("\n")
    lines = [line.strip(" ") for line in islice(filter(str.strip, top), 300)]
    if has_attributes(lines):
        return replace(attributed_edges(text), form=form or "directed")
    if lines and all(re.fullmatch(r"[\[{(][^\[\]{}()]*[\]})],?", line) for line in lines):
        text = re.sub(r"(?m)^ *[\[{(]|[\]})],? *$|'", "", text)  # rows written as {a, b} or (0, 1)
    chosen = options.separator or _separator(lines)
    if form and chosen == "tab" and not options.separator:  # these tools mix tabs and spaces
        chosen = "space"
    note = f"Text in {encoding}; separator: {chosen}."
    if not (options.encoding or encoding.lower().startswith(("utf", "ascii"))):
        note = ReadWarning(f"{note} If names look garbled, the encoding is another.")
    return replace(_split(text, SEPARATORS.get(chosen, chosen)), notes=(note,), form=form)


def decoded(content: bytes, encoding: str | None) -> tuple[str, str]:
    """Return the text, and the name of its encoding."""
    encoding = (
        encoding
        or chardet.detect(content, max_bytes=len(content), prefer_superset=False)["encoding"]
    )
    if not encoding:
        raise InputError(
            "The file is not plain text. Give it the ending of its format, such as .xlsx or .gz,"
            " or name its encoding."
        )
    try:
        return content.decode(encoding).removeprefix("\ufeff"), encoding
    except (LookupError, ValueError) as error:
        raise InputError(
            f"The file is not text in {encoding} ({error}). Name another encoding."
        ) from None


def _separator(lines: list[str]) -> str:
    """One that gives most lines the same width; failing that, the one on most lines."""
    # A line that is one quoted list comes from a CSV file of one column.
    one_column = any("," in line and QUOTED.fullmatch(line) for line in lines[2:])
    best, best_score = "comma" if one_column else "space", (False, 0.0)
    lines = [QUOTED.sub("", line) for line in lines if not line.startswith(("# ", "```"))]
    for name, mark in SEPARATORS.items():
        counts = [line.count(mark) for line in lines]
        used = [count for count in counts if count]
        only_in_title = not any(counts[2:]) and len(used) * 3 < len(lines)
        if name == "space" or not used or only_in_title:
            continue
        regular = Counter(used).most_common(1)[0][1] / len(lines)
        score = (regular >= 0.8, regular if regular >= 0.8 else len(used) / len(lines))
        if score > best_score:
            best, best_score = name, score
    return "space" if best == "tab" and _mixes_blanks(lines) else best


def _mixes_blanks(lines: list[str]) -> bool:
    """Whether tabs and spaces both part the cells: only together do they give rows one width, or
    they stand between nothing but short numbers."""
    if len({len(line.split()) for line in lines}) > 1 or not any(" " in line for line in lines):
        return False
    uneven = len({line.count("\t") for line in lines}) > 1
    return uneven or all(re.fullmatch(r"[-\d.]+(\s[-\d.]+)*\s*", line) for line in lines)


def _split(text: str, separator: str) -> Grid:
    """Split at the separator, except inside quotes. Arrow's CSV reader wants rows of one length,
    which baskets lack."""
    if '"' not in text:
        return Grid.from_rows(_plain_rows(text, separator))
    lines = (line[0] for line in re.finditer(r".*\n|.+", text))  # StringIO takes 4 bytes a letter
    try:
        return Grid.from_rows(_batches(_quoted_rows(lines, separator)))
    except csv.Error:
        return Grid.from_rows(_batches(_rows_with_stray_quotes(text, separator)))


def _plain_rows(text: str, separator: str) -> Iterator[pa.Array]:
    start, stop = 0, len(text) - text.endswith("\n")
    while text and start <= stop:
        end = text.find("\n", start + BATCH_CHARACTERS, stop)
        end = stop if end < 0 else end
        lines = pc.split_pattern(pa.array([text[start:end]]), "\n").flatten()
        if separator != " ":
            yield pc.split_pattern(lines, separator)
        elif text.isascii():
            yield pc.ascii_split_whitespace(pc.ascii_trim_whitespace(lines))
        else:
            yield pc.utf8_split_whitespace(pc.utf8_trim_whitespace(lines))
        start = end + 1


def _quoted_rows(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)


def _rows_with_stray_quotes(text: str, separator: str) -> Iterator[list[str]]:
    """Read each line alone. In one that is no valid CSV, such as `"Big" fries`, quotes are text."""
    for number, line in enumerate(text.removesuffix("\n").split("\n"), 1):
        try:
            yield next(_quoted_rows([line], separator))
        except csv.Error:
            cells = line.split(None if separator == " " else separator)
            if separator != "\t" and any(cell.count('"') % 2 for cell in cells):
                raise InputError(
                    f"The quotation marks do not pair up in line {number:,}. Close or remove the"
                    " stray one, or choose another separator."
                ) from None
            yield cells


def _batches(rows: Iterator[list[str]]) -> Iterator[pa.Array]:
    while batch := [row or [""] for row in islice(rows, 5_000)]:
        yield pa.array(batch, pa.list_(pa.string()))
