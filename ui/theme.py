"""One palette (Okabe and Ito's, safe for colour-blind readers) and one name for each quantity."""

from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ASSETS = ROOT / "assets"

BLUE, SKY, GREEN, ORANGE = "#0072B2", "#56B4E9", "#009E73", "#E69F00"
VERMILION, PINK, YELLOW, GREY = "#D55E00", "#CC79A7", "#F0E442", "#8A8F98"
BLOCK_COLOURS = [SKY, ORANGE, GREEN, PINK, YELLOW, BLUE, VERMILION, GREY, "#B8E0D2"]

# The down-set sums θ and the up-set sums to η, so each takes that colour.
ROLES = {"down": VERMILION, "up": BLUE, "picked": PINK, "alarm": ORANGE}


@dataclass(frozen=True)
class Quantity:
    symbol: str
    meaning: str
    colour: str | None = None


QUANTITIES = {
    "pattern": Quantity("pattern", "A row's exact combination of items; ⊥ is the least one"),
    "element": Quantity("element", "An element of the poset; ⊥ is the least one"),
    "size": Quantity("size", "How many items the pattern has"),
    "count": Quantity("count", "Rows that are exactly this pattern"),
    "weight": Quantity("weight", "A count, or any number proportional to p"),
    "p": Quantity("p", "The probability of exactly this element", GREEN),
    "second_weight": Quantity("Q's weight", "A number proportional to q"),
    "q": Quantity("q", "The probability under the second distribution, Q", ORANGE),
    "r": Quantity("r", "The probability under the mixed distribution, R", PINK),
    "theta_r": Quantity("θ of R", "Q's θ on the set I", VERMILION),
    "eta_r": Quantity("η of R", "P's η off the set I", BLUE),
    "theta_q": Quantity("θ of Q", "What this element adds to log q", VERMILION),
    "kl": Quantity("KL", "Kullback–Leibler divergence, Σ p log(p/q): how badly Q predicts P"),
    "entropy": Quantity("H(P)", "Entropy, −Σ p log p: how uncertain a draw from P is"),
    "uniform": Quantity("log|S|", "The largest possible entropy, that of equal probabilities"),
    "set": Quantity("I", "The elements whose θ is taken from the second distribution"),
    "deviance": Quantity(
        "deviance", "2N × KL from the data to the fit: how much is left unexplained"
    ),
    "df": Quantity("df", "Degrees of freedom: how many θ are held at 0"),
    "theta": Quantity(
        "θ", "What this element adds to log p, beyond all that lies below it", VERMILION
    ),
    "eta": Quantity("η", "The probability of this element or any above it", BLUE),
    "gain": Quantity("gain", "The information lost, in nats, by setting this θ to 0", PINK),
    "g": Quantity("G", "The test statistic, 2N × gain"),
    "p_value": Quantity("p-value", "How often chance alone would give so large a G, were θ = 0"),
    "p_adjusted": Quantity(
        "adj. p", "The p-value times the number of patterns that could be tested"
    ),
    "support": Quantity("support", "The share of all rows that contain the pattern, rare ones too"),
    "verdict": Quantity(
        "interaction", "Yes where θ is significant and pure: every sub-pattern is kept"
    ),
}
