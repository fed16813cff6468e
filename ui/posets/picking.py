"""Sets of elements that the visitor picks: the set I, and a chain of sets."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple

from engine import Distribution, Poset
from engine.arrays import Floats
from engine.drawing.history import History
from engine.english import listed
from engine.information.chain import MAX_STEPS, by_element, by_level, completed
from views import hasse, markup

from .. import controls, links, settings, text
from ..components import Gesture, button_row, mount
from ..data.analysis import Analysis
from ..state import visitor
from .open_drawings import OpenDrawings

SET, CHAIN = "subject.set", "entropy.chain"
MAX_LINKED_SET = 30
SPLITS = {"level": "By level", "element": "By element", "chain": "Your chain"}
SHORTCUTS = {"none": "None", "top": "Top level", "upper": "Levels 2 and up", "all": "All"}
CHAIN_BUTTONS = {
    "add": "Add the picked set as a step",
    "rotate": "Last step first",
    "remove": "Remove the last",
}


class PickedOn(NamedTuple):
    """The poset whose names a setting holds."""

    labels: int  # a hash of them
    history: History | None  # of a drawing
    renames: int  # how many it had had


class PickedSet:
    """The set I, shared by the pages. Clicking an element puts it in or takes it out."""

    def __init__(self, poset: Poset, origin: OpenDrawings | Analysis) -> None:
        self.poset = poset
        self._history = origin.editor.history if isinstance(origin, OpenDrawings) else None
        self._upper = set(poset.labels[1:].tolist())
        self._follow_edits(SET, self._surviving)
        default = (
            poset.labels[poset.levels == 1][:2].tolist()
            if len(poset) > 3
            else poset.labels[1:][-1:].tolist()
        )
        self.labels: list[Hashable] = controls.setting(SET, default, self._is_set)
        if len(self.labels) > MAX_LINKED_SET:
            links.give("set", "")
            links.leave_out("the set I")
        self.highlights = hasse.Highlights(picked=poset.positions(self.labels).tolist())

    def _is_set(self, value: object) -> bool:
        return isinstance(value, list) and set(value) <= self._upper

    def _follow_edits(self, key: str, revise: Callable[[Any, int], object]) -> None:
        """Carry a setting through edits of the drawing, and drop it for another poset."""
        history = self._history
        now = PickedOn(
            hash(frozenset(self._upper)), history, len(history.renames if history else ())
        )
        state = visitor()
        before = state.picked_on.get(key, now)
        if key in state.settings and before != now:
            if history and before.history is history:
                state.settings[key] = revise(state.settings[key], before.renames)
            elif before.labels != now.labels:
                del state.settings[key]
        state.picked_on[key] = now

    def _surviving(self, labels: Iterable[str], since: int) -> list[str]:
        """Return those of `labels` that the drawing still has, under their present names."""
        names = (
            (self._history.name_now(name, since) for name in labels) if self._history else labels
        )
        return [name for name in dict.fromkeys(names) if name in self._upper]

    def toggle(self, gesture: Gesture) -> None:
        """Put a clicked element into the set, or take it out."""
        label, labels = gesture.get("label"), settings.get(SET, [])
        if gesture["type"] == "select" and label in self._upper:
            others = [other for other in labels if other != label]
            settings.put(SET, others if label in labels else [*others, label])

    def pick_only(self, gesture: Gesture) -> None:
        """Make a clicked element the whole set."""
        if gesture["type"] == "select" and gesture["label"] in self._upper:
            settings.put(SET, [gesture["label"]])

    def shortcuts(self) -> None:
        """Show buttons that pick whole levels."""
        levels = self.poset.levels
        members = {
            "none": levels < 0,
            "top": levels == max(levels.max(), 1),
            "upper": levels >= 2,
            "all": levels >= 1,
        }

        def pick(gesture: Gesture) -> None:
            settings.put(SET, self.poset.labels[members[gesture["type"]]].tolist())

        hint = markup.hint("Click elements to change the set I, or pick whole levels:")
        text.say(hint, style="quiet")
        button_row("set-shortcuts", SHORTCUTS, pick)

    def diagram(
        self, scene: hasse.Scene, theta: Floats, height: int = 380, single: bool = False
    ) -> None:
        """Show the diagram to pick on. With `single`, only the element picked last counts."""
        highlights = self.highlights
        if single:
            highlights = hasse.Highlights(picked=highlights.picked[-1:])
        handle = self.pick_only if single else self.toggle
        mount("hasse", "picker", hasse.diagram(scene, "theta", theta, highlights, height), handle)

    def chain(self) -> list[list[Hashable]]:
        """Show buttons that build a chain from picked sets, and return the chain."""
        self._follow_edits(
            CHAIN,
            lambda sets, since: [left for each in sets if (left := self._surviving(each, since))],
        )
        sets: list[list[Hashable]] = controls.setting(
            CHAIN,
            [],
            lambda v: isinstance(v, list) and len(v) <= MAX_STEPS and all(map(self._is_set, v)),
        )
        useful = {
            "add": bool(self.labels) and len(sets) < MAX_STEPS,
            "rotate": len(sets) > 1,
            "remove": bool(sets),
        }
        idle = [name for name in useful if not useful[name]]
        button_row("chain-buttons", CHAIN_BUTTONS, _change_chain, idle, primary="add")
        return sets


def chain_groups(
    p: Distribution, split: str, sets: list[list[Hashable]]
) -> dict[str, list[Hashable]]:
    """Return the steps of one of `SPLITS`, by name. `sets` are those of the visitor's own chain."""
    if split != "chain":
        return completed(p.poset, by_level(p.poset) if split == "level" else by_element(p))
    own = {
        f"{i}: {listed([str(label) for label in members], 3)}": members
        for i, members in enumerate(sets, 1)
    }
    return completed(p.poset, own)


def _change_chain(gesture: Gesture) -> None:
    state = visitor().settings  # one call, so that no run stops between two of the writes
    sets, picked = state.get(CHAIN, []), state.get(SET, [])
    match gesture["type"]:
        case "add" if picked and len(sets) < MAX_STEPS:
            state[CHAIN] = sets if picked in sets else [*sets, picked]
            state[SET] = []
        case "rotate":
            state[CHAIN] = sets[-1:] + sets[:-1]
        case "remove":
            state[CHAIN] = sets[:-1]
