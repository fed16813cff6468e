"""What a stopped fit has to say, one view at a time."""

import numpy as np
import streamlit as st

from engine import BlockFit, compare_models
from engine.english import listed
from engine.inference.models import MODEL_TITLES
from engine.partitions.shapes import boxes_of
from views import markup
from views.block_charts import comparison_chart, model_names, pairings_chart
from views.numerals import number_text

from .. import controls, text
from ..charts import show_chart
from ..data.sources import Dataset
from ..state import remembered
from ..work import in_turn, long_task
from .fits import visitor_fits

MAX_LISTED, MAX_PAIRED = 200, 150


def show_blocks(fit: BlockFit, selected: int | None) -> None:
    """List the largest blocks, and the members of the selected one."""
    table, arrangement = remembered("blocks.table", fit, lambda: fit.blocks), fit.best.arrangement
    spans = boxes_of(arrangement.tiling)

    def members(block: int, side: int, most: int) -> str:
        groups, labels = (
            (arrangement.rows, fit.matrix.rows),
            (arrangement.columns, fit.matrix.columns),
        )[side]
        low, high = spans[block, 2 * side : 2 * side + 2]
        return listed(labels[(low <= groups) & (groups < high)].map(str).tolist(), most)

    if selected is not None and selected < len(table):
        rate = table["rate"][selected]
        text.show(
            markup.line(
                markup.strong(f"Block {selected + 1}"),
                f": {rate if isinstance(rate, str) else number_text(rate)}",
                style="formula",
            ),
            markup.line(markup.strong("Rows"), f": {members(selected, 0, 40)}"),
            markup.line(markup.strong("Columns"), f": {members(selected, 1, 40)}"),
        )
    largest = np.argsort(-(table["rows"] * table["columns"]).to_numpy(), kind="stable")[:MAX_LISTED]
    shown = table.iloc[largest][["block", "rate"]].assign(
        rows=[members(b, 0, 2) for b in largest], columns=[members(b, 1, 2) for b in largest]
    )
    text.show(
        markup.table(shown),
        markup.line(
            "Largest first.",
            markup.hint(" Click a block in the picture for all its members."),
            style="quiet",
        ),
    )


def show_pairings(fit: BlockFit) -> None:
    """Chart the posterior probability that two rows share a block."""
    order = np.argsort(fit.best.arrangement.rows, kind="stable")
    rows = order[np.unique(np.linspace(0, len(order) - 1, MAX_PAIRED).astype(int))]
    together = remembered("blocks.together", fit, lambda: fit.together(rows))
    show_chart(pairings_chart(fit.matrix.rows[rows], together), "pairings")
    part = f" {len(rows)} rows are shown." if len(rows) < len(order) else ""
    text.say(
        "How sure it is that two rows share a block, on average over the columns, from all"
        f" chains.{part}",
        style="quiet",
    )


def show_cells(fit: BlockFit) -> None:
    """List the most surprising cells, and predictions for the missing ones."""
    missing, surprises = in_turn(
        "blocks.cells", fit, lambda: (fit.missing(MAX_LISTED), fit.surprises(8)), "Scoring cells"
    )
    text.show(
        markup.heading("The most surprising cells"),
        markup.table(surprises),
        markup.line(
            "Surprise is −log of the probability that the other cells give to this value.",
            style="quiet",
        ),
        *(
            [markup.heading("Missing cells"), markup.table(missing)]
            if len(missing)
            else [markup.line("No cell is missing.")]
        ),
    )


def show_comparison(fit: BlockFit, seed: int, identity: tuple[Dataset, str]) -> None:
    """Show the models' held-out log-loss. It is kept for each `identity` of a matrix, and seed."""
    matrix, likelihood = fit.matrix, fit.cells.likelihood
    dataset, reading = identity
    tables = visitor_fits().comparisons.setdefault(dataset, {})
    if (reading, seed) not in tables:
        tables[reading, seed] = long_task(
            "blocks.comparison",
            (identity, seed),
            lambda progress: compare_models(matrix, seed, likelihood=likelihood, progress=progress),
        )
    table = tables[reading, seed]
    names = model_names(table)
    show_chart(comparison_chart(table), "comparison")
    rows = [
        [
            name,
            f"{row.log_loss:.3f} ± {2 * row.error:.3f}",
            f"{row.behind:.4f} ± {2 * row.behind_error:.4f}" if row.behind else "best",
            "" if row.model not in MODEL_TITLES else "yes" if row.settled else "no",
        ]
        for name, row in zip(names, table.itertuples(), strict=True)
    ]
    mirror = ", with their mirror cells" if matrix.symmetric else ""
    text.show(
        markup.grid(rows, ["model", "log-loss", "behind the best", "settled"]),
        markup.line(
            f"A fifth of the cells were held out{mirror}. ± is two standard errors.", style="quiet"
        ),
    )


def download_menu(fit: BlockFit) -> None:
    """Show a menu of the fit's tables as CSV files."""
    with st.popover("Download", icon=":material/download:", key="panel.Download"):
        controls.download_table(
            "Groups of rows and columns", "assignments.csv", lambda: fit.assignments
        )
        controls.download_table("Blocks", "blocks.csv", lambda: fit.blocks)
        controls.download_table("Predictions for every cell", "predictions.csv", fit.predictions)
        controls.download_table("Predictions for missing cells", "missing.csv", fit.missing)
