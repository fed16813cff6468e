"""The explanations of False findings."""

import pandas as pd
from scipy.special import chdtri

from .._engine import LEVEL
from ..explainer import SUGIYAMA, Explainer, Step
from ..numerals import number_text

WHY = (
    "A list of findings is worth only as much as the rule that made it. A loose rule fills the"
    " list with accidents, and a strict one leaves it empty. Simulation shows both faults, because"
    " there we know the truth."
)
G_TEST = Step(
    "To test a θ, set it to 0 and see how much worse the N rows are explained. If θ really is 0,"
    " this statistic G follows a χ² law, whose degrees of freedom are the number of θ set to 0.",
    r"G = 2N\,\mathrm{KL}[P, R] \sim \chi^2_{\mathrm{df}}",
)
BONFERRONI = Step(
    "Among m tests some succeed by luck, so each p-value is multiplied by m before it is compared"
    " with 5%. This is Bonferroni's correction.",
    r"m \cdot p \le 0.05",
)


def poset_rules(false: pd.DataFrame, found: pd.DataFrame) -> Explainer:
    """Explain the rules for a poset, from `false_findings` and `planted_findings`."""
    pooling = Step(
        "A pair's θ holds p(⊥). So whatever is added to ⊥ raises the θ of every pair.",
        r"\theta(\{a,b\}) = \log\frac{p(\{a,b\})\,p(\bot)}{p(\{a\})\,p(\{b\})}",
    )
    example = [
        Step(
            f"{whose} reported a false interaction in {(false[rule] > 0).sum()} of {len(false)}"
            f" data sets of independent items, and found the planted pair in {found[rule].sum()} of"
            f" {len(found)}."
        )
        for rule, whose in (
            ("default", "Posetile's rules"),
            ("paper", "The paper's rules together"),
        )
    ]
    return Explainer(WHY, [G_TEST, BONFERRONI, pooling], example, f"{SUGIYAMA}, §2.4 and §3.1")


def degrees_of_freedom(found: pd.Series) -> Explainer:
    """Explain the two tests, from `rejection_rates`."""
    example = [
        Step(
            f"With {df} degree{'s' * (df > 1)} of freedom, G must pass this value. It did so in"
            f" {found[rule]:.0%} of the data sets.",
            rf"G > {chdtri(df, LEVEL):.2f}",
        )
        for rule, df in (("default", 1), ("paper", 7))
    ]
    return Explainer(WHY, [G_TEST], example, f"{SUGIYAMA}, §2.4")


def trap(name: str, means: pd.DataFrame) -> Explainer:
    """Explain a trap, from `trap_findings`."""
    cause = "the basket's size" if name == "size" else "the items between them"
    idea = [
        Step(
            f"Two items can meet often because both depend on a third thing, here {cause}. Such a"
            " common cause is called a confounder. A pair's own 2×2 table cannot tell it from an"
            " interaction."
        ),
        Step(
            "The search asks whether one item changes the odds of another among rows that are alike"
            " in everything else: the other items, and their number k.",
            r"\log\frac{P(i \mid \text{the rest})}{P(\text{not } i \mid \text{the rest})}"
            r" = \theta(\{i\}) + \sum_{j \text{ in the row}} \theta(\{i,j\}) + V(k+1) - V(k)",
        ),
    ]
    false = means["false"].map(number_text)
    example = Step(
        f"Testing pairs alone gave {false['alone']} false pairs in a data set, on average. The"
        f" search gave {false['search']}, and found {means['found']['search']:.0%} of the real"
        " ones."
    )
    return Explainer(WHY, idea, [example], f"θ is that of {SUGIYAMA}, §3.1; the search is our own")
