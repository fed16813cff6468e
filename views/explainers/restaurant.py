"""The explanations of Restaurant: the Chinese restaurant process, and stick-breaking."""

from .._engine import Stick, counted, expected_tables
from ..explainer import NAKANO, Explainer, Step
from .typeset import added, number

WHY = (
    "To find groups in data without fixing their number, we need a prior: a probability for every"
    " partition, that is, for every way to divide the items into groups. The Chinese restaurant"
    " process is the standard one. Its customers are the items, and its tables are the clusters."
)
STICK = Step(
    "Break a random share V off a stick of length 1, then a share of what is left, and so on for"
    " ever. Each share is drawn from the Beta(1, β) distribution. At β = 1 that is uniform, and a"
    " larger β favours smaller shares.",
    r"f(v) = \beta (1 - v)^{\beta - 1} \qquad s_k = V_k \prod_{l < k} (1 - V_l)",
)
DE_FINETTI = Step(
    "De Finetti's representation theorem says that an infinite sequence whose order does not"
    " matter can always be made in two stages: draw something hidden, and then draw the items"
    " independently. Here the hidden thing is the stick. Each customer lands at a uniform place U,"
    " and those on one piece share a table.",
    r"U_i \sim \text{Uniform}(0, 1) \qquad \Pr(\text{piece } k \mid \text{stick}) = s_k",
)
DIRICHLET = Step(
    "Give each piece a random value, such as the centre of a cluster. The values, weighted by the"
    " lengths, form a random distribution, which is called a Dirichlet process."
)


def explain_restaurant(n: int, beta: float) -> Explainer:
    """Work out the next customer's chance of a new table, and the mean number of tables."""
    b = number(beta)
    terms = added(rf"\frac{{{b}}}{{{number(beta + i)}}}" for i in range(min(n, 7)))
    return Explainer(
        WHY,
        [
            Step(
                "When n customers are seated, nₖ of them at table k, the next one chooses as"
                " follows. The number β is called the concentration.",
                r"\Pr(\text{table } k) = \frac{n_k}{n + \beta} \qquad"
                r" \Pr(\text{new table}) = \frac{\beta}{n + \beta}",
            ),
            Step(
                "Multiplying these gives the probability of a seating at K tables. It depends on"
                " the tables' sizes, and not on who came first, so the process is exchangeable.",
                r"\Pr(\text{seating}) = \frac{\beta^K \prod_k (n_k - 1)!}"
                r"{\beta (\beta + 1) \cdots (\beta + n - 1)}",
            ),
            STICK,
            DE_FINETTI,
            Step(
                "Someone who sees who sits where, but not the stick, has to average over all"
                " sticks, and gets exactly the restaurant's rule. That is why the percentages in"
                " the two pictures differ at first, and agree more and more as customers arrive."
            ),
            DIRICHLET,
        ],
        [
            Step(
                f"After {counted(n, 'customer')}, the next one opens a table with probability:",
                rf"\frac{{{b}}}{{{n} + {b}}} = {number(beta / (n + beta), 3)}",
            ),
            Step(
                "Adding that chance over the customers gives the mean number of tables. In a large"
                " restaurant it grows only like β log n.",
                f"{terms} = {number(expected_tables(n, beta)[-1], 3)}",
            ),
        ],
        f"{NAKANO}, §2.1 and §2.2",
    )


def explain_stick(stick: Stick, beta: float) -> Explainer:
    """Work out the lengths of the first pieces from their shares."""
    example = [
        Step(
            "The mean share is:",
            rf"\mathrm{{E}}[V] = \frac{{1}}{{1 + {number(beta)}}} = {number(1 / (1 + beta), 3)}",
        )
    ]
    shares = [number(share, 3) for share in stick.shares[:3]]
    for k, share in enumerate(shares):
        left = "".join(rf" \times (1 - {before})" for before in shares[:k])
        product = f"{share}{left} = " if k else ""
        length = number(stick.lengths[k], 3)
        example.append(Step(f"Piece {k + 1} has length:", f"s_{k + 1} = {product}{length}"))
    retrospective = Step(
        "A computer cannot break for ever. The retrospective method drops the customers first, and"
        " breaks only until the furthest is covered, which is exact. Stopping after a fixed number"
        " d of pieces is not."
    )
    return Explainer(
        WHY + " Stick-breaking gives the same partitions, and shows each cluster's true weight.",
        [STICK, DE_FINETTI, retrospective, DIRICHLET],
        example,
        f"{NAKANO}, §2.2, eq. 2.3 and Figure 1",
    )
