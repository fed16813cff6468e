"""The explanation of Draw: a distribution's three sets of coordinates."""

import numpy as np

from .._engine import Distribution
from ..explainer import SUGIYAMA, Explainer, Step
from ..two_by_two import is_diamond
from .typeset import added, number, total

WHY = (
    "Do two genes, symptoms or purchases go together more often than each one's own frequency"
    " explains? Probabilities alone mix the two things up. η says how often a combination occurs,"
    " and θ says what it adds beyond its parts. Both work even when some combinations never occur."
)
IDEA = [
    Step(
        "A poset (partially ordered set) S says of some pairs that one lies below the other, s ≤ x."
        " Its least element is ⊥, and S⁺ is the rest. η(x) is the probability of x or anything"
        " above it, and the θ of x and everything below it add up to log p(x).",
        r"\eta(x) = \sum_{s \ge x} p(s), \qquad \log p(x) = \sum_{s \le x} \theta(s)",
    ),
    Step(
        "The Möbius function μ undoes both sums. It starts from μ(s, s) = 1, and each further value"
        " makes the sum from s up to x zero.",
        r"\mu(s,x) = -\sum_{s \le t < x} \mu(s,t), \qquad"
        r" \theta(x) = \sum_{s \le x} \mu(s,x) \log p(s)",
    ),
    Step(
        "This is an exponential family: log p is linear in the natural parameters θ. ζ(s, x) is 1"
        " where s ≤ x and otherwise 0, and ψ makes the probabilities add up to 1.",
        r"p(x) = \exp\Big(\sum_{s \in S^+} \theta(s)\,\zeta(s,x) - \psi\Big), \qquad"
        r" \psi = -\log p(\bot)",
    ),
]
SOURCE = f"{SUGIYAMA}, §2 and §2.1, eqs. 1 to 5, and Figures 1 and 2"


def explain(p: Distribution | None, selected: int | None) -> Explainer:
    """Work out η and θ of the selected position, or else of the last."""
    if p is None:
        return Explainer(WHY, IDEA, [], SOURCE)
    poset = p.poset
    x = len(poset) - 1 if selected is None else selected
    mobius = poset.mobius[:, [x]].toarray()[:, 0]
    logs = [
        {1: "", -1: "-"}.get(int(mobius[s]), number(mobius[s])) + rf"\log {number(p.values[s])}"
        for s in np.flatnonzero(mobius)[::-1]
    ]
    above = p.values[poset.above(x)]
    summed = f"{total(above)} = " if len(above) > 1 else ""
    example = [
        Step(
            f"Take x = {poset.labels[x]}. Add the probabilities of x and everything above it.",
            rf"\eta(x) = {summed}{number(p.eta.iloc[x])}",
        ),
        Step(
            "Add the log probabilities of x and everything below it, each times its μ.",
            rf"\theta(x) = {added(logs)} = {number(p.theta.iloc[x])}",
        ),
        Step(
            f"The least element, {poset.bottom}, gives ψ.",
            rf"\psi = -\log {number(p.values[0])} = {number(-p.log_p[0])}",
        ),
    ]
    if is_diamond(poset):
        neither, first, second, both = map(number, p.values)
        example.append(
            Step(
                "A diamond is a 2×2 table, and θ of its top is the table's log odds ratio. It is 0"
                " exactly when rows and columns are independent.",
                rf"\theta(\top) = \log\frac{{{both} \times {neither}}}{{{first} \times {second}}}"
                rf" = {number(p.theta.iloc[3])}",
            )
        )
    return Explainer(WHY, IDEA, example, SOURCE)
