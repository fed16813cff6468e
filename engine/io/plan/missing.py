"""Which cells are missing: codes such as -99, stray words, and blanks among amounts."""

from collections.abc import Sequence

import numpy as np

from ...data.reading import ReadWarning
from ...english import listed
from ..column import Column
from ..formats.words import BLANK
from ..options import Options
from ..question import AmbiguousFileError, Answer
from .read_plan import Roles

NINES = [10**digits - less for digits in range(1, 7) for less in (1, 2, 3)]  # 9, 8, 7, 99, 98, …
CODES = frozenset([9, *NINES[3:], *(-x for x in NINES), -77, -88, -777, -888])
MANY_BLANKS = 0.3  # of a table's cells; surveys seldom lack so many answers


def with_missing_codes(roles: Roles, options: Options) -> list[str]:
    """Mark the variables' codes for a missing value, and return notes on what is missing."""
    columns, notes = marked_missing(roles.having(None, "variable"), options)
    roles.columns |= {column.name: column for column in columns}
    words = columns[0].words
    used = np.unique(np.concatenate([c.distinct[c.missing] for c in columns]))
    texts = [text or "blanks" for text in words.take(used)]
    if options.missing is None and "blanks" in texts:
        _ask_about_blanks(columns)
    if set(texts) - {"blanks"}:
        notes.append(f"Missing values are written as: {listed(texts)}.")
    return notes


def marked_missing(columns: list[Column], options: Options) -> tuple[list[Column], list[str]]:
    """Return the columns with the codes that the user gave, or else with those that stand out.

    A negative code among values from 0 up is beyond doubt, as is one in several columns.
    """
    if options.missing_values is not None:
        return [column.with_missing(options.missing_values) for column in columns], []
    found = {c.name: codes for c in columns if c.n_values > 2 and (codes := _outlying_codes(c))}
    codes = [code for some in found.values() for code in some]
    for name, some in found.items():
        if max(some) > 0 and codes.count(max(some)) == 1:
            raise AmbiguousFileError(
                f"{max(some)} lies far from the other values of {name}. Is it a code for missing?",
                Answer("Yes, it is missing", {"missing_values": sorted(set(codes))}),
                Answer("No, it is a value", {"missing_values": sorted({*codes} - {max(some)})}),
            )
    where = f"{listed([str(code) for code in sorted(set(codes))])} in {listed(list(found))}"
    note = ReadWarning(f"Read as missing, being far from all other values: {where}.")
    marked = [c.with_missing(found[c.name]) if c.name in found else c for c in columns]
    return marked, [note] * bool(found)


def _outlying_codes(column: Column) -> list[int]:
    """Return the likes of -9, -99 and 999 that lie far outside a column's other numbers."""
    numbers = column.numbers
    if not column.numeric or CODES.isdisjoint([np.nanmin(numbers), np.nanmax(numbers)]):
        return []
    coded = np.isin(numbers, [*CODES])
    codes, rest = np.unique(numbers[coded]).astype(int).tolist(), numbers[~column.missing & ~coded]
    if len(rest) < 2:
        return []
    low, high = rest.min(), rest.max()
    below = [x for x in codes if x < 0 and (low >= 0 or x < low - 2 * (high - low))]
    above = [
        x for x in codes if x > high + 2 * (high - low) + 2 and column.uses[numbers == x].sum() > 1
    ]
    return below + above


def _ask_about_blanks(columns: Sequence[Column]) -> None:
    """Raise a question about a table of amounts that has many blanks, and never a 0."""
    amounts = [c for c in columns if c.numeric and BLANK in c.distinct]
    if len(amounts) < 2 or all(c.binary for c in amounts):
        return
    if any(np.nanmin(c.numbers) <= 0 for c in amounts):
        return
    share = np.mean([c.uses[c.distinct == BLANK].sum() / len(c.codes) for c in amounts])
    if share >= MANY_BLANKS:
        raise AmbiguousFileError(
            f"{share:.0%} of the cells are blank, and none is 0. What is a blank?",
            Answer("None of that item, so 0", {"missing": "zero"}),
            Answer("A missing answer", {"missing": "drop"}),
        )
