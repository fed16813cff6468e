"""The controls for β, p, the budget and the seed."""

from views.theme import QUANTITIES

from .. import controls

BETAS = (
    0.001,
    0.01,
    0.1,
    0.2,
    0.3,
    0.5,
    0.7,
    1.0,
    1.5,
    2.0,
    3.0,
    5.0,
    7.0,
    10.0,
    20.0,
    50.0,
    100.0,
    1000.0,
)
WIDTH = 170


def beta(page: str, default: float = 1.0, most: float = BETAS[-1]) -> float:
    """Show the control for the concentration β, and return its value."""
    meaning = QUANTITIES["beta"].meaning
    return controls.select_slider(
        "β", [b for b in BETAS if b <= most], f"{page}.beta", default, help=meaning, width=WIDTH
    )


def p(page: str, default: float = 0.5) -> float:
    """Show the control for the probability that two neighbours join, and return its value."""
    meaning = QUANTITIES["join"].meaning
    return controls.slider(
        "p", 0.0, 1.0, f"{page}.p", default, step=0.05, help=meaning, width=WIDTH
    )


def budget(page: str, default: float = 1.0) -> float:
    """Show the control for the Mondrian budget λ, and return its value."""
    meaning = QUANTITIES["budget"].meaning
    return controls.slider(
        "λ", 0.0, 8.0, f"{page}.budget", default, step=0.5, help=meaning, width=WIDTH
    )


def seed(page: str, default: int = 0) -> int:
    """Show the control for the seed, and return its value."""
    return controls.amount(
        "Seed",
        0,
        2**31,
        f"{page}.seed",
        default,
        help="The same seed gives the same run",
        width=130,
    )
