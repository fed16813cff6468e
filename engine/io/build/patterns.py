"""A plan applied: the patterns of a file."""

from dataclasses import replace

import numpy as np

from ...data.patterns import Patterns
from ...data.reading import Reading
from ...english import listed
from ...errors import InputError
from ..plan.read_plan import ReadPlan
from .baskets import basket_records, list_records, long_records
from .table import table_records

RECORDS = {"baskets": basket_records, "list": list_records, "long": long_records}


def build_patterns(plan: ReadPlan) -> Patterns:
    """Return the patterns that a plan describes."""
    notes = plan.describe()
    records = RECORDS.get(plan.layout, table_records)(plan, notes)
    if not records.counts.any():
        raise InputError("The counts add up to 0, so there is no observation. Check them.")
    # A column of occasional remarks would take nearly every row with it.
    n_missing = (
        np.bincount(records.values.indices)[len(records.items) :] if records.incomplete else ()
    )
    gaps = zip(records.incomplete, n_missing, strict=True)
    patchy = {name: n for name, n in gaps if 2 * n > len(records.counts)}
    kept = [item.name for item in records.items if item.variable not in patchy]
    if len(kept) in (0, len(records.items)):
        return Patterns.of(records, Reading(plan.layout, tuple(notes)))
    notes.append(
        f"Mostly missing, so left out of posets and tables unless chosen: {listed([*patchy])}."
    )
    patterns = Patterns.of(records, Reading(plan.layout, tuple(notes)))
    return replace(patterns.select(kept), set_aside=tuple(patchy))
