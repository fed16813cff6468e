"""Sentences on what a search covered, and on what it could not test."""

import math
from itertools import combinations

import numpy as np

from ..english import counted, listed
from .confirm import kept_by_all
from .explain import size_name
from .screen import LEAST_PAIR
from .selection import Selection
from .variables import MIN_COUNT, Kind

MOST_COMPARED = 300


def searched(selection: Selection) -> str:
    """Say how many pairs and triples were searched, in how many rows, and given what."""
    sample, correction = selection.sample, selection.correction
    terms = counted(correction.n_pairs, "pair")
    if selection.triples:
        terms += f" and {counted(correction.n_triples, 'triple')}"
    noun = "item" if all(v.kind is Kind.ITEM for v in sample.variables) else "variable"
    used = {v.kind for v in sample.variables}
    given = [
        *[f"the other {noun}s"] * (len(sample.variables) > 2),
        *(size_name(sample, k) for k in Kind if k in used and selection.by_size[k]),
        *sample.adjust,
    ]
    conditions = " and ".join(filter(None, [", ".join(given[:-1]), *given[-1:]]))
    return (
        f"{'Searched' if selection.finished else 'Searched in part'} {terms} of"
        f" {counted(len(sample.variables), noun)} in "
        f"{counted(sample.n_rows, 'row')}{f', each with {conditions} held fixed' if given else ''}."
    )


def due_to_size(selection: Selection) -> list[str]:
    """Say that links due to the row's size are not listed, or name them if they are few.

    Among few variables, a handful of weak links look like an effect of size.
    """
    sample = selection.sample
    pairs = [pair for pair in selection.due_to_size if not kept_by_all(selection, pair)]
    if not pairs:
        general = (
            "Rows that hold many items hold each one more often. Links due to that alone are not"
            " listed."
        )
        return [general] * selection.driven_by_size
    names = [" with ".join(sample.variables[v].name for v in pair) for pair in pairs]
    size = size_name(sample, sample.variables[pairs[0][0]].kind)
    return [f"Without {size} held fixed, a search also finds: {listed(names, 5)}."]


def untested(selection: Selection) -> list[str]:
    """Say which variables and pairs could not be tested, and why."""
    sample, correction, lines = selection.sample, selection.correction, []
    if rare := [v.name for v in sample.chosen if not v.testable]:
        lines.append(f"Too rare to test, varying in fewer than {MIN_COUNT} rows: {listed(rare)}.")
    if n_faint := _pairs_too_rare_to_exclude(selection):
        lines.append(
            f"In {counted(n_faint, 'pair')}, chance gives so few rows with the rarer value of both"
            " that an"
            " exclusion could not show."
        )
    if pairs := _pairs_with_too_many_levels(selection):
        lines.append(f"Too many levels to test: {listed(pairs, 4)}.")
    if wide := [v.name for v in sample.variables if v.wide]:
        lines.append(f"With so many levels, no triples were searched for: {listed(wide)}.")
    n, triples = len(sample.variables), selection.triples
    if triples and triples.n_variables < n:
        lines.append(
            f"Triples were searched among the {triples.n_variables:,} commonest variables only."
        )
    if triples and (
        skipped := math.comb(sum(not v.wide for v in sample.variables[: triples.n_variables]), 3)
        - correction.n_triples
    ):
        lines.append(
            f"Too rare to test: {counted(skipped, 'triple')} with a pair in fewer than {LEAST_PAIR}"
            " rows."
        )
    items = sample.sizes[Kind.ITEM]
    if sample.of_kind[Kind.ITEM] and items.min() > 0:
        if selection.by_size[Kind.ITEM] and items.min() == items.max():
            lines.append(
                f"Every row has {counted(int(items[0]), 'item')}, so given its size, the other"
                " items"
                " settle each one, and nothing can be tested. A search without size would find"
                " that all items exclude one another."
            )
        elif len(sample.of_kind[Kind.ITEM]) <= 3:
            order = ("", "", "pair", "triple")[len(sample.of_kind[Kind.ITEM])]
            lines.append(
                f"No row is empty. Such rows may have gone unrecorded, so the {order} of all yes/no"
                " items cannot be tested."
            )
    return lines


def recoded(selection: Selection) -> list[str]:
    """Say which columns and levels were joined, and what became of missing values."""
    sample, lines = selection.sample, []
    if joined := [v.name for v in sample.variables if len(v.columns) > 1]:
        lines.append(
            "Taken as categories, since each row has exactly one of their items:"
            f" {listed(joined, 4)}."
        )
    if pooled := [v.name for v in sample.variables if v.pooled]:
        lines.append(f"Rare or neighbouring levels were joined in: {listed(pooled)}.")
    if any(sample.incomplete):
        lines.append(
            "A row with a missing value is left out only of the tests that need that value."
        )
    return lines


def stopped(selection: Selection) -> str:
    """Say where an unfinished search stands. Return "" for one that has tried everything."""
    models = [model for model in selection.models.values() if not model.wide]
    waiting = [model.strongest_waiting for model in models if model.strongest_waiting > 0]
    unstarted = sum(not model.started for model in models)
    unscreened = sum(not model.triples_screened for model in models)
    if unstarted:
        return f"Stopped early, with {unstarted:,} of {len(models):,} variables yet to be screened."
    triples = (
        " Triples were not reached."
        if selection.correction.with_triples and not selection.triples
        else ""
    )
    if waiting:
        return (
            f"Stopped early: {len(waiting):,} of {len(models):,} variables have candidates left,"
            " with G up"
            f" to about {float(f'{max(waiting):.2g}'):,.0f}, so findings weaker than that may be"
            f" missing.{triples}"
        )
    if selection.finished:
        return ""
    if selection.triples and unscreened:
        return (
            f"Stopped early: all pairs are done, but {unscreened:,} of {len(models):,} variables"
            " are yet to be screened for triples."
        )
    return (
        f"Stopped early, after all pairs.{triples}"
        if triples
        else "Stopped before trying a search without size."
    )


def _pairs_with_too_many_levels(selection: Selection) -> list[str]:
    variables, models = selection.sample.variables, selection.models
    categories = sorted((v for v in models if variables[v].df > 1), key=lambda v: -variables[v].df)
    return [
        f"{variables[u].name} with {variables[v].name}"
        for u, v in combinations(categories[:MOST_COMPARED], 2)
        if variables[v].wide or not models[v].testable((u, v))
    ]


def _pairs_too_rare_to_exclude(selection: Selection) -> int:
    """Count the pairs whose G would be too small even if they never met: about 2 × expected."""
    sample = selection.sample
    counts = np.sort([v.counts.min() for v in sample.variables if v.n_levels == 2])
    least = selection.correction.critical(2) / 2 * sample.n_rows / np.maximum(counts, 1)
    return int(np.minimum(np.searchsorted(counts, least), np.arange(len(counts))).sum())
