"""Whether a table is in long format: which columns make a basket, and which names its items.

The evidence is a column whose values repeat, and another that differs among the rows of each
value, while no further column tells of anything but the basket, the item or an amount.
"""

from functools import cache, partial

import numpy as np

from ...arrays import Integers
from ...english import counted
from ...errors import InputError
from ..column import Column, group_numbers
from ..question import AmbiguousFileError, Answer
from .evidence import (
    COUNT_NAME,
    TELLING_REPEATS,
    chance_repeats,
    n_combinations,
    n_runs,
)
from .keys import (
    in_runs,
    is_serial,
    likely_keys,
    named_id,
    named_item,
    numbers_runs,
    restarts,
    runs_from_one,
    with_ids_filled_down,
)
from .read_plan import AS_GIVEN, ReadPlan

MAX_COLUMNS = 100  # of an export with one item a row
MANY_BASKETS, SAMPLE_BASKETS = 100, 2_000
COMPLETE = 0.9  # of all pairs of a basket and an item; such a table lists what is absent too


def _n_with(keys: list[Column], rows: Integers, column: Column) -> int:
    """Count the combinations of a basket and a word of some column."""
    return n_combinations([*keys, column], rows)


class _Grouping:
    """The columns that make a basket, and the others. They are judged on a sample of baskets."""

    def __init__(self, keys: list[Column], free: list[Column], item: Column | None) -> None:
        self.keys, self.others = keys, [c for c in free if c.name not in {k.name for k in keys}]
        step = np.int64(len(keys[0].distinct) // SAMPLE_BASKETS + 1)
        self.rows = np.flatnonzero(keys[0].codes % step == 0)
        self.key_is_second = free[1:] == keys  # of just two columns
        self.n_baskets = n_combinations(keys, self.rows)
        self.n_with = cache(partial(_n_with, keys, self.rows))
        # Names are better than codes, and products than their categories.
        ranks = {
            c: (named_item(c), not is_serial(c, 1), c.n_values) for c in self._possible_items()
        }
        self.item = item or max(ranks, key=ranks.__getitem__, default=None)

    def varies(self, column: Column) -> bool:
        """Whether it differs within baskets. What is about one may be in its first row only."""
        most = 1.02 * self.n_baskets
        if self.n_with(column) <= most:
            return False
        return not column.n_blanks or self.n_with(column.filled_down()) > most

    def _possible_items(self) -> list[Column]:
        """Return the columns that seldom repeat within a basket."""
        alone, key = len(self.others) == 1, self.keys[0]
        recurs = alone and key.n_values >= 10 and self.others[0].n_values < 0.8 * key.n_rows
        numbered = recurs or (alone and named_id(key))  # then the items may be numbers
        return [
            c
            for c in self.others
            if named_item(c) or (numbered if c.whole else c.in_words and not c.dated)
            if not c.binary and (named_item(c) or alone or 2 < len(c.distinct) < c.n_rows)
            if self.n_with(c) > self.n_baskets
            if self.n_with(c) > (0.5 if named_item(c) else 0.8) * len(self.rows)
        ]

    def goes_with(self, column: Column, item: Column) -> bool:
        """Whether a column follows from the item, as a price does but for a few changes."""
        return n_combinations([item, column], self.rows) <= 1.2 * n_combinations([item], self.rows)

    def asks(self, column: Column, item: Column) -> bool:
        """Whether each basket has each of its words once, as questions do beside their answers."""
        once = self.n_with(column) == len(self.rows) == self.n_baskets * column.n_values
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
    words = [c for c in free if named_item(c) or (len(c.distinct) > 2 and c.in_words)]
    fit = len(free) <= MAX_COLUMNS and not plan.having("count") and (len(free) <= 2 or words)
    if not (forced or fit):
        return False
    told = [with_ids_filled_down(c) for c in ids if c.evidence == AS_GIVEN and not c.all_differ]
    only_item = words[0] if len(words) == 1 and len(free) > 2 and not forced else item
    guesses = [] if told else likely_keys(free, only_item) or (ids or free)[: int(forced)]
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
    varying = filter(grouping.varies, grouping.others)
    further = [c for c in varying if grouping.asks(c, item) or not grouping.goes_with(c, item)]
    listed = grouping.n_with(item) / grouping.n_baskets / n_combinations([item], grouping.rows)
    flag = None if plan.having("presence") else _flag(further, listed)
    if not forced and not _confirmed(grouping, item, further, flag, listed):
        return False
    # Filling an id down makes runs, which are then no evidence.
    filled = key is not plan.columns[key.name]
    if filled and not (forced or told or _avoided_repeats([key, item]) >= TELLING_REPEATS):
        raise _baskets_or_rows(grouping, item)
    if grouping is not coarse and not restarts(*grouping.keys):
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


def _finer(coarse: _Grouping, item: Column | None) -> _Grouping:
    """Add a second key, such as a date or a shop, if there is one that leaves baskets."""
    key = coarse.keys[0]
    comes_again = len(key.distinct) < n_runs(key.codes) and in_runs(key)
    for second in coarse.others:
        hinted = second.dated or named_id(second) or (comes_again and restarts(key, second))
        if hinted and coarse.varies(second) and coarse.n_with(second) <= 0.9 * len(coarse.rows):
            finer = _Grouping([*coarse.keys, second], coarse.others, item)
            if finer.item and not finer.goes_with(second, finer.item):
                return finer
    return coarse


def _flag(further: list[Column], listed: float) -> Column | None:
    """Return the one further column that may say whether the item is there: it has zeros."""
    if len(further) != 1 or named_id(further[0]):
        return None
    (column,) = further
    amounts = listed > 0.5 and column.whole
    return column if (column.binary or amounts) and 0 in column.truths else None


def _confirmed(
    grouping: _Grouping, item: Column, further: list[Column], flag: Column | None, listed: float
) -> bool:
    """Weigh the evidence for long format. Raises a question if a table is as likely."""
    key, named = grouping.keys[0], named_item(item)
    answers = [c for c in further if c is not flag and (c.binary or (c.in_words and not c.dated))]
    if listed > COMPLETE and not flag:  # all baskets would be the same
        return named and not further
    if answers and grouping.n_with(item) < 0.9 * len(grouping.rows):
        return False
    if named_id(key) and (len(answers) <= 2 if named else not answers and not flag):
        return True
    if len(answers) > 2 and not (named_id(key) and named and in_runs(key)):
        return False
    if not (named or named_id(key) or is_serial(key, 3)) and _tallied(key, further):
        return False

    avoided, alone = _avoided_repeats([*grouping.keys, item]), len(grouping.others) == 1
    together = in_runs(key) and (named or alone or numbers_runs(key))
    numbered = key.n_values >= 5 and (is_serial(key) or runs_from_one(key))
    # A till may list an item twice, but no answer in a survey has so many codes in runs.
    unopposed = avoided > -TELLING_REPEATS or key.n_values >= MANY_BASKETS
    by_order = together and unopposed and (key.in_words or numbers_runs(key))
    by_repeats = avoided >= (TELLING_REPEATS if named else 10) and (named or numbered or together)
    # Students and their courses may be sorted by either.
    turned = not (named or numbered) and grouping.key_is_second and item.n_values > key.n_values
    if (by_order or by_repeats) and not (answers or turned) and (named or not flag):
        return True
    if answers and not (named or named_id(key)) and avoided < TELLING_REPEATS:
        return False
    possible = avoided >= 0 and (numbered or (named and alone))
    if named_id(key) or together or possible or avoided >= 10:
        raise _baskets_or_rows(grouping, item)
    return False


def _tallied(key: Column, further: list[Column]) -> bool:
    """Whether it may be a table of counts, which repeats no pair of labels either."""
    return any(
        COUNT_NAME.fullmatch(c.name) or (c.numeric and not is_serial(key, 1)) for c in further
    )


def _avoided_repeats(columns: list[Column]) -> float:
    """Return the repeated rows that chance would give, less four times those that there are.

    In a basket an item seldom comes twice. In a table it does so as often as chance has it.
    """
    return chance_repeats(columns) - 4 * (columns[0].n_rows - n_combinations(columns))


def _baskets_or_rows(grouping: _Grouping, item: Column) -> AmbiguousFileError:
    key = grouping.keys[0]
    return AmbiguousFileError(
        f"{key.name} repeats, each time beside another {item.name}. What is one observation?",
        grouping.answer(item),
        *([_Grouping([item], [key], key).answer(key)] if grouping.key_is_second else []),
        Answer(f"{counted(key.n_rows, 'row')}, each column a variable", {"layout": "table"}),
    )
