"""Delimited text to a grid."""

import ast
import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import islice, takewhile

import chardet
import pyarrow as pa
import pyarrow.compute as pc

from ...data.limits import LIMITS
from ...data.reading import ReadWarning
from ...errors import InputError
from ..options import SEPARATORS, Options
from .grid import Grid

BATCH_CHARACTERS = 500_000  # small enough to stay in the cache
SAMPLE_CHARACTERS = 100_000
QUOTED = re.compile(r'"[^"]*"')
DOUBLE_COLONS = re.compile(r"[\w.]+(::[\w.]+)+")  # between the cells, as in MovieLens
ROW_LABEL = re.compile(r"(?m)^([\w #]*\d): (?!.*: )")  # as in T1: milk, bread
STATED_FORMS = {  # by the first line of a file from KONECT or SNAP
    r"% ?sym\s|# Undirected graph\b": "undirected",
    r"% ?asym\s|# Directed graph\b": "directed",
    r"% ?bip\s": "two-mode",
}

csv.field_size_limit(max(csv.field_size_limit(), LIMITS["bytes"]))


def text_grid(content: bytes, options: Options) -> Grid:
    """Split text into rows and cells."""
    text, encoding = decoded(content, options.encoding)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.startswith("```"):  # copied with its code fence; the first line passes for a title
        text = text.rstrip().removesuffix("```")
    form = next((form for start, form in STATED_FORMS.items() if re.match(start, text)), None)
    # One line that has a separator may be a header, with % in its corner.
    if comments := re.match(r"(%.*\n)+" if form else r"(%.*\n){2,}|%[^,;\t\n]*\n", text):
        text = "\n" * comments[0].count("\n") + text[comments.end() :]
    top = text[:SAMPLE_CHARACTERS].split("\n")
    lines = [line.strip(" ") for line in islice(filter(str.strip, top), 300)]
    ends = [line.partition("{")[2] for line in lines[:12] if not line.startswith(("#", "{"))]
    if ends and all(end == "}" or ("': " in end and end.endswith("}")) for end in ends):
        return replace(_attributed_edges(text), form=form or "directed")
    if lines and all(re.fullmatch(r"[\[{(][^\[\]{}()]*[\]})],?", line) for line in lines):
        text = re.sub(r"(?m)^ *[\[{(]|[\]})],? *$|'", "", text)  # rows written as {a, b} or (0, 1)
    if not options.separator and lines[1:] and all(map(DOUBLE_COLONS.fullmatch, lines[:-1])):
        text, lines = text.replace("::", "\t"), ["\t"]
    chosen = options.separator or _separator(lines, blanks_mix=bool(form))
    separator = SEPARATORS.get(chosen, chosen)
    labels = {label[1] for label in takewhile(bool, map(ROW_LABEL.match, lines[:-1])) if label}
    if separator in ",;、" and len(labels) == len(lines) - 1 > 1 and not options.separator:
        text = ROW_LABEL.sub(rf"\1{separator}", text)
    note = f"Text in {encoding}; separator: {chosen}."
    if not (options.encoding or encoding.lower().startswith(("utf", "ascii"))):
        note = ReadWarning(f"{note} If names look garbled, the encoding is another.")
    return replace(_split(text, separator), notes=(note,), form=form)


def decoded(content: bytes, encoding: str | None) -> tuple[str, str]:
    """Return the text, and the name of its encoding."""
    if not encoding:
        encoding = chardet.detect(content, max_bytes=len(content), prefer_superset=False)[
            "encoding"
        ]
    if not encoding:
        raise InputError(
            "The file is not plain text. Give it the ending of its format, such as .xlsx or .gz,"
            " or name its encoding."
        )
    try:
        return content.decode(encoding).removeprefix("\ufeff"), encoding
    except (LookupError, ValueError) as error:
        raise InputError(f"The file is not text in {encoding} ({error}). Name another.") from None


def _separator(lines: list[str], blanks_mix: bool) -> str:
    """Return one that gives most lines the same width; failing that, the one on most lines."""
    # A line that is one quoted list comes from a CSV file of one column.
    one_column = any("," in line and QUOTED.fullmatch(line) for line in lines[2:])
    best, best_score = "comma" if one_column else "space", (False, 0.0)
    lines = [QUOTED.sub("", line) for line in lines if not line.startswith(("# ", "```"))]
    whole = "".join(lines)
    for name, mark in SEPARATORS.items():
        if name == "space" or mark not in whole:
            continue
        counts = [line.count(mark) for line in lines]
        used = [count for count in counts if count]
        regular = Counter(used).most_common(1)[0][1] / len(lines)
        score = (regular >= 0.8, regular if regular >= 0.8 else len(used) / len(lines))
        only_in_title = not any(counts[2:]) and len(used) * 3 < len(lines)
        if score > best_score and not only_in_title:
            best, best_score = name, score
    if best == "tab" and " " in whole and len({len(line.split()) for line in lines}) == 1:
        uneven = len({line.count("\t") for line in lines}) > 1
        blanks_mix |= uneven or bool(re.fullmatch(r"[-\d.\s]+", whole))
    return "space" if best == "tab" and blanks_mix else best


def _split(text: str, separator: str) -> Grid:
    """Split at the separator, except inside quotes. Arrow's CSV reader wants rows of one length,
    which baskets lack."""
    if '"' not in text:
        return Grid.from_batches(_plain_rows(text, separator))
    lines = (line[0] for line in re.finditer(r".*\n|.+", text))  # StringIO takes 4 bytes a letter
    try:
        return Grid.from_rows(_quoted_rows(lines, separator))
    except csv.Error:
        return Grid.from_rows(_rows_with_stray_quotes(text, separator))


def _plain_rows(text: str, separator: str) -> Iterator[pa.Array]:
    start, stop = 0, len(text) - text.endswith("\n")
    while text and start <= stop:
        end = text.find("\n", start + BATCH_CHARACTERS, stop)
        end = stop if end < 0 else end
        lines = pc.split_pattern(pa.array([text[start:end]], pa.string()), "\n").flatten()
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


def _attributed_edges(text: str) -> Grid:
    """Turn each of NetworkX's `0 1 {'weight': 4}` into 0, 1, 4."""
    rows, weight = [], cache(_weight)
    for number, line in enumerate(text.removesuffix("\n").split("\n"), 1):
        start, _, attributes = line.partition("{")
        ends = [] if line.startswith("#") else start[:-1].split(start[-1:].strip(" ") or None)
        if ends and len(ends) != 2:
            raise InputError(f"Row {number:,} has no two names. If they hold spaces, use tabs.")
        rows.append(ends and [*ends, weight(attributes)])
    return Grid.from_rows(rows).noting("Of NetworkX's attributes, the weight is column 3.")


def _weight(attributes: str) -> str:
    """NetworkX's own reader refuses the np.float64(0.5) that its writer puts here."""
    if (only := attributes.removeprefix("'weight': ")[:-1]).replace(".", "").isdigit():
        return only
    entries = ast.parse("{" + attributes, mode="eval").body
    for key, value in zip(entries.keys, entries.values, strict=True):  # type: ignore[attr-defined]
        if key.value == "weight":
            return str(ast.literal_eval(value.args[0] if isinstance(value, ast.Call) else value))
    return "1"
