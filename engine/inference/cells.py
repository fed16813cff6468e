"""A matrix's observed cells, coded for one likelihood."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..arrays import Flags, Floats, Integers, offsets_of
from ..data.matrix import Matrix
from ..errors import InputError, require_choice
from .likelihoods import LIKELIHOODS
from .likelihoods.base import Coded, Likelihood, Units
from .likelihoods.binary import LINKS
from .listed import Form, Listed, form_of
from .offsets import NEITHER, Offsets, Sides
from .recognition import default_likelihood, default_sides, kind_of_levels

OffsetChoice = bool | str | None
SIDES: dict[OffsetChoice, Sides] = {
    False: NEITHER,
    True: (True, True),
    "rows": (True, False),
    "columns": (False, True),
}
RARE_LINKS = 0.02  # below this share of ones, Poisson's law is Bernoulli's, and has a better prior


class Lines(NamedTuple):
    """The cells line by line. A line is a row or a column.

    Statistic 0 of every likelihood counts the cells that are coded 0, or all cells, by their
    exposures. A sparse matrix first counts each cell (i, j) as a 0 with the exposure
    `weights[i] * weights_across[j]`, which takes only the groups' total weights. A listed cell's
    correction to statistic 0 then takes that back, and replaces the exposure 1 by its own.
    """

    starts: Integers  # line i has the listed cells from starts[i] to starts[i + 1]
    places: Integers  # each one's place along its line
    values: Floats
    corrections: Floats  # empty if all are 0
    weights: Floats  # all 0 unless the matrix is sparse
    weights_across: Floats

    @classmethod
    def of(cls, listed: Listed, coded: Coded, offsets: Offsets) -> "Lines":
        """Collect the coded cells row by row."""
        values, exposures = coded
        corrections = np.empty(0) if exposures is None else exposures - 1.0
        weights: list[Floats] = [np.zeros(n) for n in listed.shape]
        if listed.sparse:
            weights = [offsets.rows, offsets.columns]
            values = np.where(listed.missing, 0.0, values)
            corrections = -1.0 - listed.missing * offsets.at(listed.i, listed.j)
        starts = offsets_of(np.bincount(listed.i, minlength=listed.shape[0]))
        places = listed.j.astype(np.uint32)
        return cls(starts, places, values.astype(np.float32), corrections, *weights)

    def transposed(self) -> "Lines":
        """Return the same cells along the other axis."""
        shape = len(self.weights), len(self.weights_across)
        numbers = np.arange(len(self.values), dtype=np.int32)
        order = sparse.csr_array((numbers, self.places.view(np.int32), self.starts), shape).tocsc()
        return Lines(
            order.indptr.astype(np.int64),
            order.indices.astype(np.uint32),
            self.values[order.data],
            self.corrections[order.data] if len(self.corrections) else self.corrections,
            self.weights_across,
            self.weights,
        )


@dataclass(frozen=True, eq=False)
class Cells:
    """A matrix as the samplers see it."""

    likelihood: str
    family: Likelihood = field(repr=False)  # the record of the likelihood
    listed: Listed = field(repr=False)  # in the data's units
    units: Units = field(repr=False)
    offsets: Offsets
    form: Form = Form.TWO_SIDED
    one_partition: bool = False  # for both sides, with each undirected pair counted once
    offsets_asked: bool = False  # and not chosen from the data

    @classmethod
    def of(
        cls,
        matrix: Matrix,
        likelihood: str | None = None,
        offsets: OffsetChoice = None,
        network: bool | None = None,
    ) -> "Cells":
        """Code a matrix. Each choice that is None is made from the data."""
        require_choice("likelihood", likelihood, (None, *LIKELIHOODS))
        require_choice("offsets", offsets, (None, *SIDES))
        require_choice("network", network, (None, False, True))
        form = form_of(matrix, network)
        if form is not Form.TWO_SIDED and isinstance(offsets, str):
            raise InputError("A network has offsets on both sides or on none. Use True or False.")
        listed = Listed.of(matrix, form, not likelihood or LIKELIHOODS[likelihood].sparse)
        if not listed.n_observed:
            raise InputError("The network has no observed cell off its diagonal. Check the file.")

        kind = likelihood or kind_of_levels(matrix)
        if offsets is not None:
            sides = SIDES[offsets]
        elif kind and (matrix.levels or not _can_have_offsets(kind, listed)):
            sides = NEITHER
        else:
            sides = default_sides(listed, form, kind == "binary")
        name = likelihood or default_likelihood(matrix, listed, sides)
        family = LIKELIHOODS[name]
        family.check(matrix)
        if name == "binary" and (any(sides) or _has_rare_links(listed)):
            family = LINKS
        found = _fit_offsets(name, family, listed, sides, form)
        units = family.units(matrix, listed, found)
        is_network = form is not Form.TWO_SIDED
        return cls(name, family, listed, units, found, form, is_network, offsets is not None)

    @property
    def shape(self) -> tuple[int, int]:
        return self.listed.shape

    @property
    def levels(self) -> tuple[float | str, ...]:
        """The values that a binary or categorical cell can have; otherwise none."""
        return self.units.levels

    @property
    def undirected(self) -> bool:
        """Whether a cell and its mirror count as one."""
        return self.one_partition and self.form is Form.UNDIRECTED

    @property
    def are_coin_flips(self) -> bool:
        """Whether each block is one coin, under the Beta–Bernoulli likelihood."""
        return self.likelihood == "binary" and self.family is not LINKS

    def code(self, values: Floats, i: Integers, j: Integers) -> Coded:
        """Return values of the cells (i, j) as the likelihood takes them."""
        return self.family.encode(values, i, j, self.offsets, self.units)

    @cached_property
    def by_row(self) -> Lines:
        listed = self.listed
        coded = self.code(np.nan_to_num(listed.values), listed.i, listed.j)
        return Lines.of(listed, coded, self.offsets)

    @cached_property
    def lines(self) -> tuple[Lines, Lines]:
        """The cells by axis: row by row, and column by column."""
        return self.by_row, self.by_row if self.undirected else self.by_row.transposed()

    @cached_property
    def mean(self) -> float:
        """The sum of the coded cells, over the sum of their exposures."""
        lines = self.by_row
        unlisted = lines.weights.sum() * lines.weights_across.sum()
        exposure = len(lines.values) + lines.corrections.sum() + unlisted
        return float(lines.values.sum(dtype=float) / exposure) if exposure > 0 else 0.0

    def two_sided(self) -> "Cells":
        """Return the cells for a model that partitions the rows and the columns apart.

        Such a model predicts a 0/1 network better without offsets, whose Poisson law suits only
        rare links. So it keeps them only then, or if they were asked for.
        """
        if not self.one_partition:
            return self
        cells = replace(self, one_partition=False)
        if self.family is not LINKS or self.offsets_asked or _has_rare_links(self.listed):
            return cells
        return replace(cells, family=LIKELIHOODS["binary"], offsets=Offsets.none(self.shape))

    def without(self, hidden: Flags) -> "Cells":
        """Return a copy in which some cells are missing, with offsets that have not seen them."""
        listed = self.listed.without(hidden)
        sides = self.offsets.sides if listed.n_observed else NEITHER
        offsets = _fit_offsets(self.likelihood, self.family, listed, sides, self.form)
        return replace(self, listed=listed, offsets=offsets)

    def describe(self) -> str:
        """Say how the matrix is modelled."""
        sides = {SIDES[True]: "rows and columns", SIDES["rows"]: "rows", NEITHER: "none"}
        offsets = sides.get(self.offsets.sides, "columns")
        if self.offsets and self.form is not Form.TWO_SIDED:
            offsets = "nodes"
        network = f"One {self.form.value} network. " * self.one_partition
        return f"{network}Likelihood: {self.likelihood}. Offsets: {offsets}."


def _has_rare_links(listed: Listed) -> bool:
    return listed.sparse and 0 < len(listed.known) < RARE_LINKS * listed.n_observed


def _can_have_offsets(name: str, listed: Listed) -> bool:
    """Return whether a likelihood takes offsets. In a sparse matrix they must leave 0 as 0."""
    if listed.sparse and (name == "ordinal" or (listed.known < 0).any()):
        return False
    return LIKELIHOODS[name].fit_offsets is not None


def _fit_offsets(
    name: str, family: Likelihood, listed: Listed, sides: Sides, form: Form
) -> Offsets:
    if not any(sides):
        return Offsets.none(listed.shape)
    if not family.fit_offsets or not _can_have_offsets(name, listed):
        raise InputError(
            f"This matrix cannot have offsets under the {name} likelihood. Turn them off, or for"
            " numbers choose the ranks likelihood."
        )
    found = family.fit_offsets(listed, sides)
    if form is Form.UNDIRECTED:
        both = (found.rows + found.columns) / 2
        return replace(found, rows=both, columns=both)
    return found
