"""A distribution's numbers, recorded as facts that a lesson can ask about."""

from collections.abc import Hashable

import pandas as pd

from .. import record

MAX_ELEMENTS = 64


def record_coordinates(table: pd.DataFrame, selected: Hashable | None = None) -> None:
    """Record each cell of a table that has a row for each element, as in `theta ⊤`.

    The selected element's row is also recorded as `selected theta` and so on.
    """
    for label, row in table.head(MAX_ELEMENTS).to_dict("index").items():
        record.facts({f"{column} {label}": value for column, value in row.items()})
    if selected in table.index:
        row = table.loc[[selected]].iloc[0]
        record.facts({f"selected {column}": value for column, value in row.items()})
