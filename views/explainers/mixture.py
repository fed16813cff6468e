"""The explanation of Clusters: the Dirichlet process mixture, and one Gibbs step."""

import numpy as np

from .._engine import Mixture, Walk, counted
from ..explainer import NAKANO, Explainer, Step
from .typeset import added, number

WHY = (
    "Most ways to cluster must be told how many clusters there are, which is often the very"
    " question. A Dirichlet process mixture has room for any number, and the data decides how many"
    " are used."
)
IDEA = [
    Step(
        "The prior is what we assume before we see the data. Here it is the Chinese restaurant"
        " process, which seats the points at K tables of sizes n₁, n₂, and so on. Each table is a"
        " cluster, with a Gaussian (normal) distribution of its own.",
        r"\text{prior} \propto \beta^K \prod_k (n_k - 1)! \qquad"
        r" x_i \sim \mathcal{N}(\mu_k, \Sigma_k)",
    ),
    Step(
        "The posterior is what we believe after we have seen the data. By Bayes' rule it is"
        " proportional to the prior times the likelihood m of each table's points, which is their"
        " density averaged over the table's unknown mean μ and covariance Σ.",
        r"\text{posterior} \propto \beta^K \prod_k (n_k - 1)!\; m(\text{points at table } k)",
    ),
    Step(
        "There are too many partitions to list, so Gibbs sampling draws them. The restaurant is"
        " exchangeable: the order of arrival does not matter. So any point may be treated as the"
        " last to arrive, and choose its table again.",
        r"\Pr(\text{table } k) \propto n_k \times p(x \mid \text{points at } k) \qquad"
        r" \Pr(\text{new}) \propto \beta \times p(x)",
    ),
    Step(
        "A sweep reseats every point once, and also tries to split or merge whole tables. In the"
        " long run, each partition comes up as often as its posterior probability says. A cluster"
        " that is curved or skewed is not Gaussian, and takes several tables."
    ),
]
SOURCE = (
    f"{NAKANO}, §2.2, for the prior; Neal, “Markov chain sampling methods for Dirichlet process"
    " mixture models” (2000), for the sampler"
)


def explain_mixture(mixture: Mixture, walk: Walk | None) -> Explainer:
    """Work through the walk's least certain step, and read the posterior off the samples."""
    example = []
    if walk:
        choice = walk.choices[walk.hardest_step]
        order = np.argsort(-choice.probabilities)[:3]
        products = [
            rf"{number(choice.sizes[k])} \times {number(choice.likelihoods[k], 2, 0)}"
            for k in order
        ]
        more = r" + \dots" * (len(choice.sizes) > len(order))
        example.append(
            Step(
                f"At step {walk.hardest_step} of “Gibbs sampling”, the probability of the likeliest"
                " table is its size × likelihood, divided by the sum over all tables. Likelihoods"
                " are densities, with each column scaled to variance 1.",
                rf"\frac{{{products[0]}}}{{{added(products)}{more}}}"
                f" = {number(choice.probabilities.max(), 2)}",
            )
        )
    kept = mixture.kept_sweeps
    likeliest, share = int(mixture.n_clusters.idxmax()), float(mixture.n_clusters.max())
    example.append(
        Step(
            f"The fit discards its first sweeps, and keeps {kept:,}. The share of those that end"
            f" with {counted(likeliest, 'table')} estimates the posterior probability.",
            rf"\Pr(K = {likeliest} \mid \text{{data}}) \approx"
            rf" \frac{{{number(round(share * kept))}}}{{{number(kept)}}} = {number(share, 2)}",
        )
    )
    return Explainer(WHY, IDEA, example, SOURCE)
