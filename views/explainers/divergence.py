"""The explanations of Divergence: one for each of its views."""

import numpy as np
import pandas as pd

from .._engine import Distribution, Potentials, Triangle
from ..explainer import SUGIYAMA, Explainer, Step
from .typeset import number, total

KL = Step(
    "The Kullback–Leibler divergence says how badly Q predicts draws from P. It is 0 only if Q = P."
    " It behaves like a squared distance, though swapping P and Q changes it.",
    r"\mathrm{KL}[P,Q] = \sum_x p(x) \log\frac{p(x)}{q(x)}",
)
MIXED = Step(
    "Choose a set I of elements. The θ on I and the η elsewhere fix a distribution, and are called"
    " its mixed coordinates. The mixed distribution R takes the θ from Q and the η from P.",
    r"\theta_R(x) = \theta_Q(x) \text{ for } x \in I, \qquad"
    r" \eta_R(x) = \eta_P(x) \text{ for } x \notin I",
)
GEODESICS = Step(
    "A geodesic is a straight line, and there are two kinds. The m-geodesic (mixture) averages"
    " probabilities, so it is straight in η. The e-geodesic (exponential) averages their"
    " logarithms, so it is straight in θ. As t goes from 0 to 1, the first leads from P to R, and"
    " the second from R to Q.",
    r"m_t(x) = (1-t)\,p(x) + t\,r(x), \qquad e_t(x) \propto r(x)^{1-t}\, q(x)^t",
)
WHY_SPLIT = (
    "Two groups can differ in how often things happen, or in how those things go together."
    " Pythagoras' theorem splits the whole difference into such parts with nothing left over, so"
    " each can be measured and tested alone."
)


def explain_triangle(p: Distribution, q: Distribution, triangle: Triangle) -> Explainer:
    """Work through Theorem 1."""
    theorem = Step(
        "Pythagoras' theorem says that the two legs, from P to R and from R to Q, add up to the"
        " whole.",
        r"\mathrm{KL}[P,Q] = \mathrm{KL}[P,R] + \mathrm{KL}[R,Q]",
    )
    proof = Step(
        "To see why, take the left side from the right, which leaves the sum below. Outside I its"
        " first bracket is 0, and on I its second is. That is the right angle at R.",
        r"\sum_{x \in S^+} \big(\eta_R(x) - \eta_P(x)\big)\big(\theta_R(x) - \theta_Q(x)\big) = 0",
    )
    with np.errstate(invalid="ignore"):
        terms = (p.values * (p.log_p - q.log_p))[p.values > 0]
    whole, first, second = map(number, (triangle.whole, triangle.first, triangle.second))
    example = [
        Step(
            "Each element adds p log(p/q), in nats.",
            rf"\mathrm{{KL}}[P,Q] = {total(terms)} = {whole}",
        ),
        Step(
            "R's probabilities, in the order of the table:", f"{total(triangle.mixed.values)} = 1"
        ),
        Step(
            "The same formula, from P to R and from R to Q, gives the two legs.",
            rf"\mathrm{{KL}}[P,R] + \mathrm{{KL}}[R,Q] = {first} + {second} = {whole}",
        ),
    ]
    source = f"{SUGIYAMA}, §2.2, Theorem 1 and Figure 3"
    return Explainer(WHY_SPLIT, [KL, MIXED, GEODESICS, theorem, proof], example, source)


def explain_chain(steps: pd.DataFrame, whole: float) -> Explainer:
    """Work through the table of `divergence_steps`, whose total is KL[P,Q] = `whole`."""
    chain = Step(
        "Let I grow from nothing to every element but ⊥, and call the mixed distributions on the"
        " way R₀ = P, R₁, …, Q. Pythagoras' theorem holds at each of them, so the steps add up.",
        r"\mathrm{KL}[P,Q] = \sum_{i=1}^{k} \mathrm{KL}[R_{i-1}, R_i]",
    )
    example = [
        Step(
            f"The first step, “{first.step}”, splits the whole into itself and what is left.",
            f"{number(whole)} = {number(first.divergence)} + {number(first.left)}",
        )
        for first in steps.head(1).itertuples()
    ]
    example.append(
        Step(
            "Splitting what is left in the same way gives all the steps.",
            f"{total(steps['divergence'])} = {number(whole)}",
        )
    )
    return Explainer(WHY_SPLIT, [KL, MIXED, chain], example, f"{SUGIYAMA}, §2.2, eq. 10")


def explain_elements(parts: pd.DataFrame) -> Explainer:
    """Work through the largest share in the table of `difference_by_element`."""
    x = int(parts["share"].to_numpy().argmax())
    p, q, share = (number(parts[name].iloc[x]) for name in ("p", "q", "share"))
    shares = Step(
        "Adding q − p to each term leaves the total as it is, and makes every term positive or 0.",
        r"\mathrm{KL}[P,Q] = \sum_x \Big(p(x) \log\frac{p(x)}{q(x)} - p(x) + q(x)\Big)",
    )
    origins = Step(
        "One θ that differs changes the probability of everything above it.",
        r"\log\frac{p(x)}{q(x)} = \sum_{s \le x} \big(\theta_P(s) - \theta_Q(s)\big)",
    )
    largest = Step(
        f"The largest share is that of {parts.index[x]}.",
        rf"{p} \log\frac{{{p}}}{{{q}}} - {p} + {q} = {share}",
    )
    return Explainer(
        "Where a difference shows is not always where it starts. Many probabilities can differ"
        " because one θ does.",
        [KL, shares, origins],
        [largest],
        f"{SUGIYAMA}, eqs. 3 and 7",
    )


def explain_duality(terms: Potentials) -> Explainer:
    """Work through the divergence as a gap between the two potentials."""
    idea = [
        Step(
            "ψ makes the probabilities add up to 1. As a function of θ it is convex, and its slopes"
            " are the η.",
            r"\psi(\theta) = -\log p(\bot), \qquad \partial\psi / \partial\theta(x) = \eta(x)",
        ),
        Step(
            "φ is minus the entropy. As a function of η it is convex, and its slopes are the θ.",
            r"\varphi(\eta) = \sum_x p(x) \log p(x), \qquad"
            r" \partial\varphi / \partial\eta(x) = \theta(x)",
        ),
        Step(
            "Each is the Legendre transform of the other: the expression below is never negative,"
            " and is 0 when Q = P. It is the divergence.",
            r"\mathrm{KL}[P,Q] = \psi(\theta_Q) + \varphi(\eta_P)"
            r" - \sum_{x \in S^+} \theta_Q(x)\,\eta_P(x)",
        ),
    ]
    parts = [terms.psi, terms.phi, -terms.product]
    example = Step(
        "Q's ψ, P's φ and the sum of products give the gap in both charts, in nats.",
        rf"\mathrm{{KL}}[P,Q] = {total(parts)} = {number(sum(parts))}",
    )
    return Explainer(
        "θ and η are not just two ways to list the same numbers. Each is the slope of a function of"
        " the other, and that is why they are orthogonal and why Pythagoras' theorem holds.",
        idea,
        [example],
        f"{SUGIYAMA}, §2.1, which names the Legendre transformation before eq. 6",
    )


def explain_orthogonality(p: Distribution) -> Explainer:
    """Work through the first row of eq. 6, at its first and its last column."""
    poset = p.poset
    by_theta = poset.zeta[[1]].toarray()[0] - p.eta.iloc[1]
    example = []
    for other in sorted({1, len(poset) - 1}):
        mobius = poset.mobius[:, [other]].toarray()[:, 0]
        terms = (by_theta * mobius)[mobius != 0]
        example.append(
            Step(
                f"For s = {poset.labels[1]} and s′ = {poset.labels[other]}, p(x) cancels, and"
                " each x adds (ζ(s, x) − η(s)) μ(x, s′).",
                f"{total(terms)} = {number(terms.sum())}",
            )
        )
    idea = [
        Step(
            "A score says how fast log p(x) changes with one coordinate, while the others of its"
            " kind stay fixed.",
            r"\frac{\partial \log p(x)}{\partial\theta(s)} = \zeta(s,x) - \eta(s), \qquad"
            r" \frac{\partial \log p(x)}{\partial\eta(s')} = \frac{\mu(x,s')}{p(x)}",
        ),
        Step(
            "Two directions are orthogonal if the product of their scores averages to 0 under P."
            " For a θ and an η, that average is 1 if s = s′ and otherwise 0.",
            r"\mathbb{E}\left[\frac{\partial \log p}{\partial\theta(s)}\,"
            r"\frac{\partial \log p}{\partial\eta(s')}\right] = \delta_{ss'}",
        ),
    ]
    return Explainer(
        "In a large sample, the error in one element's θ is uncorrelated with the error in"
        " another's η. So an interaction can be judged apart from how common its parts are.",
        idea,
        example,
        f"{SUGIYAMA}, §2.1, eq. 6",
    )
