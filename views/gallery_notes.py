"""What each of the gallery's drawings stands for, and where its weights come from."""

from . import markup

MADE_UP = "The weights are made up."
BERKELEY = "in 1973 (Bickel, Hammel and O'Connell, 1975)."
NOTES = {
    "diamond": "Of two events a and b, either can occur alone. ⊥ (bottom) stands for neither, and"
    f" ⊤ (top) for both. {MADE_UP}",
    "berkeley": f"The weights count applicants to Berkeley's six largest departments {BERKELEY}",
    "berkeley-a": f"The weights count applicants to Berkeley's department A {BERKELEY}",
    "berkeley-f": f"The weights count applicants to Berkeley's department F {BERKELEY}",
    "chain": f"In a chain, the elements stand in one line, from ⊥ (bottom) up. {MADE_UP}",
    "boolean": "These are all combinations of three events. Each lies below those that contain it,"
    f" and ⊥ (bottom) is the empty one. {MADE_UP}",
    "incomplete": f"Of the 16 combinations of four events, only these 11 occur. {MADE_UP}",
    "divisors": "Each divisor d of 60 lies below its multiples, and has the weight 60/d.",
    "grid": f"A pair of counts lies below another if neither of its counts is larger. {MADE_UP}",
    "example-1": "The weights count ten observations of five events. The one rare observation,"
    " {3}, is counted as ⊥ (bottom), as in the paper.",
    "example-2": "The weights count 25 pairs of whole numbers. The one rare pair, (1, 0), is"
    " counted as ⊥ (bottom), as in the paper.",
}
SECOND_WEIGHTS = {
    "berkeley": "Q is department A alone.",
    "berkeley-a": "Q is the six largest departments together.",
    "berkeley-f": "Q is the six largest departments together.",
}


def gallery_note(example: str, with_q: bool = False) -> list[markup.Safe]:
    """Describe the gallery's drawing of this name, and if asked its Q. Any other name gets none."""
    if example not in NOTES:
        return []
    second = SECOND_WEIGHTS.get(example, "") if with_q else ""
    return [markup.line(f"{NOTES[example]} {second}".strip(), style="quiet")]
