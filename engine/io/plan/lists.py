"""Whether a column's cells are lists, and what parts their members."""

from collections import Counter

from ..column import Column
from ..formats.words import LIST_MARK, split_list
from .evidence import ITEM_NAME


def list_mark(column: Column, alone: bool = False) -> str:
    """Return the mark between the members of a column of lists, or "" for any other column.

    In lists, members recur in other cells, and one that opens a cell comes later in another. That
    is not so for titles such as "Godfather, The". Where the column is `alone` as a source of
    items, less evidence will do.
    """
    if column.words.lists[column.distinct].any():
        return LIST_MARK
    texts = column.words.take(column.distinct[~column.missing][:500])
    named = bool(ITEM_NAME.fullmatch(column.name))
    for mark in (";", "|", ",", "、", " ") if alone else (";", "|", ",", "、"):
        if not any(mark in text for text in texts) or column.dated:
            continue
        if named and column.name.lower().endswith(("s", "list", "basket")) and mark != " ":
            return mark
        lists = [split_list(text, mark) for text in texts]
        uses = Counter(member for members in lists for member in members)
        uneven = len(set(map(len, lists))) > 1
        if mark == " ":  # "whole milk" is one item, so spaces need more evidence
            codes = all(any(letter.isdigit() for letter in member) for member in uses)
            return mark * (uneven and (codes or len(uses) < len(texts)))
        firsts = {members[0] for members in lists if members}
        moves = any(not firsts.isdisjoint(members[1:]) for members in lists)
        recurring = sum(n for n in uses.values() if n > 1) / max(uses.total(), 1)
        if moves and (uneven or named) and not column.numeric and (alone or recurring > 0.5):
            return mark
    return ""


def any_mark(column: Column) -> str:
    """Return the likeliest mark of a column that is known to hold lists."""
    text = "".join(column.texts[:500])
    return list_mark(column, alone=True) or next((m for m in ";|,、" if m in text), LIST_MARK)
