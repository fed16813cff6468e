"""Running a page without a browser."""

import json
import time

from streamlit.testing.v1 import AppTest

from ui import state
from ui.data.sources import DataFiles
from ui.server import sessions, upkeep

from .conftest import ROOT

upkeep.start = lambda: None
sessions.is_connected = lambda session: True


def visitor_of(app):
    """The state of the app's visitor: see ui/state.py."""
    if state.KEY not in app.session_state:
        app.session_state[state.KEY] = state.Visitor()
    return app.session_state[state.KEY]


def opened(page, settings, own=None, options=None):
    """A page as a link with these settings opens it, with the data set `own` as an upload."""
    app = AppTest.from_file(ROOT / "app.py", default_timeout=300)
    if page != "home":
        app.run().switch_page(f"pages/{page}.py")
    visitor = visitor_of(app)
    visitor.link.incoming = dict(settings)
    visitor.link.sets_page_up = bool(settings)
    if own:
        kind = page if page in ("blocks", "mixture") else "data"
        files = visitor.files[kind] = DataFiles()
        name = visitor.settings[f"{kind}.source"] = files.add(own)
        if options:
            files.options[name] = options
    return finished(app.run())


def finished(app):
    """After any fit on the page has ended."""
    fits = visitor_of(app).fits
    if fits and fits.in_view:
        while fits.in_view.running:
            time.sleep(0.05)
        app.run()
    return app


def view_of(app):
    """All that a page shows, in a form that two visitors' pages can be compared in."""
    view = [text_of(app)]
    for kind, content in visitor_of(app).record.parts:
        if kind == "chart":
            view.append(content.to_json())
        elif kind != "text":
            # `identity` only tells a player when to start over, and undo is personal.
            data = json.loads(content)
            view.append({key: data[key] for key in data.keys() - {"identity", "editing", "tools"}})
    return view


def assert_link_opens_the_same(page, sender):
    settings = {name: value for name, value in visitor_of(sender).link.outgoing.items() if value}
    receiver = opened(page, settings)
    assert view_of(receiver) == view_of(sender), settings
    assert receiver.query_params == sender.query_params


def text_of(app):
    assert not app.exception
    return " ".join(element.proto.body for element in app.get("html"))
