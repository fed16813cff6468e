"""Projectivity and exchangeability as a sum of partitions: a run for the player."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from ._engine import Experiment, Integers, by_first_appearance, counted
from .numerals import number_text
from .theme import BLOCK_COLOURS

MOST_TERMS = 5
LARGEST_DENOMINATOR = 1_000
STEPS = 3


def change_text(found: Experiment) -> str:
    """Say what an experiment does to an array, as in “delete row 2”."""
    changes = []
    shape = found.whole.partitions.shape[1:]
    for side, kept, n in zip(("row", "column"), (found.rows, found.columns), shape, strict=True):
        if gone := [line for line in range(n) if line not in kept]:
            changes.append(f"delete {_lines(side, gone)}")
        moved = [line for line, place in zip(sorted(kept), kept, strict=True) if line != place]
        if len(moved) == 2:
            changes.append(f"swap {_lines(side, moved)}")
        elif moved:
            changes.append(f"put the {side}s in the order {', '.join(str(k + 1) for k in kept)}")
    return ", and ".join(changes) or "change nothing"


def _lines(side: str, lines: Sequence[int]) -> str:
    return f"{side}{'s' * (len(lines) > 1)} {' and '.join(str(line + 1) for line in lines)}"


def size_text(partitions: Integers) -> str:
    """Write the size of a partition's array, or of a stack's, as in 2×3."""
    return "×".join(map(str, partitions.shape[-2:]))


def _alike(values: Sequence[Any]) -> list[str]:
    """Write probabilities as fractions if all of those are short, or else as decimals."""
    if all(isinstance(v, Fraction) and v.denominator <= LARGEST_DENOMINATOR for v in values):
        return [str(value) for value in values]
    return [number_text(float(value)) for value in values]


def sum_run(found: Experiment, target: Integers) -> dict[str, Any]:
    """Return the run in which all the partitions that turn into `target` do so, and are added."""
    sources = found.sources_of(target)
    order = np.argsort(-sources.probabilities.astype(float), kind="stable")
    n_shown = len(order) if len(order) <= MOST_TERMS else MOST_TERMS - 1
    terms: list[dict[str, Any]] = [
        {"labels": _numbered_like_target(labels, found).tolist()}
        for labels in sources.partitions[order[:n_shown]]
    ]
    values = list(sources.probabilities[order[:n_shown]])
    if n_shown < len(order):
        terms.append({"words": f"{len(order) - n_shown:,} more"})
        values.append(sources.probabilities[order[n_shown:]].sum())
    *words, total, direct = _alike([*values, *found.probabilities_of(target)])
    return {
        "terms": [term | {"value": value} for term, value in zip(terms, words, strict=True)],
        "lines": max(found.whole.partitions.shape[1:]),
        "rows": list(found.rows),
        "columns": list(found.columns),
        "target": target.tolist(),
        "total": total,
        "direct": direct,
        "sign": "≠" if found.laws_differ else "≈" if found.direct.runs else "=",
        "size": size_text(target),
        "captions": _captions(found, len(order), total, direct),
        "palette": BLOCK_COLOURS,
    }


def _numbered_like_target(labels: Integers, found: Experiment) -> Integers:
    """Number a partition's blocks so that the kept cells have their final numbers already."""
    kept = labels[np.ix_(found.rows, found.columns)].ravel()
    both = by_first_appearance(np.append(kept, labels)[None])[0]
    return both[len(kept) :].reshape(labels.shape)


def _captions(found: Experiment, n_terms: int, total: str, direct: str) -> list[str]:
    """Tell the sum in `STEPS` steps."""
    change, size = change_text(found), size_text(found.whole.partitions)
    measure = "frequency in simulated runs" if found.direct.runs else "probability"
    verdict = "which is different" if found.laws_differ else "which agrees"
    return [
        f"Here {'is' if n_terms == 1 else 'are'} {counted(n_terms, 'partition')} of a {size} array."
        " A block is the cells of one colour and letter.",
        f"Make a copy, and {change}.",
        "This gives the partition marked “The result”. No other partition turns into that one.",
        f"If we {change}, the result has {measure} {total}. Drawn directly, it has {direct},"
        f" {verdict}.",
    ]
