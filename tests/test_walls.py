"""The code of walls, which links carry."""

from itertools import product

import numpy as np

from engine.partitions.shapes import PINWHEEL
from views.walls import Walls


def test_the_pinwheels_code_gives_the_pinwheel():
    labels = Walls.pinwheel(3, 3).labels.ravel()
    assert np.array_equal(labels[:, None] == labels, PINWHEEL.ravel()[:, None] == PINWHEEL.ravel())


def test_a_toggle_changes_its_own_wall_alone():
    empty = Walls(2, 4, "0" * 10)
    for k, (side, shape) in enumerate({"right": (2, 3), "below": (1, 4)}.items()):
        for cell in product(*map(range, shape)):
            walls = empty.toggled(side, *cell)
            assert walls.sides[k][cell]
            assert walls.code.count("1") == 1
            assert walls.toggled(side, *cell) == empty
