"""Delimited text to a grid."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import charset_normalizer
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import InputError
from .grid import Grid
from .options import SEPARATORS, Options
from .reading import ReadWarning

# Among all encodings, a short file is often taken for an exotic one.
ENCODINGS = ["utf_8", "utf_16", "cp932", "cp1252"]
BINARY = re.compile(r"[\x01-\x08]|\0\w\0\w\0")  # the second: UTF-16 without its mark
BATCH_CHARACTERS = 500_000  # small enough to stay in the cache
SAMPLE_CHARACTERS = 100_000


def text_grid(content: bytes, options: Options) -> Grid:
    text, encoding = _decoded(content, options.encoding)
    if not options.separator and BINARY.search(text, 0, 1_000):
        raise InputError(
            "The file is not plain text. Unpack it if it is compressed, give it the ending of "
            "its format (.xlsx, .parquet, .npy, .mat), or name its encoding."
        )
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.startswith("```"):  # copied with its code fence; the first line passes for a title
        text = text.rstrip().removesuffix("```")
    lines = [line.strip(" ") for line in text[:SAMPLE_CHARACTERS].split("\n") if line.strip()][:300]
    if lines and all(re.fullmatch(r"[\[{(][^\[\]{}()]*[\]})],?", line) for line in lines):
        text = re.sub(r"(?m)^ *[\[{(]|[\]})],? *$|'", "", text)  # rows written as {a, b} or (0, 1)
    chosen = options.separator or _separator(lines)
    separator = SEPARATORS.get(chosen, chosen)
    batches = _quoted_rows(text, separator) if '"' in text else _plain_rows(text, separator)
    grid = Grid.from_rows(batches).noting(f"Text in {encoding}; separator: {chosen}.")
    if encoding.startswith("cp") and not options.encoding:
        return grid.noting(
            ReadWarning(
                f"The text is not Unicode. If names look garbled, {encoding} is the wrong encoding."
            )
        )
    return grid


def _decoded(content: bytes, encoding: str | None) -> tuple[str, str]:
    if encoding:
        try:
            return content.decode(encoding).removeprefix("\ufeff"), encoding
        except (LookupError, ValueError) as error:
            raise InputError(
                f"The file is not text in {encoding} ({error}). Name another encoding."
            ) from None
    # Data is not prose: judged on how its text looks, even valid UTF-8 can lose to another
    # encoding. So next to nothing is judged, and the first encoding that fits every byte wins.
    match = charset_normalizer.from_bytes(
        content,
        steps=1,
        chunk_size=1,
        threshold=100,
        cp_isolation=ENCODINGS,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise InputError(
            f"The file is not text in {' or '.join(ENCODINGS)}. Save it as UTF-8 CSV, or name its"
            " encoding."
        )
    return str(match), match.encoding


def _separator(lines: list[str]) -> str:
    """One that gives most lines the same width; failing that, the one on most lines."""
    # A line that is one quoted list comes from a CSV file of one column.
    one_column = any(re.fullmatch(r'"[^"]*,[^"]*"', line) for line in lines[2:])
    best, best_score = "comma" if one_column else "space", (False, 0.0)
    lines = [re.sub(r'"[^"]*"', "", line) for line in lines if not line.startswith(("# ", "```"))]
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
    return best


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


def _quoted_rows(text: str, separator: str) -> Iterator[pa.Array]:
    """Arrow's CSV reader wants rows of one length, which baskets lack."""
    lines = (line[0] for line in re.finditer(r".*\n|.+", text))  # StringIO takes 4 bytes a letter
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        while rows := [row or [""] for row in islice(reader, 5_000)]:
            yield pa.array(rows, pa.list_(pa.string()))
    except csv.Error as error:
        raise InputError(
            f"The quotation marks do not pair up at or before line {reader.line_num:,} ({error}). "
            "Close or remove the stray one, or choose another separator."
        ) from None
