import re

import pytest

from views import markup

from .pages import opened, visitor_of


@pytest.mark.parametrize(
    ("page", "settings"),
    [
        ("draw", {}),
        ("divergence", {}),
        ("entropy", {"split": "set"}),
        ("algorithms", {}),
        ("algorithms", {"which": "1", "set": '["a"]'}),
    ],
    ids=str,
)
def test_a_report_asks_for_no_gesture_that_needs_the_server(page, settings):
    parts = visitor_of(opened(page, settings)).record.parts
    words = " ".join(part for kind, part in parts if kind == "text" and isinstance(part, str))
    gesture = re.compile("click|drag|select an", re.IGNORECASE)
    assert gesture.search(words)
    assert not gesture.search(markup.without_hints(words))
