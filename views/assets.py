"""Where the project's files are, and the sources of the components among them."""

import json
import re
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ASSETS = ROOT / "assets"
COMPONENTS = ASSETS / "components"
IMPORT = re.compile(r' from "\./(.+?)";$', re.MULTILINE)


@cache
def component_script(component: str) -> str:
    """Return a module that holds a component's modules as text, and exports the component."""
    sources: dict[str, str] = {}
    unread = [f"{component}.js"]
    while unread:
        name = unread.pop()
        sources[name] = _read(name)
        unread += [file for file in IMPORT.findall(sources[name]) if file not in sources]
    imports = {name: IMPORT.findall(source) for name, source in sources.items()}
    in_order = {name: sources[name] for name in TopologicalSorter(imports).static_order()}
    return f"{_read('loader.js')}export default loadComponent({json.dumps(in_order)});\n"


@cache
def component_style(component: str) -> str:
    """Return the shared style sheet, followed by the component's own if it has one."""
    names = ["shared.css", f"{component}.css"]
    return "\n".join(_read(name) for name in names if (COMPONENTS / name).exists())


def _read(name: str) -> str:
    return (COMPONENTS / name).read_text("utf-8")
