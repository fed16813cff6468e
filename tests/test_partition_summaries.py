"""How laws, surveys and experiments appear in a notebook."""

from fractions import Fraction

import pytest

from engine import ArrayModel, consistency_experiment, restaurant_law, survey_partitions, tiling_law


def test_a_law_lists_its_partitions_the_likeliest_first():
    law = restaurant_law(3, Fraction(1))
    table = law.table.set_index("partition")["probability"]
    assert table.index[0] == "123"
    rest = dict.fromkeys(["12|3", "13|2", "1|23", "1|2|3"], Fraction(1, 6))
    assert table.to_dict() == {"123": Fraction(1, 3), **rest}
    assert law._repr_html_().startswith("<p>An exact law on 5 partitions of 3 items.</p><table")
    assert "aa/bb" in tiling_law(2, 2, 0.5)._repr_html_()


def test_a_survey_gives_the_share_of_each_number_of_tables():
    survey = survey_partitions(3, 1.0, "restaurant", None, 0)
    assert survey.table["tables"].tolist() == [1, 2, 3]
    assert survey.table["share"].tolist() == pytest.approx([1 / 3, 1 / 2, 1 / 6], abs=0.03)
    assert "3 customers, the mean number of tables is 1.8" in survey._repr_html_()
    assert "simulated from 5,000 runs" in survey.first_few._repr_html_()


@pytest.mark.parametrize(
    ("model", "words"),
    [("process", "The laws differ"), ("irm", "are the same"), ("mondrian", "No difference shows")],
)
def test_an_experiment_gives_its_verdict_and_the_gaps_that_make_its_distance(model, words):
    found = consistency_experiment(ArrayModel(model, 1.0, 0.5, 1.0), (3, 3), [0, 2], [0, 1, 2], 0)
    gaps = (found.table["changed"] - found.table["direct"]).abs().astype(float)
    assert gaps.sum() / 2 == pytest.approx(float(found.distance))
    assert gaps[0] == gaps.max()
    assert words in found._repr_html_()
