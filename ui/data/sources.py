"""Where data comes from: an example, an upload or pasted text."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import streamlit as st

from engine import Upload
from engine.inference.arrangement import Arrangement
from engine.io.formats.source import is_packed
from engine.io.options import Options

from .. import controls, links, record, settings
from ..state import visitor, widget_value

HEAVY_BYTES = 1_000_000
MAX_UPLOADS = 3


@dataclass(frozen=True, eq=False)
class Dataset:
    """A file that a page can analyse: an example, or the visitor's own."""

    title: str
    load: Callable[[], Upload]
    credit: str = ""
    own: bool = False
    truth: Arrangement | None = None  # where a matrix is simulated
    paper_count: int | None = None  # a threshold from the paper, which brings its rules along
    story: str = ""  # what the rows are, and what to look for

    @property
    def slow_to_read(self) -> bool:
        """Whether reading it may take long. A packed file's size says little."""
        return self.own and (len(self.load().content) > HEAVY_BYTES or is_packed(self.load()))

    def same_file(self, other: "Dataset") -> bool:
        """Return whether both have the same title and the same bytes."""
        return self.title == other.title and self.load().content == other.load().content

    def attach_to_report(self) -> None:
        """Put the data in the report, unless it is a file that the visitor has."""
        record.current().attachment = None if self.load().name == self.title else self.load

    def reading_call(self, function: str, options: Options, **named: object) -> str:
        """Return the Python call that reads the file, with the options that were given."""
        changed = {k: v for k, v in vars(options).items() if v != getattr(Options(), k)}
        given = {k: v for k, v in named.items() if v is not None}
        return record.call(function, self.load().name, **given, **changed)


@dataclass
class DataFiles:
    """A visitor's files of one kind, and how they are read. All are by the name in the menu."""

    uploads: dict[str, Dataset] = field(default_factory=dict)  # oldest first
    unreadable: set[str] = field(default_factory=set)  # these are the first to make room
    options: dict[str, Options] = field(default_factory=dict)  # where changed, of examples too
    first_column: dict[str, int] = field(default_factory=dict)  # of each preview
    widget_serials: Counter[str] = field(default_factory=Counter)  # by the option
    n_added: int = 0
    in_uploader: str = ""  # the upload that the uploader shows
    uploader_file_id: str = ""  # Streamlit's id of the file that was taken last
    uploader_resets: int = 0

    def add(self, dataset: Dataset) -> str:
        """Keep an upload as the newest, and return its name. The same file keeps its results."""
        name = next((name for name, old in self.uploads.items() if old.same_file(dataset)), None)
        if name is None:
            self._make_room()
            self.n_added += 1
            name = f"own-{self.n_added}"
        self.uploads[name] = self.uploads.pop(name, dataset)
        return name

    def _make_room(self) -> None:
        """Drop old uploads. The new one may be refused, so it displaces no readable one yet."""
        for name in [name for name in self.uploads if name not in self.unreadable][:-MAX_UPLOADS]:
            del self.uploads[name]
        for name in [name for name in self.uploads if name in self.unreadable]:
            if len(self.uploads) >= MAX_UPLOADS:
                del self.uploads[name]


def data_files(kind: str) -> DataFiles:
    """Return the visitor's files of one kind: "data" for patterns, or "blocks" for matrices."""
    return visitor().files.setdefault(kind, DataFiles())


def chosen_name(kind: str) -> str:
    """Return the name in the menu of the data set in use."""
    return settings.get(f"{kind}.source")


def upload_titles() -> list[str]:
    """Return the titles of all the visitor's own data sets that could be read."""
    titles = (
        dataset.title
        for files in visitor().files.values()
        for name, dataset in files.uploads.items()
        if name not in files.unreadable
    )
    return list(dict.fromkeys(titles))


def choose_dataset(kind: str, examples: Mapping[str, Dataset], opening: str) -> Dataset:
    """Show a menu of data sets and an upload button, and return the chosen data set.

    The page opens on `opening`. A link or a lesson with settings but no source means the first.
    """
    if chosen_name(kind) is None and not links.sets_page_up():
        settings.put(f"{kind}.source", opening)
    _take_file(kind)  # in case a quick gesture has cut the uploader's callback short
    datasets = {**dict(reversed(data_files(kind).uploads.items())), **examples}
    name = controls.choice(
        "Data",
        _titles(datasets),
        f"{kind}.source",
        next(iter(examples)),
        "menu",
        quiet=True,
        width=250,
    )
    links.give("source", name)
    # Always built, so that a long upload goes on when the popover closes.
    with st.popover("Your data", icon=":material/upload:", type="primary", key=f"upload.{kind}"):
        _upload_controls(kind)
        if name in data_files(kind).uploads:
            st.button(
                "Remove the data in use",
                icon=":material/delete:",
                on_click=_remove,
                args=(kind, name),
            )
        st.caption(f"Your last {MAX_UPLOADS} files are kept until this tab is closed or reloaded.")
    if datasets[name].own:
        links.keep_private()
    return datasets[name]


def _titles(datasets: Mapping[str, Dataset]) -> dict[str, str]:
    """Return the menu's texts, in which older files of one name are told apart."""
    titles = {}
    seen: Counter[str] = Counter()
    for name, dataset in datasets.items():
        later = seen[dataset.title]
        titles[name] = dataset.title + (f" ({', '.join(['earlier'] * later)})" if later else "")
        seen[dataset.title] += 1
    return titles


def _upload_controls(kind: str) -> None:
    formats = "CSV or text, a spreadsheet, JSON, Parquet, Stata, SPSS, an array or a network"
    st.file_uploader(formats, key=_uploader_key(kind), on_change=_take_file, args=(kind,))
    st.text_area("Or paste rows", key=f"{kind}.pasted", persist_state="session", width=420)
    st.button("Read the pasted rows", on_click=_take_text, args=(kind,))


def _uploader_key(kind: str) -> str:
    """Return the uploader's key. Only a new key empties an uploader."""
    return f"{kind}.file.{data_files(kind).uploader_resets}"


def _take_file(kind: str) -> None:
    """Add the uploader's file to the uploads, if it is new.

    The uploader is also empty while one file replaces another, so ui/tab.py reports its ×.
    """
    file, files = widget_value(_uploader_key(kind)), data_files(kind)
    if file and file.file_id != files.uploader_file_id:
        upload = Upload(file.name, file.getvalue())
        files.in_uploader = add_upload(kind, Dataset(file.name, lambda: upload, own=True))
        files.uploader_file_id = file.file_id


def _take_text(kind: str) -> None:
    upload = Upload("pasted.txt", widget_value(f"{kind}.pasted").encode())
    add_upload(kind, Dataset("Pasted rows", lambda: upload, own=True))


def add_upload(kind: str, dataset: Dataset) -> str:
    """Keep a visitor's own data and make it the current choice. Return its name in the menu."""
    name = data_files(kind).add(dataset)
    settings.put(f"{kind}.source", name)
    return name


def remove_uploaded(kind: str, title: str) -> None:
    """Remove the file that the uploader took last, if it has this title."""
    files = data_files(kind)
    if (dataset := files.uploads.get(files.in_uploader)) and dataset.title == title:
        del files.uploads[files.in_uploader]


def _remove(kind: str, name: str) -> None:
    files = data_files(kind)
    files.uploads.pop(name, None)
    if files.in_uploader == name:
        files.uploader_resets += 1
