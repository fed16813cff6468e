"""The explanations of Entropy: its split along a chain, and the test of one set."""

import numpy as np
import pandas as pd

from .._engine import Distribution, KnockDown
from ..entropy import UNITS
from ..explainer import SUGIYAMA, Explainer, Step
from .typeset import added, number, total

ENTROPY = Step(
    "Entropy measures how uncertain one draw from P is. It is largest, log|S|, for the uniform"
    " distribution U, whose θ are all 0. The shortfall is the Kullback–Leibler divergence from P"
    " to U. Natural logarithms give nats, and one bit is 0.693 nats.",
    r"H(P) = -\sum_x p(x) \log p(x) = \log|S| - \mathrm{KL}[P,U]",
)


def explain_chain(p: Distribution, steps: pd.DataFrame, unit: str) -> Explainer:
    """Work through the table of `entropy_steps`, in `bits` or `nats`."""
    scale = UNITS[unit]
    log = r"\log_2" if unit == "bits" else r"\log"
    top, end = number(np.log(len(p.poset)) / scale), number(p.entropy / scale)
    terms = added(f"{number(value)} {log} {number(value)}" for value in p.values[p.values > 0][:2])
    more = r" + \dots" * int((p.values > 0).sum() > 2)
    return Explainer(
        "Entropy says how unpredictable something is, but not why it is no more so. Splitting it"
        " shows how much of the predictability comes from single events, how much from pairs, and"
        " how much from larger combinations.",
        [
            ENTROPY,
            Step(
                "Start from R₀ = U, and take the elements group by group. Rᵢ has P's η on the first"
                " i groups, and θ = 0 on the rest. The last Rᵢ is P, and the steps add up.",
                r"H(P) = \log|S| - \sum_i \mathrm{KL}[R_i, R_{i-1}]",
            ),
        ],
        [
            Step(
                f"With all {len(p.poset):,} elements equally likely, the entropy in {unit} is:",
                rf"{log} {number(len(p.poset))} = {top}",
            ),
            Step("P's own entropy is:", f"H(P) = -({terms}{more}) = {end}"),
            Step(
                "The steps in the chart account for the difference exactly.",
                f"{top} - ({total(steps['divergence'] / scale)}) = {end}",
            ),
        ],
        f"{SUGIYAMA}, §2.2, eq. 10 and the decomposition of entropy after it",
    )


def explain_set(test: KnockDown, n: int) -> Explainer:
    """Work through the G-test of a set, for a sample of n."""
    return Explainer(
        "A θ that is estimated from a sample is never exactly 0. To tell an interaction from"
        " chance, ask how much worse the data is described without it, and whether luck alone would"
        " often do as much.",
        [
            ENTROPY,
            Step(
                "R has θ = 0 on the set I, and P's η elsewhere. Of all distributions with θ = 0 on"
                " I, it is the closest to P. The information gain of I is what R loses.",
                r"\text{gain} = \mathrm{KL}[P,R] = \sum_x p(x) \log\frac{p(x)}{r(x)}",
            ),
            Step(
                "If those θ are truly 0 and the sample size N is large, G follows a χ² distribution"
                " with one degree of freedom for each element of I. (The paper has |S| − 1, which"
                " misses real effects.)",
                r"G = 2N \cdot \mathrm{KL}[P,R]",
            ),
        ],
        [
            Step(
                f"The gain is in nats, and N is {n:,}.",
                rf"G = 2 \times {number(n)} \times {number(test.gain)} = {number(test.g(n))}",
            ),
            Step(
                "The p-value is the chance of so large a G if every θ on I were 0.",
                rf"\Pr(\chi^2_{{{test.df}}} \ge {number(test.g(n))}) "
                + (
                    "< 10^{-300}"
                    if test.p_value(n) < 1e-300
                    else f"= {number(test.p_value(n), 3, 0.0)}"
                ),
            ),
        ],
        f"{SUGIYAMA}, §2.2 and §2.4",
    )
