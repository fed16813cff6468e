"""How a result appears in a notebook: a few sentences, and its table."""

from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

MAX_ROWS, MAX_COLUMNS = 30, 20


class Summarised:
    """A result with `describe()`, and with a `table` unless it overrides `_summary_table`."""

    def describe(self) -> list[str]:
        """Say in a few sentences what this is."""
        raise NotImplementedError

    def _summary_table(self) -> "pd.DataFrame":
        return getattr(self, "table")  # noqa: B009  (a field in some results, a property in others)

    def _repr_html_(self) -> str:
        table = self._summary_table().to_html(
            max_rows=MAX_ROWS,
            max_cols=MAX_COLUMNS,
            float_format="{:.4g}".format,
            show_dimensions="truncate",
        )
        return f"<p>{escape(' '.join(self.describe()))}</p>{table}"
