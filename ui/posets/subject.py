"""The distribution under study, from the drawing or from data."""

from dataclasses import dataclass

from engine import Distribution, InputError
from engine.drawing.drawing import Drawing
from views import hasse
from views.gallery_notes import gallery_note

from .. import controls, settings, text
from ..components import Gesture, mount
from ..data import analysis
from ..state import remembered
from .code import drawing_code
from .menu import drawing_menu
from .open_drawings import OpenDrawings

SELECTED = "subject.selected"


@dataclass(frozen=True, eq=False)
class Subject:
    """The distribution that a page studies, with its sample size and its diagram's layout."""

    p: Distribution
    n: float  # the sample size, or the total weight
    scene: hasse.Scene
    origin: str = ""  # which rows and items of the data it stands for

    @classmethod
    def of(cls, p: Distribution, n: float, origin: str) -> "Subject":
        """Lay a distribution out around its likeliest elements."""
        scene, part = hasse.around_likeliest(p)
        return cls(p, n, scene, origin + part)

    @classmethod
    def drawn(cls, drawing: Drawing) -> "Subject":
        """Return a drawing's distribution, laid out as it was drawn."""
        return cls(drawing.distribution(), sum(drawing.weights()), hasse.drawn_scene(drawing))

    def show_origin(self) -> None:
        """Say which rows and items of the data it stands for, if it comes from data."""
        if self.origin:
            text.say(self.origin, style="quiet")

    def diagram(self) -> None:
        """Show the poset, with an element to select."""
        poset = self.p.poset
        label = controls.setting(SELECTED, "", lambda label: not label or label in poset.labels)
        x = poset.position(label) if label else None

        def select(gesture: Gesture) -> None:
            settings.put(SELECTED, gesture["label"] or "")

        highlights = hasse.Highlights.around(poset, x)
        data = hasse.diagram(self.scene, "theta", self.p.theta.to_numpy(), highlights, 430)
        mount("hasse", "viewer", data, select)


def choose_origin() -> OpenDrawings | analysis.Analysis:
    """Show the choice of a drawing or data, and return that. Call it inside a toolbar."""
    if (
        controls.choice("From", {"drawing": "Drawing", "data": "Data"}, "subject.from", quiet=True)
        == "data"
    ):
        return analysis.configure(analysis.load())
    return drawing_menu()


def describe_example(origin: OpenDrawings | analysis.Analysis, with_q: bool = False) -> None:
    """Say what the drawing stands for, if it is one of the gallery's and is unchanged."""
    if isinstance(origin, OpenDrawings):
        text.show(*gallery_note(origin.current.example, with_q))


def subject_code(origin: OpenDrawings | analysis.Analysis) -> list[str]:
    """Return lines of Python that define `poset` and `P`."""
    if isinstance(origin, OpenDrawings):
        return drawing_code(origin.drawing)
    return [
        *origin.code(),
        "poset = result.poset",
        'P = Distribution(poset, result.table["count"].to_numpy())',
    ]


def subject_of(origin: OpenDrawings | analysis.Analysis) -> Subject:
    """Return the distribution of the open drawing, or of the patterns that σ keeps."""
    if isinstance(origin, OpenDrawings):
        return remembered("subject", origin.drawing, lambda: Subject.drawn(origin.drawing))
    result = origin.result()
    if isinstance(result, InputError):
        raise InputError(str(result))
    result.kept.require_bottom()
    words = f"Using {origin.picked}; {result.share_kept:.1%} of rows kept."
    p = Distribution(result.poset, result.kept.counts)
    return remembered("subject", result, lambda: Subject.of(p, result.n, words))
