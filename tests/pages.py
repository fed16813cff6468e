"""Running a page without a browser."""

import json
import time

from streamlit.testing.v1 import AppTest

from ui.blocks import live
from ui.server import upkeep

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


def view_of(app):
    """All that a page shows, in a form that two visitors' pages can be compared in."""
    view = [text_of(app)]
    for kind, content in app.session_state["record"].parts:
        if kind == "chart":
            view.append(content.to_json())
        elif kind != "text":
            # `story` only tells a player when to start over, and each visitor has their own undo.
            data = json.loads(content)
            view.append({key: data[key] for key in data.keys() - {"story", "editing", "tools"}})
    return view


def assert_link_opens_the_same(page, sender):
    settings = {
        name: value for name, value in sender.session_state["link.outgoing"].items() if value
    }
    receiver = opened(page, settings)
    assert view_of(receiver) == view_of(sender), settings
    assert receiver.query_params == sender.query_params


def text_of(app):
    assert not app.exception
    return " ".join(element.proto.body for element in app.get("html"))
