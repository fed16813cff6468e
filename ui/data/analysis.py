"""The current data set, items, σ and rules: the toolbar that the data pages share."""

from dataclasses import dataclass

from engine import Decomposition, InputError, Patterns, decompose
from engine.data.reading import Options, listed
from engine.information.first_view import FirstView, first_view, readable_count
from engine.information.threshold import n_frequent

from .. import controls, links, record
from ..state import forget_when_changed, remembered
from ..work import in_turn
from . import threshold
from .examples import EXAMPLES
from .reading import attempt, read_with_panel
from .sources import Dataset, choose_dataset

MAX_LISTED_ITEMS = 2_000
HEAVY_ELEMENTS = 5_000
BESIDE_OTHERS = ", in the rows that have another item too, since no empty row is on record"
BESIDE = (
    "The file has no empty row. If those went unrecorded, as at a till, items seem to exclude one"
    " another, but not among rows that some other item has put on record."
)
RULES = {
    "rare": ("Rare rows", {"drop": "Drop them", "pool": "Pool them into ⊥ (paper)"}),
    "df": ("Degrees of freedom", {"tested": "One for each θ tested", "paper": "|S| − 1 (paper)"}),
    "correction": (
        "Correct p-values for",
        {
            "border": "Kept patterns and their border",
            "kept": "Kept patterns only (authors' program)",
        },
    ),
}


@dataclass(frozen=True)
class Loaded:
    dataset: Dataset
    options: Options
    patterns: Patterns

    def first_view(self) -> FirstView:
        return remembered("data.view", self.patterns, lambda: first_view(self.patterns))

    def reading_code(self, patterns: Patterns, columns: list[str] | None = None) -> str:
        """Also tells the report how these patterns were read."""
        record.current().reading = patterns.describe
        if columns is None and patterns is not self.patterns:
            columns = [item.name for item in patterns.items]
        call = self.dataset.noted("read_patterns", self.options, Options(), columns=columns)
        narrowed = patterns.records is not self.patterns.records
        return f"patterns = {call}" + ".beside_others()" * narrowed

    def narrowed(self, patterns: Patterns, key: str, default: bool) -> Patterns:
        """Offers to use only the rows with another item too, where that can matter."""
        if not patterns.unrecorded_share or patterns.n_items == self.patterns.n_items:
            return patterns
        if not controls.switch("Only rows that have another item too", key, default, help=BESIDE):
            return patterns
        return remembered(key, patterns, patterns.beside_others)


@dataclass
class Analysis:
    loaded: Loaded
    patterns: Patterns
    picked: str  # which items these are, in words
    rules: dict[str, str]
    min_count: int

    def result(self) -> Decomposition | InputError:
        """At the σ of this moment, which the slider moves without the toolbar running again."""
        self.min_count = _min_count(self.loaded.dataset, self.patterns)
        inputs = (self.patterns, self.min_count, self.rules)
        heavy = n_frequent(self.patterns, self.min_count) > HEAVY_ELEMENTS
        return in_turn("data.result", inputs, lambda: attempt(self.latest), "Scoring", heavy)

    def code(self) -> list[str]:
        rules = ", ".join(f"{rule}={value!r}" for rule, value in self.rules.items())
        return [
            self.loaded.reading_code(self.patterns),
            f"result = decompose(patterns, min_count={self.min_count}, {rules})",
        ]

    def latest(self) -> Decomposition:
        """Needs no session, so a download may call it."""
        return decompose(self.patterns, None, min_count=self.min_count, **self.rules)


def _min_count(dataset: Dataset, patterns: Patterns) -> int:
    default = min(dataset.paper_count or readable_count(patterns), patterns.n_rows)
    return links.setting(threshold.KEY, default, controls.within(1, patterns.n_rows))


def load() -> Loaded:
    dataset = choose_dataset("data", EXAMPLES)
    patterns, options = read_with_panel(dataset)
    if isinstance(patterns, InputError):
        raise InputError(f"{patterns} Reading choices are under “How it was read”.")
    return Loaded(dataset, options, patterns)


def configure(loaded: Loaded) -> Analysis:
    dataset, whole = loaded.dataset, loaded.patterns
    forget_when_changed(
        "data.file",
        whole,
        "data.use",
        "data.top",
        "data.items",
        "data.beside",
        *(f"data.{rule}" for rule in RULES),
    )
    with controls.panel("Items", "checklist"):
        patterns, picked = _choose_items(loaded)
    patterns.require_rows()

    forget_when_changed("data.patterns", patterns, threshold.KEY)
    min_count = _min_count(dataset, patterns)
    with controls.panel("σ and rules", "tune") as is_open:
        if is_open:
            with controls.toolbar():
                threshold.threshold_fields(patterns.n_rows, min_count)
        rules = {
            rule: controls.choice(
                label, options, f"data.{rule}", list(options)[bool(dataset.paper_count)], "radio"
            )
            for rule, (label, options) in RULES.items()
        }
    return Analysis(loaded, patterns, picked, rules, min_count)


def _choose_items(loaded: Loaded) -> tuple[Patterns, str]:
    dataset, whole = loaded.dataset, loaded.patterns
    ways = {"suggested": "Suggested", "top": "Most frequent", "chosen": "Chosen", "all": "All"}
    way = controls.choice(
        "Items to use", ways, "data.use", "all" if dataset.paper_count else "suggested"
    )
    view = loaded.first_view()
    names, picked = view.items, view.reason
    if way == "all":
        names, picked = None, f"all {whole.n_items:,} items"
    elif way == "top":
        k = controls.amount("How many", 1, whole.n_items, "data.top", len(names or whole.items))
        names, picked = (
            tuple(whole.frequencies.index[:k]),
            f"the {k:,} most frequent of {whole.n_items:,} items",
        )
    elif way == "chosen":
        everything = remembered("data.names", whole, lambda: _item_names(whole))
        offered = list(dict.fromkeys([*everything[:MAX_LISTED_ITEMS], *(names or ())]))
        start = names or [item.name for item in whole.items]
        names = tuple(
            controls.several("Items, commonest first", offered, "data.items", start, width=420)
        )
        picked = f"{len(names):,} chosen items"
    if names is None:
        return whole, picked
    chosen = remembered("data.selection", (whole, names), lambda: whole.select(names))
    patterns = loaded.narrowed(chosen, "data.beside", view.beside_others)
    return patterns, f"{picked} ({listed(names, 8)})" + BESIDE_OTHERS * (patterns is not chosen)


def _item_names(whole: Patterns) -> list[str]:
    """Those in use, then those of columns that were left out as mostly missing."""
    return list(
        dict.fromkeys([*whole.frequencies.index, *(item.name for item in whole.records.items)])
    )
