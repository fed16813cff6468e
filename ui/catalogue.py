"""The pages, in the order of the menu."""

from dataclasses import dataclass

from views.assets import ROOT


@dataclass(frozen=True)
class PageInfo:
    """A page's place in the menu, its title, and the name of its Material icon."""

    section: str
    title: str
    symbol: str

    @property
    def icon(self) -> str:
        return f":material/{self.symbol}:"


PAGES = {
    "home": PageInfo("", "Home", "home"),
    "lessons": PageInfo("", "Lessons", "school"),
    "data": PageInfo("Data", "Interactions", "table_chart"),
    "hierarchy": PageInfo("Data", "Orders and models", "stacked_bar_chart"),
    "blocks": PageInfo("Data", "Blocks of a matrix", "view_quilt"),
    "calibration": PageInfo("Data", "False findings", "fact_check"),
    "draw": PageInfo("Posets", "Draw", "draw"),
    "entropy": PageInfo("Posets", "Entropy", "waterfall_chart"),
    "divergence": PageInfo("Posets", "Divergence", "change_history"),
    "algorithms": PageInfo("Posets", "Algorithms", "steps"),
    "restaurant": PageInfo("Partitions", "Restaurant", "restaurant"),
    "mixture": PageInfo("Partitions", "Clusters", "scatter_plot"),
    "tilings": PageInfo("Partitions", "Tilings", "dashboard"),
    "arrays": PageInfo("Partitions", "Arrays", "grid_view"),
    "pitfalls": PageInfo("Partitions", "Pitfalls", "warning"),
}


def script_of(name: str) -> str:
    """Return the path of a page's script."""
    return str(ROOT / ("app.py" if name == "home" else f"pages/{name}.py"))
