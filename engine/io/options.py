"""The choices that reading a file involves, as the user may set them."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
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
ROLES = tuple(sorted({role for roles in ROLES_OF.values() for role in roles}))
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
LEAST = {"skip_rows": 0, "item_axis": 0, "total": 1}
LISTS = ("id_columns", "categorical", "missing_values")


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

    def of_format(self) -> "Options":
        """Return the options that turn bytes into a grid. No other calls for parsing again."""
        skip_rows = self.skip_rows if self.item_axis == 0 else None
        return Options(self.sheet, self.item_axis, self.separator, self.encoding, skip_rows)


def _is_list(value: object) -> bool:
    return isinstance(value, Collection) and not isinstance(value, str | bytes | Mapping)


def _are_bins(bins: Any) -> bool:
    return isinstance(bins, Integral) or (_is_list(bins) and all(isinstance(x, Real) for x in bins))


def _each(valid: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, Mapping) and all(map(valid, value.values()))


CHECKS: dict[str, tuple[Callable[[Any], bool], str]] = {
    **dict.fromkeys(["sheet", "separator", "encoding"], (lambda v: isinstance(v, str), "a text")),
    **dict.fromkeys(["count_column", "item_column"], (lambda v: not _is_list(v), "one name")),
    **dict.fromkeys(LISTS, (_is_list, "a list")),
    "ordered": (_each(_is_list), 'each column\'s levels, as in {"size": ["S", "M", "L"]}'),
    "bins": (_each(_are_bins), 'each column\'s bins, as in {"age": 3} or {"age": [30, 60]}'),
    "roles": (_each(ROLES.__contains__), f"each column's role, one of {', '.join(ROLES)}"),
    "types": (_each(TYPES.__contains__), f"each column's type, one of {', '.join(TYPES)}"),
}


def options_from(arguments: Mapping[str, Any]) -> Options:
    """Check the keyword arguments of a reading function, and collect them."""
    known = Options.__dataclass_fields__
    for name in arguments.keys() - known:
        raise InputError(f"There is no option {name!r}. Choose from: {', '.join(known)}.")
    given = {name: value for name, value in arguments.items() if value is not None}
    given |= {name: (given[name],) for name in LISTS if isinstance(given.get(name), str)}
    for name, value in given.items():
        if name in CHOICES:
            require_choice(name, value, CHOICES[name])
        elif name in LEAST:
            require_whole(name, value, LEAST[name])
        elif not CHECKS[name][0](value):
            raise InputError(f"{name} is {value!r}. Give {CHECKS[name][1]}.")
        elif name == "separator" and len(value) != 1:
            require_choice(name, value, tuple(SEPARATORS))
    return Options(**given)
