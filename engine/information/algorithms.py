"""The paper's Algorithms 1 and 2 step by step, for the lesson. `mix` is the one for work."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from itertools import cycle, islice

import numpy as np

from .distribution import Distribution, kl
from .geometry import require_positive
from .mixing import mix, mix_one, upper_positions
from .projection import factorised

CLOSE = 1e-14  # a run has reached R when this little divergence is left
MAX_CYCLING_STEPS = 1_000
MAX_KEPT_VALUES = 15_000_000  # each step keeps a whole distribution


@dataclass(frozen=True)
class Step:
    """The state of an algorithm after one step."""

    r: Distribution
    element: int | None  # the position whose θ this step worked on
    remaining: float  # KL[R_i,R]
    bracket: tuple[float, float] | None = None  # on r(x), before this step


def bisection_steps(
    p: Distribution, q: Distribution, label: Hashable, most: int = 40
) -> list[Step]:
    """Run Algorithm 1, and return its steps.

    Each tries r(x) in mid-bracket, lets the down-set restore every other η, and compares θ(x).
    """
    require_positive(p, "The paper's algorithms")
    goal, x = mix(p, q, [label]), p.poset.position(label)
    mu = p.poset.mobius[:, [x]].toarray()[:, 0]
    low, high = -(p.values[mu > 0] / mu[mu > 0]).min(), (p.values[mu < 0] / -mu[mu < 0]).min()
    steps = [Step(p, None, kl(p, goal))]
    while len(steps) <= most and steps[-1].remaining > CLOSE:
        middle = (low + high) / 2
        r = Distribution(p.poset, p.values + middle * mu)
        steps.append(Step(r, x, kl(r, goal), (p.values[x] + low, p.values[x] + high)))
        low, high = (low, middle) if r.theta.iloc[x] > q.theta.iloc[x] else (middle, high)
    return steps


def cycling_steps(
    p: Distribution, q: Distribution, elements: Iterable[Hashable], most: int = MAX_CYCLING_STEPS
) -> list[Step]:
    """Run Algorithm 2, which is Algorithm 1 on each element of I in turn, and return its steps.

    It ends at R, or short of it after `most` steps (fewer on a large poset), or where a
    probability underflows. The last step's `remaining` tells which.
    """
    require_positive(p, "The paper's algorithms")
    chosen = upper_positions(p.poset, elements)
    goal = mix(p, q, p.poset.labels[chosen])
    steps = [Step(p, None, kl(p, goal))]
    for x in islice(cycle(chosen.tolist()), min(most, MAX_KEPT_VALUES // len(p.poset))):
        if steps[-1].remaining <= CLOSE or steps[-1].r.values.min() < 1e-150:
            break
        r = mix_one(steps[-1].r, x, float(q.theta.iloc[x]))
        steps.append(Step(r, x, kl(r, goal)))
    return steps


def newton_remaining(
    p: Distribution, q: Distribution, elements: Iterable[Hashable], most: int = 60
) -> list[float]:
    """Return KL[R_i,R] at each step of Newton's method, on the same unknowns and from P.

    The step solves (μ_Iᵀ diag(1/r) μ_I) t = θ_Q − θ_r on I, and is halved until it helps.
    """
    chosen = upper_positions(p.poset, elements)
    goal, columns = mix(p, q, p.poset.labels[chosen]), p.poset.mobius[:, chosen]
    r, remaining = p, [kl(p, goal)]
    while len(remaining) <= most and remaining[-1] > CLOSE:
        hessian = (columns.T / np.maximum(r.values, 1e-150) @ columns).toarray()
        move = columns @ factorised(hessian)(
            (q.theta.iloc[chosen] - r.theta.iloc[chosen]).to_numpy()
        )
        trials = (r.values + move / 2**halvings for halvings in range(60))
        positive = (Distribution(p.poset, trial) for trial in trials if trial.min() > 0)
        better = next((trial for trial in positive if kl(trial, goal) < remaining[-1]), None)
        if better is None:
            break
        r = better
        remaining.append(kl(r, goal))
    return remaining
