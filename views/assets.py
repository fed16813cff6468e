"""Where the project's files are, and the sources of the components among them."""

from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ASSETS = ROOT / "assets"

SCRIPTS = {
    "drawing-menu": ["drawing-store", "drawing-menu"],
    "hasse": ["hasse-view", "hasse-edit"],
    "player": [
        "pen",
        "stage-algorithm",
        "stage-restaurant",
        "stage-tiling",
        "stage-arrays",
        "player",
    ],
}


@cache
def source_of(name: str, ending: str) -> str:
    """Return a component's whole script (`js`) or style sheet (`css`)."""
    parts = ["gestures", *SCRIPTS.get(name, [name])] if ending == "js" else [name]
    paths = [ASSETS / "components" / f"{part}.{ending}" for part in ["shared", *parts]]
    return "\n".join(path.read_text("utf-8") for path in paths if path.exists())
