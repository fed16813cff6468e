"""Where a grid's data starts, whether it has a header, and whether its rows are baskets."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import chain, pairwise, zip_longest
from statistics import median

import numpy as np

from ...english import counted, shortened
from ...errors import InputError
from ..formats.grid import Grid
from ..formats.words import BLANK, MARKS, Words, like_any
from ..options import Options
from .evidence import are_years

SAMPLE_ROWS, SAMPLE_CELLS = 300, 100_000
MAX_TITLE_ROWS = 20
PREAMBLE = re.compile(r"#(\s|#|$)|```|sep=|@(relation|attribute|data)\b", re.IGNORECASE)
BASKET_HEADING = re.compile(
    r"(?i)(item|product|basket|transaction|tag)(s|\(s\))?|商品|品目|アイテム"
)
NUMBERING = " _.#-0123456789"
STOCK_NAME = r"(?i:v|x|col|column)[ _.]?"  # before a number, from R or a spreadsheet
UNIT_OR_RULE = re.compile(r":?-*:?|[(\[][^,']*[)\]]|[%$€£¥]")  # not a list such as ['a', 'b']

Row = list[int]


@dataclass(frozen=True)
class Outline:
    baskets: bool
    headed: bool  # the row above the first has the names
    first_row: int  # of the data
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
        return " ".join(filter(None, self.grid.words.take(self.rows[i])))

    def blank_follows(self, i: int) -> bool:
        return self.at[i + 1] > self.at[i] + 1


def outline(grid: Grid, options: Options) -> Outline:
    """Judge all of that on a sample of the rows, where the options leave it open."""
    given = None if options.item_axis == 0 else options.skip_rows
    whole = sample = _sample(grid, given or 0)
    titled = given is None and grid.header is None
    while titled and len(sample.rows) > 1 and PREAMBLE.match(sample.text(0)):
        sample = sample.after(1)
    n_top = _unlike_later_rows(sample) if grid.header is None else int(grid.header)
    baskets = options.layout == "baskets"
    if not options.layout:
        baskets = grid.baskets if grid.header is False else _are_baskets(sample, n_top)
    if titled:
        sample = sample.after((_basket_titles if baskets else _table_titles)(sample, n_top))
    header = grid.header if options.header is None else options.header
    if header is None:
        header = _heads_baskets(sample) if baskets else _heads_table(sample)

    skipped, notes = sample.at[0] > whole.at[0], []
    start = sample.at[0] if skipped or header else given or 0
    if skipped:
        title = shortened(whole.text(0))
        notes.append(f"Skipped {counted(start, 'row')} above the data, from “{title}” (skip_rows).")
    if not grid.baskets and (header or not baskets):
        notes.append(f"Column names are in row {start + 1}." if header else "No header row.")
    return Outline(baskets, header, start + header, *_names(sample, header, baskets), tuple(notes))


def _sample(grid: Grid, start: int) -> _Sample:
    at = start + np.flatnonzero(grid.filled[start:])
    if not len(at):
        raise InputError(
            f"There is no data {'after the skipped rows' if start else 'in the file'}."
        )
    size = min(max(SAMPLE_CELLS * len(grid) // len(grid.codes), 12), SAMPLE_ROWS)
    if len(at) > size:
        top = min(2 * MAX_TITLE_ROWS, size // 2)
        at = np.append(at[:top], at[np.linspace(top, len(at) - 1, size - top).astype(int)])
    rows = [grid.row(r) for r in at.tolist()]
    trimmed = (row if row[-1] else row[: row.nonzero()[0][-1] + 1] for row in rows)
    return _Sample(grid, at.tolist(), [row.tolist() for row in trimmed])


def _unlike_later_rows(sample: _Sample) -> int:
    """Count the rows at the top that could be titles or a header: text that seldom comes again."""
    words, uses = sample.grid.words, Counter(chain.from_iterable(sample.rows))
    most = min(MAX_TITLE_ROWS, (len(sample.rows) + 1) // 2, len(sample.rows) - 1)
    for i, row in enumerate(sample.rows[:most]):
        uses.subtract(row)
        named = [code for code in row if code and not words.numerals[code]]
        if 3 * sum(uses[code] > 0 for code in named) >= len(named):
            return i
    return most


def _are_baskets(sample: _Sample, n_top: int) -> bool:
    """Baskets differ in length, repeat no word within a row, and share words across columns."""
    words, rows = sample.grid.words, sample.rows[n_top:]
    if not rows:
        return False
    width, n_regular = Counter(sample.grid.lengths[sample.at[n_top:]].tolist()).most_common(1)[0]
    widest, n_names = max(map(len, rows)), len(sample.rows[n_top - 1]) if n_top else 0
    if len(rows) > 2 and widest > 1 and len({row[0] for row in rows}) == len(rows):
        rows = [row[1:] for row in rows]  # ids say nothing either way
    cells = np.fromiter(chain.from_iterable(rows), int)
    missing, cells = set(cells[words.missing[cells]].tolist()), cells[~words.missing[cells]]
    known = ([code for code in row if code not in missing] if missing else row for row in rows)
    repeating = sum(len(set(row)) < len(row) for row in known) / len(rows)
    named = bool(words.prose[cells].any())
    if n_regular < len(rows):
        ragged = n_regular < 0.7 * len(rows)
        damaged_table = n_names >= width > 1 and not ragged
        return not damaged_table and (repeating < 0.5 or (ragged and named))
    if widest == 1:
        variable = n_names == 1 and 2 * len(set(cells)) <= len(rows) + 2
        return not (variable or re.search("[,;|\x1f]", "".join(words.take(cells))))
    if repeating > 0.2 or words.among(MARKS)[cells[np.isnan(words.truths[cells])]].all():
        return False  # or nothing but yes, no and ticks

    # The rows were saved at one width, as a table's are.
    places = Counter(code for _, code in {place for row in rows for place in enumerate(row)})
    moving = [places[code] > 1 for code in cells[words.prose[cells] == named].tolist()]
    shared, slots = sum(moving) / len(moving), max(map(len, rows))
    gaps = sum(BLANK in row[1:] for row in rows) > 0.05 * len(rows)
    padded = not gaps and sum(len(row) < slots for row in rows) > 0.2 * len(rows)
    if n_names >= max(widest - 1, 2):
        if padded == (named and shared > 0.3):
            return padded
        return _heads_baskets(sample.after(n_top - 1), perhaps_table=n_names >= widest)
    if named or padded:
        return padded or (shared > 0.5 and repeating < 0.05)
    rising = all(a < b and b % 1 == 0 for row in rows for a, b in pairwise(words.numbers[row]))
    return rising and len(rows) > 2 and slots > 1 and (slots > 2 or shared > 0)


def _basket_titles(sample: _Sample, n_top: int) -> int:
    """A first basket may hold rare items too, so a title must also look like one."""
    numeric = n_top and not sample.grid.words.prose[[*chain(*sample.rows[n_top:])]].any()
    titles = 0
    for i, text in enumerate(map(sample.text, range(n_top))):
        if _heads_baskets(sample.after(i)):
            return i
        sentence = len(sample.rows[i]) == 1 and (text.count(" ") >= 3 or ": " in text)
        if numeric or sentence or (len(text) >= 8 and " " in text and sample.blank_follows(i)):
            titles = i + 1
    return titles


def _heads_baskets(sample: _Sample, perhaps_table: bool = False) -> bool:
    """Whether the first row numbers the places in a basket, or has a name such as Items. Where the
    rows are `perhaps_table`, neither Q1, Q2 nor one such name among others will do."""
    words, (first, *body) = sample.grid.words, sample.rows
    later = list({code for row in body for code in row[first[0] == BLANK :] if code})
    if later and _numbers_columns(first, words, least=2):
        floats = first[0] not in later and any(text.endswith(".0") for text in words.take(later))
        saved = first[0] == BLANK or floats or words.prose[later].mean() > 0.5  # by pandas
        return bool(saved and (sample.grid.lengths[sample.at] == len(first)).all())
    if not later or not set(later).isdisjoint(first):
        return False
    names = [name for name in words.take(first) if name]
    headings = [name for name in names if BASKET_HEADING.fullmatch(name.rstrip(NUMBERING))]
    slots = numbered_series(names, STOCK_NAME if perhaps_table else r"\D+")
    spans = slots[-1:] == names[-1:] and len(first) >= max(map(len, body))
    telling = len(slots) > 2 or (sample.grid.lengths[sample.at] == len(first)).all()
    if not (slots and spans and telling) or like_any(slots[:1], words.take(later)):
        slots = []  # BRCA1, BRCA2 is a basket, and so is x1, x2 above x3, x4
    return max(len(headings), len(slots)) >= max(1 + perhaps_table, len(names) - 2 - len(slots))


def numbered_series(names: list[str], stem: str = r"\D+") -> list[str]:
    """Return the likes of Artikel 1, Artikel 2, …: two or more names that count up from 0 or 1."""
    series: dict[str, dict[int, str]] = {}
    for name in names:
        if numbered := re.fullmatch(rf"({stem})(\d{{1,6}})", name):
            series.setdefault(numbered[1], {})[int(numbered[2])] = name
    longest = max(series.values(), key=len, default={})
    counts_up = len(longest) > 1 and min(longest) <= 1 and max(longest) <= len(longest)
    return list(longest.values()) if counts_up else []


def _numbers_columns(row: Row, words: Words, least: int = 3) -> bool:
    """Whether a row is 0, 1, 2, … or 1, 2, 3, …, as data frames without names are saved."""
    values = words.numbers[row[row[0] == BLANK :]]
    return len(values) >= least and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _table_titles(sample: _Sample, n_top: int) -> int:
    """A title is a lone cell, or an irregular row above one that heads the table."""
    width = Counter(map(len, sample.rows[n_top:])).most_common(1)[0][0]
    for i, row in enumerate(sample.rows[:n_top]):
        n_filled, apart = len(row) - row.count(BLANK), sample.blank_follows(i)
        lone = n_filled == 1 and len(row) < width and (width > 2 or apart)
        later = (sample.after(j) for j in range(i + 1, n_top) if len(sample.rows[j]) >= width - 1)
        headers = (_heads_table(s) and not holds_units(s.grid, s.at[0]) for s in later)
        if not (lone or ((apart or n_filled != width) and any(headers))):
            return i
    return n_top


def holds_units(grid: Grid, r: int) -> bool:
    """Whether a row has nothing but the likes of (cm), [kg] and ---. Beside +, a - is data."""
    texts = grid.words.take(grid.row(r))
    negative = "-" in texts and grid.words.signed
    return all(map(UNIT_OR_RULE.fullmatch, texts)) and not negative


def _heads_table(sample: _Sample) -> bool:
    """Each column votes on whether its first cell is unlike the rest."""
    words, (first, *body) = sample.grid.words, sample.rows
    if not body:
        return bool(words.prose[first].any())
    others = [row for row in body if row != first]
    if words.prose[first].all() and len(others) >= 0.75 * len(body):
        body = others  # joined files repeat their header
    votes, all_binary = 0.0, True
    columns = map(np.array, zip_longest(first, *body, fillvalue=BLANK))
    for j, (code, column) in enumerate(zip(first[:200], columns, strict=False)):
        below = column[1:][~words.missing[column[1:]]]
        binary = not np.isnan(words.truths[below]).any()
        all_binary &= binary or code == BLANK
        if words.missing[code]:
            votes += j == 0 and code == BLANK and len(set(below)) == len(body)
        elif code in below or (len(first) <= 3 and _shares_members(words.take([code, *{*below}]))):
            votes -= 1
        elif not words.numerals[code]:
            word = words.prose[code] or not binary
            votes += 1.5 if words.numerals[below].all() else 1 if word else -1
        else:
            number, numbers = words.numbers[code], words.numbers[below]
            year = are_years(words.numbers[[code]]) and not (np.abs(numbers - number) < 500).any()
            unlike = len(below) > 10 and (year or (binary and number > 1))
            votes += 1 if unlike or words.prose[below].all() else -1
    return votes > 0 or (all_binary and _numbers_columns(first, words))


def _shares_members(texts: list[str]) -> bool:
    """Whether the first cell is a list, or a member of one, like those below it."""
    first, later = (re.split("[,;|]", text) for text in (texts[0], ",".join(texts[1:])))
    return not {m.strip(" '[]{}") for m in first}.isdisjoint(m.strip(" '[]{}") for m in later)


def _names(sample: _Sample, header: bool, baskets: bool) -> tuple[tuple[str, ...], frozenset[str]]:
    body, lengths = sample.rows[header:], sample.grid.lengths[sample.at]
    texts = sample.grid.words.take(sample.rows[0]) if header else []
    widest = max(map(len, body), default=0)
    width = widest if baskets or not body else int(median(lengths[header:].tolist()))
    # R writes row names, and leaves their column out of the header.
    short = not baskets and widest > len(texts) == lengths[0] and {*lengths[1:]} == {len(texts) + 1}
    if short and len({row[0] for row in body}) == len(body) > 1:
        texts.insert(0, "")
    names: dict[str, bool] = {}
    for j, text in enumerate(texts + [""] * (width - len(texts))):
        name = text or (f"column {j + 1}" if header or baskets else str(j + 1))
        while name in names:
            name += f" ({j + 1})"
        names[name] = header and not text
    return tuple(names), frozenset(name for name, unnamed in names.items() if unnamed)
