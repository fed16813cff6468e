"""The choices that reading a file involves, as the user may set them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any

from ..data.reading import LAYOUTS
from ..errors import InputError, require_choice, require_whole

FORMS = {
    "matrix": "a matrix",
    "edges": "a list of edges",
    "directed": "a list of directed edges",
    "undirected": "a list of undirected edges",
    "two-mode": "a list of two-mode edges",
}
ROLES_OF = {
    "baskets": ("item", "id", "count", "unused"),
    "list": ("item", "id", "count", "unused"),
    "long": ("id", "item", "presence", "unused"),
    "table": ("variable", "id", "count", "unused"),
    "cross": ("variable", "count", "unused"),
    "matrix": ("label", "value", "unused"),
    "edges": ("source", "target", "value", "direction", "unused"),
}
TYPES = ("yes/no", "ticks", "integer", "bins", "categories", "ordered", "list")
SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "、": "、", "space": " "}
REPEATED = {"sum": "added up", "mean": "averaged", "once": "counted once"}
CHOICES = {
    "layout": tuple(LAYOUTS),
    "form": tuple(FORMS),
    "missing": ("drop", "level", "zero"),
    "blank_lines": ("empty", "skip"),
    "unlisted": ("zero", "missing"),
    "repeated": tuple(REPEATED),
    **dict.fromkeys(["header", "match_case", "row_labels"], (True, False)),
}


@dataclass(frozen=True)
class Options:
    """Overrides. Whatever is None is recognised from the file."""

    sheet: str | None = None  # of a workbook; also a .mat file's variable, or a file in a .zip
    item_axis: int | None = None  # 0 where each row of the file is a variable
    separator: str | None = None
    encoding: str | None = None
    skip_rows: int | None = None
    header: bool | None = None
    match_case: bool = False
    missing_values: Sequence[object] | None = None  # besides blanks, NA and the like
    roles: Mapping[str, str] = field(default_factory=dict)

    # For patterns
    layout: str | None = None
    id_columns: Sequence[str] | None = None
    count_column: str | None = None  # "" for none
    total: int | None = None  # the number of observations, if the count column holds shares
    item_column: str | None = None
    missing: str | None = None
    blank_lines: str | None = None
    types: Mapping[str, str] = field(default_factory=dict)
    categorical: Sequence[str] = ()
    ordered: Mapping[str, Sequence[str]] = field(default_factory=dict)  # levels, lowest first
    bins: Mapping[str, int | Sequence[float]] = field(default_factory=dict)  # how many, or cuts

    # For a matrix
    form: str | None = None
    row_labels: bool | None = None
    unlisted: str | None = None
    repeated: str | None = None

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            require_choice(name, getattr(self, name), (None, *choices))
        for name, least in {"skip_rows": 0, "item_axis": 0, "total": 1}.items():
            if getattr(self, name) is not None:
                require_whole(name, getattr(self, name), least)
        for name in ("sheet", "separator", "encoding"):
            self._require(name, isinstance(getattr(self, name), str | None), "a text")
        if self.separator is not None and len(self.separator) != 1:
            require_choice("separator", self.separator, tuple(SEPARATORS))
        for name in ("count_column", "item_column"):
            self._require(name, not _is_list(getattr(self, name)), "one column's name")
        for name in ("id_columns", "categorical", "missing_values"):
            if isinstance(value := getattr(self, name), str):
                object.__setattr__(self, name, value := (value,))
            self._require(name, _is_list(value) or (value is None and name != "categorical"))
        roles = sorted({role for roles in ROLES_OF.values() for role in roles})
        for name, valid, wanted in (
            ("ordered", _is_list, 'levels, as in {"size": ["S", "M", "L"]}'),
            ("bins", _are_bins, 'bins, as in {"age": 3} or {"age": [30, 60]}'),
            ("roles", roles.__contains__, f"role, one of {', '.join(roles)}"),
            ("types", TYPES.__contains__, f"type, one of {', '.join(TYPES)}"),
        ):
            value = getattr(self, name)
            fits = isinstance(value, Mapping) and all(map(valid, value.values()))
            self._require(name, fits, f"a dictionary with each column's {wanted}")

    def of_format(self) -> "Options":
        """Return the options that turn bytes into a grid. No other calls for parsing again."""
        return Options(
            self.sheet,
            self.item_axis,
            self.separator,
            self.encoding,
            self.skip_rows if self.item_axis == 0 else None,
        )

    def _require(self, name: str, valid: bool, wanted: str = "a list") -> None:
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
