"""Whether a table is in long format: which columns make a basket, and which names its items.

The evidence is a column whose values repeat, and another that differs among the rows of each
value, while no further column tells of anything but the basket, the item or an amount.
"""

import re

import numpy as np

from ...english import counted
from ...errors import InputError
from ..column import Column, group_numbers
from ..formats.words import BLANK, DIGITS
from ..question import AmbiguousFileError, Answer
from .evidence import (
    ID_NAME,
    ITEM_NAME,
    TELLING_REPEATS,
    are_years,
    chance_repeats,
    combinations,
    n_combinations,
    n_runs,
)
from .read_plan import AS_GIVEN, ReadPlan

MAX_COLUMNS = 100  # of an export with one item a row
SAMPLE_BASKETS = 2_000
POINTED = re.compile(r"\d+(\.\d{3})+")  # a number such as 1.001, with points between its thousands
COMPLETE = 0.9  # of all pairs of a basket and an item; such a table lists what is absent too


class _Grouping:
    """The columns that make a basket, and the others. They are judged on a sample of baskets."""

    def __init__(self, keys: list[Column], free: list[Column], item: Column | None) -> None:
        self.keys, self.others = keys, [c for c in free if c.name not in {k.name for k in keys}]
        step = np.int64(len(keys[0].distinct) // SAMPLE_BASKETS + 1)
        self.rows = np.flatnonzero(keys[0].codes % step == 0)
        self.n_baskets = n_combinations(keys, self.rows)
        self.n_with = {c: n_combinations([*keys, c], self.rows) for c in [*self.others, item] if c}
        self.varying = [c for c in self.others if self._varies(c)]
        # Names are better than codes, and products than their categories.
        ranks = {c: (_named_item(c), not _serial(c, 1), c.n_values) for c in self._possible_items()}
        self.item = item or max(ranks, key=ranks.__getitem__, default=None)

    def _varies(self, column: Column) -> bool:
        """Whether it differs within baskets. What is about one may be in its first row only."""
        most = 1.02 * self.n_baskets
        if self.n_with[column] <= most or not column.n_blanks:
            return self.n_with[column] > most
        return n_combinations([*self.keys, column.filled_down()], self.rows) > most

    def _possible_items(self) -> list[Column]:
        """Return the columns that seldom repeat within a basket."""
        alone, key = len(self.others) == 1, self.keys[0]
        numbered = alone and (_named_id(key) or key.n_values >= 10)
        return [
            c
            for c in self.others
            if self.n_with[c]
            > max(self.n_baskets, (0.5 if _named_item(c) else 0.8) * len(self.rows))
            if _named_item(c) or (numbered if c.whole else c.in_words and not c.dated)
            if not c.binary and (_named_item(c) or alone or 2 < len(c.distinct) < c.n_rows)
        ]

    def goes_with(self, column: Column, item: Column) -> bool:
        """Whether a column follows from the item, as a price does but for a few changes."""
        return n_combinations([item, column], self.rows) <= 1.2 * n_combinations([item], self.rows)

    def asks(self, column: Column, item: Column) -> bool:
        """Whether each basket has each of its words once, as questions do beside their answers."""
        once = self.n_with[column] == len(self.rows) == self.n_baskets * column.n_values
        return once and column is not item and column.in_words

    def answer(self, item: Column) -> Answer:
        """Return this grouping as the answer to a question."""
        names = [key.name for key in self.keys]
        n_baskets = counted(int(group_numbers(self.keys).max()) + 1, "basket")
        options = {"layout": "long", "id_columns": names, "item_column": item.name}
        return Answer(f"{n_baskets} of {item.name}, one for each {' and '.join(names)}", options)


def find_long_format(plan: ReadPlan) -> bool:
    """Give the roles of long format and return True, if the table is in it."""
    free, ids, item = plan.having(""), plan.having("id"), plan.only("item")
    forced = plan.options.layout == "long" or item is not None
    unfit = len(free) > MAX_COLUMNS or sum(not c.binary for c in free + ids) < 2 < len(free)
    if not forced and (unfit or plan.having("count")):
        return False
    told = [_labelling_runs(c) for c in ids if c.evidence == AS_GIVEN and not c.all_differ]
    guesses = [] if told else _likely_keys(free, item) or (ids or free)[: int(forced)]
    choices = [told] if told else [[key] for key in guesses]
    if any(_groups_by(plan, _Grouping(keys, free, item), forced) for keys in choices):
        return True
    if forced:
        raise InputError("Long format needs an id column and an item column. Choose another.")
    return False


def _groups_by(plan: ReadPlan, coarse: _Grouping, forced: bool) -> bool:
    """Give the roles and return True, if this grouping or a finer one makes baskets."""
    key, told = coarse.keys[0], coarse.keys[0].evidence == AS_GIVEN
    grouping = coarse if told else _finer(coarse, plan.only("item"))
    if not (item := grouping.item or (coarse.others[-1] if forced and coarse.others else None)):
        return False
    further = [
        c for c in grouping.varying if grouping.asks(c, item) or not grouping.goes_with(c, item)
    ]
    listed = grouping.n_with[item] / grouping.n_baskets / n_combinations([item], grouping.rows)
    flag = None if plan.having("presence") else _flag(further, listed)
    if not forced and not _confirmed(grouping, item, further, flag, listed):
        return False
    # Filling an id down makes runs, which are then no evidence.
    filled = key is not plan.columns[key.name]
    if filled and not (forced or told or _repeats_avoided([key, item], TELLING_REPEATS)):
        raise _baskets_or_rows(grouping, item)
    if grouping is not coarse and not _restarts(*grouping.keys):
        question = f"The rows of one {key.name} differ in {grouping.keys[1].name}."
        answers = grouping.answer(item), coarse.answer(item)
        raise AmbiguousFileError(f"{question} What makes a basket?", *answers)
    if flag and listed > COMPLETE:
        plan.give("presence", "every basket lists every item", flag)
    elif flag and not plan.options.roles:
        raise AmbiguousFileError(
            f"Does {flag.name} say whether a basket holds the item in its row?",
            Answer("Yes, leave out the rows with 0 or no", {"roles": {flag.name: "presence"}}),
            Answer("No, every row is an item in its basket", {"roles": {flag.name: "unused"}}),
        )
    for column in plan.having("id"):
        column.role = "id" if column in grouping.keys else "unused"
    for key in grouping.keys:
        key.require_labels("its item is in no basket")
    plan.give("id", "the rows that share it make a basket", *grouping.keys)
    plan.give("item", "it differs within a basket", item)
    return True


def _named_item(column: Column) -> bool:
    return bool(ITEM_NAME.fullmatch(column.name))


def _named_id(column: Column) -> bool:
    return bool(ID_NAME.fullmatch(column.name)) and not _named_item(column)


def _in_runs(column: Column) -> bool:
    """Whether equal values stand together, in enough runs that chance would not do it."""
    n, runs = column.n_rows, n_runs(column.codes)
    if runs == len(column.distinct) >= 3 and (runs >= 5 or _serial(column, 1)):
        return True
    return 10 <= runs <= 0.8 * (n - 2 * chance_repeats([column]) / (n - 1))


def _serial(column: Column, length: int = 4) -> bool:
    """Whether its values look like serial numbers: each has a digit, and is no year or date."""
    digits = all(len(text) >= length and DIGITS.search(text) for text in column.examples[:50])
    return digits and not column.dated and not are_years(column.numbers)


def _labelling_runs(column: Column) -> Column:
    """Fill a column down if it numbers each basket in its first row only, as reports do."""
    once = column.n_values + column.n_blanks == column.n_rows and column.distinct[0] != BLANK
    if not once or 5 * column.n_blanks < column.n_rows:
        return column
    rising = sorted(column.examples, key=lambda text: (len(text), text))
    numbers = _serial(column, 1) and column.examples in (rising, rising[::-1])
    return column.filled_down() if numbers or _named_id(column) or column.role else column


def _likely_keys(free: list[Column], item: Column | None) -> list[Column]:
    """Return the columns that may tell the baskets apart, the likeliest first. Of each kind it is
    the finest, since orders nest inside customers."""
    share = 0.9 if len(free) + bool(item) > 2 else 1  # one repeated id makes a survey no till
    repeating = [
        c
        for c in [*map(_labelling_runs, free[:1]), *free[1:]]
        if c.n_rows / 1_000 <= c.n_values < share * (c.n_rows - c.uses @ c.missing)
        if not (c.binary and c.n_rows > 20) and not _named_item(c)
        if c.whole or c.in_words or all(map(POINTED.fullmatch, c.examples))
    ]
    repeating.sort(key=lambda c: -len(c.distinct))
    runs = [c for c in repeating if _in_runs(c)]
    ids = [c for c in repeating if not c.dated and (_named_id(c) or (c in runs and _serial(c, 1)))]
    if ids or (len(free) == 2 and any(map(_named_item, free))):
        return (ids or [c for c in runs if not c.dated] or repeating)[:1]
    many = [c for c in repeating if c.n_values >= 20 and not c.dated]
    codes = [c for c in many if _serial(c) and (not runs or _n_shapes(c) <= 2)]
    likeliest = [c for c in repeating if (c in runs and not c.dated) or c in codes] or runs
    return likeliest[:1] + [c for c in many if c.in_words and c not in likeliest[:1]][:1]


def _n_shapes(column: Column) -> int:
    """Count its different texts, digits aside."""
    return len({DIGITS.sub("0", text) for text in column.examples})


def _finer(coarse: _Grouping, item: Column | None) -> _Grouping:
    """Add a second key, such as a date or a shop, if there is one that leaves baskets."""
    for second in coarse.varying:
        parts = coarse.n_with[second] <= 0.9 * len(coarse.rows)
        if parts and (second.dated or _named_id(second) or _restarts(coarse.keys[0], second)):
            finer = _Grouping([*coarse.keys, second], coarse.others, item)
            if finer.item and not finer.goes_with(second, finer.item):
                return finer
    return coarse


def _restarts(key: Column, second: Column) -> bool:
    """Whether a key starts again under each value of a second, as receipts do in shops."""
    again = n_runs(key.codes) > max(n_runs(second.codes), key.n_values) and not second.dated
    return again and n_runs(combinations([key, second])) == n_combinations([key, second])


def _flag(further: list[Column], listed: float) -> Column | None:
    """Return the one further column that may say whether the item is there: it has zeros."""
    if len(further) != 1 or _named_id(column := further[0]):
        return None
    return (
        column
        if (column.binary or (listed > 0.5 and column.whole)) and 0 in column.truths
        else None
    )


def _confirmed(
    grouping: _Grouping, item: Column, further: list[Column], flag: Column | None, listed: float
) -> bool:
    """Weigh the evidence for long format. Raises a question if a table is as likely."""
    key, named = grouping.keys[0], _named_item(item)
    answers = [c for c in further if c is not flag and (c.binary or (c.in_words and not c.dated))]
    if listed > COMPLETE and not flag:  # all baskets would be the same
        return named and not further
    if answers and grouping.n_with[item] < 0.9 * len(grouping.rows):
        return False
    if len(answers) <= 2 and _named_id(key) and named:
        return True
    if len(answers) > 2 and not (_named_id(key) and named and _in_runs(key)):
        return False
    alone, runs, serial = len(grouping.others) == 1, _in_runs(key), _serial(key)
    avoided = _repeats_avoided([*grouping.keys, item], 10)
    named_well = named and (alone or runs or serial or avoided)
    hinted = named_well or _named_id(key) or (runs and _serial(key, 1))
    if not answers and (named or not flag) and (hinted or (alone and runs) or (serial and avoided)):
        return True
    tallied = any(c.numeric for c in further)  # then no pair repeats in any case
    seldom_repeats = serial and _repeats_avoided([*grouping.keys, item], 0)
    if not (hinted or seldom_repeats or (avoided and not tallied)):
        return False
    raise _baskets_or_rows(grouping, item)


def _repeats_avoided(columns: list[Column], least: int) -> bool:
    """Whether rows are alike in these columns far less often than chance would have them."""
    return chance_repeats(columns) >= least + 4 * (columns[0].n_rows - n_combinations(columns))


def _baskets_or_rows(grouping: _Grouping, item: Column) -> AmbiguousFileError:
    key = grouping.keys[0]
    return AmbiguousFileError(
        f"{key.name} repeats, each time beside another {item.name}. What is one observation?",
        grouping.answer(item),
        Answer(f"{counted(key.n_rows, 'row')}, each column a variable", {"layout": "table"}),
    )
