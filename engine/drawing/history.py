"""The states of one drawing, for undo and redo."""

from collections import deque

from .drawing import Drawing

MAX_UNDO = 100


class History:
    """A drawing's earlier and later states.

    `drawing` is the present one. `renames` logs every (old, new) name, undone ones too.
    """

    def __init__(self, drawing: Drawing) -> None:
        self.drawing = drawing
        self.past: deque[Drawing] = deque(maxlen=MAX_UNDO)
        self.future: deque[Drawing] = deque()
        self.renames: list[tuple[str, str]] = []

    def push(self, drawing: Drawing) -> None:
        """Make `drawing` the present state, as one step to undo, unless it changes nothing."""
        if drawing != self.drawing:
            self.past.append(self.drawing)
            self.future.clear()
            self._move_to(drawing)

    def amend(self, drawing: Drawing) -> None:
        """Make `drawing` the present state, as part of the last step to undo."""
        self._move_to(drawing)

    def undo(self) -> None:
        """Go back one state, if there is one."""
        if self.past:
            self.future.append(self.drawing)
            self._move_to(self.past.pop())

    def redo(self) -> None:
        """Go forward one state, if there is one."""
        if self.future:
            self.past.append(self.drawing)
            self._move_to(self.future.pop())

    def name_now(self, name: str, since: int) -> str:
        """Return the present name of what had `name` after the first `since` renames."""
        for old, new in self.renames[since:]:
            if name == old:
                name = new
        return name

    def _move_to(self, drawing: Drawing) -> None:
        # Only a rename changes a name and keeps the number of elements, whose order it keeps too.
        if len(drawing.elements) == len(self.drawing.elements):
            pairs = zip(self.drawing.by_name, drawing.by_name, strict=True)
            self.renames += [(old, new) for old, new in pairs if old != new]
        self.drawing = drawing
