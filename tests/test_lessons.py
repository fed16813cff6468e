import json

import pytest

from engine import InputError
from ui import text
from ui.lessons import files
from ui.lessons.files import lesson_files, read_lesson

from .pages import assert_link_opens_the_same, finished, opened, text_of, visitor_of

# The choice that each step's explanation is written for, counted from 0.
INTENDED = {"1-posets": [1, 1, 1, 1, 2, 2, 2, 1, 0], "2-partitions": [0, 0, 2, 0, 1, 0, 1, 0]}


def click(app, label):
    next(button for button in app.button if button.label == text.label(label)).click()
    return finished(app.run())


@pytest.mark.parametrize(
    ("name", "number"), [(name, k) for name, steps in INTENDED.items() for k in range(len(steps))]
)
def test_each_step_is_answered_by_its_page_and_can_be_sent_as_a_link(name, number):
    step = read_lesson(lesson_files()[name]).steps[number]
    app = opened(step.page, {"lesson": f"{name}.{number + 1}"})
    assert "✓ Right" not in text_of(app)
    assert "cannot use" not in text_of(app)
    assert_link_opens_the_same(step.page, app)
    shown = text_of(click(click(app, list(step.choices)[INTENDED[name][number]]), "Try it"))
    assert_link_opens_the_same(step.page, app)
    assert "✓ Right" in shown
    assert "cannot use" not in shown
    for setting, value in step.change.items():
        if setting not in ("poset", "selected"):  # the drawing keeps these
            now = visitor_of(app).record.settings[setting]
            assert now == (value if isinstance(now, str) else json.loads(value))


def test_a_lecturers_own_lesson_with_a_pasted_address_and_two_slips(tmp_path, monkeypatch):
    (tmp_path / "lessons").mkdir()
    (tmp_path / "lessons" / "mine.toml").write_text(
        """
        title = "x"
        summary = "y"
        [[step]]
        title = "t"
        page = "divergence"
        setup = "http://localhost:8501/divergence?set=%5B%22a%22%5D&lesson=other.2&tried=no"
        change = { veiw = "simplex" }
        claim = "c"
        question = "q"
        fact = "kl"
        choices = { "Any" = inf }
        answer = "{}"
        """
    )
    monkeypatch.setattr(files, "ASSETS", tmp_path)
    app = opened("divergence", {"lesson": "mine.1"})
    assert visitor_of(app).settings["subject.set"] == ["a"]
    shown = text_of(click(click(app, "Any"), "Try it"))
    assert "settings (veiw)" in shown
    assert "“kl”, but this view has only KL, " in shown


def test_a_lecturers_slip_is_named(tmp_path):
    (tmp_path / "mine.toml").write_text(
        'title = "x"\nsummary = "y"\n[[step]]\npage = "draw"\nchoices = {}\n'
    )
    with pytest.raises(InputError, match=r"mine\.toml.*claim"):
        read_lesson(tmp_path / "mine.toml")
