"""The explanation of Algorithms: how the mixed distribution is found."""

from collections.abc import Hashable

from .._engine import Distribution, Triangle, mix
from ..explainer import SUGIYAMA, Explainer, Step
from .divergence import MIXED
from .typeset import number

WHY = (
    "Every split and test on these pages needs the mixed distribution R, and in general no formula"
    " gives it. The paper finds it one element at a time, and each step touches only what lies"
    " below that element."
)
IDEA = [
    MIXED,
    Step(
        "Algorithm 1 takes one element x. There is only one way to add t to its probability and"
        " keep every other η: the Möbius function μ says what each element below x must get.",
        r"r(s) = p(s) + t\,\mu(s,x)",
    ),
    Step(
        "θ(x) rises with t. Bisection tries the middle of the possible range of t, keeps the half"
        " that holds the answer, and repeats.",
        r"\sum_{s \le x} \mu(s,x) \log r(s) = \theta_Q(x)",
    ),
    Step(
        "Algorithm 2 does this for each element of I in turn. A step disturbs the other θ, but by"
        " Pythagoras' theorem it always ends closer to R.",
        r"\mathrm{KL}[R_{i+1},R] = \mathrm{KL}[R_i,R] - \mathrm{KL}[R_i,R_{i+1}]",
    ),
]


def explain(p: Distribution, q: Distribution, chosen: list[Hashable]) -> Explainer:
    """Work through Algorithm 1 on the lowest of `chosen`, which is Algorithm 2's first step."""
    x = int(p.poset.positions(chosen).min())
    label = p.poset.labels[x]
    step = Triangle.of(p, mix(p, q, chosen), [label])
    before, after = p.values[x], step.mixed.values[x]
    example = [
        Step(
            f"Take x = {label}. Its θ must change from P's value to Q's.",
            rf"\theta_P(x) = {number(p.theta.iloc[x])}, \qquad"
            rf" \theta_Q(x) = {number(q.theta.iloc[x])}",
        ),
        Step(
            "Bisection finds how much probability to add to x.",
            rf"t = r(x) - p(x) = {number(after)} - {number(before)} = {number(after - before)}",
        ),
        Step(
            "That step leaves this much divergence from R, in nats.",
            rf"\mathrm{{KL}}[R_1,R] = {number(step.whole)} - {number(step.first)}"
            rf" = {number(step.second)}",
        ),
    ]
    return Explainer(WHY, IDEA, example, f"{SUGIYAMA}, §2.3, Algorithms 1 and 2, and Lemma 1")
