"""The pages, in the order of the menu."""

from dataclasses import dataclass

from views.assets import ROOT


@dataclass(frozen=True)
class About:
    section: str
    title: str
    symbol: str

    @property
    def icon(self) -> str:
        return f":material/{self.symbol}:"


PAGES = {
    "home": About("", "Home", "home"),
    "lessons": About("", "Lessons", "school"),
    "data": About("Data", "Interactions", "table_chart"),
    "hierarchy": About("Data", "Orders and models", "stacked_bar_chart"),
    "blocks": About("Data", "Blocks of a matrix", "view_quilt"),
    "calibration": About("Data", "False findings", "fact_check"),
    "draw": About("Posets", "Draw", "draw"),
    "entropy": About("Posets", "Entropy", "waterfall_chart"),
    "divergence": About("Posets", "Divergence", "change_history"),
    "algorithms": About("Posets", "Algorithms", "steps"),
    "restaurant": About("Partitions", "Restaurant", "restaurant"),
    "tilings": About("Partitions", "Tilings", "dashboard"),
    "arrays": About("Partitions", "Arrays", "grid_view"),
    "pitfalls": About("Partitions", "Pitfalls", "warning"),
}


def script_of(name: str) -> str:
    return str(ROOT / ("app.py" if name == "home" else f"pages/{name}.py"))
