"""The order in which a search works: strongest first, pairs before triples, then size or not."""

import heapq
import math
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from .loadings import Loadings
from .neighbourhood import Neighbourhood
from .nonlinear import find_nonlinear_pairs
from .sample import Sample, Term
from .screen import PairScreen, TripleScreen
from .significance import Correction
from .variables import Kind

# With fewer variables, size is no more than their links. A till has a size by its nature.
LEAST_FOR_SIZE, LEAST_IN_A_TILL = 7, 4
BEND_SHARE = 0.1  # of a pair's level, so that trying a second shape adds few false findings
FEW = 24  # among this many variables or fewer, size may stand in for real interactions

Models = dict[int, Neighbourhood]


class Selection:
    """Every variable's neighbourhood. `steps` improves them one at a time, and may be paused."""

    def __init__(self, sample: Sample, alpha: float, max_order: int, size: bool | None) -> None:
        self.sample, self.size = sample, size
        n = len(sample.variables)
        self.correction = Correction(alpha, n * (n - 1) // 2, 0, max_order > 2 and n > 2)
        patterns = sample.patterns
        till = patterns.reading.has_baskets or patterns.records.lacks_empty_rows
        least = LEAST_IN_A_TILL if till or size else LEAST_FOR_SIZE
        self.by_size = {
            kind: size is not False and sum(v.testable for v in found) >= least
            for kind, found in sample.of_kind.items()
        }
        self.models: Models = {v: self._new(v) for v in range(n if n > 1 else 0)}
        self.triples: TripleScreen | None = None
        self.due_to_size: list[Term] = []  # pairs that a search without size kept, in vain
        self.loadings = Loadings(sample)
        self.driven_by_size = False  # whether a search without size found links without end
        self._nonlinear: dict[Term, tuple[int, float]] = {}
        self.finished = False
        self.steps = self._steps()

    @cached_property
    def pairs(self) -> PairScreen:
        return PairScreen(self.sample)

    def _new(self, v: int, by_size: bool = True) -> Neighbourhood:
        kind = self.sample.variables[v].kind
        strata = self.sample.strata(kind, by_size and self.by_size[kind])
        return Neighbourhood(self.sample, self.correction, strata, v)

    def _steps(self) -> Iterator[str]:
        """Run the search a step at a time, and yield what is being done."""
        if self.models:
            level = BEND_SHARE * self.correction.alpha / self.correction.factor(2)
            self._nonlinear = find_nonlinear_pairs(self.sample, self.pairs, level)
            self.sample.by_level = {pair: scale for pair, (scale, _) in self._nonlinear.items()}
        yield from self._settle(self.models, None)
        if self.correction.with_triples:
            yield "Counting frequent pairs"
            self.triples = TripleScreen(self.sample)
            self.correction.n_triples = self.triples.n_triples
            yield from self._settle(self.models, self.triples)
        for kind in Kind:
            if self.size is None and self.by_size[kind] and self._are_few(kind):
                yield from self._try_without_size(kind)
        yield from self._settle(self.models, self.triples)
        self.finished = True

    def _are_few(self, kind: Kind) -> bool:
        """Return whether a kind has few variables. In (Σ n)²/Σ n², rare ones count for little."""
        stored = np.array([v.counts[1:].sum() for v in self.sample.of_kind[kind]], float)
        return bool(stored.sum() ** 2 <= FEW * (stored**2).sum())

    def _try_without_size(self, kind: Kind) -> Iterator[str]:
        """Search again without size, and keep the better penalised likelihood.

        Where size does drive the data, everything becomes a neighbour, so the work is bounded.
        """
        members = [v for v in self.models if self.sample.variables[v].kind is kind]
        rivals = {v: self._new(v, by_size=False) for v in members}
        limit = 2 * self.sample.work + 20_000_000
        for _ in self._settle(rivals, self.triples):
            yield f"Checking whether the row's {kind.value} matters"
            if self.sample.work > limit:
                break
        without, given = (
            sum(models[v].penalised_deviance for v in members) for models in (rivals, self.models)
        )
        # Size is one more idea, so it has to earn as much as one pair does in its two regressions.
        if without < given + self.correction.critical(2):
            self.models |= rivals
            self.by_size[kind] = False
        elif self.sample.work > limit:
            self.driven_by_size = True
        else:
            kept = Counter(
                term for model in rivals.values() for term in model.terms if len(term) == 2
            )
            self.due_to_size += [pair for pair, n in kept.items() if n == 2]

    def _settle(self, models: Models, triples: TripleScreen | None) -> Iterator[str]:
        """Work on the variable with the strongest waiting term, until none has any."""
        for pair, (_, value) in self._nonlinear.items():  # a screen by scores would miss these
            for v in filter(models.__contains__, pair):
                models[v].offer(pair, value)
        for model in models.values():
            for term in model.terms:
                for v in filter(models.__contains__, term):
                    models[v].offer(term, self.correction.critical(len(term)))

        def due(model: Neighbourhood) -> bool:
            unscreened = (
                triples is not None
                and not model.triples_screened
                and model.target < triples.n_variables
            )
            return not (model.full or model.wide) and (model.strongest_waiting > 0 or unscreened)

        queue = sorted((-model.strongest_waiting, v) for v, model in models.items() if due(model))
        while queue:
            priority, v = heapq.heappop(queue)
            model = models[v]
            if not due(model) or -priority != model.strongest_waiting:
                continue  # a newer entry stands for it
            changed = {v}
            for term, value in model.step(self.pairs, triples).items():
                changed |= {u for u in term if u in models and models[u].offer(term, value)}
            for u in changed:
                heapq.heappush(queue, (-models[u].strongest_waiting, u))
            if math.isinf(priority):
                yield f"Screening variable {v + 1:,} of {len(models):,}"
            elif priority:
                yield f"Testing {'triples' if triples else 'pairs'} with G near {-priority:,.0f}"
            else:
                yield f"Screening triples for variable {v + 1:,} of {len(models):,}"
