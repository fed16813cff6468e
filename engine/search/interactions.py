"""The search for interactions, and its result."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple, dataclass, field, fields
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ..compiled import always_compiled
from ..english import counted
from ..errors import InputError, require_choice
from ..io.read import as_patterns
from ..progress import Progress
from ..summary import Summarised
from . import coverage
from .confirm import Finding, confirm
from .explain import Explanation, explain_pair
from .sample import Sample
from .selection import Selection

LEAST_EFFORT = 1e-12  # enough for the first step of a search, and no more

# The work of one run, in the units of `Sample.work`. Larger files get more, so as to finish too.
LEAST_WORK, WORK_A_VALUE, WORK_A_VARIABLE = 2_500_000_000, 1_500, 600_000
SMALL_SAMPLE = 1_000  # stored values times variables; interpreting is then quicker than compiling
COLUMNS = (
    "items theta low high count expected g p_adjusted odds_ratio odds_low odds_high"
    " plain_odds_ratio note levels df rows"
)


@dataclass(frozen=True, eq=False)
class Interactions(Summarised):
    """What a search has found. See `find_interactions`.

    Attributes:
        table: a row for each finding, strongest first. docs/python.md describes the columns.
        searched: a sentence on what was tested, and given what.
        limits: sentences on what could not be tested, and what was recoded.
        stopped: a sentence on where the search stands; empty if it tried everything.
        effort: the effort with which a new search gives the same findings.
        can_continue: whether more effort could find more.

    Example:
        >>> from posetile.engine import find_interactions
        >>> found = find_interactions([["tea", "milk"]] * 40 + [["tea"], ["milk"]] * 10 + [[]] * 40)
        >>> len(found), found.stopped
        (1, '')

    Source: θ is that of Sugiyama, Nakahara and Tsuda (2016); docs/search.md has the method.
    """

    table: pd.DataFrame = field(repr=False)
    searched: str
    limits: tuple[str, ...] = field(repr=False)
    stopped: str
    effort: float
    can_continue: bool
    _search: "Search" = field(repr=False)

    def __len__(self) -> int:
        return len(self.table)

    @property
    def verdict(self) -> str:
        if not len(self) and self.stopped:
            return "Nothing has been found so far."
        if not len(self):
            return f"No interaction is significant at the {self._search.alpha:.0%} level."
        orders = self.table["items"].map(len)
        kinds = [
            counted(int(n), noun)
            for noun, n in (("pair", (orders == 2).sum()), ("triple", (orders == 3).sum()))
            if n
        ]
        *others, last = self.table["items"].iloc[0]
        first = self.table.iloc[0]
        word = "against" if len(others) == first["df"] == 1 and first["high"] < 0 else "with"
        verb = "is" if len(self) == 1 else "are"
        return (
            f"{' and '.join(kinds)} {verb} significant at the {self._search.alpha:.0%} level"
            f"{':' if len(self) == 1 else '; the strongest is'} {', '.join(others)} {word} {last}."
        )

    def describe(self) -> list[str]:
        """Say what was searched and found, and what could not be tested."""
        return [self.searched, self.verdict, *filter(None, [self.stopped]), *self.limits]

    @cached_property
    def columns(self) -> dict[str, tuple[str, ...]]:
        """Each variable's name, commonest first, with what `Patterns.select` needs to get it."""
        sample = self._search.selection.sample
        return {v.name: v.columns for v in [*sample.variables, *sample.chosen]}

    def explain(self, first: str, second: str) -> Explanation:
        """Say why a pair is or is not a finding, such as "explained by basket size"."""
        with self._search.working():
            return explain_pair(
                self._search.selection, list(self.table["items"]), str(first), str(second)
            )

    def flat_table(self) -> pd.DataFrame:
        """Return `table` with its items as text, for a spreadsheet."""
        return self.table.assign(
            items=pd.array([" + ".join(items) for items in self.table["items"]], dtype="str")
        )


class Search:
    """A search that can be run in parts, and asked for its findings at any point."""

    def __init__(
        self,
        patterns: Any,
        alpha: float = 0.05,
        max_order: int = 3,
        adjust: str | Sequence[str] | None = None,
        size: bool | None = None,
    ) -> None:
        if not isinstance(alpha, Real) or not 0 < alpha < 1:
            raise InputError(f"alpha is {alpha!r}. Give a level between 0 and 1, such as 0.05.")
        require_choice("max_order", max_order, (2, 3))
        require_choice("size", size, (None, True, False))
        names = [adjust] if isinstance(adjust, str | int) else adjust or ()
        sample = Sample(as_patterns(patterns), [str(name) for name in names])
        self.alpha: float = float(alpha)
        self.selection: Selection = Selection(sample, self.alpha, max_order, size)
        n_values, n_variables = len(sample.columns.rows), len(sample.variables)
        self._usual_work: int = (
            max(LEAST_WORK, WORK_A_VALUE * n_values) + WORK_A_VARIABLE * n_variables
        )
        self._large: bool = n_values * n_variables > SMALL_SAMPLE
        self._spent: int = 0
        self._lock: threading.RLock = threading.RLock()

    @contextmanager
    def working(self) -> Iterator[None]:
        """Let one thread work at a time, since the regressions share their scratch space."""
        with self._lock, always_compiled(when=self._large):
            yield

    def run(self, effort: float = 1, progress: Progress | None = None) -> None:
        """Go on until done, or until `effort` times the usual work is spent in all.

        `progress` is called between steps. If it raises, the search can be run again from there.
        """
        if not isinstance(effort, Real) or not effort > 0:
            raise InputError(f"effort is {effort!r}. Give a positive number; 1 is the usual work.")
        sample = self.selection.sample
        while not self.selection.finished and self._spent < effort * self._usual_work:
            with self.working():
                before = sample.work
                doing = next(self.selection.steps, "")
                self._spent += sample.work - before
            if progress and doing:
                progress(doing)

    @property
    def effort_spent(self) -> float:
        """The effort with which a new search would give the findings that this one has now."""
        return (self._spent - 0.5) / self._usual_work if self._spent else LEAST_EFFORT

    def result(self, progress: Progress | None = None) -> Interactions:
        """Confirm the terms that are kept so far, and return the findings."""
        selection = self.selection
        with self.working():
            findings = sorted(
                confirm(selection, progress or (lambda _: None)), key=lambda f: -f.strength
            )
            limits = (
                *coverage.due_to_size(selection),
                *coverage.untested(selection),
                *coverage.recoded(selection),
            )
            return Interactions(
                _table(findings),
                coverage.searched(selection),
                limits,
                coverage.stopped(selection),
                self.effort_spent,
                not selection.finished,
                self,
            )


def find_interactions(
    patterns: Any,
    alpha: float = 0.05,
    max_order: int = 3,
    *,
    adjust: str | Sequence[str] | None = None,
    size: bool | None = None,
    effort: float = 1,
    progress: Progress | None = None,
) -> Interactions:
    """Find the pairs and triples that interact, among all variables and from all rows.

    The model is log p(x) = Σ_{s ∈ B, s ≤ x} θ(s) + V(|x|) − ψ, where B is a small down-closed set
    and V absorbs the row's size. Each variable is regressed on the others, and a term is a finding
    if its G-test passes in the regression of every member.

    Args:
        patterns: from `read_patterns`, or anything that it reads. Incomplete rows are used too.
        alpha: the chance of any false finding, over all pairs and triples searched.
        max_order: 2 for pairs alone, or 3.
        adjust: one or more columns, such as a shop, to hold fixed in every test.
        size: whether to hold the row's size fixed. None decides from the data.
        effort: a multiple of the usual work, for a search that would stop early.
        progress: called with a few words on each step.

    Returns:
        The findings, with an account of what was searched.

    Example:
        >>> from posetile.engine import find_interactions
        >>> baskets = [["tea", "milk"]] * 40 + [["tea"], ["milk"]] * 10 + [[]] * 40
        >>> found = find_interactions(baskets).table
        >>> found["items"][0], round(float(found["odds_ratio"][0]))
        (('milk', 'tea'), 16)

    Source: θ is that of Sugiyama, Nakahara and Tsuda (2016); docs/search.md has the method.
    """
    search = Search(patterns, alpha, max_order, adjust, size)
    search.run(effort, progress)
    return search.result(progress)


def _table(findings: list[Finding]) -> pd.DataFrame:
    types = {
        part.name: part.type if part.type in (int, float, str) else object
        for part in fields(Finding)
    }
    table = pd.DataFrame(map(astuple, findings), columns=list(types)).astype(types)
    with np.errstate(over="ignore"):
        return table.assign(
            odds_ratio=np.exp(table["theta"]),
            odds_low=np.exp(table["low"]),
            odds_high=np.exp(table["high"]),
            plain_odds_ratio=np.exp(table["plain_theta"]),
        )[COLUMNS.split()]
