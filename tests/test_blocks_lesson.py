"""The Blocks page, as a lesson sets it up: its examples, its facts and its explanation."""

import re

import pytest

from engine import Upload
from ui.data.sources import Dataset

from .pages import opened, text_of, visitor_of

QUICK = {"sweeps": "40"}


def record_of(settings, own=None):
    app = opened("blocks", settings, own)
    assert "notice error" not in text_of(app)
    return visitor_of(app).record


def test_the_page_opens_on_the_zoo_and_finds_its_classes():
    record = record_of({})
    assert (record.settings["source"], record.settings["model"]) == ("zoo", "irm")
    facts = record.facts
    assert facts["agreement"] > 0.75
    assert facts["blocks"] == facts["row groups"] * facts["column groups"]


def test_a_link_without_a_source_means_the_pinwheel_and_new_links_name_it():
    app = opened("blocks", QUICK)
    facts = visitor_of(app).record.facts
    assert facts["blocks"] == 5
    assert facts["agreement with truth"] > 0.95
    assert visitor_of(app).link.outgoing["source"] == "pinwheel"


def test_noise_is_one_block_and_no_model_beats_a_coin():
    facts = record_of({"source": "noise", "view": "compare", "groups": "3"} | QUICK).facts
    assert facts["blocks"] == 1
    assert facts["log-loss"] == facts["log-loss irm"] == pytest.approx(0.693, abs=0.01)


@pytest.mark.parametrize("source", ["zoo", "karate", "miserables", "pinwheel"])
def test_the_worked_examples_add_up(source):
    record = record_of({"source": source, "groups": "2"} | QUICK)
    assert record.facts["row groups"] == 2
    formulas = [step.formula.replace("{,}", "") for step in record.explainer().example]
    assert len(formulas) == 2 + ("agreement" in record.facts)
    for formula in formulas:
        if found := re.fullmatch(r"\\frac\{(.*)\}\{(.*)\} = (.*)", formula):
            above, below, result = map(eval, found.groups())
            assert above / below == pytest.approx(result, abs=0.006)


def test_a_matrix_market_file_is_fitted():
    content = b"%%MatrixMarket matrix coordinate integer general\n3 4 3\n1 1 1\n2 3 1\n3 4 1\n"
    own = Dataset("m.mtx", lambda: Upload("m.mtx", content), own=True)
    assert record_of(QUICK, own).facts["blocks"] == 1
