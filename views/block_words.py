"""A block model and its picture, in words for a student."""

import numpy as np

from ._engine import Arrangement, BlockFit, Cells, Integers, counted, listed

MODELS = {
    "irm": "The infinite relational model (IRM) cuts the matrix into a grid.",
    "mondrian": "The Mondrian model cuts the matrix in two, and then cuts the parts again.",
    "tiling": "The tiling model can cut the matrix into any arrangement of rectangles.",
}
_BLOCK_HAS = {
    "binary": "its own chance of each of the two values",
    "categorical": "its own chance of each value",
    "count": "its own mean count",
    "overdispersed": "its own mean, about which cells may vary widely",
    "ordinal": "its own chances of low, middle and high values",
    "ranks": "its own typical rank of a value",
    "real": "its own mean and spread",
}
_WITH_OFFSETS = {
    (True, True): "row and column",
    (True, False): "row",
    (False, True): "column",
}


def how_modelled(cells: Cells) -> str:
    """Say what a block has of its own, and whether there are offsets and one partition."""
    name = cells.likelihood
    sentences = [f"Each block has {_BLOCK_HAS[name]} (the {name} likelihood)."]
    if cells.one_partition:
        sentences.append(
            f"Rows and columns are the nodes of one {cells.form.value} network, and share their"
            " groups."
        )
    if cells.offsets:
        line = "node" if cells.one_partition else _WITH_OFFSETS[cells.offsets.sides]
        sentences.append(f"Each {line} also has its own overall level (an offset).")
    return " ".join(sentences)


def picture_title(shape: tuple[int, int], where: Arrangement | None) -> str:
    """Say what the picture of a matrix shows, for someone who cannot see it."""
    size = f"{counted(shape[0], 'row')} and {counted(shape[1], 'column')}"
    if where is None:
        return f"The matrix of {size}, in the order of its file"
    down, across = where.tiling.shape
    return (
        f"The sorted matrix of {size}: {counted(where.n_blocks, 'outlined block')} on"
        f" {counted(down, 'row group')} and {counted(across, 'column group')}"
    )


def named(labels: np.ndarray, members: Integers, most: int) -> str:
    """Name the first few of some rows or columns, and count the others."""
    names = listed([str(label) for label in labels[members[:most]]], most)
    return names + f" and {len(members) - most:,} more" * (len(members) > most)


def members_of(groups: Integers) -> list[Integers]:
    """Return the numbers of the rows, or columns, in each group."""
    return np.split(np.argsort(groups, kind="stable"), np.bincount(groups).cumsum()[:-1])


def group_rows(fit: BlockFit, most_names: int) -> list[list[str]]:
    """Return a table's row for each group: its name, its size, and its surest members."""
    sides = ["group"] if fit.cells.one_partition else ["rows", "columns"]
    labels = fit.matrix.rows, fit.matrix.columns
    rows = []
    for axis, side in enumerate(sides):
        for number, members in enumerate(members_of(fit.summary.sides[axis]), 1):
            surest = members[np.argsort(-fit.certainties[axis][members], kind="stable")]
            names = named(labels[axis].to_numpy(), surest, most_names)
            rows.append([f"{side}\N{NO-BREAK SPACE}{number}", f"{len(members):,}", names])
    return rows
