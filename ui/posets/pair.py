"""P and a second distribution Q: edited, uniform, or another group of rows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from engine import Distribution, two_samples
from engine.information.distribution import aligned
from engine.information.samples import TwoSamples

from .. import controls
from ..data.analysis import MAX_LISTED_ITEMS, Analysis
from ..state import remembered
from ..work import in_turn
from .open_drawings import OpenDrawings
from .subject import Subject, choose_origin, subject_code, subject_of

Value = TypeVar("Value")
HEAVY_ELEMENTS = 500


@dataclass(frozen=True, eq=False)
class Pair:
    """P with its layout, Q, and the two groups of rows if that is where they come from."""

    subject: Subject
    q: Distribution
    samples: TwoSamples | None = None

    def remembered(self, slot: str, inputs: object, compute: Callable[[], Value]) -> Value:
        """Compute a value and remember it for this pair. On a large poset it waits its turn."""
        return in_turn(slot, (self, inputs), compute, "Mixing", len(self.q.poset) > HEAVY_ELEMENTS)


@dataclass(frozen=True, eq=False)
class PairSource:
    """Where P comes from, and what Q is: `edited`, `uniform`, or `without` and an item."""

    origin: OpenDrawings | Analysis
    second: str

    @property
    def drawings(self) -> OpenDrawings | None:
        return self.origin if isinstance(self.origin, OpenDrawings) else None

    def weights(self) -> dict[str, list[float]]:
        """Return the columns of a drawing's weights that P and Q are made from."""
        fields = ["weight", "second_weight"] if self.second == "edited" else ["weight"]
        return (
            {name: self.drawings.drawing.weights(name) for name in fields} if self.drawings else {}
        )

    def all_zero(self) -> str:
        """Name the distributions whose weights are all 0: "P", "Q", "P and of Q", or "" for none.

        It is also "" if the drawing has no least element, which is the first thing to mend.
        """
        if not self.drawings or len(self.drawings.drawing.minimal) != 1:
            return ""
        columns = zip("PQ", self.weights().values(), strict=False)
        return " and of ".join(name for name, weights in columns if not any(weights))

    def pair(self) -> Pair:
        """Return P and Q."""
        origin = self.origin
        if isinstance(origin, Analysis) and self.second != "uniform":
            item = self.second.removeprefix("without ")
            inputs = (origin.patterns, item, origin.min_count)
            return remembered(
                "pair", inputs, lambda: _groups(two_samples(*inputs), item, origin.picked)
            )
        subject = subject_of(origin)

        def second() -> Distribution:
            if self.drawings and self.second == "edited":
                return aligned(subject.p, self.drawings.drawing.distribution("second_weight"))
            return Distribution.uniform(subject.p.poset)

        return remembered("pair", (subject, self.second), lambda: Pair(subject, second()))

    def code(self) -> list[str]:
        """Return lines of Python that define P and Q."""
        origin = self.origin
        if self.second == "uniform":
            return [*subject_code(origin), "Q = Distribution.uniform(poset)"]
        if isinstance(origin, OpenDrawings):
            weights = origin.drawing.weights("second_weight")
            return [*subject_code(origin), f"Q = Distribution(poset, {weights})"]
        item = self.second.removeprefix("without ")
        return [
            origin.loaded.reading_code(origin.patterns),
            f"samples = two_samples(patterns, {item!r}, {origin.min_count})",
            "P, Q = samples.distributions()",
        ]


def choose_pair_source() -> PairSource:
    """Show the controls that choose P and Q. Call it inside a toolbar."""
    origin = choose_origin()
    if isinstance(origin, OpenDrawings):
        kinds = {"edited": "Q as edited", "uniform": "Q uniform"}
        return PairSource(origin, controls.choice("Q", kinds, "subject.q", quiet=True))
    names = origin.loaded.patterns.frequencies.index[:MAX_LISTED_ITEMS]
    groups = {"uniform": "Q is uniform"} | {
        f"without {name}": f"Q: rows without {name}" for name in names
    }
    second = controls.choice("Q", groups, "subject.group", style="menu", quiet=True, width=200)
    return PairSource(origin, second)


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
