import json
import re

import pytest

from engine import InputError
from ui import text
from ui.lessons import files
from ui.lessons.card import typed_number
from ui.lessons.files import lesson_files, read_lesson
from ui.lessons.summary import hand_in

from .lesson_answers import ANSWERS, UNLISTED
from .pages import assert_link_opens_the_same, finished, opened, text_of, visitor_of


def click(app, label):
    next(button for button in app.button if button.label == text.label(label)).click()
    return finished(app.run())


def answered(app, step, answer):
    if isinstance(answer, str):
        next(field for field in app.text_input if field.label == "Your number").set_value(answer)
    else:
        click(app, list(step.choices)[answer])
    return click(app, "Try it")


def step_of(name, number):
    """A step, and its page as a link to it opens it."""
    step = read_lesson(lesson_files(unlisted=True)[name]).steps[number]
    return step, opened(step.page, {"lesson": f"{name}.{number + 1}"})


def every_step(lessons):
    steps = [(name, k, answer) for name in lessons for k, answer in enumerate(lessons[name])]
    return pytest.mark.parametrize(("name", "number", "answer"), steps)


def test_every_listed_step_has_its_answer_here():
    lengths = {name: len(read_lesson(path).steps) for name, path in lesson_files().items()}
    assert lengths == {name: len(answers) for name, answers in ANSWERS.items()}


@every_step(ANSWERS)
def test_each_step_keeps_its_answer_until_the_try_and_can_be_sent_as_a_link(name, number, answer):
    step, app = step_of(name, number)
    before = visitor_of(app).record.facts.get(step.fact)
    assert "cannot use" not in text_of(app)
    assert_link_opens_the_same(step.page, app)
    shown = text_of(click(app, "Check") if step.goal else answered(app, step, answer))
    assert_link_opens_the_same(step.page, app)
    assert ("✗ Not yet" if step.goal else "✓ Right") in shown
    assert "cannot use" not in shown
    if not step.goal:
        assert before != visitor_of(app).lesson.attempt.value
    for setting, value in step.change.items():
        if setting not in ("poset", "selected", "step"):  # the drawing and the player keep these
            now = visitor_of(app).record.settings[setting]
            assert now == (value if isinstance(now, str) else json.loads(value))


@every_step(UNLISTED)
def test_lessons_in_the_released_format_still_work(name, number, answer):
    step, app = step_of(name, number)
    shown = text_of(answered(app, step, answer))
    assert "✓ Right" in shown
    assert "cannot use" not in shown


def test_answers_survive_next_and_a_reload_and_go_into_the_file_to_hand_in():
    step, app = step_of("1-admissions", 0)
    assert "notice wrong" in text_of(answered(app, step, "0.55"))
    click(app, "Next")
    assert "notice right" in text_of(answered(app, visitor_of(app).lesson.step, 2))
    assert "You said “0.55”" in text_of(click(app, "Back"))
    click(click(app, "Next"), "Next")
    link = {name: value for name, value in visitor_of(app).link.outgoing.items() if value}
    reloaded = opened("draw", link)
    assert "Step 3 of 8  ✗ ✓ ○" in text_of(reloaded)
    document = hand_in(visitor_of(reloaded).lesson, "<b>A. Student")
    assert "Answered: 2 of 8. Right: 1." in document
    assert re.findall("[✓✗] Answer given: (\\S+)\\. ", document) == ["0.55", "Positive"]
    assert "<b>A." not in document


def test_a_lesson_that_was_left_goes_on_at_its_first_open_step():
    step, app = step_of("1-admissions", 0)
    click(answered(app, step, "0.06"), "Leave").switch_page("pages/lessons.py").run()
    assert "Step 2 of 8  ✓ ○" in text_of(click(app, "Continue"))


@pytest.mark.parametrize("words", ["0.25", " 0,25 ", ".25", "25%", "25 %", "1/4", "1 / 4"])
def test_a_number_may_be_typed_in_any_usual_way(words):
    assert typed_number(words) == 0.25


@pytest.mark.parametrize("words", ["", "a quarter", "nan", "1/0", "1/"])
def test_what_is_no_number_is_no_try(words):
    step, app = step_of("1-admissions", 0)
    assert "Type one number" in text_of(answered(app, step, words))
    assert not visitor_of(app).lesson.attempt.tried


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
