"""One palette (Okabe and Ito's, safe for colour-blind readers) and one name for each quantity."""

from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ASSETS = ROOT / "assets"

BLUE, SKY, GREEN, ORANGE = "#0072B2", "#56B4E9", "#009E73", "#E69F00"
VERMILION, PINK, YELLOW, GREY = "#D55E00", "#CC79A7", "#F0E442", "#8A8F98"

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
