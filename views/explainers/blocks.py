"""The explanation of Blocks of a matrix: prior, likelihood and posterior, on the fit in view."""

import numpy as np
from scipy.special import comb

from .._engine import Arrangement, BlockFit, LabelComparison, counted
from ..explainer import NAKANO, Explainer, Step
from .typeset import number

WHY = (
    "Animals and their features, customers and their purchases, people and their friends: much data"
    " is a matrix whose rows and columns come in no useful order. Clustering both at once shows"
    " which kinds of row go with which kinds of column, and predicts the cells that are missing."
)
IDEA = [
    Step(
        "The prior is what we assume before we see the data. The infinite relational model (IRM)"
        " seats the rows in one Chinese restaurant and the columns in another, and each table is a"
        " cluster, or group. Any number K of groups is possible, of sizes n₁, n₂, and so on, but"
        " few are likelier than many. The Mondrian and tiling priors also let a block span"
        " several groups.",
        r"\text{prior of one side} \propto \beta^K \prod_k (n_k - 1)!",
    ),
    Step(
        "The likelihood is the probability of the cells, given the blocks. In a matrix of 0s and"
        " 1s, each block is a coin with an unknown chance r of a 1, over which we average. A block"
        " scores well if its cells are nearly all alike.",
        r"m(\text{block}) = \int_0^1 r^{\text{ones}} (1 - r)^{\text{zeros}}\, p(r)\, dr",
    ),
    Step(
        "The posterior is what we believe after we have seen the data. By Bayes' rule, one more"
        " group is believed only if it gains more in likelihood than it loses in prior. That is"
        " why noise stays in one block.",
        r"\text{posterior} \propto \text{prior} \times \prod_{\text{blocks}} m(\text{block})",
    ),
    Step(
        "There are too many groupings to list, so we draw samples from the posterior. A chain is"
        " one run of random moves, and in a sweep it lets every row and column choose its group"
        " again. The page shows the grouping that is nearest to the samples of several chains."
    ),
]
SOURCE = (
    f"{NAKANO}, §2 and §3.3; Kemp, Tenenbaum, Griffiths, Yamada and Ueda, “Learning systems of"
    " concepts with an infinite relational model” (2006)"
)


def explain_blocks(fit: BlockFit | None = None, known: LabelComparison | None = None) -> Explainer:
    """Work through the largest block, the odds against one block, and the agreement with labels."""
    example = [_largest_block(fit), _against_one_block(fit)] if fit else []
    if known:
        example.append(_rand_index(known))
    return Explainer(WHY, IDEA, example, SOURCE)


def _largest_block(fit: BlockFit) -> Step:
    table = fit.blocks
    b = int((table["rows"] * table["columns"]).argmax())
    block = table.iloc[b]
    opening = (
        f"The largest block has {counted(int(block['rows']), 'row')} and"
        f" {counted(int(block['columns']), 'column')}."
    )
    if fit.cells.family.categorical:
        return Step(f"{opening} Its likeliest value is {block['rate']}.")
    if not fit.cells.are_coin_flips:
        return Step(
            f"{opening} Its cells are averaged, and pulled a little towards the whole matrix.",
            rf"\text{{posterior mean}} = {number(float(block['rate']), 3)}",
        )
    summary = fit.summary
    is_inner = b in summary.arrangement.tiling.diagonal()
    prior = summary.inner_prior if summary.inner_prior and is_inner else summary.prior
    zeros, ones = (round(count) for count in summary.blocks[b])
    for_zero, for_one = (number(weight, 2) for weight in prior.hyper)
    level = fit.cells.levels[-1]
    value = f"“{level}”" if isinstance(level, str) else f"{level:g}"
    return Step(
        f"{opening} Of the {zeros + ones:,} cells that it counts, {ones:,} hold {value}. The prior"
        " adds a little to the count of each value, so that a small block is never quite certain."
        f" The posterior chance of {value} there is:",
        rf"\frac{{{number(ones)} + {for_one}}}{{{number(zeros + ones)} + {for_one} + {for_zero}}}"
        f" = {number(summary.means[b, -1], 3)}",
    )


def _against_one_block(fit: BlockFit) -> Step:
    if fit.n_blocks == 1:
        return Step(
            "Merged into one block, the matrix has one rate for all its cells."
            if fit.coarser
            else "No way to cut this matrix clearly gains more in likelihood than it loses in"
            " prior, so it stays in one block."
        )
    summary = fit.summary
    together = [np.zeros(n, np.int64) for n in fit.cells.shape]
    whole = summary.rearranged(Arrangement.grid(*together), fit.cells)
    gain = round(summary.log_likelihood - whole.log_likelihood)
    opening = f"Compare these {fit.n_blocks:,} blocks with a single block, in natural logarithms."
    if fit.model != "irm":
        return Step(opening, rf"\text{{gain in log likelihood}} = {number(gain)}")
    loss = round(whole.log_prior - summary.log_prior)
    return Step(
        f"{opening} Take β = 1. Log odds above 0 speak for the blocks, and each 2.3 is a factor of"
        " ten.",
        rf"\text{{log odds}} = \underbrace{{{number(gain)}}}_{{\text{{likelihood gained}}}}"
        rf" - \underbrace{{{number(loss)}}}_{{\text{{prior lost}}}}"
        f" = {number(gain - loss)}",
    )


def _rand_index(known: LabelComparison) -> Step:
    counts = known.table.to_numpy()
    in_both, in_group, in_class = (
        round(comb(sizes, 2).sum()) for sizes in (counts, counts.sum(axis=1), counts.sum(axis=0))
    )
    by_chance = number(in_group * in_class / comb(counts.sum(), 2))
    return Step(
        f"{in_group:,} pairs of {known.side}s share a group, {in_class:,} share a known class, and"
        f" {in_both:,} share both. The adjusted Rand index takes away the pairs that would share"
        " both by chance, so it is 1 for perfect agreement and about 0 for none.",
        rf"\frac{{{number(in_both)} - {by_chance}}}"
        rf"{{({number(in_group)} + {number(in_class)})/2 - {by_chance}}}"
        f" = {number(known.adjusted_rand_index, 2)}",
    )
