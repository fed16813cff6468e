"""Which cells are missing: codes such as -99, stray words, and blanks among amounts."""

import numpy as np

from ...data.reading import ReadWarning
from ...english import listed
from ..column import Column
from ..options import Options
from ..question import AmbiguousFileError, Answer

NINES = [10**digits - less for digits in range(1, 7) for less in (1, 2, 3)]  # 9, 8, 7, 99, 98, …
CODES = frozenset([9, *NINES[3:], *(-x for x in NINES), -77, -88, -777, -888])
MANY_BLANKS = 0.3  # of a table's cells; surveys seldom lack so many answers


def marked_missing(columns: list[Column], options: Options, notes: list[str]) -> list[Column]:
    """Return the columns with the codes that the user gave, or else with those that stand out.

    A negative code among values from 0 up is beyond doubt, as is one in several columns.
    """
    if options.missing_values is not None:
        return [column.with_missing(options.missing_values) for column in columns]
    found = {c.name: some for c in columns if c.n_values > 2 and (some := _outlying_codes(c))}
    uses = [code for some in found.values() for code in some]
    codes = sorted(set(uses))
    for name, (*_, code) in found.items():
        if code > 0 and uses.count(code) == 1:
            raise AmbiguousFileError(
                f"{code} lies far from the other values of {name}. Is it a code for missing?",
                Answer("Yes, it is missing", {"missing_values": codes}),
                Answer("No, it is a value", {"missing_values": sorted({*codes} - {code})}),
            )
    if found:
        where = f"{listed([*map(str, codes)])} in {listed([*found])}"
        notes.append(ReadWarning(f"Read as missing, being far from all other values: {where}."))
    return [c.with_missing(found[c.name]) if c.name in found else c for c in columns]


def _outlying_codes(column: Column) -> list[int]:
    """Return the likes of -9, -99 and 999 that lie far outside a column's other numbers."""
    numbers, uses = column.numbers[~column.missing], column.uses[~column.missing]
    if not column.numeric or CODES.isdisjoint([numbers.min(), numbers.max()]):
        return []
    if len(rest := numbers[~(coded := np.isin(numbers, [*CODES]))]) < 2:
        return []
    below = (numbers < 0) & ((rest.min() >= 0) | (numbers < rest.min() - 2 * np.ptp(rest)))
    above = (numbers > rest.max() + 2 * np.ptp(rest) + 2) & (uses > 1)
    return sorted({int(code) for code in numbers[coded & (below | above)]})


def ask_about_blanks(columns: list[Column]) -> None:
    """Raise a question about a table of amounts that has many blanks, and never a 0."""
    amounts = [c for c in columns if c.n_blanks and c.numeric]
    if len(amounts) < 2 or all(c.binary for c in amounts):
        return
    share = np.mean([c.n_blanks / c.n_rows for c in amounts])
    if share >= MANY_BLANKS and not any((c.numbers <= 0).any() for c in amounts):
        raise AmbiguousFileError(
            f"{share:.0%} of the cells are blank, and none is 0. What is a blank?",
            Answer("None of that item, so 0", {"missing": "zero"}),
            Answer("A missing answer", {"missing": "drop"}),
        )


def ask_about_stray_words(column: Column, options: Options) -> None:
    """One typing slip must not turn a column of numbers into categories."""
    strays = column.strays
    if not (values := ~strays & ~column.missing).any() or not strays.any():
        return
    n_strays, n_values = column.uses[strays].sum(), column.uses[values].sum()
    letter = values.sum() == 1 and np.isnan(column.numbers[values][0])  # F among M, say
    slips = n_strays <= max(1, 0.02 * n_values) and n_values >= 3 and not letter
    if slips or values.sum() > max(12, 5 * strays.sum()):
        words = [*(options.missing_values or ()), *column.words.take(column.distinct[strays])]
        raise AmbiguousFileError(
            f"{column.place(strays)} among numbers or yes/no values. What is it?",
            Answer("A missing value", {"missing_values": words}),
            Answer(f"One of {column.n_values} categories", {"types": {column.name: "categories"}}),
        )
