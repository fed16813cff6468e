"""P and a second distribution Q: edited, uniform, or another group of rows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from engine import Distribution, two_samples
from engine.information.samples import TwoSamples

from .. import controls
from ..data.analysis import MAX_LISTED_ITEMS, Analysis
from ..state import remembered
from ..work import in_turn
from .sketchbook import Sketchbook
from .subject import Subject, choose_origin, subject_code, subject_of

Value = TypeVar("Value")
HEAVY_ELEMENTS = 500


@dataclass(frozen=True, eq=False)
class Pair:
    subject: Subject
    q: Distribution
    book: Sketchbook | None = None  # where Q's weights are edited
    samples: TwoSamples | None = None

    def solved(self, slot: str, inputs: object, compute: Callable[[], Value]) -> Value:
        """Remembered for this pair; on a large poset, computed in turn."""
        return in_turn(slot, (self, inputs), compute, "Mixing", len(self.q.poset) > HEAVY_ELEMENTS)


def choose_pair() -> tuple[Pair, list[str]]:
    """Call it inside a toolbar. Also gives the lines of Python that define P and Q."""
    origin = choose_origin()
    if isinstance(origin, Analysis):
        names = origin.loaded.patterns.frequencies.index[:MAX_LISTED_ITEMS]
        groups = {"uniform": "Q is uniform"} | {
            f"without {name}": f"Q: rows without {name}" for name in names
        }
        second = controls.choice("Q", groups, "subject.group", style="menu", quiet=True, width=200)
        if second != "uniform":
            return _two_groups(origin, second.removeprefix("without "))
    elif (
        controls.choice(
            "Q", {"edited": "Q as edited", "uniform": "Q uniform"}, "subject.q", quiet=True
        )
        == "edited"
    ):
        subject, weights = subject_of(origin), origin.drawing.weights("second_weight")
        pair = remembered(
            "pair",
            (subject, "edited"),
            lambda: Pair(subject, Distribution(subject.p.poset, weights), book=origin),
        )
        return pair, [*subject_code(origin), f"Q = Distribution(poset, {weights})"]
    subject = subject_of(origin)
    pair = remembered("pair", subject, lambda: Pair(subject, Distribution.uniform(subject.p.poset)))
    return pair, [*subject_code(origin), "Q = Distribution.uniform(poset)"]


def _two_groups(origin: Analysis, item: str) -> tuple[Pair, list[str]]:
    inputs = (origin.patterns, item, origin.min_count)
    code = [
        origin.loaded.reading_code(origin.patterns),
        f"samples = two_samples(patterns, {item!r}, {origin.min_count})",
        "P, Q = samples.distributions()",
    ]
    return remembered(
        "pair", inputs, lambda: _groups(two_samples(*inputs), item, origin.picked)
    ), code


def _groups(samples: TwoSamples, item: str, picked: str) -> Pair:
    p, q = samples.distributions()
    words = (
        f"P: the {samples.first.sum():,} kept rows with {item}. Q: the {samples.second.sum():,}"
        " without."
    )
    words = f"Using {picked}. {words}"
    if samples.has_zeros:
        words += (
            " Some counts are 0, so the picture adds ½ to each; the test uses them as they are."
        )
    return Pair(Subject.of(p, samples.first.sum(), words), q, samples=samples)
