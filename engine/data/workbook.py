"""A spreadsheet to a grid."""

import io
import re
import zipfile
from dataclasses import replace

import pyarrow as pa
from python_calamine import CalamineWorkbook

from ..errors import InputError
from .grid import Grid
from .limits import check_size
from .reading import Options, listed


def workbook_grid(content: bytes, options: Options) -> Grid:
    """The named sheet, or else the one with most filled cells."""
    if zipfile.is_zipfile(io.BytesIO(content)):
        _check_expansion(content)
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    names = book.sheet_names
    sheets = {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
        for name in candidates(names, options.sheet, "sheet")
    }
    name = max(sheets, key=lambda name: sum(len(row) - row.count("") for row in sheets[name]))
    rows = [[_text(cell) for cell in row] for row in sheets[name]]
    grid = Grid.from_rows([pa.array(rows, pa.list_(pa.string()))] if rows else [])
    return replace(grid, sheets=tuple(names), notes=(f"Sheet: {name} (of {listed(names)}).",))


def candidates(names: list[str], wanted: str | None, noun: str) -> list[str]:
    if not names:
        raise InputError(f"The file has no {noun} with data in it. Check how it was saved.")
    if wanted is not None and wanted not in names:
        raise InputError(f"There is no {noun} {wanted!r}. Choose from: {listed(names, 12)}.")
    return names if wanted is None else [wanted]


def _text(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def _check_expansion(content: bytes) -> None:
    """The parser allocates a sheet's whole rectangle, so one far-off cell could exhaust memory."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_size("bytes", sum(part.file_size for part in archive.infolist()))
        for name in archive.namelist():
            if "worksheets/" not in name:
                continue
            xml = archive.read(name)
            if not re.search(rb"""r=["'][A-Z](?:[A-Z]|\d{7})""", xml):
                continue  # within 26 columns and a million rows, which is within the limit
            # Cells with a style but no value close at once, and take no room.
            cells = re.findall(rb"""\br=["']([A-Z]+)(\d+)["'][^<>]*(?<!/)>""", xml)
            letters = max({column for column, _ in cells}, key=lambda c: (len(c), c), default=b"")
            width = sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1]))
            check_size("workbook cells", width * max((int(row) for _, row in cells), default=0))
