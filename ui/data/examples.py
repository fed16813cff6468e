"""The data sets that come with the app."""

from collections.abc import Callable
from functools import cache

import numpy as np

from engine import Upload
from engine.data.export import to_csv
from engine.information.simulate import simulate_interactions
from views.assets import ASSETS

from .sources import Dataset

PAPER = "Sugiyama, Nakahara and Tsuda (2016), with the paper's σ and rules."


def _file(name: str) -> Callable[[], Upload]:
    return lambda: Upload(name, (ASSETS / "examples" / name).read_bytes())


@cache
def _spike_trains() -> Upload:
    theta = {(neuron,): -1.4 for neuron in "ABCDE"} | {("A", "B"): 0.5, ("C", "D", "E"): 1.8}
    table = simulate_interactions(list("ABCDE"), theta, 20_000, np.random.default_rng(0))
    return Upload("simulated-spikes.csv", to_csv(table))


OPENING = "votes"  # for a visitor who comes with no link
EXAMPLES = {
    "spikes": Dataset(
        "Spike trains (simulated)",
        _spike_trains,
        "Simulated: five neurons, with θ = 1.8 planted on {C, D, E} and 0.5 on {A, B}.",
    ),
    "example-1": Dataset(
        "The paper's Example 1 (sets)", _file("example-1.txt"), PAPER, paper_count=2
    ),
    "example-2": Dataset(
        "The paper's Example 2 (vectors)", _file("example-2.csv"), PAPER, paper_count=2
    ),
    "substances": Dataset(
        "Alcohol, cigarettes, marijuana",
        _file("substances.csv"),
        "Counts from Agresti, Categorical Data Analysis.",
        story="2,276 high-school seniors said which of the three they had ever used.",
    ),
    "votes": Dataset(
        "Votes in the US House, 1984",
        _file("votes.csv"),
        "From the Congressional Quarterly Almanac, by Schlimmer (UCI, CC BY 4.0); names shortened.",
        story="435 members of Congress voted on sixteen bills. An item is a vote in favour, or"
        " being a Republican. Which votes go together for more than the party's sake?",
    ),
    "titanic": Dataset(
        "Titanic",
        _file("titanic.csv"),
        "Counts from Dawson (1995).",
        story="Of the 2,201 people aboard, 711 survived. Did women and children really go first?",
    ),
    "coronary": Dataset(
        "Coronary risk factors",
        _file("coronary.csv"),
        "Counts from Reinis et al. (1981).",
        story="1,841 men were examined for six risk factors of heart disease.",
    ),
    "admissions": Dataset(
        "Berkeley admissions, 1973",
        _file("admissions.csv"),
        "Counts from Bickel, Hammel and O'Connell (1975).",
        story="Six departments admitted 45% of the men who applied, and 30% of the women. Were"
        " they biased?",
    ),
}
