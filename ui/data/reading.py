"""Says how a file was read, and lets each choice be changed."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

import streamlit as st

from engine import InputError, Patterns
from engine.data.grid import Grid
from engine.data.options import LAYOUTS, SEPARATORS, Options
from engine.data.outline import outline
from engine.data.read import interpret
from engine.data.source import load_grid
from engine.data.variables import MAX_BINS
from engine.english import shortened
from views import markup

from .. import controls, links, text
from ..state import remembered
from ..work import in_turn
from .sources import Dataset, refused

Value = TypeVar("Value")
MAX_LISTED_COLUMNS = 2_000
MISSING = {"drop": "leave the row out", "level": "a level of their own", "zero": "0, or no"}
BLANKS = {"empty": "empty baskets", "skip": "skipped"}


class Choices:
    """One data set's overrides, and widgets that change them."""

    def __init__(self, kind: str, dataset: Dataset, start: Options) -> None:
        self.kind, self.dataset, self.start = kind, dataset, start
        self._name: str = st.session_state[f"{kind}.source"]
        self._key = f"{kind}.options.{self._name}"
        self.options: Options = st.session_state.get(self._key, self.start)
        if self.options != start:
            links.leave_out("the choices under “How it was read”", too_large=False)

    def change(self, **changes: Any) -> None:
        st.session_state[self._key] = replace(
            st.session_state.get(self._key, self.start), **changes
        )

    def reset(self) -> None:
        st.session_state.pop(self._key, None)

    def widget(
        self, option: str, value: object, convert: Callable[[Any], Any] = lambda v: v
    ) -> dict[str, Any]:
        key = f"{self._key}.{option}"
        st.session_state[key] = value
        return {
            "key": key,
            "on_change": lambda: self.change(**{option: convert(st.session_state[key])}),
        }

    def menu(self, label: str, option: str, values: Mapping[Any, str]) -> None:
        texts = {None: "as recognised", **values}
        current = getattr(self.options, option)
        shown = {words: value for value, words in texts.items()}
        st.selectbox(
            label, list(shown), **self.widget(option, texts.get(current, texts[None]), shown.get)
        )

    def grid(self) -> Grid | InputError:
        o = self.options
        inputs = (
            self.dataset,
            o.sheet,
            o.item_axis,
            o.separator,
            o.encoding,
            o.item_axis == 0 and o.skip_rows,
        )
        return remembered(
            f"{self.kind}.grid", inputs, lambda: attempt(lambda: load_grid(self.dataset.load(), o))
        )

    def read(
        self, reader: Callable[[Grid, Options], Value], *settings: object
    ) -> Value | InputError:
        def compute() -> Value | InputError:
            grid = self.grid()
            if isinstance(grid, InputError):
                return grid
            return attempt(lambda: reader(grid, self.options))

        inputs = (self.dataset, self.options, settings)
        found = in_turn(
            f"{self.kind}.read", inputs, compute, "Reading the file", self.dataset.heavy
        )
        names = refused(self.kind)
        (names.add if isinstance(found, InputError) else names.discard)(self._name)
        return found


def attempt(compute: Callable[[], Value]) -> Value | InputError:
    """A refusal is kept like a result, so that a large bad file is not read on every rerun."""
    try:
        return compute()
    except InputError as error:
        return InputError(str(error))


def read_with_panel(dataset: Dataset) -> tuple[Patterns | InputError, Options]:
    choices = Choices("data", dataset, Options())
    patterns = choices.read(interpret)
    with controls.panel("How it was read", "rule") as is_open, st.container(width=660):
        if is_open:
            grid = file_panel(
                choices,
                [str(patterns)] if isinstance(patterns, InputError) else patterns.describe_file(),
            )
            if grid:
                _meaning_panel(
                    choices, grid, None if isinstance(patterns, InputError) else patterns
                )
            st.button("Recognise everything again", on_click=choices.reset)
    return patterns, choices.options


def file_panel(choices: Choices, description: list[str]) -> Grid | None:
    """The account, the preview, and the choices that turn bytes into rows."""
    loaded = choices.grid()
    grid = None if isinstance(loaded, InputError) else loaded
    text.say(" ".join(description))
    if grid:
        rows = [
            [str(r + 1), *(shortened(cell, 24) for cell in row)]
            for r, row in enumerate(grid.preview(6))
        ]
        text.show(markup.grid(rows))
    first, second, third = st.columns(3)
    with first:
        if grid and grid.sheets:
            choices.menu("Sheet or variable", "sheet", {name: f"“{name}”" for name in grid.sheets})
        else:
            choices.menu("Separator", "separator", {name: name for name in SEPARATORS})
        encodings = [
            "utf_8",
            "utf_16",
            "cp932",
            "euc_jp",
            "cp1252",
            "cp1250",
            "cp1251",
            "gb18030",
            "cp949",
        ]
        choices.menu("Encoding", "encoding", {name: name for name in encodings})
    with second:
        choices.menu("Header", "header", {True: "first row has names", False: "none"})
        choices.menu(
            "Variables are",
            "item_axis",
            {1: "columns (axis 1)", 0: "rows (axis 0)", 2: "on axis 2"},
        )
    with third:
        skip = choices.widget("skip_rows", choices.options.skip_rows)
        st.number_input("Title rows to skip", 0, 10_000, placeholder="as recognised", **skip)
        st.checkbox("Match letter case", **choices.widget("match_case", choices.options.match_case))
    return grid


def _meaning_panel(choices: Choices, grid: Grid, patterns: Patterns | None) -> None:
    options = choices.options
    shape = attempt(lambda: outline(grid, options))
    names = [] if isinstance(shape, InputError) else list(shape.names[:MAX_LISTED_COLUMNS])
    columns = {name: f"“{name}”" for name in names}
    first, second, third = st.columns(3)
    with first:
        choices.menu("Layout", "layout", LAYOUTS)
        choices.menu("Missing values", "missing", MISSING)
    with second:
        choices.menu("Count column", "count_column", {"": "none", **columns})
        choices.menu("Blank lines in baskets", "blank_lines", BLANKS)
    with third:
        choices.menu("Item column (list, long)", "item_column", columns)

    recognised = patterns.reading.id_columns if patterns else ()
    ids = recognised if options.id_columns is None else options.id_columns
    st.multiselect(
        "Id columns, which are not items",
        names,
        **choices.widget("id_columns", [n for n in ids if n in columns]),
    )
    if patterns and patterns.reading.layout != "table":
        return
    coded = [name for name in options.categorical if name in columns]
    st.multiselect(
        "Numbers that are codes for categories", names, **choices.widget("categorical", coded)
    )
    _bins_row(choices, names)
    if patterns:
        _order_row(choices, patterns)


def _bins_row(choices: Choices, names: list[str]) -> None:
    bins = choices.options.bins
    left, right = st.columns([2, 1])
    count = next((n for n in bins.values() if isinstance(n, int)), 3)
    binned = [name for name in bins if name in names]
    left.multiselect(
        "Cut into bins of equal counts",
        names,
        **choices.widget("bins", binned, lambda v: dict.fromkeys(v, count)),
    )
    right.number_input(
        "Bins",
        2,
        MAX_BINS,
        count,
        disabled=not binned,
        key=f"data.bins.{count}",
        on_change=lambda: choices.change(
            bins=dict.fromkeys(binned, st.session_state[f"data.bins.{count}"])
        ),
    )


def _order_row(choices: Choices, patterns: Patterns) -> None:
    ordered = choices.options.ordered
    levels: dict[str, dict[str, None]] = {}
    for item in patterns.records.items[:MAX_LISTED_COLUMNS]:
        if item.name != item.variable or item.variable in ordered:
            levels.setdefault(item.variable, {}).update(dict.fromkeys(item.levels))
    if not levels:
        return
    left, right = st.columns([1, 2])
    name = left.selectbox("Order the levels of", list(levels))
    picked = right.multiselect(
        "All its levels, lowest first", list(levels[name]), key=f"data.order.{name}"
    )
    st.button(
        "Apply this order",
        disabled=len(picked) < len(levels[name]),
        on_click=lambda: choices.change(ordered={**ordered, name: picked}),
    )
