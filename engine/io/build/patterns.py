"""A plan applied: the patterns of a file."""

from dataclasses import replace

import numpy as np

from ...data.patterns import Patterns, Records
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
    variables = {item.variable for item in records.items}
    patchy = _mostly_missing(records)
    if not variables & set(patchy) or variables <= set(patchy):
        return Patterns.of(records, Reading(plan.layout, tuple(notes)))
    # A column of occasional remarks would take nearly every row with it.
    notes.append(
        f"Left out of posets and tables unless chosen, being mostly missing: {listed(patchy)}."
    )
    patterns = Patterns.of(records, Reading(plan.layout, tuple(notes)))
    return replace(patterns.select(variables - set(patchy)), set_aside=tuple(patchy))


def _mostly_missing(records: Records) -> list[str]:
    if not records.incomplete:
        return []
    n_missing = np.bincount(records.values.indices, minlength=records.values.shape[1])
    gaps = zip(records.incomplete, n_missing[len(records.items) :], strict=True)
    return [name for name, n in gaps if 2 * n > len(records.counts)]
