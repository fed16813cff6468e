"""Where data comes from: an example, an upload or pasted text."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import streamlit as st

from engine import Upload
from engine.data.reading import Options
from engine.data.source import LOADERS
from engine.inference.state import Arrangement

from .. import controls, links, record

HEAVY_BYTES = 1_000_000
MAX_UPLOADS = 3  # the earlier ones stay, so that a bad file costs nothing


@dataclass(frozen=True, eq=False)
class Dataset:
    title: str
    load: Callable[[], Upload]
    credit: str = ""
    own: bool = False
    truth: Arrangement | None = None  # where a matrix is simulated
    paper_count: int | None = None  # a threshold from the paper, which brings its rules along

    @property
    def heavy(self) -> bool:
        """Whether reading it may take long. A packed file's size says little."""
        return self.own and (
            len(self.load().content) > HEAVY_BYTES or self.load().suffix in LOADERS
        )

    def noted(self, function: str, options: Options, start: Options, **named: object) -> str:
        """Puts data that is not the visitor's own file in the report. Gives the call that reads
        it."""
        name = self.load().name
        record.current().attachment = None if name == self.title else self.load
        changed = {k: v for k, v in vars(options).items() if v != getattr(start, k)}
        return record.call(
            function, name, **{k: v for k, v in named.items() if v is not None}, **changed
        )


def choose_dataset(kind: str, examples: Mapping[str, Dataset]) -> Dataset:
    """A menu and an upload button. `kind` names the session's collection of files."""
    uploads: dict[str, Dataset] = st.session_state.setdefault(f"{kind}.uploads", {})
    datasets = {**dict(reversed(uploads.items())), **examples}
    titles = {name: dataset.title for name, dataset in datasets.items()}
    name = controls.choice(
        "Data", titles, f"{kind}.source", next(iter(examples)), "menu", quiet=True, width=250
    )
    # Always built, so that a long upload goes on when the popover closes.
    with st.popover("Your data", icon=":material/upload:", type="primary"):
        formats = "CSV, TSV, text, Excel, Parquet, .npy or .mat"
        st.file_uploader(formats, key=f"{kind}.file", on_change=_take_file, args=(kind,))
        st.text_area("Or paste rows", key=f"{kind}.pasted", persist_state="session", width=420)
        st.button("Read the pasted rows", on_click=_take_text, args=(kind,))
        st.caption("Your data is kept for this tab only, and is gone after a reload.")
    if datasets[name].own:
        links.keep_private()
    return datasets[name]


def refused(kind: str) -> set[str]:
    """The uploads that could not be read, which are the first to make room."""
    return st.session_state.setdefault(f"{kind}.refused", set())


def adopt(kind: str, dataset: Dataset) -> None:
    """Make a visitor's own data the current choice."""
    uploads = st.session_state.setdefault(f"{kind}.uploads", {})
    serial = st.session_state[f"{kind}.serial"] = st.session_state.get(f"{kind}.serial", 0) + 1
    for name in [name for name, old in uploads.items() if old.title == dataset.title]:
        del uploads[name]
    uploads[f"own-{serial}"] = dataset
    while len(uploads) > MAX_UPLOADS:
        del uploads[min([*uploads][:-1], key=lambda name: name not in refused(kind))]
    st.session_state[f"{kind}.source"] = f"own-{serial}"


def _take_file(kind: str) -> None:
    if file := st.session_state[f"{kind}.file"]:
        upload = Upload(file.name, file.getvalue())
        adopt(kind, Dataset(file.name, lambda: upload, own=True))


def _take_text(kind: str) -> None:
    upload = Upload("pasted.txt", st.session_state[f"{kind}.pasted"].encode())
    adopt(kind, Dataset("Pasted rows", lambda: upload, own=True))
