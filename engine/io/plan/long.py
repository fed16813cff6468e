"""Whether a table is in long format: which columns make a basket, and which names its items.

The evidence is a column whose values repeat, and another that differs among the rows of each
value, while no further column tells of anything but the basket, the item or an amount.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...english import counted
from ...errors import InputError
from ..column import Column, group_numbers
from ..options import Options
from ..question import AmbiguousFileError, Answer
from .evidence import ID_NAME, ITEM_NAME, are_years, chance_repeats, n_combinations, n_runs
from .read_plan import Roles

MAX_COLUMNS = 100  # of an export with one item a row
SAMPLE_BASKETS = 2_000
POINTED = r"^\d+(\.\d{3})+$"  # a number such as 1.001, with points between its thousands
COMPLETE = 0.9  # of all pairs of a basket and an item; such a table lists what is absent too


@dataclass(frozen=True)
class _Grouping:
    """The columns that make a basket, and the others. They are judged on a sample of baskets."""

    keys: list[Column]
    others: list[Column]

    @cached_property
    def rows(self) -> np.ndarray:
        key = self.keys[0]
        return np.flatnonzero(key.codes % np.int64(len(key.distinct) // SAMPLE_BASKETS + 1) == 0)

    def n_with(self, *columns: Column) -> int:
        """Count the combinations of a basket and these columns."""
        return n_combinations([*self.keys, *columns], self.rows)

    @cached_property
    def varying(self) -> list[Column]:
        """The other columns that are not about the basket as a whole."""
        return [c for c in self.others if self.n_with(c) > 1.02 * self.n_with()]

    def goes_with(self, column: Column, item: Column) -> bool:
        """Whether a column follows from the item, as a price does but for a few changes."""
        return n_combinations([item, column], self.rows) <= 1.2 * n_combinations([item], self.rows)

    def best_item(self) -> Column | None:
        """Return the column that seldom repeats within a basket. Names are better than codes, and
        products than their categories."""
        alone = len(self.others) == 1
        numbered = alone and (_named_id(self.keys[0]) or len(self.keys[0].distinct) >= 10)
        fitting = [
            c
            for c in self.others
            if (named := _named_item(c)) or (numbered if c.whole else c.in_words and not c.dated)
            if not c.binary and (named or alone or not c.all_differ)
            if self.n_with(c) > max(self.n_with(), (0.5 if named else 0.8) * len(self.rows))
        ]
        ranks = [(_named_item(c), not _serial(c, 1), len(c.distinct)) for c in fitting]
        return fitting[ranks.index(max(ranks))] if fitting else None

    def answer(self, item: Column) -> Answer:
        """Return this grouping as the answer to a question."""
        names = [key.name for key in self.keys]
        n_baskets = counted(int(group_numbers(self.keys).max()) + 1, "basket")
        options = {"layout": "long", "id_columns": names, "item_column": item.name}
        return Answer(f"{n_baskets} of {item.name}, one for each {' and '.join(names)}", options)


def find_long_format(roles: Roles, options: Options) -> bool:
    """Give the roles of long format and return True, if the table is in it."""
    free, ids, item = roles.having(None), roles.having("id"), roles.only("item")
    forced = options.layout == "long" or item is not None
    if not forced and (len(free) > MAX_COLUMNS or roles.having("count")):
        return False
    told = [c for c in ids if roles.is_told(c) and not c.all_differ]
    keys = told or _best_key(free, item) or (ids or free)[: int(forced)]
    coarse = grouping = _Grouping(keys, [c for c in free if c not in keys])
    if not keys or not (coarse.others or item):
        if forced:
            raise InputError("Long format needs an id column and an item column. Choose another.")
        return False
    for finer in [] if told else _finer_groupings(coarse):
        found = item or finer.best_item()
        if found and not finer.goes_with(finer.keys[1], found):
            grouping = finer
            break
    item = item or grouping.best_item() or (coarse.others[-1] if forced else None)
    if item is None:
        return False
    further = [c for c in grouping.varying if not grouping.goes_with(c, item)]
    n_pairs = grouping.n_with() * n_combinations([item], grouping.rows)
    listed = grouping.n_with(item) / n_pairs
    flag = None if roles.having("presence") else _flag(further, listed)
    if not forced and not _confirmed(grouping, item, further, flag, listed):
        return False
    if grouping is not coarse and not _restarts(grouping):
        question = f"The rows of one {keys[0].name} differ in {grouping.keys[1].name}."
        answers = grouping.answer(item), coarse.answer(item)
        raise AmbiguousFileError(f"{question} What makes a basket?", *answers)
    if flag and listed > COMPLETE:
        roles.give("presence", "every basket lists every item, and this says which it holds", flag)
    elif flag and not options.roles:
        raise AmbiguousFileError(
            f"Does {flag.name} say whether a basket holds the item in its row?",
            Answer(
                "Yes, leave out the rows where it is 0 or no", {"roles": {flag.name: "presence"}}
            ),
            Answer("No, every row is an item in its basket", {"roles": {flag.name: "unused"}}),
        )
    for column in ids:
        if column not in grouping.keys:
            roles.change("unused", column)
    roles.give("id", "its values repeat, each beside different items", *grouping.keys)
    roles.give("item", "it differs within a basket", item)
    for key in grouping.keys:
        key.require_labels("its item is in no basket")
    return True


def _named_item(column: Column) -> bool:
    return bool(ITEM_NAME.fullmatch(column.name))


def _named_id(column: Column) -> bool:
    return bool(ID_NAME.fullmatch(column.name)) and not _named_item(column)


def _in_runs(column: Column) -> bool:
    """Whether equal values stand together, in enough runs that chance would not do it."""
    n, runs = len(column.codes), n_runs([column])
    alike = chance_repeats([column]) / max(n * (n - 1) / 2, 1)
    sorted_by_it = runs == len(column.distinct) >= (3 if _serial(column, 1) else 5)
    return sorted_by_it or 10 <= runs <= 0.8 * n * (1 - alike)


def _serial(column: Column, length: int = 4) -> bool:
    """Whether its values look like serial numbers: each has a digit, and is no year or date."""
    texts = column.words.take(column.distinct[~column.missing][:50])
    digits = all(len(text) >= length and any(map(str.isdigit, text)) for text in texts)
    return digits and not column.dated and not are_years(column.numbers)


def _best_key(free: list[Column], item: Column | None) -> list[Column]:
    """Return the finest column that may number the baskets, since orders nest inside customers."""
    share = 0.9 if len(free) + bool(item) > 2 else 1  # one repeated id makes a survey no till
    repeating = [
        c
        for c in free
        if len(c.codes) / 1_000 <= len(c.distinct) < share * len(c.codes)
        if c.whole or c.in_words or c.words.part(c.distinct[:50]).matching(POINTED).all()
        if not (c.binary and len(c.codes) > 20) and not _named_item(c)
    ]
    beside_items = len(free) == 2 and any(map(_named_item, free))
    found = [c for c in repeating if (_named_id(c) or _in_runs(c)) and not c.dated] or [
        c for c in repeating if beside_items or _in_runs(c) or (c.n_values >= 20 and _serial(c))
    ]
    return sorted(found, key=lambda c: -len(c.distinct))[:1]


def _finer_groupings(coarse: _Grouping) -> list[_Grouping]:
    """Return the groupings with a second key, such as a date or a shop, that leave baskets."""
    finer = [
        _Grouping([*coarse.keys, second], [c for c in coarse.others if c is not second])
        for second in coarse.varying
        if coarse.n_with(second) <= 0.9 * len(coarse.rows)
    ]
    return [g for g in finer if g.keys[1].dated or _named_id(g.keys[1]) or _restarts(g)]


def _restarts(grouping: _Grouping) -> bool:
    """Whether the first key starts again under each value of the second, as receipts in shops."""
    key, second = grouping.keys
    together = n_runs(grouping.keys, grouping.rows) == grouping.n_with()
    return together and not second.dated and n_runs([key]) > max(n_runs([second]), key.n_values)


def _flag(further: list[Column], listed: float) -> Column | None:
    """Return the one further column that may say whether the item is there: it has zeros."""
    if len(further) != 1 or _named_id(further[0]):
        return None
    (column,) = further
    amounts = listed > 0.5 and column.whole and (column.numbers == 0).any()
    return column if amounts or (column.binary and (column.truths == 0).any()) else None


def _confirmed(
    grouping: _Grouping, item: Column, further: list[Column], flag: Column | None, listed: float
) -> bool:
    """Weigh the evidence for long format. Raises a question if a table is as likely."""
    key, named = grouping.keys[0], _named_item(item)
    answers = [c for c in further if c is not flag and (c.binary or (c.in_words and not c.dated))]
    if listed > COMPLETE and not flag:  # all baskets would be the same
        return named and not further
    serial = _named_id(key) or (_serial(key, 1) and _in_runs(key))
    if answers and grouping.n_with(item) < 0.9 * len(grouping.rows):
        return False
    if len(answers) <= 2 and _named_id(key) and named:
        return True
    if len(answers) > 2 and not (_named_id(key) and named and _in_runs(key)):
        return False
    repeats = len(key.codes) - n_combinations([*grouping.keys, item])
    avoided = _serial(key) and chance_repeats([*grouping.keys, item]) >= 10 + 4 * repeats
    pair = len(grouping.others) == 1 and _in_runs(key)
    if not answers and (named or not flag) and (serial or named or pair or avoided):
        return True
    if not (serial or named or _serial(key)):
        return False
    raise AmbiguousFileError(
        f"{key.name} repeats, each time beside another {item.name}. What is one observation?",
        grouping.answer(item),
        Answer(f"{counted(len(key.codes), 'row')}, each column a variable", {"layout": "table"}),
    )
