"""What a stopped fit has to say, one view at a time."""

import numpy as np
import streamlit as st

from engine import BlockFit, compare_models
from engine.data.matrix import MAX_CELLS
from engine.english import shortened
from engine.inference.listed import Form
from engine.inference.models import MODEL_TITLES
from engine.partitions.shapes import boxes_of
from views import block_words, markup
from views.block_charts import comparison_chart, group_graph, model_names, pairings_chart
from views.numerals import number_text

from .. import controls, record, text
from ..charts import show_chart
from ..state import remembered
from ..work import in_turn, long_task
from .choices import Modelling
from .fits import visitor_fits
from .live import LiveFit

MAX_LISTED, MAX_PAIRED, MAX_NAMED = 200, 150, 8
CHAINS = (
    "Each line is a chain: one run of random moves. The log likelihood says how well its blocks fit"
    " the cells. Lines that mingle have forgotten where they started."
)


def _shown_of(n_shown: int, n: int, things: str) -> str:
    """Say that a list is cut short, if it is."""
    if n_shown >= n:
        return ""
    return f" {n_shown:,} of {n:,} {things} are shown; the download has them all."


def show_blocks(fit: BlockFit, selected: int | None) -> None:
    """List the largest blocks, and the members of the selected one."""
    table = remembered("blocks.table", fit, lambda: fit.blocks)
    where = fit.summary.arrangement
    spans = boxes_of(where.tiling)
    groups = [block_words.members_of(side) for side in (where.rows, where.columns)]
    labels = [side.to_numpy() for side in (fit.matrix.rows, fit.matrix.columns)]

    def members(block: int, axis: int, most: int) -> str:
        first, end = spans[block, 2 * axis : 2 * axis + 2]
        return block_words.named(labels[axis], np.concatenate(groups[axis][first:end]), most)

    rate_name = f"share of “{shortened(fit.word)}”" if fit.word else "rate"
    if selected is not None and selected < len(table):
        rate = table["rate"][selected]
        text.show(
            markup.line(
                markup.strong(f"Block {selected + 1}"),
                f", {rate_name}: {rate if isinstance(rate, str) else number_text(rate)}",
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
        markup.table(shown.rename(columns={"rate": rate_name})),
        markup.line(
            "The largest blocks come first. A block's rate is the value to expect in its cells."
            f"{_shown_of(len(shown), len(table), 'blocks')}",
            markup.hint(" Click a block in the picture for its members."),
            style="quiet",
        ),
    )


def show_members(fit: BlockFit) -> None:
    """List each group's members, and then the rows and columns whose group is least certain."""
    groups = remembered("blocks.named", fit, lambda: block_words.group_rows(fit, MAX_NAMED))
    members = remembered("blocks.members", fit, lambda: fit.members)
    shown = members.sort_values("certainty", kind="stable")[:MAX_LISTED]
    rows = [
        [row.side, row.label, str(row.group), f"{row.certainty:.0%}"] for row in shown.itertuples()
    ]
    text.show(
        markup.grid(groups[:MAX_LISTED], ["group", "size", "members"]),
        markup.line(
            "Groups are numbered from the picture's top, and from its left."
            f"{_shown_of(MAX_LISTED, len(groups), 'groups')}",
            style="quiet",
        ),
        markup.heading("The least certain members"),
        markup.grid(rows, list(members.columns)),
        markup.line(
            "The fit draws many groupings that could explain the data: samples of the posterior."
            " Certainty is the share of them in which a member is with its group."
            f"{_shown_of(len(shown), len(members), 'members')}",
            style="quiet",
        ),
    )


def show_graph(fit: BlockFit) -> None:
    """Draw a network as a graph of its groups."""
    chart, words = remembered("blocks.graph", fit, lambda: group_graph(fit))
    show_chart(chart, "groups")
    text.say(words, style="quiet")


def show_pairings(fit: BlockFit) -> None:
    """Chart the posterior probability that two rows share a block."""
    order = np.argsort(fit.summary.arrangement.rows, kind="stable")
    rows = order[np.unique(np.linspace(0, len(order) - 1, MAX_PAIRED).astype(int))]
    together = remembered("blocks.together", fit, lambda: fit.together(rows))
    show_chart(pairings_chart(fit.matrix.rows[rows], together), "pairings")
    part = f" {len(rows)} of {len(order):,} rows are shown." if len(rows) < len(order) else ""
    text.say(
        "The sorted rows run both down and across. The stronger a spot's colour, the more probable"
        f" it is, given the data, that its two rows share their blocks.{part}",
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
            f"These are the first {len(surprises)}. A cell's surprise is −log of the probability"
            " of its value, given all the other cells.",
            style="quiet",
        ),
        *(
            [
                markup.heading("Missing cells"),
                markup.table(missing),
                markup.line(
                    f"They are listed row by row.{_shown_of(len(missing), fit.n_missing, 'cells')}",
                    style="quiet",
                ),
            ]
            if len(missing)
            else [markup.line("No cell is missing.")]
        ),
    )


def show_comparison(fit: BlockFit, live: LiveFit, modelling: Modelling) -> None:
    """Show the models' held-out log-loss, under the settings of the run in view."""
    inputs = visitor_fits().kept[live]
    sweeps = sweeps_run(fit, live)
    key = inputs.reading, inputs.seed, sweeps
    tables = visitor_fits().comparisons.setdefault(inputs.dataset, {})
    if key not in tables:
        tables[key] = long_task(
            "blocks.comparison",
            (inputs.dataset, key),
            lambda progress: compare_models(
                fit.matrix,
                inputs.seed,
                likelihood=modelling.likelihood,
                offsets=modelling.offsets,
                network=modelling.network,
                sweeps=sweeps,
                progress=progress,
            ),
        )
    table = tables[key]
    losses = dict(zip(table["model"], table["log_loss"], strict=True))
    record.facts({f"log-loss {name}": loss for name, loss in losses.items()})
    record.facts({"log-loss": losses[fit.model]})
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
    mirror = ", with their mirror cells" if fit.cells.form is Form.UNDIRECTED else ""
    length = f"for {sweeps:,} sweeps" if sweeps else "until its score was stable"
    text.show(
        markup.grid(rows, ["model", "log-loss", "behind the best", "settled"]),
        markup.line(
            f"A fifth of the cells were hidden (held out){mirror}, and each model ran {length} on"
            " the rest. Log-loss is the mean of −log of the probability that a model gave to a"
            " hidden value: guessing a fair coin scores 0.693. The grey rivals have no groups, but"
            " one rate for all cells, for each row or for each column. ± is two standard errors.",
            style="quiet",
        ),
    )


def sweeps_run(fit: BlockFit, live: LiveFit) -> int | None:
    """Return the `sweeps` that give this fit again: None if it ran until it was stable."""
    return None if live.sweeps is None and live.finished else fit.sweeps


def download_menu(fit: BlockFit) -> None:
    """Show a menu of the fit's tables as CSV files."""
    with st.popover("Download", icon=":material/download:", key="panel.Download"):
        controls.download_table("Groups, with certainties", "members.csv", lambda: fit.members)
        controls.download_table("Blocks", "blocks.csv", lambda: fit.blocks)
        if fit.matrix.size <= MAX_CELLS:
            controls.download_table(
                "Predictions for every cell", "predictions.csv", fit.predictions
            )
        controls.download_table("Predictions for missing cells", "missing.csv", fit.missing)
