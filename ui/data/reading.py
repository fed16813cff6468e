"""Reads a page's file with the visitor's options, and shows the panel that changes them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

import streamlit as st

from engine import AmbiguousFileError, InputError, Patterns
from engine.data.reading import LAYOUTS
from engine.io.build.patterns import build_patterns
from engine.io.formats.grid import Grid
from engine.io.options import ROLES_OF, SEPARATORS, Options
from engine.io.plan.patterns import plan_patterns
from engine.io.plan.read_plan import ReadPlan
from engine.io.read import patterns_source

from .. import controls, links, record, text
from ..state import remembered, widget_value
from ..work import in_turn
from .preview import show_preview
from .question import OpenQuestionError
from .sources import Dataset, chosen_name, data_files

Value = TypeVar("Value")
MISSING = {"drop": "leave the row out", "level": "a level of their own", "zero": "0, or no"}
BLANKS = {"empty": "empty baskets", "skip": "skipped"}
ALSO_MISSING = "Blanks and NA always are. Type “nothing” to keep a code such as -99 as a value."
ENCODINGS = (
    *("utf_8", "utf_16", "cp1252", "mac_roman", "cp1250", "cp1251"),
    *("cp932", "euc_jp", "gb18030", "big5", "cp949"),
)
# These name columns by their parts in one layout, and mean nothing in another.
NO_ROLES: dict[str, Any] = {
    "roles": {},
    **dict.fromkeys(["id_columns", "count_column", "item_column", "total"]),
}


@dataclass(frozen=True)
class Read(Generic[Value]):
    """How far reading got. The grid and the plan are None from the step that failed."""

    grid: Grid | None
    plan: ReadPlan | None
    result: Value | InputError


class ReadingControls:
    """The options with which one data set is read, and the widgets that change them."""

    def __init__(self, kind: str, dataset: Dataset) -> None:
        self.kind = kind
        self.dataset = dataset
        self.name = chosen_name(kind)
        self.options = self.latest()
        if self.options != Options():
            links.leave_out("the choices under “How it was read”", too_large=False)

    def latest(self) -> Options:
        """Return the options with every change so far, which `options` has from the next run."""
        return data_files(self.kind).options.get(self.name, Options())

    def change(self, **changes: Any) -> None:
        """Change some options. A new layout starts with no roles."""
        if "layout" in changes and changes["layout"] != self.latest().layout:
            changes = NO_ROLES | changes
        data_files(self.kind).options[self.name] = replace(self.latest(), **changes)

    def add(self, **changes: Any) -> None:
        """Change some options, and keep what a dictionary among them says of other columns."""
        for name, value in changes.items():
            if isinstance(value, dict):
                changes[name] = {**getattr(self.latest(), name), **value}
        self._replace(replace(self.latest(), **changes))

    def reset(self) -> None:
        """Return all options to their defaults."""
        self._replace(Options())

    def _replace(self, options: Options) -> None:
        """Change options from outside their widgets. New widgets then replace those that differ,
        whose late values from a slow network count for nothing."""
        files, before = data_files(self.kind), vars(self.latest())
        files.widget_serials.update(name for name in before if before[name] != vars(options)[name])
        files.options[self.name] = options

    def bind(self, option: str, convert: Callable[[Any], Any] = lambda v: v) -> dict[str, Any]:
        """Return the arguments that make a widget change `option` when it is used."""
        serial = data_files(self.kind).widget_serials[option]
        key = f"{self.kind}.options.{self.name}.{option}.{serial}"
        return {
            "key": key,
            "width": 195,
            "on_change": lambda: self.change(**{option: convert(widget_value(key))}),
        }

    def menu(self, label: str, option: str, values: Mapping[Any, str], found: str = "") -> None:
        """Show a menu for one option. `values` maps each of its values to a text, and `found` is
        the text of the one in use."""
        choices, current = [None, *values], getattr(self.options, option)
        texts = ["as recognised", *values.values()]
        st.selectbox(
            f"{label}: {found}" if found and current is None else label,
            texts,
            choices.index(current) if current in choices else 0,
            **self.bind(option, dict(zip(texts, choices, strict=True)).get),
        )

    def read(
        self,
        parse: Callable[[Any, Options], Grid | Value],
        plan: Callable[[Grid, Options], ReadPlan],
        build: Callable[[ReadPlan], Value],
        *settings: object,
    ) -> Read[Value]:
        """Read the file in three steps. The result is kept for these options and `settings`."""
        options = self.options

        def compute() -> Read[Value]:
            source = remembered(
                f"{self.kind}.source",
                (self.dataset, options.of_format()),
                lambda: result_or_error(lambda: parse(self.dataset.load(), options)),
            )
            if not isinstance(source, Grid):
                return Read(None, None, source)
            planned = result_or_error(lambda: plan(source, options))
            if isinstance(planned, InputError):
                return Read(source, None, planned)
            return Read(source, planned, result_or_error(lambda: build(planned)))

        inputs = (self.dataset, options, settings)
        read = in_turn(
            f"{self.kind}.read", inputs, compute, "Reading the file", self.dataset.slow_to_read
        )
        refused = isinstance(read.result, InputError)
        unreadable = data_files(self.kind).unreadable
        asked = isinstance(read.result, AmbiguousFileError)
        (unreadable.add if refused and not asked else unreadable.discard)(self.name)
        return read

    def outcome(self, read: Read[Value]) -> Value:
        """Return the data, and say how many rows it took. Raises the refusal or the question."""
        if isinstance(read.result, AmbiguousFileError):
            raise OpenQuestionError(read.result, self.add, read.grid)
        if isinstance(read.result, InputError):
            raise InputError(f"{read.result} Reading choices are under “How it was read”.")
        if read.plan and self.dataset.own:
            with st.container(width="content"), record.paused():
                text.say(f"{read.plan.rows_read} read", style="quiet")
        return read.result


def result_or_error(compute: Callable[[], Value]) -> Value | InputError:
    """Return the result or its refusal, so that a large bad file is not read on every rerun."""
    try:
        return compute()
    except InputError as error:
        return type(error)(*error.args)  # without the traceback, which holds the file's arrays


def panel_body() -> Any:
    """Return the container of the panel “How it was read”, which page.css lets be wide."""
    return st.container(width=900, key="reading")


def read_with_panel(dataset: Dataset) -> tuple[Patterns, Options]:
    """Show the panel “How it was read”, and return the patterns with their options."""
    reading = ReadingControls("data", dataset)
    read = reading.read(patterns_source, plan_patterns, build_patterns)
    layout = read.plan.layout if read.plan else reading.options.layout
    with controls.panel("How it was read", "rule") as is_open, panel_body():
        if is_open:
            with controls.toolbar("bottom"):
                reading.menu("Layout", "layout", {name: name for name in LAYOUTS}, layout or "")
                if layout == "baskets":
                    reading.menu("Blank lines", "blank_lines", BLANKS)
                elif layout not in ("list", "long"):
                    reading.menu("A missing value", "missing", MISSING)
                if reading.options.total:
                    total = reading.options.total
                    st.number_input("Observations", 1, 10**12, total, **reading.bind("total"))
            file_panel(reading, read, ROLES_OF[layout or "table"], lambda p: p.describe_file())
    return reading.outcome(read), reading.options


def file_panel(
    reading: ReadingControls,
    read: Read[Value],
    roles: tuple[str, ...],
    describe: Callable[[Value], list[str]],
) -> None:
    """Show the preview, the account, and the options that turn bytes into rows."""
    options, grid, result = reading.options, read.grid, read.result
    if grid:
        show_preview(reading, grid, read.plan, roles)
    if isinstance(result, InputError):
        text.say(getattr(result, "question", str(result)), style="notice")
    else:
        text.say(" ".join(describe(result)), style="quiet")
    with controls.toolbar("bottom"):
        if grid and len(grid.sheets) > 1:
            reading.menu("Sheet", "sheet", {name: f"“{name}”" for name in grid.sheets})
        reading.menu("Header", "header", {True: "first row has names", False: "none"})
        skip = reading.bind("skip_rows")
        st.number_input(
            "Title rows to skip", 0, 10_000, options.skip_rows, placeholder="as recognised", **skip
        )
        codes = options.missing_values
        st.text_input(
            "Also missing",
            "" if codes is None else "; ".join(map(str, codes)) or "nothing",
            placeholder="such as -99; refused",
            help=ALSO_MISSING,
            **reading.bind("missing_values", _missing_words),
        )
        axes = {1: "columns (axis 1)", 0: "rows (axis 0)", 2: "on axis 2"}
        reading.menu("Variables are", "item_axis", axes)
        reading.menu("Separator", "separator", {name: name for name in SEPARATORS})
        reading.menu("Encoding", "encoding", {name: name for name in ENCODINGS})
        st.checkbox("Match letter case", options.match_case, **reading.bind("match_case"))
        st.button("Recognise all again", on_click=reading.reset)


def _missing_words(typed: str) -> list[str] | None:
    """Return the words between semicolons. “nothing” keeps codes such as -99 as values."""
    words = [word.strip() for word in typed.split(";") if word.strip()]
    return [] if words == ["nothing"] else words or None
