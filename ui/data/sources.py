"""Where data comes from: an example, an upload or pasted text."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import streamlit as st

from engine import Upload
from engine.data.options import Options
from engine.data.source import LOADERS
from engine.inference.arrangement import Arrangement

from .. import controls, links, record

HEAVY_BYTES = 1_000_000
MAX_UPLOADS = 3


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


def uploads(kind: str) -> dict[str, Dataset]:
    """Return the visitor's own data sets of one kind, oldest first."""
    return st.session_state.setdefault(f"{kind}.uploads", {})


def refused(kind: str) -> set[str]:
    """The uploads that could not be read, which are the first to make room."""
    return st.session_state.setdefault(f"{kind}.refused", set())


def upload_titles() -> list[str]:
    """Return the titles of all the visitor's own data sets that could be read."""
    titles = (
        dataset.title
        for kind in st.session_state.get("upload kinds", ())
        for name, dataset in uploads(kind).items()
        if name not in refused(kind)
    )
    return list(dict.fromkeys(titles))


def choose_dataset(kind: str, examples: Mapping[str, Dataset]) -> Dataset:
    """A menu and an upload button. `kind` names the session's collection of files."""
    _take_file(kind)  # in case a quick gesture has cut the uploader's callback short
    datasets = {**dict(reversed(uploads(kind).items())), **examples}
    name = controls.choice(
        "Data",
        _titles(datasets),
        f"{kind}.source",
        next(iter(examples)),
        "menu",
        quiet=True,
        width=250,
    )
    # Always built, so that a long upload goes on when the popover closes.
    with st.popover("Your data", icon=":material/upload:", type="primary", key=f"upload.{kind}"):
        _upload_controls(kind)
        if name in uploads(kind):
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
    formats = "CSV, TSV, text, Excel, Parquet, .npy or .mat"
    st.file_uploader(formats, key=_uploader_key(kind), on_change=_take_file, args=(kind,))
    st.text_area("Or paste rows", key=f"{kind}.pasted", persist_state="session", width=420)
    st.button("Read the pasted rows", on_click=_take_text, args=(kind,))


def _uploader_key(kind: str) -> str:
    """Return the uploader's key. Only a new key empties an uploader."""
    return f"{kind}.file.{st.session_state.get(f'{kind}.removals', 0)}"


def _take_file(kind: str) -> None:
    """Adopt the uploader's file, if it is new.

    The uploader is also empty while one file replaces another, so ui/tab.py reports its ×.
    """
    state = st.session_state
    file = state.get(_uploader_key(kind))
    if file and file.file_id != state.get(f"{kind}.file id"):
        upload = Upload(file.name, file.getvalue())
        adopt(kind, Dataset(file.name, lambda: upload, own=True))
        state[f"{kind}.in uploader"] = state[f"{kind}.source"]
        state[f"{kind}.file id"] = file.file_id


def _take_text(kind: str) -> None:
    upload = Upload("pasted.txt", st.session_state[f"{kind}.pasted"].encode())
    adopt(kind, Dataset("Pasted rows", lambda: upload, own=True))


def adopt(kind: str, dataset: Dataset) -> None:
    """Make a visitor's own data the current choice. The same data again keeps its results."""
    state, own = st.session_state, uploads(kind)
    state.setdefault("upload kinds", set()).add(kind)
    name = next((name for name, old in own.items() if _same(old, dataset)), None)
    if name is None:
        _make_room(own, refused(kind))
        state[f"{kind}.serial"] = state.get(f"{kind}.serial", 0) + 1
        name = f"own-{state[f'{kind}.serial']}"
    own[name] = own.pop(name, dataset)
    state[f"{kind}.source"] = name


def _same(one: Dataset, other: Dataset) -> bool:
    return one.title == other.title and one.load().content == other.load().content


def _make_room(own: dict[str, Dataset], unreadable: set[str]) -> None:
    """Drop old uploads before a new one. It may be refused, so it displaces no readable one yet."""
    for name in [name for name in own if name not in unreadable][:-MAX_UPLOADS]:
        del own[name]
    for name in [name for name in own if name in unreadable]:
        if len(own) >= MAX_UPLOADS:
            del own[name]


def remove_uploaded(kind: str, title: str) -> None:
    """Remove the file that the uploader took last, if it has this title."""
    name = st.session_state.get(f"{kind}.in uploader", "")
    if name in uploads(kind) and uploads(kind)[name].title == title:
        del uploads(kind)[name]


def _remove(kind: str, name: str) -> None:
    state = st.session_state
    uploads(kind).pop(name, None)
    if state.get(f"{kind}.in uploader") == name:
        state[f"{kind}.removals"] = state.get(f"{kind}.removals", 0) + 1
