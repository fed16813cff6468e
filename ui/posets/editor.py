"""What each gesture on the diagram or the table does to a drawing."""

from bisect import bisect_right

from engine import Distribution, InputError
from engine.drawing.drawing import Drawing, RefusedEdgeError
from engine.drawing.history import History
from engine.io.formats.numbers import lone_number

from ..gestures import Gesture

SETTERS = {"p": Distribution.with_p, "theta": Distribution.with_theta, "eta": Distribution.with_eta}
FIELDS = {"P": "weight", "Q": "second_weight"}


class Editor:
    """One open drawing, with its history and its selection.

    A refused edit changes nothing. It leaves its reason in `message`, and in `alarm` the elements
    that show why.
    """

    def __init__(self, drawing: Drawing) -> None:
        self.history = History(drawing)
        self._selected: str | None = None
        self.message = ""
        self.alarm: list[str] = []
        self._renamed_by: list[int] = []  # the serial of the gesture behind each of the renames
        self._dragged: tuple[str, Drawing] | None = None  # a slider's drag, and where it has led

    @property
    def drawing(self) -> Drawing:
        return self.history.drawing

    @property
    def selected(self) -> str | None:
        """The name of the selected element, if the drawing has it."""
        return self._selected if self._selected in self.drawing.by_name else None

    def select(self, name: str | None) -> None:
        """Select an element by name, or none."""
        self._selected = name

    def handle(self, gesture: Gesture) -> None:
        """Apply a gesture. Its names are those on the screen, which may lag behind a rename."""
        self.message = ""
        self.alarm = []
        renames = len(self.history.renames)
        names = {
            end: self.history.name_now(gesture[end], bisect_right(self._renamed_by, gesture[seen]))
            for end, seen in (("label", "seen"), ("other", "other_seen"))
            if gesture.get(end)
        }
        try:
            self._apply(gesture | names)
        except InputError as error:
            self.message = str(error)
            self.alarm = error.path if isinstance(error, RefusedEdgeError) else []
        self._renamed_by += [gesture["serial"]] * (len(self.history.renames) - renames)
        self._selected = self._selected and self.history.name_now(self._selected, renames)

    def _apply(self, gesture: Gesture) -> None:
        drawing, push = self.drawing, self.history.push
        # The element under the keyboard's cursor, or else the selected one.
        named = gesture.get("label") if gesture.get("label") in drawing.by_name else self.selected
        current = drawing.by_name.get(named or "")
        match gesture:
            case {"type": "select", "label": label}:
                self.select(label)
            case {"type": "undo"}:
                self.history.undo()
            case {"type": "redo"}:
                self.history.redo()
            case {"type": "add"}:
                push(drawing.added(gesture.get("x"), gesture.get("y")))
                self.select(self.drawing.elements[-1].name)
            case {"type": "rename", "name": name} if current:
                push(drawing.renamed(current.name, name))
                self.select(current.name)
            case {"type": "move", "label": label, "x": x, "y": y}:
                push(drawing.moved(label, x, y))
            case {"type": "nudge", "x": x, "y": y} if current:
                push(drawing.moved(current.name, current.x + x, current.y + y))
            case {"type": "remove"} if current:
                push(drawing.removed(current.name))
            case {"type": "connect", "label": label, "other": other}:
                push(drawing.connected(label, other))
            case {"type": "disconnect", "label": label, "other": other}:
                push(drawing.disconnected(label, other))
            case {"type": "bottom"}:
                push(drawing.with_bottom())
            case {"type": "tidy"}:
                push(drawing.tidied())
            case {"type": "edit", "label": label, "column": column, "text": typed}:
                push(_with_value(drawing, label, column, _number(typed)))
            case {"type": "weigh", "label": label, "weight": weight, "drag": drag}:
                self._weigh(drawing.with_weight(label, weight), drag)
            case {"type": "reweigh", "name": name, "labels": labels, "values": values}:
                dragged = Distribution(drawing.order, dict(zip(labels, values, strict=True)))
                push(drawing.with_distribution(dragged, FIELDS[name]))

    def _weigh(self, drawing: Drawing, drag: str) -> None:
        """Apply one of the values that a slider passes through. Its drag is one step to undo."""
        if drawing != self.drawing:
            goes_on = self._dragged == (drag, self.drawing)
            (self.history.amend if goes_on else self.history.push)(drawing)
            self._dragged = (drag, drawing)


def _number(typed: str) -> float:
    """Read a number as people type it: also 1/3, 0,5 and 1,200."""
    top, slash, bottom = typed.partition("/")
    try:
        return lone_number(top) / (lone_number(bottom) if slash else 1)
    except (ValueError, ZeroDivisionError):
        raise InputError(f"“{typed[:40]}” is not a number. Type one such as 0.25 or 1/4.") from None


def _with_value(drawing: Drawing, label: str, column: str, value: float) -> Drawing:
    if column not in SETTERS:
        return drawing.with_weight(label, value, column)
    p = drawing.distribution()
    changed = SETTERS[column](p, label, value)
    return drawing if changed is p else drawing.with_distribution(changed)
