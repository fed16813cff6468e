import io

import numpy as np
import pandas as pd
import pytest

from cli import main
from engine import InputError, Upload, compare_models, fit_blocks, read_matrix
from engine.inference.cells import Cells
from engine.inference.comparison import hold_out
from engine.inference.diagnostics import Convergence
from engine.inference.fit import Fitting
from engine.inference.models import MODELS
from engine.io.read import as_matrix
from engine.partitions.labels import adjusted_rand_index
from engine.partitions.shapes import PINWHEEL
from engine.partitions.synthetic import planted_matrix

GRID, NESTED = np.arange(6).reshape(2, 3), np.array([[0, 0, 0], [1, 2, 2], [1, 3, 4]])
RATES = np.array([0.9, 0.1, 0.65, 0.3, 0.95, 0.45])
QUICK = {"chains": 2, "sweeps": 24}


def matrix_of(text, **options):
    return read_matrix(Upload("m.csv", text.encode()), **options)


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize(
    ("pattern", "model", "blocks"),
    [
        (PINWHEEL, "tiling", 5),
        (PINWHEEL, "irm", 9),
        (NESTED, "tiling", 5),
        (NESTED, "mondrian", 5),
        *((GRID, model, 6) for model in MODELS),
    ],
)
def test_planted_blocks_are_recovered(pattern, model, blocks, seed):
    values, rows, columns = planted_matrix(pattern, RATES, 100, np.random.default_rng(seed))
    fit, truth = fit_blocks(values, model, chains=4, sweeps=160), pattern[np.ix_(rows, columns)]
    assert fit.n_blocks == blocks
    assert (np.bincount(fit.labels.ravel()) > 100).sum() == blocks
    assert adjusted_rand_index(fit.labels, truth) > (0.95 if blocks == pattern.max() + 1 else 0.6)
    assert np.abs(fit.predict() - RATES[truth]).mean() < 0.02


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("noise", ["binary", "count", "real"])
def test_noise_is_one_block(model, noise):
    rng, shape = np.random.default_rng(0), (60, 50)
    values = {
        "binary": rng.random(shape) < 0.3,
        "count": rng.poisson(3, shape),
        "real": rng.normal(5, 2, shape),
    }[noise]
    fit = fit_blocks(values, model, chains=4, sweeps=80)
    assert fit.cells.likelihood == {"real": "ordinal"}.get(noise, noise)
    assert fit.n_blocks == 1


@pytest.mark.parametrize("model", MODELS)
def test_each_likelihood_predicts_missing_cells(model):
    rng = np.random.default_rng(0)
    truth = GRID[np.ix_(rng.integers(2, size=40), rng.integers(3, size=45))]
    hidden = rng.random(truth.shape) < 0.3
    for values, means, tolerance in [
        (rng.poisson(5 * truth), 5 * truth, 0.5),
        (rng.normal(1e6 + truth, 0.3), 1e6 + truth, 0.05),
    ]:
        assert (
            np.abs(
                fit_blocks(np.where(hidden, np.nan, values), model, **QUICK).predict() - means
            ).mean()
            < tolerance
        )
    words = pd.DataFrame(np.array(list("abcdeg"))[truth])
    fit = fit_blocks(words.mask(hidden), model, **QUICK)
    assert (fit.predict() == words.to_numpy()).mean() > 0.99
    assert sum(fit.probability(level) for level in fit.cells.levels) == pytest.approx(1)
    assert len(fit.missing()) == hidden.sum()


def test_results_name_the_odd_cell_and_the_rows_that_belong_together():
    values = np.kron(np.eye(2), np.ones((8, 8)))
    values[2, 12] = 1
    fit = fit_blocks(pd.DataFrame(values).add_prefix("c"), "tiling", sweeps=160)
    assert list(fit.surprises().iloc[0, :2]) == ["2", "c12"]
    assert fit.together(np.array([0, 1, 9]))[0] == pytest.approx([1, 1, 0], abs=0.15)
    assert (fit.blocks.rows * fit.blocks["columns"]).sum() == values.size


def test_a_fit_shows_its_summary_and_its_blocks_in_a_notebook():
    words = pd.DataFrame(np.where(np.kron(np.eye(2), np.ones((8, 8))), "<b>", "x"))
    shown = fit_blocks(words, likelihood="categorical", network=False, **QUICK)._repr_html_()
    assert shown.startswith("<p>4 blocks on 2 row groups")
    assert shown.count("&lt;b&gt;") == 2


def test_a_seed_fixes_the_result_however_it_is_run():
    matrix = as_matrix(planted_matrix(GRID, RATES, 20, np.random.default_rng(0))[0])
    whole = fit_blocks(matrix, "mondrian", 5, **QUICK).predict()
    pieces = Fitting(matrix, Cells.of(matrix), "mondrian", 5, 2).run(8).run(24, lambda share: None)
    assert (pieces.result().predict() == whole).all()
    assert (fit_blocks(matrix, "mondrian", 6, **QUICK).predict() != whole).any()


def test_a_fit_that_is_stopped_anywhere_is_a_shorter_fit():
    matrix = as_matrix(planted_matrix(GRID, RATES, 20, np.random.default_rng(0))[0])
    fitting = Fitting(matrix, Cells.of(matrix), "irm", 5, chains=3)
    for _ in range(3 * 5 + 2):
        fitting.step(160)
    stopped = fitting.result()
    assert stopped.sweeps == 20
    shorter = fit_blocks(matrix, "irm", 5, chains=3, sweeps=20)
    assert (stopped.predict() == shorter.predict()).all()
    assert stopped.moves.equals(shorter.moves)


@pytest.mark.parametrize("model", MODELS)
def test_every_move_is_counted_and_sometimes_accepted(model):
    values = np.random.default_rng(0).random((7, 6)) < 0.5
    moves = fit_blocks(values, model, chains=2, sweeps=400).moves
    assert len(moves) == len(MODELS[model].moves)
    assert ((moves.accepted > 0) & (moves.accepted < moves.proposed)).all(), moves
    assert (moves.rate == moves.accepted / moves.proposed).all()


def test_the_counts_of_moves_follow_the_sweeps_and_the_data():
    clear = np.kron(np.eye(2), np.ones((30, 20)))
    moves = fit_blocks(clear, "irm", chains=3, sweeps=40).moves.set_index("move")
    assert moves.proposed["reassign line"] == 3 * 40 * (60 + 40)
    assert moves.proposed[["split group", "merge groups"]].sum() == 3 * 40 * 2 * 4
    assert moves.proposed["concentration"] == 3 * 40 * 2
    assert moves.rate["reassign line"] < 0.06
    assert moves.rate["split group"] < 0.1


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    "values",
    [
        np.zeros((5, 4)),
        np.ones((3, 3)),
        np.full((4, 4), 2.5),
        np.full((4, 4), 7),
        [[0, 1, 1, 0]],
        [[1]],
        [[1e300], [-1e300], [0.5]],
        [[0, 0], [np.nan, np.nan], [1, 0]],
    ],
)
def test_odd_matrices(model, values):
    fit = fit_blocks(values, model, **QUICK)
    assert np.isfinite(fit.predict()).all()
    assert fit.predict().shape == np.shape(values)
    if np.ptp(values) == 0 and np.size(values) > 1:
        assert fit.predict() == pytest.approx(values, abs=0.4)


@pytest.mark.parametrize(
    ("values", "options", "cause"),
    [
        (
            pd.DataFrame({"a": [0, 1, 1], "b": [1, "oops", 0]}, list("xyz")),
            {},
            "row y, column b holds “oops”",
        ),
        ([[1, np.inf]], {}, "row 0, column 1"),
        ([[np.nan]], {}, "no observed cell"),
        ([[0, 1, 2]], {"likelihood": "binary"}, "column 2"),
        ([[0.5]], {"likelihood": "count"}, "whole number"),
        ([1, 2], {}, "2 dimensions"),
        (np.broadcast_to(0.0, (9_000, 9_000)), {}, "the limit is"),
        ([[1]], {"model": "grid"}, "irm"),
        ([[1]], {"seed": -1}, "seed"),
    ],
)
def test_refusals(values, options, cause):
    with pytest.raises(InputError, match=cause):
        fit_blocks(values, **options)


def test_convergence_figures():
    rng = np.random.default_rng(0)
    noise = rng.normal(size=(4, 2_000))
    assert Convergence.of(noise).settled
    assert Convergence.of(noise).ess == pytest.approx(8_000, rel=0.1)
    slow = pd.DataFrame(noise.T).ewm(alpha=0.2).mean().to_numpy().T  # AR(1) with ρ = 0.8
    assert Convergence.of(slow).ess == pytest.approx(8_000 * 0.2 / 1.8, rel=0.25)
    for stuck in (noise + np.arange(4)[:, None], np.repeat([[1], [2]], 50, axis=1)):
        assert "disagree" in Convergence.of(noise, stuck).describe()


def test_comparison_and_mirror_cells():
    values = planted_matrix(PINWHEEL, RATES, 40, np.random.default_rng(0))[0]
    table = compare_models(values, **QUICK).set_index("model")
    assert set(table.index[:3]) == set(MODELS)
    assert table.log_loss["one rate"] == pytest.approx(np.log(2), abs=0.02)
    hidden = hold_out(Cells.of(as_matrix(values | values.T)), 0)
    assert (hidden == hidden.T).all()
    assert hidden.mean() == pytest.approx(0.2, abs=0.04)


@pytest.mark.parametrize(
    "text",
    [
        ",a,b,c\nx,1,0,\ny,0,1,1\nx,0,0,0\n",
        "Survey of 2020;;;\n\nname;a;b;c\nx;yes;NO;?\n\ny;no;Yes;yes\nx;no;no;no\n",
        "id\ta\tb\tc\r\nx\t1.0\t0.0\tNA\r\ny\t0\t1\t1\r\nx\t0\t0\t0\r\n",
    ],
)
def test_labelled_matrices(text):
    matrix = matrix_of(text)
    assert (list(matrix.rows), list(matrix.columns)) == (list("xyx"), list("abc"))
    np.testing.assert_equal(matrix.values, [[1, 0, np.nan], [0, 1, 1], [0, 0, 0]])


def test_numbered_labels_and_no_labels():
    values = np.array([[0, 1, 5], [2, 0, 1], [1, 1, 0], [3, 2, 2]])
    for text in (
        pd.DataFrame(values).to_csv(),
        pd.DataFrame(values).to_csv(index=False, header=False),
    ):
        np.testing.assert_equal(matrix_of(text).values, values)


def test_edge_lists():
    assert matrix_of("a b\nb c\na c\nc a\n").values.tolist() == [[0, 1, 1], [0, 0, 1], [1, 0, 0]]
    assert matrix_of("source,target,weight\n1,2,4\n2,3,1\n", form="undirected").values.tolist() == [
        [0, 4, 0],
        [4, 0, 1],
        [0, 1, 0],
    ]
    np.testing.assert_equal(
        matrix_of("user,item,stars\nann,x,5\nann,y,1\nbo,x,2\n").values, [[5, 1], [2, np.nan]]
    )


def test_the_public_matrices(shared):
    found = {path.stem: read_matrix(path) for path in (shared / "matrices").glob("[!l]*.csv")}
    assert {
        name: (matrix.values.shape, Cells.of(matrix).likelihood) for name, matrix in found.items()
    } == {
        "animals": ((50, 85), "binary"),
        "zoo": ((101, 15), "binary"),
        "votes": ((435, 16), "binary"),
        "polblogs500": ((500, 500), "binary"),
        "alyawarra_terms": ((104, 104), "categorical"),
    }
    values = found["zoo"].values
    hidden = np.random.default_rng(0).random(values.shape) < 0.2
    chance = fit_blocks(np.where(hidden, np.nan, values)).predict()[hidden]
    assert -np.log(np.where(values[hidden] == 1, chance, 1 - chance)).mean() < 0.294  # hirm's mean


@pytest.mark.parametrize(
    ("output", "shape"), [("assignments", (12, 3)), ("predictions", (6, 7)), ("blocks", (4, 8))]
)
def test_the_command(tmp_path, capsys, output, shape):
    pd.DataFrame(np.kron(np.eye(2), np.ones((3, 3)))).add_prefix("=c").to_csv(tmp_path / "m.csv")
    assert main(["fit", str(tmp_path / "m.csv"), "--model", "irm", "--output", output]) == 0
    out, err = capsys.readouterr()
    assert pd.read_csv(io.StringIO(out)).shape == shape
    assert '"=c' not in out
    assert "4 blocks" in err
