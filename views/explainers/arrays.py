"""The explanation of Arrays: the Aldous–Hoover representation, and the paper's model."""

import numpy as np

from .._engine import ArrayRun, two_cells_together
from ..explainer import NAKANO, Explainer, Step
from .typeset import number


def explain_arrays(run: ArrayRun, beta: float, p: float) -> Explainer:
    """Follow the first cell to its block, and work out the chance that two cells share one."""
    u, v = run.row_spots[0], run.column_spots[0]
    row = np.searchsorted(run.row_edges, u, side="right")
    column = np.searchsorted(run.column_edges, v, side="right")
    return Explainer(
        "The rows of a data table usually come in no meaningful order, and so do the columns. A"
        " model should give the same probability however they are ordered. Such a model is called"
        " exchangeable.",
        [
            Step(
                "The Aldous–Hoover representation theorem describes every infinite exchangeable"
                " array. Each cell is one function f of independent uniform numbers: one for the"
                " whole array, one for its row, one for its column, and one of its own. It is de"
                " Finetti's theorem for two dimensions, and Kallenberg's covers any number.",
                r"X_{ij} = f(U, U_i^{\text{row}}, U_j^{\text{column}}, U_{ij})",
            ),
            Step(
                "On this page, U decides how the square is cut, the next two numbers are where the"
                " row and the column fall, and the last is the cell's noise. So any way to cut the"
                " square gives an exchangeable model."
            ),
            Step(
                "The paper's tiling model, which it calls R1, breaks each side as an infinite stick"
                " and runs the tiling process on the grid of pieces. Kolmogorov's extension theorem"
                " guarantees that this infinite tiling exists. The model is exchangeable and"
                " projective, and can make every partition into rectangles.",
                r"\text{block}(i, j) = \text{tiling}\big(\text{piece}(U_i^{\text{row}}),"
                r" \text{piece}(U_j^{\text{column}})\big)",
            ),
            Step(
                "Two older models make fewer. The infinite relational model keeps the whole grid,"
                " which amounts to one Chinese restaurant for rows and one for columns. The"
                " Mondrian process cuts the square in two, then cuts each part, until a time λ."
            ),
        ],
        [
            Step(
                f"Row 1 falls on piece {row} of its stick, and column 1 on piece {column}. That"
                " decides the block of the first cell.",
                rf"U_1^{{\text{{row}}}} = {number(u, 2)} \qquad"
                rf" U_1^{{\text{{column}}}} = {number(v, 2)}",
            ),
            Step(
                "Two cells of a row share a block with this probability, whichever columns they"
                " are in.",
                rf"\frac{{1}}{{1 + \beta(1 - p)}} = \frac{{1}}{{1 + {number(beta)} \times"
                rf" {number(1 - p)}}} = {number(two_cells_together(beta, p, None), 3)}",
            ),
        ],
        f"{NAKANO}, §2.1, §2.3, §3.3 and Proposition 3.1",
    )
