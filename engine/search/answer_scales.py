"""The order of common survey answers that are written as words."""

from collections.abc import Sequence

# Lowest first. Answers that stand for the same step are set apart by a bar.
SCALES = (
    "strongly disagree|completely disagree, disagree, somewhat disagree|slightly disagree,"
    " neutral|neither|neither agree nor disagree|undecided, somewhat agree|slightly agree, agree,"
    " strongly agree|completely agree",
    "very dissatisfied|very unsatisfied, dissatisfied|unsatisfied, somewhat dissatisfied,"
    " neutral|neither|neither satisfied nor dissatisfied, somewhat satisfied, satisfied,"
    " very satisfied",
    "never, rarely|seldom, occasionally, sometimes, often|frequently, usually|very often, always",
    "very poor|very bad, poor|bad, fair|average, good, very good, excellent",
    "very unlikely, unlikely, somewhat unlikely, neutral, somewhat likely, likely, very likely",
    "none, very low, low, medium|moderate, high, very high",
    "not at all, a little|slightly, somewhat, moderately, very|a lot, extremely",
)
STEPS = [
    {word: step for step, words in enumerate(scale.split(", ")) for word in words.split("|")}
    for scale in SCALES
]


def known_order(labels: Sequence[str]) -> list[int] | None:
    """Return the labels' positions from lowest to highest, if all belong to one known scale."""
    words = [label.lower() for label in labels]
    for steps in STEPS:
        if len(words) > 2 and steps.keys() >= set(words):
            return sorted(range(len(words)), key=lambda at: steps[words[at]])
    return None
