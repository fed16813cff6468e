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
from ..state import remembered, set_widget_value, widget_value
from ..work import in_turn
from .sources import Dataset, chosen_name, data_files

Value = TypeVar("Value")
MAX_LISTED_COLUMNS = 2_000
MISSING = {"drop": "leave the row out", "level": "a level of their own", "zero": "0, or no"}
BLANKS = {"empty": "empty baskets", "skip": "skipped"}


class ReadingControls:
    """The options with which one data set is read, and the widgets that change them."""

    def __init__(self, kind: str, dataset: Dataset, defaults: Options) -> None:
        self.kind = kind
        self.dataset = dataset
        self.defaults = defaults
        self._name = chosen_name(kind)
        self.options = data_files(kind).options.get(self._name, defaults)
        if self.options != defaults:
            links.leave_out("the choices under “How it was read”", too_large=False)

    def change(self, **changes: Any) -> None:
        """Change some options, for the next run."""
        options = data_files(self.kind).options
        options[self._name] = replace(options.get(self._name, self.defaults), **changes)

    def reset(self) -> None:
        """Return all options to their defaults, for the next run."""
        data_files(self.kind).options.pop(self._name, None)

    def bind(
        self, option: str, value: object, convert: Callable[[Any], Any] = lambda v: v
    ) -> dict[str, Any]:
        """Return the arguments that make a widget show `value`, and change `option` when used."""
        key = f"{self.kind}.options.{self._name}.{option}"
        set_widget_value(key, value)
        return {
            "key": key,
            "on_change": lambda: self.change(**{option: convert(widget_value(key))}),
        }

    def menu(self, label: str, option: str, values: Mapping[Any, str]) -> None:
        """Show a menu for one option. `values` maps each of its values to a text."""
        texts = {None: "as recognised", **values}
        current = getattr(self.options, option)
        shown = {words: value for value, words in texts.items()}
        st.selectbox(
            label, list(shown), **self.bind(option, texts.get(current, texts[None]), shown.get)
        )

    def grid(self) -> Grid | InputError:
        """Return the file's rows and columns of text, or why it has none."""
        options = self.options
        inputs = (
            self.dataset,
            options.sheet,
            options.item_axis,
            options.separator,
            options.encoding,
            options.item_axis == 0 and options.skip_rows,
        )
        return remembered(
            f"{self.kind}.grid",
            inputs,
            lambda: result_or_error(lambda: load_grid(self.dataset.load(), options)),
        )

    def read(
        self, reader: Callable[[Grid, Options], Value], *settings: object
    ) -> Value | InputError:
        """Return what `reader` makes of the grid, or its refusal. It is kept for `settings`."""

        def compute() -> Value | InputError:
            grid = self.grid()
            if isinstance(grid, InputError):
                return grid
            return result_or_error(lambda: reader(grid, self.options))

        inputs = (self.dataset, self.options, settings)
        found = in_turn(
            f"{self.kind}.read", inputs, compute, "Reading the file", self.dataset.slow_to_read
        )
        if isinstance(found, InputError):
            data_files(self.kind).unreadable.add(self._name)
        else:
            data_files(self.kind).unreadable.discard(self._name)
        return found


def result_or_error(compute: Callable[[], Value]) -> Value | InputError:
    """Return the result or its refusal, so that a large bad file is not read on every rerun."""
    try:
        return compute()
    except InputError as error:
        return InputError(str(error))


def read_with_panel(dataset: Dataset) -> tuple[Patterns | InputError, Options]:
    """Show the panel “How it was read”. Return the patterns or a refusal, and the options."""
    reading = ReadingControls("data", dataset, Options())
    patterns = reading.read(interpret)
    with controls.panel("How it was read", "rule") as is_open, st.container(width=660):
        if is_open:
            grid = file_panel(
                reading,
                [str(patterns)] if isinstance(patterns, InputError) else patterns.describe_file(),
            )
            if grid:
                _columns_panel(
                    reading, grid, None if isinstance(patterns, InputError) else patterns
                )
            st.button("Recognise everything again", on_click=reading.reset)
    return patterns, reading.options


def file_panel(reading: ReadingControls, description: list[str]) -> Grid | None:
    """Show the description, a preview, and the options that turn bytes into rows."""
    loaded = reading.grid()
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
            reading.menu("Sheet or variable", "sheet", {name: f"“{name}”" for name in grid.sheets})
        else:
            reading.menu("Separator", "separator", {name: name for name in SEPARATORS})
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
        reading.menu("Encoding", "encoding", {name: name for name in encodings})
    with second:
        reading.menu("Header", "header", {True: "first row has names", False: "none"})
        reading.menu(
            "Variables are",
            "item_axis",
            {1: "columns (axis 1)", 0: "rows (axis 0)", 2: "on axis 2"},
        )
    with third:
        skip = reading.bind("skip_rows", reading.options.skip_rows)
        st.number_input("Title rows to skip", 0, 10_000, placeholder="as recognised", **skip)
        st.checkbox("Match letter case", **reading.bind("match_case", reading.options.match_case))
    return grid


def _columns_panel(reading: ReadingControls, grid: Grid, patterns: Patterns | None) -> None:
    """Show the options that turn rows into patterns."""
    options = reading.options
    shape = result_or_error(lambda: outline(grid, options))
    names = [] if isinstance(shape, InputError) else list(shape.names[:MAX_LISTED_COLUMNS])
    columns = {name: f"“{name}”" for name in names}
    first, second, third = st.columns(3)
    with first:
        reading.menu("Layout", "layout", LAYOUTS)
        reading.menu("Missing values", "missing", MISSING)
    with second:
        reading.menu("Count column", "count_column", {"": "none", **columns})
        reading.menu("Blank lines in baskets", "blank_lines", BLANKS)
    with third:
        reading.menu("Item column (list, long)", "item_column", columns)

    recognised = patterns.reading.id_columns if patterns else ()
    ids = recognised if options.id_columns is None else options.id_columns
    st.multiselect(
        "Id columns, which are not items",
        names,
        **reading.bind("id_columns", [n for n in ids if n in columns]),
    )
    if patterns and patterns.reading.layout != "table":
        return
    coded = [name for name in options.categorical if name in columns]
    st.multiselect(
        "Numbers that are codes for categories", names, **reading.bind("categorical", coded)
    )
    _bins_row(reading, names)
    if patterns:
        _order_row(reading, patterns)


def _bins_row(reading: ReadingControls, names: list[str]) -> None:
    bins = reading.options.bins
    left, right = st.columns([2, 1])
    count = next((n for n in bins.values() if isinstance(n, int)), 3)
    binned = [name for name in bins if name in names]
    left.multiselect(
        "Cut into bins of equal counts",
        names,
        **reading.bind("bins", binned, lambda v: dict.fromkeys(v, count)),
    )
    right.number_input(
        "Bins",
        2,
        MAX_BINS,
        count,
        disabled=not binned,
        key=f"data.bins.{count}",
        on_change=lambda: reading.change(
            bins=dict.fromkeys(binned, widget_value(f"data.bins.{count}"))
        ),
    )


def _order_row(reading: ReadingControls, patterns: Patterns) -> None:
    ordered = reading.options.ordered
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
        on_click=lambda: reading.change(ordered={**ordered, name: picked}),
    )
