"""What `run_capped` runs. Each function imports only its own library, to start quickly."""

import io
import math
from typing import Any

from ..english import listed
from ..errors import InputError, TooLargeError
from .limits import MAX_SHEET_CELLS, check_size

CELL_END, ROW_END = "\x00", "\x1e"  # XML allows neither
MATLAB_NUMBERS = ("double", "single", "logical", "sparse", "int", "uint")


def sheet_text(content: bytes, wanted: str | None) -> tuple[list[str], str, str]:
    """The sheets' names; the wanted one's, or else the fullest one's; and its cells."""
    from python_calamine import CalamineError, CalamineWorkbook

    book = CalamineWorkbook.from_filelike(io.BytesIO(content))

    def rows_of(name: str) -> tuple[str, list[list[Any]]]:
        too_large = TooLargeError(
            f"From A1 to its farthest value, the sheet {name!r} has over {MAX_SHEET_CELLS:,} cells,"
            " the limit. Remove any stray value far from the data, or use fewer rows."
        )
        try:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        except CalamineError as error:
            raise (too_large if "Cell limit" in str(error) else error) from None
        if math.prod(last + 1 for last in sheet.end or ()) > MAX_SHEET_CELLS:
            raise too_large
        return name, sheet.to_python(skip_empty_area=False)

    name, rows = max(
        map(rows_of, _candidates(book.sheet_names, wanted, "sheet")),
        key=lambda found: sum(len(row) - row.count("") for row in found[1]),
    )
    text = ROW_END.join(CELL_END.join(map(_cell_text, row)) for row in rows)
    check_size("bytes", len(text))
    return book.sheet_names, name, text


def _cell_text(cell: object) -> str:
    if isinstance(cell, str):  # a workbook can still spell them out, as _x0000_
        return cell.replace(CELL_END, " ").replace(ROW_END, " ")
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def parquet_table(content: bytes, coded: list[str]) -> Any:
    """The `coded` columns come as dictionaries, in which a repeated text takes no more room."""
    import pyarrow.parquet as pq

    return pq.ParquetFile(io.BytesIO(content), read_dictionary=coded).read()


def mat_variable(content: bytes, wanted: str | None) -> tuple[list[str], str, Any]:
    """The numeric variables' names; the wanted one's, or else the largest one's; and its array."""
    import scipy.io

    found = {
        name: (math.prod(shape), kind)
        for name, shape, kind in scipy.io.whosmat(io.BytesIO(content))
        if kind.startswith(MATLAB_NUMBERS)
    }
    name = max(_candidates(list(found), wanted, "numeric variable"), key=lambda n: found[n][0])
    if found[name][1] not in ("sparse", "logical"):  # a sparse logical array is called logical
        check_size("cells", found[name][0])
    loaded = scipy.io.loadmat(io.BytesIO(content), variable_names=[name], spmatrix=False)
    return list(found), name, loaded[name]


def _candidates(names: list[str], wanted: str | None, noun: str) -> list[str]:
    if not names:
        raise InputError(f"The file has no {noun} with data in it. Check how it was saved.")
    if wanted is not None and wanted not in names:
        raise InputError(f"There is no {noun} {wanted!r}. Choose from: {listed(names, 12)}.")
    return names if wanted is None else [wanted]
