"""What the numbers of a pattern or a finding mean, in words."""

import numpy as np
import pandas as pd

from engine import Decomposition, Interactions, Patterns
from engine.english import counted, listed
from engine.information.decomposition import LEVEL
from engine.search.explain import Explanation

from .. import text
from ..hasse import Highlights
from ..theme import ROLES
from .analysis import Analysis

MAX_ROWS, MAX_CHECKED = 32, 500
STARRED, INDIRECT = "★ yes", "only here"


def verdicts(result: Decomposition, found: Interactions | None) -> pd.Series:
    """A word for each row of `full_table`. With a search of the whole file, an interaction among
    these few items is starred only if it holds given the others too."""
    table = result.full_table
    indirect = pd.Series(False, table.index)
    if found is not None and not found.stopped:
        column = {part: name for name, parts in found.columns.items() for part in parts}
        direct = set(map(frozenset, found.table["items"]))
        for x in result.interactions.index[:MAX_CHECKED]:
            indirect[x] = frozenset(column.get(v) for v in result.variables_in(x)) not in direct
    cases = {
        "–": table.index == 0,
        "unknown": table["theta"].isna(),
        INDIRECT: indirect,
        STARRED: table["interaction"],
        "not pure": ~table["pure"],
        "one item": np.append(
            result.kept.order < 2, np.zeros(len(table) - len(result.poset), bool)
        ),
    }
    words = pd.array([*cases, "no"], dtype="str")
    return pd.Series(
        words.take(np.select(list(cases.values()), range(len(cases)), len(cases))), table.index
    )


def verdict(result: Decomposition, ranked: pd.DataFrame) -> text.Safe:
    n = int((ranked["verdict"] == INDIRECT).sum())
    unconfirmed = f" No star for {n:,} that the search of the whole file does not confirm." * bool(
        n
    )
    return text.line(
        text.strong(result.verdict.removesuffix(result.untested)), result.untested, unconfirmed
    )


def rows_account(chosen: Patterns, used: Patterns, placed: dict[str, int]) -> str:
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


def poset_rows(setup: Analysis, result: Decomposition) -> str:
    placed = {
        "in the poset": result.n - result.n_pooled,
        "rarer than σ and pooled into ⊥": result.n_pooled,
        "rarer than σ": setup.used.n_rows - result.n,
    }
    return rows_account(setup.patterns, setup.used, placed)


def finding_sentence(row: pd.Series) -> text.Safe:
    """A finding's counts and odds ratios, in words."""
    ratio, low, high, plain = (
        text.number(row[name])
        for name in ("odds_ratio", "odds_low", "odds_high", "plain_odds_ratio")
    )
    name = "odds ratio" if len(row["items"]) == 2 else "ratio of odds ratios"
    steps = " for each step" * ("≥" in row["levels"])
    note = f": {row['note']}" if row["note"] else ""
    return text.line(
        text.strong(row["levels"]),
        f" meet in {counted(row['count'], 'row')}, against {text.number(row['expected'])} expected",
        f" without this link. The {name} is ",
        text.strong(ratio),
        f"{steps} ({low} to {high}; adjusted p {text.chance(row['p_adjusted'])}), and {plain} with",
        f" nothing held fixed{note}.",
    )


def lookup(explanation: Explanation) -> list[text.Safe]:
    first, second = explanation.items
    rows = [
        [
            step.given,
            f"{text.number(step.odds_ratio)} ({text.number(np.exp(step.low))} to"
            f" {text.number(np.exp(step.high))})",
            text.number(step.count),
            text.number(step.expected),
            text.chance(step.p_adjusted),
        ]
        for step in explanation.steps.itertuples()
    ]
    header = [
        "also held fixed",
        *map(text.symbol, ("odds_ratio", "count", "expected", "p_adjusted")),
    ]
    return [
        text.line(f"{first} and {second}: ", text.strong(explanation.reason), "."),
        *[text.grid(rows, header)] * bool(rows),
    ]


def sentence(result: Decomposition, x: int) -> text.Safe:
    row, on_border = result.full_table.loc[x], x in result.border_interactions.index
    name = text.strong(row["pattern"])
    if np.isnan(row["theta"]):
        return text.line(name, f" is {row['note']}.")
    if x == 0:
        pooled = f", {result.n_pooled:,} of them rare rows pooled here" if result.n_pooled else ""
        return text.line(
            name, f" is the baseline that all else is measured from: {row['count']:,} rows{pooled}."
        )
    counts = result.border_interactions.loc[[x]] if on_border else result.expected(row["pattern"])
    expected = counts["expected"].iloc[-1]
    test = f"adjusted p {text.chance(row['p_adjusted'])}"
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
        f" is seen {row['count']:,} times against {text.number(expected, 4)} expected without its "
    )
    return text.line(name, seen, text.symbol("theta"), f", {meaning}.", style="formula")


def counts_table(result: Decomposition, x: int) -> list[text.Safe]:
    row = result.full_table.loc[x]
    if np.isnan(row["gain"]) or x in result.border_interactions.index:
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
