"""The choices that reading a file involves, as the user may set them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any

from ..errors import InputError, require_choice, require_whole

LAYOUTS = {
    "baskets": "baskets (each row lists its items)",
    "list": "a list of items in one cell",
    "long": "long format (one id and one item a row)",
    "table": "a table (one column a variable)",
}
MISSING_RULES = ("drop", "level", "zero")
BLANK_RULES = ("empty", "skip")
SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "、": "、", "space": " "}


@dataclass(frozen=True)
class Options:
    """Overrides. Whatever is None is recognised from the file."""

    layout: str | None = None
    sheet: str | None = None  # of a workbook, or the variable of a .mat file
    item_axis: int | None = None  # 0 where each row of the file is a variable
    separator: str | None = None
    encoding: str | None = None
    skip_rows: int | None = None
    header: bool | None = None
    id_columns: Sequence[str] | None = None
    count_column: str | None = None  # "" for none
    item_column: str | None = None
    missing: str | None = None
    blank_lines: str | None = None
    match_case: bool = False
    categorical: Sequence[str] = ()
    ordered: Mapping[str, Sequence[str]] = field(default_factory=dict)  # levels, lowest first
    bins: Mapping[str, int | Sequence[float]] = field(default_factory=dict)  # how many, or cuts

    def __post_init__(self) -> None:
        require_choice("layout", self.layout, (None, *LAYOUTS))
        require_choice("missing", self.missing, (None, *MISSING_RULES))
        require_choice("blank_lines", self.blank_lines, (None, *BLANK_RULES))
        for name in ("header", "match_case"):
            require_choice(name, getattr(self, name), (None, True, False))
        for name in ("skip_rows", "item_axis"):
            if getattr(self, name) is not None:
                require_whole(name, getattr(self, name), 0)
        for name in ("sheet", "separator", "encoding"):
            self._require(name, isinstance(getattr(self, name), str | None), "a text")
        if self.separator is not None and len(self.separator) != 1:
            require_choice("separator", self.separator, tuple(SEPARATORS))
        for name in ("count_column", "item_column"):
            self._require(name, not _is_list(getattr(self, name)), "one column's name")
        for name in ("id_columns", "categorical"):
            if isinstance(getattr(self, name), str):
                object.__setattr__(self, name, (getattr(self, name),))
        self._require("id_columns", self.id_columns is None or _is_list(self.id_columns), "names")
        self._require("categorical", _is_list(self.categorical), "a list of columns' names")
        levels = isinstance(self.ordered, Mapping) and all(map(_is_list, self.ordered.values()))
        self._require("ordered", levels, 'each column\'s levels, as in {"size": ["S", "M", "L"]}')
        cuts = isinstance(self.bins, Mapping) and all(map(_are_bins, self.bins.values()))
        self._require("bins", cuts, 'each column\'s bins, as in {"age": 3} or {"age": [30, 60]}')

    def _require(self, name: str, valid: bool, wanted: str) -> None:
        if not valid:
            raise InputError(f"{name} is {getattr(self, name)!r}. Give {wanted}.")


def _is_list(value: object) -> bool:
    return isinstance(value, Collection) and not isinstance(value, str | bytes | Mapping)


def _are_bins(value: Any) -> bool:
    return isinstance(value, Integral) or (
        _is_list(value) and all(isinstance(cut, Real) for cut in value)
    )


def options_from(given: Mapping[str, Any]) -> Options:
    """Check the keyword arguments of a reading function, and collect them."""
    known = [option.name for option in fields(Options)]
    for name in given.keys() - known:
        raise InputError(f"There is no option {name!r}. Choose from: {', '.join(known)}.")
    return Options(**given)
