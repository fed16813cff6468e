"""The frames and captions in which the player tells how an array's partition comes about."""

from typing import Any

import numpy as np

from ._engine import ArrayRun, colour_blocks, noisy_matrix
from .numerals import number_text
from .theme import BLOCK_COLOURS

TITLES = {
    "irm": "IRM: grids",
    "mondrian": "Mondrian: nested cuts",
    "tiling": "Tiling model: any rectangles",
}
EMPTY = {
    "row_pieces": 0,
    "column_pieces": 0,
    "cuts": 0,
    "painted": 0.0,
    "rows": 0,
    "columns": 0,
    "sorted": 0,
}


def _model(
    run: ArrayRun, seed: int, frames: list[dict[str, Any]], title: str = ""
) -> dict[str, Any]:
    rows, columns = run.orders
    lists = {
        name: getattr(run, name).tolist()
        for name in ("labels", "boxes", "row_spots", "column_spots", "row_edges", "column_edges")
    }
    return lists | {
        "title": title,
        "colours": colour_blocks(run.square, run.labels, run.labels[np.ix_(rows, columns)]),
        "row_ranks": np.argsort(rows).tolist(),
        "column_ranks": np.argsort(columns).tolist(),
        "cuts": [cut.ends for cut in run.cuts],
        "noisy": noisy_matrix(run.labels, seed).tolist(),
        "frames": frames,
    }


def in_stages(run: ArrayRun, seed: int) -> dict[str, Any]:
    """Return the player's run of the tiling model: sticks, blocks, rows and columns in turn."""
    frames: list[dict[str, Any]] = [EMPTY]
    captions = ["Start with a square of side 1. Each side is a stick, which breaks at random."]

    phase_ends: dict[str, int] = {"start": 0}

    def then(phase: str, caption: str, **changes: object) -> None:
        phase_ends[phase] = len(frames)
        frames.append(frames[-1] | {"falling": None} | changes)
        captions.append(caption)

    for side, edges in {"row": run.row_edges, "column": run.column_edges}.items():
        for k, length in enumerate(np.diff(edges), 1):
            then(
                f"{side} stick",
                f"1. Break the {side} stick: piece {k} will catch a {side} with probability"
                f" {number_text(length, 2)}.",
                **{f"{side}_pieces": k},
            )
    for edge in run.row_edges[1:]:
        then(
            "tiling",
            "2. Run the tiling process on the grid of pieces. Pieces that nothing will fall on"
            " count too.",
            painted=edge,
        )
    for side, spots in {"row": run.row_spots, "column": run.column_spots}.items():
        for k, spot in enumerate(spots, 1):
            then(
                f"{side}s fall",
                f"3. {side.capitalize()} {k} falls at a random place, {spot:.2f}. A cell belongs to"
                " the block in which its row and its column cross.",
                falling=side,
                **{f"{side}s": k},
            )
    then(
        "sorted",
        "4. Sort rows and columns by where they fell, and every block is a rectangle.",
        sorted=1,
    )
    then(
        "shuffled",
        "5. Data arrives unsorted, like this. Every order of the rows and columns is equally"
        " likely, so the model is exchangeable.",
        sorted=0,
    )
    return {
        "models": [_model(run, seed, frames)],
        "captions": captions,
        "palette": BLOCK_COLOURS,
        "phase_ends": list(phase_ends.values()),
    }


def side_by_side(runs: dict[str, ArrayRun], seed: int, budget: float) -> dict[str, Any]:
    """Return the player's run of three models, which cut the unit square at the same time."""
    cuts = runs["mondrian"].cuts
    length = max(len(cuts), len(runs["irm"].row_edges) + len(runs["irm"].column_edges) - 2)
    captions = []
    for k in range(length + 1):
        if k < len(cuts):
            cut = cuts[k]
            captions.append(
                f"The Mondrian's next cut comes at time {cut.time:.2f} of {budget:g}. Larger boxes"
                f" are cut sooner, and this cut is horizontal with probability"
                f" {cut.chance_across:.0%}. The other two models break their sticks."
            )
        else:
            captions.append(
                "The Mondrian's time λ is up, so it cuts no more. The other two break their sticks."
            )
    endings: list[tuple[str, dict[str, object]]] = [
        (
            "The infinite relational model (IRM) keeps every line. The tiling model merges cells"
            " of the grid into larger rectangles.",
            {},
        ),
        ("Rows and columns have fallen on the square. Here is the array, sorted.", {"array": True}),
        (
            "Each block gets a probability, and each of its cells is 1 with that probability"
            " (simulated data).",
            {"array": True, "noisy": True},
        ),
        (
            "Real data arrives shuffled, like this. To fit a model is to find the blocks again.",
            {"array": True, "noisy": True, "sorted": 0},
        ),
    ]
    models = []
    for name, run in runs.items():
        n_rows = len(run.row_edges) - 1
        growth = [
            EMPTY
            | (
                {"cuts": k}
                if run.cuts or name == "mondrian"
                else {"row_pieces": k, "column_pieces": max(k - n_rows, 0)}
            )
            for k in range(length + 1)
        ]
        whole = EMPTY | {
            "painted": 1.0,
            "sorted": 1,
            "rows": len(run.row_spots),
            "columns": len(run.column_spots),
        }
        models.append(
            _model(run, seed, growth + [whole | changes for _, changes in endings], TITLES[name])
        )
    return {
        "models": models,
        "captions": captions + [caption for caption, _ in endings],
        "phase_ends": [0, *range(length, length + len(endings) + 1)],
        "palette": BLOCK_COLOURS,
    }
