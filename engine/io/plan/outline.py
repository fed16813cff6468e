"""Where a grid's data starts, whether it has a header, and whether its rows are baskets.

All of this is judged on a sample of rows.
"""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import chain, pairwise, zip_longest

import numpy as np

from ...arrays import Integers
from ...english import counted, shortened
from ...errors import InputError
from ..formats.grid import Grid
from ..formats.words import BLANK, Words
from ..options import Options

SAMPLE_ROWS, SAMPLE_CELLS = 300, 100_000
MAX_TITLE_ROWS = 20
PREAMBLE = re.compile(r"#(\s|#|$)|```|sep=|@(relation|attribute|data)\b", re.IGNORECASE)
BASKET_HEADING = re.compile(
    r"(items?|item\(s\)|products?|baskets?|transactions?|tags?|商品|品目|アイテム)[ _.#-]*\d*",
    re.IGNORECASE,
)
STOCK_HEADING = re.compile(r"(v|x|col|column)[ _.]?\d+", re.IGNORECASE)  # from R or a spreadsheet
UNIT_OR_RULE = re.compile(r":?-*:?|[(\[][^,']*[)\]]|[%$€£¥]")  # not a list such as ['a', 'b']

Row = list[int]


@dataclass(frozen=True)
class Outline:
    baskets: bool
    first_row: int  # of the data
    header_row: int | None
    names: tuple[str, ...]  # one a column, all different
    unnamed: frozenset[str]
    notes: tuple[str, ...]


@dataclass(frozen=True)
class _Sample:
    """Non-blank rows without their trailing blanks, and where in the grid each stands."""

    grid: Grid
    at: list[int]
    rows: list[Row]

    def after(self, n: int) -> "_Sample":
        return _Sample(self.grid, self.at[n:], self.rows[n:])

    def text(self, i: int) -> str:
        return " ".join(self.grid.words.take([code for code in self.rows[i] if code]))

    def blank_follows(self, i: int) -> bool:
        return self.at[i + 1] > self.at[i] + 1


def outline(grid: Grid, options: Options) -> Outline:
    given = None if options.skip_rows is None or options.item_axis == 0 else options.skip_rows
    sample = _sample(grid, given or 0)
    recognise_titles = given is None and grid.header is None
    preamble = 0
    while (
        recognise_titles
        and preamble + 1 < len(sample.rows)
        and PREAMBLE.match(sample.text(preamble))
    ):
        preamble += 1
    rest = sample.after(preamble)
    strangers = _leading_strangers(rest) if grid.header is None else int(grid.header)

    if options.layout is not None:
        baskets = options.layout == "baskets"
    elif grid.header is False:
        baskets = grid.baskets
    else:
        baskets = _are_baskets(rest, strangers)
    titles = (
        (_basket_titles if baskets else _table_titles)(rest, strangers) if recognise_titles else 0
    )
    rest = rest.after(titles)
    header = options.header if options.header is not None else grid.header
    if header is None:
        header = _heads_baskets(rest) if baskets else _heads_table(rest)

    skipped = preamble + titles
    start = rest.at[0] if skipped or header else given or 0
    notes = []
    if skipped:
        title = shortened(sample.text(0))
        notes.append(f"Skipped {counted(start, 'row')} above the data, from “{title}” (skip_rows).")
    if not grid.baskets and (header or not baskets):
        notes.append(f"Column names are in row {start + 1}." if header else "No header row.")
    names, unnamed = _names(rest, header, baskets)
    return Outline(baskets, start + header, start if header else None, names, unnamed, tuple(notes))


def _sample(grid: Grid, start: int) -> _Sample:
    at = start + np.flatnonzero(grid.filled[start:])
    if not len(at):
        raise InputError(
            "There is no data" + (" after the skipped rows." if start else " in the file.")
        )
    size = int(np.clip(SAMPLE_CELLS * len(grid) // len(grid.codes), 12, SAMPLE_ROWS))
    if len(at) > size:
        head = min(2 * MAX_TITLE_ROWS, size // 2)
        at = np.concatenate(
            [at[:head], at[np.linspace(head, len(at) - 1, size - head).astype(int)]]
        )
    rows = [grid.row(r) for r in at.tolist()]
    return _Sample(grid, at.tolist(), [row[: row.nonzero()[0][-1] + 1].tolist() for row in rows])


def _leading_strangers(sample: _Sample) -> int:
    """How many rows at the top could be titles or a header: text, and mostly unlike later rows."""
    words, uses = sample.grid.words, Counter(chain.from_iterable(sample.rows))
    for i, row in enumerate(sample.rows):
        uses.subtract(row)
        named = [code for code in row if code and not words.numerals[code]]
        familiar = sum(uses[code] > 0 for code in named)
        if i >= min(MAX_TITLE_ROWS, (len(sample.rows) + 1) // 2) or 3 * familiar >= len(named):
            return min(i, len(sample.rows) - 1)
    return 0


def _are_baskets(sample: _Sample, strangers: int) -> bool:
    """Baskets differ in length, do not repeat a word within a row, and share words across
    columns."""
    words, body = sample.grid.words, sample.after(strangers)
    rows = body.rows
    if not rows:
        return False
    width, modal = Counter(sample.grid.lengths[body.at].tolist()).most_common(1)[0]
    widest = max(map(len, rows))
    head = sample.rows[strangers - 1] if strangers else []
    if len(rows) > 2 and widest > 1 and len({row[0] for row in rows}) == len(rows):
        rows = [row[1:] for row in rows]  # ids say nothing either way
    cells = [code for row in rows for code in row if code]
    repeating = _repeating(rows, words)
    if modal < len(rows):
        if len(head) >= width > 1 and modal >= 0.7 * len(rows):
            return False  # a table with a few damaged rows
        return repeating < 0.5 or (modal < 0.7 * len(rows) and bool(words.prose[cells].any()))
    if widest == 1:
        lists = words.matching(r"[,;|\x1f]")[cells].any()
        return not (lists or (len(head) == 1 and len(set(cells)) * 2 <= len(cells) + 2))
    if repeating > 0.2 or not np.isnan(words.truths[cells][~words.missing[cells]]).any():
        return False
    headed = len(head) >= max(widest - 1, 2)
    return _are_padded_baskets(rows, words, sample.after(strangers - 1) if headed else None)


def _are_padded_baskets(rows: list[Row], words: Words, from_header: _Sample | None) -> bool:
    """For rows saved at one width, which a table's are too."""
    cells = [code for row in rows for code in row if not words.missing[code]]
    named = bool(words.prose[cells].any())
    places = Counter(code for code, _ in {(code, j) for row in rows for j, code in enumerate(row)})
    shared = _share([places[code] > 1 for code in cells if words.prose[code] == named])
    slots = max(map(len, rows))
    gaps = _share([BLANK in row[1:] for row in rows]) > 0.05
    padded = not gaps and _share([len(row) < slots for row in rows]) > 0.2
    if from_header is not None:
        basket_header = _heads_baskets(from_header)
        return (padded and basket_header) or (named and shared > 0.3 and (padded or basket_header))
    if named:
        return padded or (shared > 0.5 and _repeating(rows, words) < 0.05)
    values = [words.numbers[row].tolist() for row in rows]
    rising = all(a < b and b % 1 == 0 for row in values for a, b in pairwise(row))
    return padded or (rising and len(rows) > 2 and slots > 1 and (slots > 2 or shared > 0))


def _repeating(rows: list[Row], words: Words) -> float:
    """The share of rows that hold some word twice."""
    used = np.fromiter({*chain.from_iterable(rows)}, int)
    missing = set(used[words.missing[used]].tolist())
    n_known = (len(row) - sum(map(row.count, missing)) for row in rows)
    return _share([len(set(row) - missing) < n for row, n in zip(rows, n_known, strict=True)])


def _share(flags: list[bool]) -> float:
    return sum(flags) / max(len(flags), 1)


def _basket_titles(sample: _Sample, strangers: int) -> int:
    """A first basket may hold rare items too, so a title must also look like one."""
    words = sample.grid.words
    numeric = not words.prose[[code for row in sample.rows[strangers:] for code in row]].any()
    titles = 0
    for i in range(strangers):
        text = sample.text(i)
        if _heads_baskets(sample.after(i)):
            return i
        sentence = len(sample.rows[i]) == 1 and (text.count(" ") >= 3 or ": " in text)
        if numeric or sentence or (len(text) >= 8 and " " in text and sample.blank_follows(i)):
            titles = i + 1
    return titles


def _heads_baskets(sample: _Sample) -> bool:
    words, (first, *body) = sample.grid.words, sample.rows
    if not body:
        return False
    indexed = first[0] == BLANK
    later = list({code for row in body for code in row[indexed:] if code})
    named = [code for code in first if code]
    texts, new = words.take(named), set(later).isdisjoint(named)
    if (sample.grid.lengths[sample.at] == len(first)).all():  # as a data frame is saved
        prose = _share(words.prose[later].tolist()) > 0.5
        if _numbers_columns(first, words, least=2):
            floats = words.matching(r"^\d+\.0$")[later].any()  # pandas pads numbers with NaN
            return indexed or prose or bool(floats and first[0] not in later)
        if new and prose and all(map(STOCK_HEADING.fullmatch, texts)):
            return True
    headings = sum(BASKET_HEADING.fullmatch(text) is not None for text in texts)
    return new and headings >= max(1, len(named) - 2)


def _numbers_columns(row: Row, words: Words, least: int = 3) -> bool:
    """A header of 0, 1, 2, … or 1, 2, 3, …, as data frames without names are saved."""
    values = words.numbers[row[1:] if row[0] == BLANK else row]
    return len(values) >= least and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _table_titles(sample: _Sample, strangers: int) -> int:
    width = Counter(map(len, sample.rows[strangers:])).most_common(1)[0][0]
    for i in range(strangers):
        row = sample.rows[i]
        n_filled = len(row) - row.count(BLANK)
        irregular = n_filled != width or sample.blank_follows(i)
        header_later = irregular and any(
            len(later) >= width - 1
            and not holds_units(sample.grid, sample.at[j])
            and _heads_table(sample.after(j))
            for j, later in enumerate(sample.rows[i + 1 : strangers], i + 1)
        )
        lone = n_filled == 1 and len(row) < width and (width > 2 or sample.blank_follows(i))
        if not (lone or header_later):
            return i
    return strangers


def holds_units(grid: Grid, r: int) -> bool:
    """Whether a row has nothing but the likes of (cm), [kg] and ---. Beside +, a - is data."""
    cells = grid.row(r)
    negative = grid.words.dashes[cells].any() and grid.words.pluses.any()
    return not negative and all(map(UNIT_OR_RULE.fullmatch, grid.words.take(cells)))


def _heads_table(sample: _Sample) -> bool:
    """Each column votes on whether its first cell is unlike the rest."""
    words, (first, *body) = sample.grid.words, sample.rows
    if not body:
        return bool(words.prose[first].any())
    others = [row for row in body if row != first]
    if words.prose[first].all() and len(others) >= 0.75 * len(body):
        body = others  # joined files repeat their header
    votes = 0.0
    all_binary = True
    columns = map(np.array, zip_longest(first, *body, fillvalue=BLANK))
    for j, (code, column) in enumerate(zip(first[:200], columns, strict=False)):
        below = column[1:][~words.missing[column[1:]]]
        binary = not np.isnan(words.truths[below]).any()
        all_binary &= binary or code == BLANK
        if words.missing[code]:
            votes += j == 0 and code == BLANK and len(set(below)) == len(body)
        elif code in below or (len(first) <= 3 and _shares_members(words, code, below)):
            votes -= 1
        elif not words.numerals[code]:
            numeric = words.numerals[below].all()
            votes += 1.5 if numeric else 1 if words.prose[code] or not binary else -1
        else:
            beyond_binary = binary and words.numbers[code] > 1 and len(below) > 10
            votes += 1 if beyond_binary or words.prose[below].all() else -1
    return votes > 0 or (all_binary and _numbers_columns(first, words))


def _shares_members(words: Words, code: int, below: Integers) -> bool:
    """Whether a cell is a list, or a member of one, like those below it."""
    first, *later = (
        {member.strip(" '[]{}") for member in re.split("[,;|]", text)}
        for text in words.take([code, *below])
    )
    return any(first & members for members in later)


def _lacks_corner(sample: _Sample) -> bool:
    """R writes row names, and leaves their column out of the header."""
    head, *body = sample.rows
    lengths = sample.grid.lengths[sample.at]
    longer = lengths[0] == len(head) and (lengths[1:] == len(head) + 1).all()
    row_names = len(body) > 1 and len({row[0] for row in body}) == len(body)
    return bool(longer and row_names and max(map(len, body)) > len(head))


def _names(sample: _Sample, header: bool, baskets: bool) -> tuple[tuple[str, ...], frozenset[str]]:
    body = sample.rows[header:]
    texts = sample.grid.words.take(sample.rows[0]) if header else []
    lengths = sample.grid.lengths[sample.at[header:]]
    width = max(map(len, body), default=0) if baskets else int(np.median(lengths)) if body else 0
    if header and not baskets and _lacks_corner(sample):
        texts.insert(0, "")
    texts += [""] * (width - len(texts))
    names: dict[str, bool] = {}
    for j, text in enumerate(texts):
        name = text or (f"column {j + 1}" if header or baskets else str(j + 1))
        while name in names:
            name += f" ({j + 1})"
        names[name] = header and not text
    return tuple(names), frozenset(name for name, unnamed in names.items() if unnamed)
