"""From neighbourhoods to findings: a term counts only if it passes in each member's regression."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass

import numpy as np

from ..english import listed
from ..progress import Progress
from .evidence import Estimate, Evidence
from .neighbourhood import Neighbourhood
from .regression import Fit, Regression
from .sample import Term
from .selection import Selection
from .significance import strength
from .variables import Kind

MANY_VALUES = 200_000
DIFFERENT = float(np.log(2))  # odds ratios a factor of 2 apart disagree


@dataclass(frozen=True)
class Finding:
    """A row of the table. docs/python.md describes the columns."""

    items: tuple[str, ...]
    theta: float
    low: float
    high: float
    count: int
    expected: float
    g: float
    df: int
    p_adjusted: float
    plain_theta: float
    levels: str
    rows: int
    note: str
    corrected_g: float

    @property
    def strength(self) -> float:
        return float(strength(np.array(self.g), np.array(self.df)))

    @classmethod
    def of(cls, evidence: Evidence, note: str) -> "Finding":
        """Make a finding from one member's evidence."""
        sample = evidence.sample
        in_order = sorted(
            zip(evidence.term, evidence.levels, strict=True),
            key=lambda member: sample.file_order[member[0]],
        )
        given, plain = evidence.estimate(), evidence.plain()
        count, expected = evidence.counts
        return cls(
            items=tuple(sample.variables[v].name for v, _ in in_order),
            **asdict(given),
            count=count,
            expected=expected,
            g=evidence.g,
            df=evidence.df,
            p_adjusted=evidence.p_adjusted,
            plain_theta=plain.theta,
            levels=", ".join(sample.variables[v].text(levels) for v, levels in in_order),
            rows=evidence.n_rows,
            note="; ".join(
                filter(None, [disagreement(given, plain), _absent_items(evidence), note])
            ),
            corrected_g=evidence.corrected_g,
        )


def _absent_items(evidence: Evidence) -> str:
    """Name the items that θ takes to be absent, for a pair inside triples."""
    pair = set(evidence.term)
    triples = [t for t in evidence.model.terms if pair < set(t) and t not in evidence.without]
    thirds = [evidence.sample.variables[min(set(triple) - pair)].name for triple in triples]
    return f"θ is for the rows without {listed(thirds, 3)}" if thirds else ""


def disagreement(given: Estimate, plain: Estimate) -> str:
    """Say how the plain odds ratio would mislead, if it would."""
    if not given.excludes_zero:
        return ""
    if not plain.excludes_zero:
        return (
            "hidden in the plain table"
            if plain.high < given.theta or given.theta < plain.low
            else ""
        )
    if (given.low > 0) != (plain.low > 0):
        return "reversed in the plain table"
    apart = plain.low > given.high or plain.high < given.low
    gap = abs(plain.theta) - abs(given.theta)
    if apart and abs(gap) > min(DIFFERENT, max(abs(plain.theta), abs(given.theta)) / 2):
        return f"{'stronger' if gap > 0 else 'weaker'} in the plain table"
    return ""


def evidence_for(
    selection: Selection, model: Neighbourhood, regression: Regression, fit: Fit, term: Term
) -> Evidence:
    """Test a term in one member's regression.

    The test leaves out the rows that lack a member, or a variable linked to two members, since
    that could be what joins them. A pair inside a triple is tested where the third item is absent.
    A scale or a category is never absent, so such a triple is left out and the pair is averaged.
    """
    sample, models = selection.sample, selection.models
    others = set(term) - {model.target}
    linked = [
        {
            u
            for u in models[v].neighbours
            if sample.incomplete[u] and kept_by_all(selection, (min(u, v), max(u, v)))
        }
        for v in term
    ]
    shared = {u for u in model.neighbours if sum(u in found for found in linked) >= 2}
    complete_in = tuple(v for v in others | shared if sample.incomplete[v])
    without = tuple(
        triple
        for triple in model.terms
        if len(term) < len(triple)
        and len(third := set(triple) - set(term)) == 1
        and (
            sample.variables[min(third)].kind is not Kind.ITEM or not kept_by_all(selection, triple)
        )
    )
    if complete_in or without:
        fit = regression.fit(regression.coefficients(fit), without, complete_in)
    by_size = len(term) == 2 and selection.by_size[Kind.ITEM]
    from_size = selection.loadings.theta(model.target, min(others)) if by_size else 0.0
    return Evidence(model, regression, term, fit, without, complete_in, from_size)


def kept_by_all(selection: Selection, term: Term) -> bool:
    """Return whether every member's regression has kept a term, or abstains.

    A member abstains if others determine it, or if it has too many levels to be predicted.
    """
    models = [selection.models[v] for v in term]
    return all(term in model.coefficients or model.determined or model.wide for model in models)


def _abstention_note(selection: Selection, term: Term) -> str:
    """Return a note on the member that abstained, if one did."""
    variables = selection.sample.variables
    for model in (selection.models[v] for v in term):
        if model.determined and term not in model.coefficients:
            alike = listed([variables[v].name for v in sorted(model.neighbours)], 3)
            return (
                f"{variables[model.target].name} follows from {alike}, which may be the real"
                " partner"
            )
    return ""


def confirm(selection: Selection, progress: Progress) -> Iterator[Finding]:
    """Yield the terms that pass in every member's regression, as findings.

    Each has the numbers of the member whose test is weakest. To save time in a large file, one that
    is clearly significant has those of its rarest member.

    Where a search is unfinished, a term weaker than one that still waits at a member is left out:
    the waiting one might explain it.
    """
    weakest: dict[Term, Finding | None] = {}
    models, large = selection.models, len(selection.sample.columns.rows) > MANY_VALUES
    waiting = {
        v: 0.0 if model.determined else model.strongest_waiting for v, model in models.items()
    }
    # The rarest variables come first. They are the quickest to fit, and most often the least sure.
    for done, model in enumerate(sorted(models.values(), key=lambda model: -model.target)):
        terms = [t for t in model.terms if kept_by_all(selection, t) and weakest.get(t, True)]
        if not terms:
            continue
        progress(f"Confirming the findings of variable {done + 1:,} of {len(models):,}")
        regression = model.regression()
        fit = regression.fit(model.coefficients)
        for term in terms:
            evidence = evidence_for(selection, model, regression, fit, term)
            if (so_far := weakest.get(term)) and large and evidence.clearly_significant:
                continue
            value = strength(np.array(evidence.corrected_g), np.array(evidence.df))
            if evidence.p_adjusted > selection.correction.alpha or value < max(
                waiting[v] for v in term
            ):
                weakest[term] = None
            elif so_far is None or evidence.corrected_g < so_far.corrected_g:
                weakest[term] = Finding.of(evidence, _abstention_note(selection, term))
    return filter(None, weakest.values())
