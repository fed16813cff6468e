"""Why a pair is or is not a finding: what must be given before its link fades."""

import math
from dataclasses import dataclass, replace

import pandas as pd

from ..english import counted, listed
from ..errors import InputError
from ..summary import Summarised
from .confirm import evidence_for
from .evidence import Evidence
from .neighbourhood import Neighbourhood
from .regression import Regression
from .sample import Sample, Term
from .selection import Selection
from .strata import Strata
from .variables import MIN_COUNT, Kind, Variable

MOST_TRIED = 12  # neighbours, in the search for those that explain a pair
NOMINAL_G = 3.84  # significant at 5% for one test


@dataclass(frozen=True, eq=False)
class Explanation(Summarised):
    """Why a pair is or is not a finding.

    `reason` is a phrase such as "explained by yogurt". `steps` has the pair's test with more and
    more given: nothing, the adjusted column, the row's size, and other variables.
    """

    items: tuple[str, str]
    reason: str
    steps: pd.DataFrame

    def describe(self) -> list[str]:
        """Name the pair and the reason."""
        return [str(self)]

    def _summary_table(self) -> pd.DataFrame:
        return self.steps

    def __str__(self) -> str:
        return f"{self.items[0]} and {self.items[1]}: {self.reason}."


def explain_pair(
    selection: Selection, findings: list[tuple[str, ...]], first: str, second: str
) -> Explanation:
    """Test a pair alone, and then given more and more, until its link is no longer significant."""
    sample = selection.sample
    members = [_variable_named(sample, name) for name in (first, second)]
    names = (members[0].name, members[1].name)
    if members[0] is members[1]:
        raise InputError(f"Both are {names[0]}. Choose two different variables.")
    if rare := [v.name for v in members if not v.testable]:
        reason = f"too rare to test, since {rare[0]} varies in fewer than {MIN_COUNT} rows"
        return Explanation(names, reason, _table([]))

    term = tuple(sorted(sample.variables.index(v) for v in members))
    models = [selection.models[v] for v in term if not selection.models[v].wide]
    if not models or not models[0].testable(term):
        return Explanation(names, "not tested, since they have too many levels", _table([]))
    final = min(
        (_in_full_model(selection, model, term) for model in models), key=lambda e: e.corrected_g
    )
    model, kind = final.model, sample.variables[final.model.target].kind
    steps = [("nothing", _given(model, sample.one_stratum, term, []))]
    if kind is Kind.ITEM and sample.sizes[kind].min() > 0 and not selection.by_size[kind]:
        steps.append(
            ("the lack of empty rows", _given(model, sample.strata(kind, False, False), term, []))
        )
    if sample.adjust:
        steps.append((listed(sample.adjust), _given(model, sample.strata(kind, False), term, [])))
    if selection.by_size[kind]:
        steps.append((size_name(sample, kind), _given(model, model.strata, term, [])))
    alpha = selection.correction.alpha
    if steps[-1][1].p_adjusted <= alpha < final.p_adjusted:
        steps += _explaining_neighbours(model, term, alpha)
    steps.append(("all other variables", final))

    reason = (
        "a finding"
        if set(names) in map(set, findings)
        else _reason(steps, alpha, selection.correction.critical(2))
    )
    triples = [items for items in findings if len(items) == 3 and set(names) < set(items)]
    if triples:
        thirds = listed([name for items in triples for name in items if name not in names], 3)
        reason += (
            f"; {'its strength' if reason == 'a finding' else 'but their link'} depends on {thirds}"
        )
    return Explanation(names, reason, _table(steps))


def size_name(sample: Sample, kind: Kind) -> str:
    """Return what to call the row's size, such as "basket size"."""
    baskets = kind is Kind.ITEM and sample.patterns.reading.has_baskets
    return "basket size" if baskets else f"the row's {kind.value}"


def _reason(steps: list[tuple[str, Evidence]], alpha: float, critical: float) -> str:
    plain, final = steps[0][1], steps[-1][1]
    if final.p_adjusted <= alpha:
        return "significant when tested by itself, though the search did not keep it"
    if replace(final, from_size=0.0).p_adjusted <= alpha:
        return (
            f"explained by {size_name(final.sample, Kind.ITEM)}, which some items follow more"
            " closely than others"
        )
    passed = [k for k, (_, evidence) in enumerate(steps) if evidence.p_adjusted <= alpha]
    if passed:
        return f"explained by {steps[passed[-1] + 1][0]}"
    count, expected = final.counts
    if final.df == 1 and count <= expected < critical / 2:
        return (
            f"too rare to tell: they meet in {counted(count, 'row')}, and only {expected:.2g} are"
            " expected"
        )
    if final.corrected_g > NOMINAL_G * final.df:
        tests = final.model.correction.n_pairs
        return f"too weak to stand out from chance among {counted(tests, 'pair')}"
    if plain.corrected_g > NOMINAL_G * plain.df:
        faded = next(
            name for name, evidence in steps if evidence.corrected_g <= NOMINAL_G * final.df
        )
        return f"a weak link, explained by {faded}"
    return "no sign of a link"


def _variable_named(sample: Sample, name: str) -> Variable:
    column = (
        sample.patterns.select([name]).items[0].variable
        if name not in {v.name for v in sample.chosen}
        else name
    )
    for variable in sample.chosen:
        if column == variable.name or column in variable.columns:
            return variable
    raise InputError(
        f"{name} was not searched. Choose from: {listed([v.name for v in sample.chosen], 12)}."
    )


def _in_full_model(selection: Selection, model: Neighbourhood, term: Term) -> Evidence:
    regression = model.regression([term])
    return evidence_for(selection, model, regression, regression.fit(model.coefficients), term)


def _given(model: Neighbourhood, strata: Strata, term: Term, given: list[int]) -> Evidence:
    terms = [term, *((min(v, model.target), max(v, model.target)) for v in given)]
    regression = Regression(model.sample, strata, model.target, terms)
    known = tuple(v for v in regression.slot if v != model.target)
    return Evidence(model, regression, term, regression.fit({}, complete_in=known), (), known)


def _explaining_neighbours(
    model: Neighbourhood, term: Term, alpha: float
) -> list[tuple[str, Evidence]]:
    """Return the fewest neighbours, best first, given which the pair is not significant."""
    others = sorted(
        model.neighbours - set(term), key=lambda v: _given(model, model.strata, term, [v]).g
    )
    for n in range(1, min(len(others), MOST_TRIED) + 1):
        evidence = _given(model, model.strata, term, others[:n])
        if evidence.p_adjusted > alpha:
            return [(listed([model.sample.variables[v].name for v in others[:n]], 4), evidence)]
    return []


def _table(steps: list[tuple[str, Evidence]]) -> pd.DataFrame:
    rows = []
    for given, evidence in steps:
        # Categories are compared at the levels that stand out in the plain table.
        told = evidence.at(steps[0][1].levels)
        estimate, (count, expected) = told.estimate(), told.counts
        rows.append(
            (
                given,
                estimate.theta,
                estimate.low,
                estimate.high,
                math.exp(estimate.theta),
                count,
                expected,
                evidence.g,
                evidence.p_adjusted,
            )
        )
    return pd.DataFrame(
        rows,
        columns=[
            "given",
            "theta",
            "low",
            "high",
            "odds_ratio",
            "count",
            "expected",
            "g",
            "p_adjusted",
        ],
    )
