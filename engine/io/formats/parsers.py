"""What `run_capped` runs. Each function imports only its own library, to start quickly."""

import io
import math
import re
from importlib import import_module
from typing import Any

from ...data.limits import MAX_SHEET_CELLS, check_size
from ...english import listed
from ...errors import InputError, TooLargeError

CELL_END, ROW_END = "\x00", "\x1e"  # XML allows neither
MATLAB_NUMBERS = ("double", "single", "logical", "sparse", "int", "uint")


def sheet_text(content: bytes, wanted: str | None, merges: bool) -> tuple[list[str], str, str]:
    """Return the sheets' names, the wanted one's or else the fullest visible one's, and its cells.

    With `merges`, a cell that is merged over several rows stands in each of them.
    """
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(content))

    def rows_of(name: str) -> tuple[str, list[list[Any]]]:
        too_large = TooLargeError(
            f"From A1 to its farthest value, the sheet {name!r} has over {MAX_SHEET_CELLS:,} cells,"
            " the limit. Remove any stray value far from the data, or use fewer rows."
        )
        try:
            sheet = book.get_sheet_by_name(name, load_merged_cells=merges)
        except CalamineError as error:
            raise (too_large if "Cell limit" in str(error) else error) from None
        if math.prod(last + 1 for last in sheet.end or ()) > MAX_SHEET_CELLS:
            raise too_large
        rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        for (top, left), (bottom, _) in sheet.merged_cell_ranges if merges else ():
            for row in rows[top + 1 : bottom + 1]:
                row[left : left + 1] = rows[top][left : left + 1]
        return name, rows

    visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    name, rows = max(
        map(rows_of, candidates(book.sheet_names if wanted else visible, wanted, "sheet")),
        key=lambda found: sum(len(row) - row.count("") for row in found[1]),
    )
    text = ROW_END.join(CELL_END.join(map(_cell_text, row)) for row in rows)
    check_size("bytes", len(text))
    return book.sheet_names, name, text


def _cell_text(cell: object) -> str:
    if isinstance(cell, str):  # a workbook can still spell them out, as _x0000_
        return cell.replace(CELL_END, " ").replace(ROW_END, " ")
    if isinstance(cell, float):
        return str(int(cell) if cell.is_integer() else cell)
    return str(getattr(cell, "value", cell))  # an error's value is its text, such as #N/A


def frame_or_matrix(content: bytes, ending: str) -> Any:
    """Read MatrixMarket, or Stata or SPSS with the value labels in place of their codes."""
    file = io.BytesIO(content)
    if ending == ".mtx":
        return import_module("scipy.io").mmread(file, spmatrix=False)
    if ending == ".dta":
        return import_module("pandas").read_stata(file, order_categoricals=False)
    return import_module("pyreadstat").read_sav(file, apply_value_formats=True)[0]


def network(content: Any, ending: str) -> Any:
    """Read a GML, GraphML or Pajek file as a NetworkX graph, whose nodes go by their labels."""
    import networkx as nx

    if ending == ".gml":  # published files repeat edges without declaring it
        graph = nx.parse_gml(re.sub(r"graph\s*\[", "graph [ multigraph 1", content, count=1), "id")
        for *_, attributes in graph.edges(data=True):
            attributes.setdefault("weight", attributes.get("value", 1))
    else:
        graph = nx.parse_graphml(content) if ending == ".graphml" else nx.parse_pajek(content)
    for attribute in ("label", "name"):
        names = nx.get_node_attributes(graph, attribute)
        if len(set(names.values())) == len(graph):
            return nx.relabel_nodes(graph, names)
    return graph


def parquet_table(content: bytes, coded: list[str]) -> Any:
    """The `coded` columns come as dictionaries, in which a repeated text takes no more room."""
    import pyarrow.parquet as pq

    return pq.ParquetFile(io.BytesIO(content), read_dictionary=coded).read()


def mat_variable(content: bytes, wanted: str | None) -> tuple[list[str], str, Any]:
    """The numeric variables' names; the wanted one's, or else the largest one's; and its array."""
    import scipy.io

    if content.startswith(b"MATLAB 7.3"):
        raise InputError("This is a MATLAB 7.3 file. Save it again with save(..., '-v7').")
    found = {
        name: (math.prod(shape), kind)
        for name, shape, kind in scipy.io.whosmat(io.BytesIO(content))
        if kind.startswith(MATLAB_NUMBERS)
    }
    name = max(candidates(list(found), wanted, "numeric variable"), key=lambda n: found[n][0])
    if found[name][1] not in ("sparse", "logical"):  # a sparse logical array is called logical
        check_size("cells", found[name][0])
    loaded = scipy.io.loadmat(io.BytesIO(content), variable_names=[name], spmatrix=False)
    return list(found), name, loaded[name]


def candidates(names: list[str], wanted: str | None, noun: str) -> list[str]:
    """Return the wanted one of a file's parts, or all of them."""
    if not names:
        raise InputError(f"The file has no {noun} with data in it. Check how it was saved.")
    if wanted is not None and wanted not in names:
        raise InputError(f"There is no {noun} {wanted!r}. Choose from: {listed(names, 12)}.")
    return names if wanted is None else [wanted]
