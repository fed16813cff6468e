"""The explanation of Tilings: the 2×2 law, its sum, and the growth rule that follows from it."""

from .._engine import tiling_probability
from ..explainer import NAKANO, Explainer, Step
from .typeset import number

# One 2×2 tiling with each number of blocks.
EXAMPLES = ([[0, 0], [0, 0]], [[0, 0], [1, 1]], [[0, 1], [2, 2]], [[0, 1], [2, 3]])


def explain_tilings(p: float) -> Explainer:
    """Work through the 2×2 law, the paper's eq. 3.1, and one conditional probability."""
    one, two, three, four = (number(tiling_probability(tiling, p)) for tiling in EXAMPLES)
    return Explainer(
        "In a table of customers and products, some customers may agree about some products and"
        " differ about others. Blocks of any rectangular shape can describe that with few numbers."
        " To look for them, we first need a prior: a probability for every tiling.",
        [
            Step(
                "A 2×2 array has eight tilings. With q = p/(p² − p + 1), each gets a probability by"
                " its number of blocks.",
                r"\begin{aligned} P_1 &= p^2 & P_2 &= \tfrac12 p(1-p)(p+q) \\"
                r" P_3 &= \tfrac12 p(1-p)(2-p-q) \quad & P_4 &= (1-p)^3(1-q) \end{aligned}",
            ),
            Step(
                "In three of the eight, the two lower cells share a block. Those three add up to p,"
                " which is the probability for a 1×2 array. So deleting the top row does no harm."
                " This is called projectivity, and “Deleting a line” shows it.",
                r"P_1 + P_2 + P_3 = p^2 + p(1-p) = p",
            ),
            Step(
                "A larger array grows one cell at a time. The cell looks at its left, upper and"
                " diagonal neighbours, and follows the 2×2 probabilities, given those three.",
                r"\Pr(\text{new cell} \mid \text{three cells}) ="
                r" \frac{\Pr(\text{all four cells})}{\Pr(\text{three cells})}",
            ),
            Step(
                "A new last row or column never changes what is there. By Kolmogorov's extension"
                " theorem, all these finite tilings are therefore corners of one infinite random"
                " tiling. Deleting a middle row is another matter, as Pitfalls shows."
            ),
        ],
        [
            Step(
                f"At p = {p:g}, the eight probabilities add up to 1.",
                rf"{one} + 2 \times {two} + 4 \times {three} + {four} = 1",
            ),
            Step(
                "The three in which the lower cells share a block add up to p.",
                f"{one} + {two} + {three} = {number(p)}",
            ),
        ],
        f"{NAKANO}, §3.1, eq. 3.1 and Figures 3 and 4",
    )
