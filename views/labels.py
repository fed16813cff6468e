"""Short names for pictures."""

from collections import defaultdict
from collections.abc import Sequence
from os.path import commonprefix

from ._engine import shortened


def shortened_apart(names: Sequence[str], most: int) -> list[str]:
    """Shorten names to about `most` letters, so that different names stay different.

    Names that would read alike lose part of their common start instead, and if that is not
    enough, they are numbered.
    """
    short = [shortened(name, most) for name in names]
    for alike in _collisions(short):
        start = len(commonprefix([names[i] for i in alike]))  # noqa: RUF071  (no paths)
        for i in alike:
            head, rest = names[i][: most // 3], most - most // 3 - 1
            tail = names[i][min(max(start - 2, len(head)), max(len(names[i]) - rest, len(head))) :]
            short[i] = names[i] if len(names[i]) <= most else f"{head}…{shortened(tail, rest)}"
    for alike in _collisions(short):
        for number, i in enumerate(alike, 1):
            short[i] = f"{short[i]} #{number}"
    return short


def shortened_patterns(labels: Sequence[str], most: int = 26) -> list[str]:
    """Shorten the long item names inside labels such as `{a, b}`."""
    if max(map(len, labels), default=0) <= most:
        return list(labels)
    members = {label: label[1:-1].split(", ") for label in labels if label[:1] + label[-1:] == "{}"}
    names = list(dict.fromkeys(name for part in members.values() for name in part))
    short = dict(zip(names, shortened_apart(names, most), strict=True))
    return [
        "{" + ", ".join(map(short.__getitem__, members[label])) + "}" if label in members else label
        for label in labels
    ]


def _collisions(texts: list[str]) -> list[list[int]]:
    places = defaultdict(list)
    for i, text in enumerate(texts):
        places[text].append(i)
    return [found for found in places.values() if len(found) > 1]
