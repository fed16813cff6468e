"""The drawings that are open in a session, and which of them the browser has yet to store.

The browser holds the full list (assets/components/drawing-store.js), and sends a drawing when the
visitor chooses it.
"""

from dataclasses import dataclass, field
from uuid import uuid4

from engine import InputError
from engine.drawing.drawing import Drawing
from engine.drawing.files import from_json
from engine.drawing.gallery import GALLERY, gallery_drawing

from ..gestures import Gesture
from .editor import Editor

FIRST_EXAMPLE = "diamond"
UNTITLED = "Drawing"
MAX_NAME = 80
MAX_HISTORIES = 6  # stored drawings whose undo history is kept while another is open


@dataclass(eq=False)
class Document:
    """A drawing that has been opened. The browser stores it once it has a `revision`."""

    editor: Editor
    name: str
    example: str = ""  # the gallery's name for it, until it is changed
    revision: int = 0  # the count of changes to all drawings, at this one's latest
    edited: bool = False
    id: str = field(default_factory=lambda: uuid4().hex)

    @classmethod
    def of_example(cls, example: str) -> "Document":
        """Return a fresh copy of one of the gallery's drawings."""
        drawing = gallery_drawing(example)
        name = f"{GALLERY[example][0]}, edited" if drawing.elements else UNTITLED
        return cls(Editor(drawing), name, example)


class OpenDrawings:
    """A visitor's open drawings, of which one is `current`."""

    def __init__(self) -> None:
        self.current = Document.of_example(FIRST_EXAMPLE)
        self.changed: dict[str, Document] = {}  # by id, least recently changed first
        self.deleted: list[str] = []
        self.revision = 0
        self.stored_revision = 0  # the browser has said that it has all changes up to this one
        self.chosen = False  # by the visitor or a link, so the browser's latest must not replace it
        self.problem = ""  # why a stored drawing did not open
        self.last_upload = ""  # Streamlit's id of the file that was opened last

    @property
    def editor(self) -> Editor:
        return self.current.editor

    @property
    def drawing(self) -> Drawing:
        return self.editor.drawing

    @property
    def unstored(self) -> list[Document]:
        """The changed drawings that the browser may not have in their present state."""
        return [each for each in self.changed.values() if each.revision > self.stored_revision]

    def open(self, drawing: Drawing, name: str = UNTITLED, keep: bool = True) -> None:
        """Show a new drawing. Without `keep`, it is stored only once it is changed."""
        self._show(Document(Editor(drawing), name[:MAX_NAME]))
        if keep:
            self._mark_changed()

    def open_example(self, example: str) -> None:
        """Show a fresh copy of one of the gallery's drawings."""
        self._show(Document.of_example(example))

    def handle(self, gesture: Gesture) -> None:
        """Apply a gesture of the menu, or pass one of the diagram or table to the editor."""
        self.problem = ""
        self.stored_revision = gesture.get("stored", self.stored_revision)
        match gesture:
            case {"type": "example", "name": example}:
                self.open_example(example)
            case {"type": "resume"} if self.chosen:
                pass
            case {"type": "open" | "resume", "id": key, "name": name, "content": content}:
                self._open_stored(key, name, content)
            case {"type": "name", "name": name}:
                self.current.name = name.strip()[:MAX_NAME]
                self._mark_changed()
            case {"type": "delete", "id": key}:
                self._delete(key)
            case _:
                before = self.drawing
                self.editor.handle(gesture)
                if self.drawing is not before:
                    self._mark_changed()
                    self.current.edited = True

    def _show(self, document: Document) -> None:
        self.current = document
        self.chosen = True
        stored = [key for key, each in self.changed.items() if each not in self.unstored]
        for key in stored[:-MAX_HISTORIES]:
            del self.changed[key]

    def _open_stored(self, key: str, name: str, content: str) -> None:
        try:
            self._show(self.changed.get(key) or Document(Editor(from_json(content)), name, id=key))
        except InputError as error:
            self.problem = f"“{name}” cannot be opened. {error}"

    def _mark_changed(self) -> None:
        self.revision += 1
        self.current.revision = self.revision
        self.current.example = ""
        self.changed.pop(self.current.id, None)
        self.changed[self.current.id] = self.current
        self.chosen = True

    def _delete(self, key: str) -> None:
        self.changed.pop(key, None)
        self.deleted.append(key)
        if key == self.current.id:
            self.open_example(FIRST_EXAMPLE)
