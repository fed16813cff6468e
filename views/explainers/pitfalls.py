"""The explanation of Pitfalls: the two properties, their theorems, and each view's example."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from .._engine import ArrayModel, Experiment, Law
from ..explainer import NAKANO, Explainer, Step
from ..sums import change_text
from .typeset import number, total

WHY = (
    "Your data is a sample of a larger table, in an arbitrary order. If a model's probabilities"
    " depend on that order, or on how many rows you did not collect, so will your conclusions."
)
IDEA = [
    Step(
        "A model's law is the probability that it gives to each partition y. It is exchangeable if"
        " reordering rows and columns never changes that probability.",
        r"\Pr(y) = \Pr(y \text{ reordered})",
    ),
    Step(
        "It is projective if a small partition is as likely as all the larger ones together that"
        " turn into it when the extra rows and columns are deleted.",
        r"\Pr\nolimits_{\text{small}}(y) ="
        r" \sum_{Y \text{ that turn into } y} \Pr\nolimits_{\text{large}}(Y)",
    ),
    Step(
        "Each property has its theorem. By Kolmogorov's extension theorem, projective laws of all"
        " sizes are parts of one law for an infinite array. By the representation theorems of de"
        " Finetti (for lists) and Aldous–Hoover (for arrays), an exchangeable infinite law can be"
        " made by letting rows and columns fall at random, as on the Arrays page."
    ),
    Step(
        "The first pitfall is to use the tiling process as it is. Its rule looks at neighbours, so"
        " it is not exchangeable, and only an outer row may be deleted. The tiling model repairs"
        " that with two infinite sticks. The second pitfall is to cut those sticks off at the"
        " array's size: the model stays exchangeable, but is no longer projective."
    ),
]


def explain_pitfalls(example: Sequence[Step] = ()) -> Explainer:
    """Explain the two properties, with a view's worked example."""
    return Explainer(WHY, IDEA, example, f"{NAKANO}, §2.1, §3.2, §4 and Figures 2 and 6")


def worked_experiment(found: Experiment) -> list[Step]:
    """Work through the sum in the picture, and the distance between the laws."""
    terms = np.sort(found.sources_of(found.witness).probabilities.astype(float))[::-1]
    changed, direct = (number(float(value)) for value in found.probabilities_of(found.witness))
    return [
        Step(
            f"If we {change_text(found)}, the partition in the picture has probability:",
            f"{total(terms)} = {changed}" if len(terms) > 1 else changed,
        ),
        Step("Drawn directly, it has probability:", direct),
        Step(
            "Half the sum of all such gaps is the total variation distance.",
            rf"\tfrac12 \sum_y \big|\Pr\nolimits_{{\text{{changed}}}}(y) -"
            rf" \Pr\nolimits_{{\text{{direct}}}}(y)\big| = {number(float(found.distance))}",
        ),
    ]


def worked_reach(support: Law) -> list[Step]:
    """Work out the share of the 3×3 partitions that a model can make."""
    possible, every = len(support.partitions), len(ArrayModel("tiling").reach(3, 3))
    return [
        Step(
            "The posterior, our belief after seeing data, is proportional to the prior times the"
            " likelihood. So what has prior probability 0 stays impossible, whatever the data. Of"
            " the 3×3 partitions into rectangles, this model allows:",
            rf"\frac{{{possible}}}{{{every}}} = {number(possible / every, 3)}",
        )
    ]


def worked_cut_off(two: Fraction, three: Fraction, infinite: Fraction) -> list[Step]:
    """Give the closed forms for two cells of a row on 2, 3 and infinitely many pieces."""
    return [
        Step(
            "On a stick of two pieces, two cells of a row share a block with probability:",
            r"T_2 = \frac{\beta^2 + 2\beta p + \beta + 2}{(\beta + 1)(\beta + 2)} = "
            + number(float(two)),
        ),
        Step(
            "Projectivity would need the same on three pieces, but there it is:",
            r"T_2 - \frac{2\beta^2 (1 - p)(\beta p + \beta + 2p + 1)}{(\beta + 1)^2 (\beta + 2)^2}"
            f" = {number(float(three))}",
        ),
        Step(
            "An infinite stick gives one answer for arrays of every size.",
            rf"\frac{{1}}{{1 + \beta(1 - p)}} = {number(float(infinite))}",
        ),
        Step(
            "The paper's Remark 4.1 reaches the same conclusion, but its two formulas are"
            " misprinted: at β = 1 and p = ½ they give 7/6 and 65/48, which are above 1."
        ),
    ]
