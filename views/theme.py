"""One palette (Okabe and Ito's, safe for colour-blind readers) and one name for each quantity."""

from dataclasses import dataclass

BLUE, SKY, GREEN, ORANGE = "#0072B2", "#56B4E9", "#009E73", "#E69F00"
VERMILION, PINK, YELLOW, GREY = "#D55E00", "#CC79A7", "#F0E442", "#8A8F98"
INK = {"light": "#31333F", "dark": "#FAFAFA"}
BLOCK_COLOURS = [SKY, ORANGE, GREEN, PINK, YELLOW, BLUE, VERMILION, GREY, "#B8E0D2"]

# The down-set sums θ and the up-set sums to η, so each takes that colour.
ROLES = {"down": VERMILION, "up": BLUE, "picked": PINK, "alarm": ORANGE}
DIRECTIONS = {"together": VERMILION, "apart": SKY, "mixed": GREY}  # as θ above and below 0


@dataclass(frozen=True)
class Quantity:
    """How a quantity is written, explained and coloured."""

    symbol: str
    meaning: str
    colour: str | None = None


QUANTITIES = {
    "pattern": Quantity("pattern", "A row's exact combination of items; ⊥ is the least one"),
    "element": Quantity("element", "An element of the poset; ⊥ is the least one"),
    "size": Quantity("size", "How many items the pattern has"),
    "count": Quantity(
        "count", "Rows that are exactly this pattern; for a finding, rows with all its items"
    ),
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
    "sigma": Quantity("σ", "The threshold: a pattern is kept if it has this share of the rows"),
    "bottom": Quantity("⊥", "The least element, below all others; in data, the empty pattern"),
    "poset": Quantity("S", "The poset's elements; S⁺ leaves ⊥ out, and |S| is their number"),
    "n": Quantity("N", "The sample size: how many rows were counted"),
    "zeta": Quantity("ζ, μ", "ζ(s, x) is 1 where s is below x, else 0; μ is its inverse matrix"),
    "units": Quantity("nats, bits", "Units of information, by natural and by base-2 logarithms"),
    "beta": Quantity("β", "Concentration: the larger, the more tables, or the shorter the pieces"),
    "join": Quantity("p (tilings)", "The chance that two neighbouring cells are in one block"),
    "budget": Quantity("λ", "The Mondrian's budget: it makes (1 + λ)² boxes on average"),
    "irm": Quantity("IRM", "Infinite relational model: one restaurant for rows, one for columns"),
    "distance": Quantity("total variation", "The most by which two laws differ on any event"),
    "r_hat": Quantity("R-hat", "Near 1 where independent chains agree; above 1.05 they do not"),
    "log_loss": Quantity("log-loss", "−log of the probability given to what happened, on average"),
    "verdict": Quantity(
        "interaction", "Yes where θ is significant, and holds no effect of a missing sub-pattern"
    ),
    "finding": Quantity("finding", "Two or three variables whose link the others do not explain"),
    "link": Quantity(
        "link", "Together where θ is above 0, and apart below. A star points to a note"
    ),
    "odds_ratio": Quantity(
        "odds ratio", "e to the θ: how one item multiplies the odds of another, all else held fixed"
    ),
    "odds_low": Quantity("from", "The lower end of the odds ratio's 95% interval"),
    "odds_high": Quantity("to", "The upper end of the odds ratio's 95% interval"),
    "plain_odds_ratio": Quantity(
        "plain", "The odds ratio in the plain table of these variables, with nothing held fixed"
    ),
    "expected": Quantity("expected", "The count that there would be without this θ"),
    "theta_low": Quantity("θ from", "The lower end of θ's 95% interval"),
    "theta_high": Quantity("θ to", "The upper end of θ's 95% interval"),
    "rows": Quantity("rows used", "Rows in this test: all but those that lack a value it needs"),
    "note": Quantity("note", "How the plain odds ratio would mislead, if it would"),
    "levels": Quantity("levels", "The levels that the count refers to"),
    "chance": Quantity("by chance", "The deviance to expect if this model were exactly right"),
    "aic": Quantity("AIC", "Misfit plus 2 for each parameter. Lower is better"),
    "bic": Quantity("BIC", "Misfit plus log N for each parameter. Lower is better"),
    "psi": Quantity("ψ", "The constant that makes the probabilities add up to 1: −log p(⊥)"),
    "phi": Quantity("φ", "Minus the entropy, Σ p log p: the Legendre dual of ψ"),
    "mixed": Quantity("R", "The mixed distribution: Q's θ on the set I, and P's η elsewhere"),
}
