"""Tables to CSV that a spreadsheet opens safely."""

import io

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv


def to_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    columns = [pa.array(column, from_pandas=True) for _, column in frame.items()]
    names = _as_text(pa.array([str(name) for name in frame.columns], pa.string())).to_pylist()
    output = io.BytesIO()
    pyarrow.csv.write_csv(pa.table([_as_text(column) for column in columns], names), output)
    return output.getvalue()


def _as_text(column: pa.Array) -> pa.Array:
    if pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
        return pc.replace_substring_regex(
            column, r"^(\s*[=+\-@]|[\t\r])", r"'\1", max_replacements=1
        )
    return column
