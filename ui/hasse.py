"""The control that chooses what colours a Hasse diagram."""

from views.theme import QUANTITIES

from . import controls


def colour_choice(key: str, quiet: bool = False) -> str:
    """Show a choice among θ, η, p and gain, and return the chosen quantity's name."""
    symbols = {name: QUANTITIES[name].symbol for name in ("theta", "eta", "p", "gain")}
    return controls.choice("Colour by", symbols, key, quiet=quiet)
