"""Time and peak memory of reading large files, and of refusing files that expand past the limits.

Run as `python -m benchmarks.limits [WORD]`; a word keeps the cases whose titles hold it.
"""

import io
import struct
import subprocess
import sys
import tempfile
import time
import zipfile
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from .timing import ROOT, header, row

MEGABYTE = 1_000_000


def binary_table(path: Path, rows: int, columns: int, cell: bytes = b"0,") -> None:
    rng = np.random.default_rng(0)
    with path.open("wb") as file:
        file.write(",".join(f"item{j}" for j in range(columns)).encode() + b"\n")
        for _ in range(100):
            block = np.tile(np.frombuffer(cell, np.uint8), (rows // 100, columns, 1))
            block[:, :, cell.index(b"0")] += rng.random(block.shape[:2]) < 0.1
            block[:, -1, -1] = ord("\n")
            file.write(block.tobytes())


def baskets(path: Path, rows: int, items: int) -> None:
    """One to seven items a row."""
    rng = np.random.default_rng(0)
    with path.open("w") as file:
        for _ in range(100):
            chosen = rng.integers(items, size=(rows // 100, 7)).tolist()
            lengths = rng.integers(1, 8, rows // 100).tolist()
            file.writelines(
                " ".join(map(str, basket[:n])) + "\n"
                for basket, n in zip(chosen, lengths, strict=True)
            )


def workbook(path: Path, rows: Iterable[bytes], shared: str = "") -> None:
    schemas = "http://schemas.openxmlformats.org"
    relations = f"{schemas}/officeDocument/2006/relationships"
    link = '<Relationships><Relationship Id="r1" Type="{}" Target="{}"/></Relationships>'
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("_rels/.rels", link.format(f"{relations}/officeDocument", "xl/workbook.xml"))
        book.writestr(
            "xl/workbook.xml",
            f'<workbook xmlns:r="{relations}"><sheets><sheet name="Data"'
            ' r:id="r1"/></sheets></workbook>',
        )
        book.writestr(
            "xl/_rels/workbook.xml.rels", link.format(f"{relations}/worksheet", "worksheets/1.xml")
        )
        book.writestr("xl/sharedStrings.xml", f"<sst><si><t>{shared}</t></si></sst>")
        with book.open("xl/worksheets/1.xml", "w") as sheet:
            sheet.write(b"<worksheet><sheetData>")
            sheet.writelines(rows)
            sheet.write(b"</sheetData></worksheet>")


def far_cell(path: Path) -> None:
    line = '<row r="{1}"><c r="{0}{1}"><v>1</v></c></row>'
    workbook(path, [line.format("A", 1).encode(), line.format("XFD", 1_048_576).encode()])


def zip_bomb(path: Path) -> None:
    workbook(path, (b" " * MEGABYTE for _ in range(600)))


def repeated_text(path: Path) -> None:
    """32 GB, were each cell to get its own copy."""
    line = b"<row>" + b'<c t="s"><v>0</v></c>' * 10 + b"</row>"
    workbook(path, [line] * 100_000, "x" * 32_000)


def repeated_in_lists(path: Path) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    texts = pa.DictionaryArray.from_arrays(np.zeros(20_000, np.int32), ["x" * MEGABYTE])
    lists = pa.ListArray.from_arrays(np.arange(20_001, dtype=np.int32), texts)
    pq.write_table(pa.table({"items": lists}), path, store_schema=False)


def long_name(path: Path) -> None:
    path.write_text(
        "a," + "x" * MEGABYTE + "\n" + "".join(f"1,v{i}\n0,v{i}\n" * 2 for i in range(20_000))
    )


def constant_parquet(path: Path) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    block = pa.table({f"item{j}": np.zeros(1_000_000, np.int8) for j in range(20)})
    with pq.ParquetWriter(path, block.schema) as writer:
        for _ in range(20):
            writer.write_table(block)


def npy_header(path: Path) -> None:
    with path.open("wb") as file:
        description = {"descr": "|u1", "fortran_order": False, "shape": (100_000, 100_000)}
        np.lib.format.write_array_header_1_0(file, description)


def compressed_mat(path: Path, rows: int = 1_000_000, columns: int = 300) -> None:
    """A uint8 matrix of zeros, compressed piece by piece so that it is never in memory."""
    size = rows * columns
    fields = struct.pack("<8I", 6, 8, 9, 0, 5, 8, rows, columns)  # flags, then shape
    fields += struct.pack("<2H4s2I", 1, 1, b"x", 2, size)  # name, then the data's tag
    packer, body = zlib.compressobj(), io.BytesIO()
    body.write(packer.compress(struct.pack("<2I", 14, len(fields) + size) + fields))
    for _ in range(columns):
        body.write(packer.compress(bytes(rows)))
    body.write(packer.flush())
    opening = b"MATLAB 5.0 MAT-file".ljust(124) + b"\0\1IM" + struct.pack("<2I", 15, body.tell())
    path.write_bytes(opening + body.getvalue())


Cases = dict[str, tuple[str, Callable[[Path], None]]]
LARGE: Cases = {
    "0/1 table": (".csv", lambda path: binary_table(path, 1_000_000, 100)),
    "0/1 table, quoted cells": (".csv", lambda path: binary_table(path, 500_000, 100, b'"0",')),
    "baskets, many rows": (".dat", lambda path: baskets(path, 10_000_000, 1_000)),
    "baskets, many items": (".dat", lambda path: baskets(path, 1_000_000, 100_000)),
    "0/1 table, many items": (".csv", lambda path: binary_table(path, 1_000, 100_000)),
}
EXPANDING: Cases = {
    "xlsx with one far-off cell": (".xlsx", far_cell),
    "xlsx that unzips to 600 MB": (".xlsx", zip_bomb),
    "xlsx with one long text in a million cells": (".xlsx", repeated_text),
    "Parquet with one long text in 20,000 lists": (".parquet", repeated_in_lists),
    "CSV with a 1 MB name over 20,000 levels": (".csv", long_name),
    "Parquet of 400 million cells": (".parquet", constant_parquet),
    "compressed .mat of 300 million cells": (".mat", compressed_mat),
}


def measure(path: str) -> None:
    """Runs in a process of its own, and prints the cells of its row."""
    import resource

    from engine import InputError, read_patterns

    start = time.perf_counter()
    try:
        patterns = read_patterns(path)
        outcome = f"{patterns.n_rows:,} rows, {patterns.n_items:,} items"
    except InputError as error:
        outcome = f"refused ({type(error).__name__})"
    taken = time.perf_counter() - start
    # Unlike getrusage's figure, this does not include the peak of the parent process.
    kilobytes = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    parser = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    print(outcome, f"{taken:.2f}", f"{max(kilobytes, parser) * 1024 / MEGABYTE:,.0f}", sep="\t")


def measured(path: Path, timeout: float | None = None) -> list[str]:
    code = f"from benchmarks.limits import measure; measure({str(path)!r})"
    command = [sys.executable, "-c", code]
    return (
        subprocess.check_output(command, cwd=ROOT, text=True, timeout=timeout).strip().split("\t")
    )


def main(word: str = "") -> None:
    header("File", "MB", "Result", "Seconds", "Peak MB")
    for title, (suffix, write) in (LARGE | EXPANDING).items():
        if word not in title:
            continue
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / f"data{suffix}"
            write(path)
            row(title, f"{path.stat().st_size / MEGABYTE:.1f}", *measured(path))


if __name__ == "__main__":
    main(*sys.argv[1:])
