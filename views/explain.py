"""What the numbers of a pattern or a finding mean, in words."""

import numpy as np
import pandas as pd

from . import markup
from ._engine import LEVEL, Decomposition, Explanation, Patterns, counted, listed
from .decomposition import INDIRECT
from .hasse import Highlights
from .numerals import number_text, p_value_text
from .theme import ROLES

MAX_ROWS = 32


def verdict(result: Decomposition, ranked: pd.DataFrame) -> markup.Safe:
    """Say how many interactions a decomposition has, and how many the search does not confirm."""
    n = int((ranked["verdict"] == INDIRECT).sum())
    unconfirmed = f" No star for {n:,} that the search of the whole file does not confirm." * bool(
        n
    )
    return markup.line(
        markup.strong(result.verdict.removesuffix(result.untested)), result.untested, unconfirmed
    )


def rows_summary(chosen: Patterns, used: Patterns, placed: dict[str, int]) -> str:
    """Say where each of the file's rows went. `placed` accounts for those of `used`."""
    parts = placed | {
        "with no other item, left out since empty rows go unrecorded": chosen.n_rows - used.n_rows,
        "with a missing value": chosen.n_incomplete,
    }
    told = {where: n for where, n in parts.items() if n}
    total = counted(sum(parts.values()), "row")
    if len(told) == 1:
        return f"All {total} are {next(iter(told))}."
    return f"{total}: {'; '.join(f'{n:,} {where}' for where, n in told.items())}."


def poset_rows(chosen: Patterns, used: Patterns, result: Decomposition) -> str:
    """Say how many of the file's rows are in the poset, and where the others went."""
    placed = {
        "in the poset": result.n - result.n_pooled,
        "rarer than σ and pooled into ⊥": result.n_pooled,
        "rarer than σ": used.n_rows - result.n,
    }
    return rows_summary(chosen, used, placed)


def finding_sentence(row: pd.Series) -> markup.Safe:
    """Put a finding's counts and odds ratios in words."""
    ratio, low, high, plain = (
        number_text(row[name])
        for name in ("odds_ratio", "odds_low", "odds_high", "plain_odds_ratio")
    )
    name = "odds ratio" if len(row["items"]) == 2 else "ratio of odds ratios"
    steps = " for each step" * ("≥" in row["levels"])
    note = f": {row['note']}" if row["note"] else ""
    return markup.line(
        markup.strong(row["levels"]),
        f" meet in {counted(row['count'], 'row')}, against {number_text(row['expected'])} expected",
        f" without this link. The {name} is ",
        markup.strong(ratio),
        f"{steps} ({low} to {high}; adjusted p {p_value_text(row['p_adjusted'])}), and {plain}",
        f" with nothing held fixed{note}.",
    )


def pair_explanation(explanation: Explanation) -> list[markup.Safe]:
    """Say why a pair is or is not a finding, with a table of its tests."""
    first, second = explanation.items
    rows = [
        [
            step.given,
            f"{number_text(step.odds_ratio)} ({number_text(np.exp(step.low))} to"
            f" {number_text(np.exp(step.high))})",
            number_text(step.count),
            number_text(step.expected),
            p_value_text(step.p_adjusted),
        ]
        for step in explanation.steps.itertuples()
    ]
    header = [
        "also held fixed",
        *map(markup.symbol, ("odds_ratio", "count", "expected", "p_adjusted")),
    ]
    return [
        markup.line(f"{first} and {second}: ", markup.strong(explanation.reason), "."),
        *[markup.grid(rows, header)] * bool(rows),
    ]


def pattern_sentence(result: Decomposition, x: int) -> markup.Safe:
    """Say what the θ of the pattern in row x of `full_table` means."""
    row, on_border = result.full_table.loc[x], x in result.border_interactions.index
    name = markup.strong(row["pattern"])
    if np.isnan(row["theta"]):
        return markup.line(name, f" is {row['note']}.")
    if x == 0:
        pooled = f", {result.n_pooled:,} of them rare rows pooled here" if result.n_pooled else ""
        return markup.line(
            name, f" is the baseline that all else is measured from: {row['count']:,} rows{pooled}."
        )
    counts = result.border_interactions.loc[[x]] if on_border else result.expected(row["pattern"])
    expected = counts["expected"].iloc[-1]
    test = f"adjusted p {p_value_text(row['p_adjusted'])}"
    if not row["pure"]:
        meaning = f"but some of its sub-patterns are not kept, so the gap may be theirs ({test})"
    elif not on_border and result.kept.order[x] < 2:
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
        f" is seen {row['count']:,} times against {number_text(expected, 4)} expected without its "
    )
    return markup.line(name, seen, markup.symbol("theta"), f", {meaning}.", style="formula")


def counts_table(result: Decomposition, x: int) -> list[markup.Safe]:
    """List the counts that pattern x's θ moves, beside those expected without it."""
    row = result.full_table.loc[x]
    if np.isnan(row["gain"]) or x in result.border_interactions.index:
        return []
    moved = result.expected(row["pattern"]).iloc[::-1]
    rows = [
        (p, number_text(c), number_text(e, 4))
        for p, c, e in moved.head(MAX_ROWS).itertuples(index=False)
    ]
    rest = f" {len(moved) - MAX_ROWS:,} more are not listed." if len(moved) > MAX_ROWS else ""
    return [
        markup.heading("Counts, and those expected without this θ"),
        markup.grid(rows, ("pattern", "count", "expected")),
        markup.line(f"Every other count, and every other η, stays as it is.{rest}", style="quiet"),
    ]


def neighbourhood(result: Decomposition, highlights: Highlights) -> list[markup.Safe]:
    """List the selected pattern's down-set and up-set, and work out its η and G."""
    row, labels = result.table.iloc[highlights.selected], result.poset.labels
    down, up = (
        listed(labels[list(part)].tolist(), 12) for part in (highlights.down[::-1], highlights.up)
    )
    return [
        markup.heading("What lies below and above"),
        markup.line(
            markup.strong(f"Down-set ({len(highlights.down):,})", ROLES["down"]), f": {down}"
        ),
        markup.line(markup.strong(f"Up-set ({len(highlights.up):,})", ROLES["up"]), f": {up}"),
        markup.line(
            "The up-set's p add up to ",
            markup.symbol("eta"),
            f" = {number_text(row['eta'])}. With rare rows too, the ",
            markup.symbol("support"),
            f" is {number_text(row['support'])}.",
        ),
        (
            markup.line(
                markup.symbol("g"),
                f" = 2 × {result.n:,} × {number_text(row['gain'])} = {number_text(row['g'])}",
                f", with df = {result.df}; ",
                markup.symbol("p_value"),
                f" {p_value_text(row['p_value'])}, × {result.n_tests:,} tests.",
            )
            if np.isfinite(row["gain"])
            else markup.line()
        ),
    ]
