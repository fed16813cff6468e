"""Running a page without a browser."""

import time

from streamlit.testing.v1 import AppTest

from ui import upkeep
from ui.blocks import live

from .conftest import ROOT

upkeep.start = lambda: None
live.visitor_is_there = lambda session: True


def opened(page, settings, **state):
    app = AppTest.from_file(ROOT / "app.py", default_timeout=300)
    if page != "home":
        app.run().switch_page(f"pages/{page}.py")
    app.session_state["link.incoming"] = dict(settings)
    for key, value in state.items():
        app.session_state[key] = value
    return finished(app.run())


def finished(app):
    """After any fit on the page has ended."""
    if "blocks.live" in app.session_state:
        while app.session_state["blocks.live"].running:
            time.sleep(0.05)
        app.run()
    return app


def text_of(app):
    assert not app.exception
    return " ".join(element.proto.body for element in app.get("html"))
