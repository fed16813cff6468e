"""What a pattern's numbers mean, in words."""

import numpy as np
import pandas as pd

from engine import Decomposition
from engine.data.reading import listed
from engine.information.decomposition import LEVEL

from .. import text
from ..hasse import Highlights
from ..theme import ROLES

MAX_ROWS = 32


def verdicts(result: Decomposition) -> pd.Series:
    table = result.table
    cases = {
        "–": np.arange(len(table)) == 0,
        "unknown": table["theta"].isna(),
        "★ yes": table["interaction"],
        "not pure": ~table["pure"],
        "one item": result.kept.order < 2,
    }
    words = pd.array([*cases, "no"], dtype="str")
    return pd.Series(words.take(np.select(list(cases.values()), range(len(cases)), len(cases))))


def sentence(result: Decomposition, x: int) -> text.Safe:
    row = result.table.iloc[x]
    name = text.strong(row["pattern"])
    if np.isnan(row["theta"]):
        return text.line(name, f" is {row['note']}.")
    if x == 0:
        pooled = f", {result.n_pooled:,} of them rare rows pooled here" if result.n_pooled else ""
        return text.line(
            name, f" is the baseline that all else is measured from: {row['count']:,} rows{pooled}."
        )
    expected = result.expected(row["pattern"])["expected"].iloc[-1]
    test = f"adjusted p {text.chance(row['p_adjusted'])}"
    if not row["pure"]:
        meaning = f"but some of its sub-patterns are not kept, so the gap may be theirs ({test})"
    elif result.kept.order[x] < 2:
        meaning = "which says how common it is, and is not an interaction"
    elif row["p_adjusted"] <= LEVEL:
        how = "more" if row["theta"] > 0 else "less"
        meaning = (
            f"so, with other items absent, these go together {how} than their parts explain"
            f" ({test})"
        )
    else:
        meaning = f"a gap that chance can explain ({test})"
    seen = (
        f" is seen {row['count']:,} times against {text.number(expected, 4)} expected without its "
    )
    return text.line(name, seen, text.symbol("theta"), f", {meaning}.", style="formula")


def counts_table(result: Decomposition, x: int) -> list[text.Safe]:
    row = result.table.iloc[x]
    if np.isnan(row["gain"]):
        return []
    moved = result.expected(row["pattern"]).iloc[::-1]
    rows = [
        (p, text.number(c), text.number(e, 4))
        for p, c, e in moved.head(MAX_ROWS).itertuples(index=False)
    ]
    rest = f" {len(moved) - MAX_ROWS:,} more are not listed." if len(moved) > MAX_ROWS else ""
    return [
        text.heading("Counts, and those expected without this θ"),
        text.grid(rows, ("pattern", "count", "expected")),
        text.line(f"Every other count, and every other η, stays as it is.{rest}", style="quiet"),
    ]


def neighbourhood(result: Decomposition, highlights: Highlights) -> list[text.Safe]:
    row, labels = result.table.iloc[highlights.selected], result.poset.labels
    down, up = (
        listed(labels[list(part)].tolist(), 12) for part in (highlights.down[::-1], highlights.up)
    )
    return [
        text.heading("What lies below and above"),
        text.line(text.strong(f"Down-set ({len(highlights.down):,})", ROLES["down"]), f": {down}"),
        text.line(text.strong(f"Up-set ({len(highlights.up):,})", ROLES["up"]), f": {up}"),
        text.line(
            "The up-set's p add up to ",
            text.symbol("eta"),
            f" = {text.number(row['eta'])}. With rare rows too, the ",
            text.symbol("support"),
            f" is {text.number(row['support'])}.",
        ),
        (
            text.line(
                text.symbol("g"),
                f" = 2 × {result.n:,} × {text.number(row['gain'])} = {text.number(row['g'])}",
                f", with df = {result.df}; ",
                text.symbol("p_value"),
                f" {text.chance(row['p_value'])}, × {result.n_tests:,} tests.",
            )
            if np.isfinite(row["gain"])
            else text.line()
        ),
    ]
