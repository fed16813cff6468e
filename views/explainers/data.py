"""The explanations of the Interactions page, and of Orders and models."""

import numpy as np
import pandas as pd

from .._engine import Decomposition, Interactions, LogLinearFit
from ..explainer import SUGIYAMA, Explainer, Step
from .typeset import number

LOG_LINEAR = Step(
    "Write the logarithm of each row's probability as a sum, with a term θ for each set of items"
    " that the row holds. This is a log-linear model, a member of the exponential family. ψ makes"
    " the probabilities add up to 1.",
    r"\log p(x) = \sum_{s \subseteq x} \theta(s) - \psi",
)
ODDS_RATIO = Step(
    "The odds of an event are its probability divided by that of its opposite. A pair's θ is the"
    " logarithm of the factor by which one item multiplies the odds of the other: the log odds"
    " ratio. At θ = 0 they do not interact.",
    r"\theta(\{a,b\}) = \log\frac{p(a, b)\;p(\text{neither})}"
    r"{p(a \text{ alone})\;p(b \text{ alone})}",
)


def findings(found: Interactions, selected: int | None) -> Explainer:
    """Explain the search, with the selected finding or else the strongest."""
    why = (
        "Most pairs of items seem related, because a few real links spread through the rest. The"
        " search keeps only the pairs and triples that the other items do not explain."
    )
    example = [Step(found.verdict)]
    if len(found):
        row = found.table.iloc[selected or 0]
        example = [
            Step(
                f"Take {' and '.join(row['items'])}. They are together in {row['count']:,.0f} rows,"
                f" where {row['expected']:,.1f} would be expected without a θ of their own.",
                rf"e^{{\theta}} = e^{{{number(row['theta'])}}} = {number(row['odds_ratio'])}",
            ),
            Step(
                "G measures how much worse the rows are explained without that θ. The adjusted"
                " p-value allows for all the pairs and triples that were tried.",
                rf"G = {number(row['g'])}, \qquad "
                rf"p_\text{{adjusted}} = {number(row['p_adjusted'])}",
            ),
        ]
    source = f"θ is that of {SUGIYAMA}, §3.1; the search among all items is our own"
    return Explainer(why, [LOG_LINEAR, ODDS_RATIO], example, source)


def poset(result: Decomposition, selected: int | None) -> Explainer:
    """Explain a poset from data, with the selected pattern or else the one of largest gain."""
    why = (
        "Twenty items have a million combinations, and most never occur. So keep only the patterns"
        " that are common enough, order them by inclusion, and work on that partially ordered set,"
        " or poset. θ and its test still work there."
    )
    idea = [
        Step(
            "A pattern is a row's exact set of items. It is kept if it makes up at least a share σ"
            " of the rows. One pattern lies below another if the other contains it.",
            r"S^+ = \{x : \mathrm{count}(x)/N \ge \sigma\}",
        ),
        Step(
            "log p of a pattern is the sum of θ over it and all below it. So its own θ is what is"
            " left of log p after those below it are subtracted.",
            r"\theta(x) = \log p(x) - \sum_{s < x} \theta(s)",
        ),
    ]
    table, example = result.table, []
    if table["gain"].notna().any():
        tested = selected is not None and not np.isnan(table["gain"].iloc[selected])
        row = table.iloc[selected if tested else table["gain"].argmax()]
        log_p = np.log(row["p"])
        example = [
            Step(
                f"The pattern {row['pattern']} makes up {row['count']:,.0f} of the {result.n:,}"
                " rows kept. Subtract the θ below it from its log p.",
                rf"\theta = {number(log_p)} - ({number(log_p - row['theta'])})"
                f" = {number(row['theta'])}",
            ),
            Step(
                "Its gain is the information lost by setting that θ to 0, and gives the test.",
                rf"G = 2N \cdot \text{{gain}} = 2 \cdot {result.n} \cdot {number(row['gain'])}"
                rf" = {number(row['g'])}",
            ),
        ]
    return Explainer(why, idea, example, f"{SUGIYAMA}, §3.1 and §2.4")


def orders(table: pd.DataFrame, n_rows: float) -> Explainer:
    """Explain the information by order, from `by_order`."""
    why = (
        "If pairs explain nearly all the dependence, a network of pairs is a fair picture of the"
        " data. If not, some three or more variables act together, and pairs will mislead."
    )
    idea = [
        LOG_LINEAR,
        Step(
            "Let R_k be the closest distribution to the data P that has no θ on sets of more than k"
            " variables. The KL divergence, which says how badly one distribution predicts"
            " another, then splits exactly into a gain for each order.",
            r"\mathrm{KL}[P, R_0] = \sum_k \mathrm{KL}[R_k, R_{k-1}]",
        ),
    ]
    example = [
        Step(
            f"Order {row.order} gains {row.gain:.4g} nats. It lowers the deviance, which is what is"
            f" left to explain, to {row.deviance:,.1f}.",
            rf"G = 2 \cdot {n_rows:.0f} \cdot {number(row.gain)} = {number(2 * n_rows * row.gain)}",
        )
        for row in table.iloc[1:4].itertuples()
    ]
    return Explainer(why, idea, example, f"{SUGIYAMA}, §2.2, eq. 10, on a complete hierarchy")


def model(fit: LogLinearFit) -> Explainer:
    """Explain a log-linear fit."""
    why = (
        "A model names the variables that may interact, and says that no others do. If it fits,"
        " its few terms are a complete account of the table."
    )
    deviance = Step(
        "The fit R sets every other θ to 0, and matches the data's counts for the terms that the"
        " model has. The deviance measures what is still amiss.",
        r"G^2 = 2 \sum \text{observed} \cdot \log\frac{\text{observed}}{\text{fitted}}"
        r" = 2N\,\mathrm{KL}[P, R]",
    )
    example = Step(
        f"This model holds {fit.df:,} θ at 0. Were it right, the deviance of a well-filled table"
        " would be about as large as that number.",
        rf"G^2 = 2 \cdot {fit.table.n:.0f} \cdot {number(fit.divergence)} = {number(fit.deviance)}",
    )
    return Explainer(why, [LOG_LINEAR, deviance], [example], f"{SUGIYAMA}, §2.1 and §2.4")
