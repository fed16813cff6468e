"""The current data set, items, σ and rules: the toolbar that the data pages share."""

from dataclasses import dataclass, replace

from engine import Decomposition, InputError, Interactions, Patterns, decompose
from engine.english import listed
from engine.information.threshold import n_frequent, readable_count
from engine.io.options import Options
from engine.search.suggestion import Suggestion, suggest

from .. import controls, record, settings
from ..settings import forget_when_changed
from ..state import remembered, visitor
from ..work import in_turn
from . import search, threshold
from .examples import EXAMPLES, OPENING
from .reading import read_with_panel, result_or_error
from .sources import Dataset, choose_dataset

MAX_LISTED_ITEMS = 2_000
HEAVY_ELEMENTS = 5_000
WAY, FINDING, ITEMS = "data.use", "data.finding", "data.items"
WAYS = {"suggested": "From the search", "top": "Most frequent", "chosen": "Chosen", "all": "All"}
BESIDE = (
    "The file has no empty row. If those went unrecorded, as at a till, items seem to exclude one"
    " another, but not among rows that some other item has put on record."
)
RULES = {
    "rare": ("Rare rows", {"drop": "Drop them", "pool": "Pool them into ⊥ (paper)"}),
    "df": ("Degrees of freedom", {"tested": "One for each θ tested", "paper": "|S| − 1 (paper)"}),
    "correction": (
        "Test and correct for",
        {
            "border": "Kept patterns and their border",
            "kept": "Kept patterns only (authors' program)",
        },
    ),
}
# What refers to one data set. A correction to how it is read keeps all of these.
SETTINGS = (
    *(
        WAY,
        FINDING,
        ITEMS,
        "data.top",
        "data.beside",
        "data.view",
        "data.focus",
        "data.first",
        "data.second",
    ),
    *(
        search.ADJUST,
        search.SIZE,
        search.ORDER,
        "hierarchy.columns",
        "hierarchy.model",
        "hierarchy.beside",
    ),
    *(f"data.{rule}" for rule in RULES),
)


@dataclass(frozen=True)
class LoadedPatterns:
    """A data set as read, with the settings for searching it."""

    dataset: Dataset
    options: Options
    patterns: Patterns
    search_settings: search.SearchSettings

    def found(self) -> Interactions:
        """Return what the search finds in the whole file."""
        self.search_settings.list_in_report()
        return search.findings(self.patterns, self.search_settings)

    def suggestion(self) -> Suggestion:
        """Return the few variables to open a poset or a full table on."""
        return suggest(self.patterns, self.found)

    def reading_code(self, patterns: Patterns, columns: list[str] | None = None) -> str:
        """Return the line of Python that reads these patterns, and tell the report how they were
        read.
        """
        record.current().reading = patterns.testable.describe
        if columns is None and patterns.items != self.patterns.items:
            columns = [item.name for item in patterns.items]
        self.dataset.attach_to_report()
        call = self.dataset.reading_call("read_patterns", self.options, columns=columns)
        return f"patterns = {call}" + ".all_rows()" * patterns.records.complete

    def selection(self, slot: str, names: tuple[str, ...] | None) -> Patterns:
        """Return the patterns of some of the file's items, or with no `names` of all.

        Where rows would be left out for a lack of empty ones, it shows a switch that keeps them.
        """
        whole = self.patterns
        chosen = remembered(
            f"{slot}.selection",
            (whole, names),
            lambda: whole if names is None else whole.select(names),
        )
        if chosen.testable is chosen or controls.switch(
            "Only rows that have another item too", f"{slot}.beside", True, help=BESIDE
        ):
            return chosen
        return remembered(f"{slot}.all rows", chosen, chosen.all_rows)


@dataclass
class ItemChoice:
    """The chosen items as last shown, and as the visitor last edited them."""

    shown: list[str] | None = None
    edited: list[str] | None = None


@dataclass(frozen=True)
class Analysis:
    """Some items of a data set, with the threshold and the rules that decompose them."""

    loaded: LoadedPatterns
    patterns: Patterns
    picked: str  # which items these are, in words
    rules: dict[str, str]
    min_count: int = 1

    @property
    def used(self) -> Patterns:
        """The rows that σ is applied to."""
        return self.patterns.testable if self.rules["rare"] == "drop" else self.patterns

    def at_current_threshold(self) -> "Analysis":
        """Return this with σ as it is now: the slider moves it without the toolbar running."""
        n_rows = self.used.n_rows
        default = min(self.loaded.dataset.paper_count or readable_count(self.used), n_rows)
        min_count = controls.setting(threshold.KEY, default, controls.within(1, n_rows))
        return replace(self, min_count=min_count)

    def result(self) -> Decomposition | InputError:
        """Return the decomposition, or why there is none. It is remembered."""
        inputs = (self.patterns, self.min_count, self.rules)
        heavy = n_frequent(self.used, self.min_count) > HEAVY_ELEMENTS
        return in_turn(
            "data.result", inputs, lambda: result_or_error(self.decomposed), "Scoring", heavy
        )

    def code(self) -> list[str]:
        """Return the lines of Python that define `result`, and tell the report how the file was
        read.
        """
        rules = ", ".join(f"{rule}={value!r}" for rule, value in self.rules.items())
        reading = self.loaded.reading_code(self.patterns)
        record.current().reading = self.used.describe
        return [reading, f"result = decompose(patterns, min_count={self.min_count}, {rules})"]

    def decomposed(self) -> Decomposition:
        """Return the decomposition, computed afresh and with no session."""
        return decompose(self.patterns, None, min_count=self.min_count, **self.rules)


def load() -> LoadedPatterns:
    """Show the data menu and the reading panel, and return the data. Call it inside a toolbar."""
    dataset = choose_dataset("data", EXAMPLES, OPENING)
    forget_when_changed("data.file", dataset, *SETTINGS)
    patterns, options = read_with_panel(dataset)
    return LoadedPatterns(dataset, options, patterns, search.sync_settings(patterns))


def chosen_finding(loaded: LoadedPatterns) -> list[str]:
    """Return the variables of the selected finding, or none."""

    def valid(names: object) -> bool:
        return isinstance(names, list) and (
            not names or set(names) <= loaded.found().columns.keys()
        )

    return controls.setting(FINDING, [], valid)


def select_finding(names: tuple[str, ...]) -> None:
    """Select the finding of these variables, so that the pages on posets open on them."""
    settings.put(FINDING, list(names))
    if names:
        settings.put(WAY, "suggested")


def configure(loaded: LoadedPatterns) -> Analysis:
    """Show the panels for the items, σ and the rules, and return what they choose."""
    dataset = loaded.dataset
    way = controls.setting(WAY, "all" if dataset.paper_count else "suggested", WAYS.__contains__)
    # A search shows its progress, so it runs before the panel and not inside it.
    suggestion = Suggestion(None, "") if way == "all" else _suggestion(loaded)
    with controls.panel("Items", "checklist"):
        names, picked = _choose_items(loaded, suggestion)
        patterns = loaded.selection("data", names)
    patterns.require_rows()

    choice = {
        "suggested": settings.get(FINDING),
        "top": settings.get("data.top"),
        "chosen": _item_choice().edited,
    }
    forget_when_changed("data.patterns", (dataset, way, choice.get(way) or None), threshold.KEY)
    with controls.panel("σ and rules", "tune") as is_open:
        fields = controls.toolbar() if is_open else None
        rules = {
            rule: controls.choice(
                label, options, f"data.{rule}", list(options)[bool(dataset.paper_count)], "radio"
            )
            for rule, (label, options) in RULES.items()
        }
        setup = Analysis(loaded, patterns, picked, rules).at_current_threshold()
        if fields:
            with fields:
                threshold.threshold_fields(setup.used.n_rows, setup.min_count)
    return setup


def _suggestion(loaded: LoadedPatterns) -> Suggestion:
    if finding := chosen_finding(loaded):
        columns = loaded.found().columns
        return Suggestion(
            tuple(part for name in finding for part in columns[name]), "the selected finding"
        )
    return loaded.suggestion()


def _choose_items(
    loaded: LoadedPatterns, suggestion: Suggestion
) -> tuple[tuple[str, ...] | None, str]:
    whole = loaded.patterns
    way = controls.choice(
        "Items to use", WAYS, WAY, "all" if loaded.dataset.paper_count else "suggested"
    )
    names, picked = suggestion.columns, suggestion.reason
    if way == "all":
        return None, f"all {whole.n_items:,} items"
    suggested = (
        whole.items if names is None else [item for item in whole.items if item.variable in names]
    )
    if way == "top":
        k = controls.amount("How many", 1, whole.n_items, "data.top", len(suggested))
        names = tuple(whole.frequencies.index[:k])
        picked = f"the {k:,} most frequent of {whole.n_items:,} items"
    elif way == "chosen":
        names = _chosen_items(whole, [item.name for item in suggested])
        picked = f"{len(names):,} chosen items"
    return names, picked if names is None else f"{picked} ({listed(names, 8)})"


def _chosen_items(whole: Patterns, default: list[str]) -> tuple[str, ...]:
    everything = remembered("data.names", whole, lambda: _item_names(whole))
    before = settings.get(ITEMS, [])
    if before:
        variables = {item.name: item.variable for item in whole.records.items}
        settings.put(ITEMS, carried_over(before, variables))
    carried = settings.get(ITEMS, [])
    offered = list(dict.fromkeys([*everything[:MAX_LISTED_ITEMS], *default, *carried]))
    names = controls.several("Items, commonest first", offered, ITEMS, default, width=420)
    choice = _item_choice()
    if names != choice.shown and carried == before:  # the visitor's own change
        choice.edited = names
    choice.shown = names
    return tuple(names)


def _item_choice() -> ItemChoice:
    state = visitor()
    state.item_choice = state.item_choice or ItemChoice()
    return state.item_choice


def carried_over(chosen: list[str], variables: dict[str, str]) -> list[str]:
    """Carry a choice of items over to another reading of the file.

    One that is gone, as `age` is when its column becomes a category, gives way to the new items of
    its column.
    """
    kept = []
    for name in chosen:
        columns = (name, name.rpartition("=")[0])
        kept += (
            [name]
            if name in variables
            else [new for new, column in variables.items() if column in columns]
        )
    return list(dict.fromkeys(kept))


def _item_names(whole: Patterns) -> list[str]:
    """Return the names of the items in use, then of those left out as mostly missing."""
    return list(
        dict.fromkeys([*whole.frequencies.index, *(item.name for item in whole.records.items)])
    )
