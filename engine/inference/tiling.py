"""The exchangeable tiling model (R1), with its sticks integrated out.

The state is each line's piece, and the tiling up to the last occupied piece; empty pieces count.
One side is worked on at a time, as rows, and the tiling is transposed in between. The moves:
lines change piece; a strip is redrawn, in place or elsewhere; empty and one-line strips come and
go; strips and blocks split and merge. Each side's β has an Exp(1) prior, and p a uniform one.
"""

import math

import numpy as np

from ..arrays import Floats, Integers
from ..compiled import inlined, kernel, lean, subroutine
from .arrangement import Arrangement
from .board import Board, pack_up, pour, put_in, seat, set_up, shift_line, stick_weight, take_out
from .cells import Cells
from .choices import MAX_GROUPS, accept, draw, pick, place_of, reweigh
from .division import propose_division
from .likelihood import (
    Lines,
    Model,
    add,
    difference,
    line_statistics,
    own_score,
    score,
    update_hyper,
)
from .strips import (
    Tables,
    corner_weights,
    draw_strip,
    new_tables,
    step_weight,
    tiling_weight,
    weigh_gap,
)

BIRTHS, DIVISIONS = 4, 2  # tries a side and sweep


class TilingSampler:
    def __init__(self, start: Arrangement) -> None:
        self.sides = (start.rows.copy(), start.columns.copy())
        self.tiling = np.ascontiguousarray(start.tiling, np.int32)
        self.settings = np.array([1.0, 1.0, 0.5])  # the two β, and p

    def sweep(
        self, cells: Cells, model: Model, rng: np.random.Generator, sweeps: int, learn: bool
    ) -> None:
        self.tiling = _sweep(
            model, cells.lines, self.sides, self.tiling, self.settings, rng, sweeps, learn
        )

    @property
    def arrangement(self) -> Arrangement:
        return Arrangement(*self.sides, self.tiling).simplified()


@kernel
def _sweep(
    model: Model,
    lines: tuple[Lines, Lines],
    sides: tuple[Integers, Integers],
    tiling: Integers,
    settings: Floats,
    rng: np.random.Generator,
    sweeps: int,
    learn: bool,
) -> Integers:
    for turn in range(2 * sweeps):
        side, width = turn % 2, tiling.shape[1]
        pieces, beta, corners = sides[side], settings[side], corner_weights(settings[2])
        by_line = line_statistics(model, lines[side], sides[1 - side], width, True)
        board, tables = (
            set_up(model, by_line, pieces, tiling, 2 * BIRTHS + DIVISIONS + 1),
            new_tables(width, by_line.shape[1]),
        )
        apart = _differences(by_line, width)
        scratch = np.empty((4, len(board[1]) + width))
        _move_lines(model, board, by_line, pieces, beta, tables[3], scratch, rng)
        for _ in range(BIRTHS):
            _lone_line(model, corners, board, by_line, pieces, beta, tables, scratch, rng)
            _empty_strip(model, corners, board, beta, tables, rng)
        for _ in range(DIVISIONS if len(pieces) > 1 else 0):
            _divide_or_unite(model, corners, board, by_line, apart, pieces, beta, tables, rng)
        strips = board[6][0]
        for _ in range(strips if strips > 1 else 0):
            _move_strip(model, corners, board, beta, tables, rng)
        for _ in range((strips - 1) * (1 + width // 3)):
            _split_or_merge(model, corners, board, tables[3], rng)
        if learn:
            step = 0.7 * rng.standard_normal()
            new = beta * math.exp(step)
            if accept(
                rng,
                stick_weight(board, new, -1) - stick_weight(board, beta, -1) + step - new + beta,
            ):
                settings[side] = new
        tiling, blocks = pack_up(board, pieces)
        if learn:
            new = settings[2] + rng.standard_normal() * 0.3 ** (1 + pick(rng, 2))
            if 0 < new < 1 and accept(
                rng, tiling_weight(new, tiling) - tiling_weight(settings[2], tiling)
            ):
                settings[2] = new
            if side:
                update_hyper(model, blocks, rng)
    return tiling


@lean
def _weigh_pieces(
    model: Model,
    board: Board,
    by_line: Floats,
    i: int,
    beta: float,
    n: int,
    part: Floats,
    scratch: Floats,
) -> None:
    """For a line that is off the board of n others: `scratch[0]` gets the log likelihood of
    joining each position, and `scratch[1]` its prior chance."""
    labels, order, sizes, _, blocks, scores, counts = board
    width, later, passed = labels.shape[1], n, 1 / (beta + n)
    for k in range(counts[0]):
        slot, total, j = order[k], 0.0, 0
        while j < width:
            block = labels[slot, j]
            if k == 0 or labels[order[k - 1], j] != block:  # else its gain and end are known
                end = j + 1
                while end < width and labels[slot, end] == block:
                    end += 1
                difference(part, by_line, i * (width + 1) + j, i * (width + 1) + end)
                scratch[2, j], scratch[3, j] = (
                    score(model, blocks, block, part, 0, 1.0) - scores[block],
                    end,
                )
            total += scratch[2, j]
            j = int(scratch[3, j])
        passed *= (beta + later) / (beta + later + 1)
        scratch[0, k], scratch[1, k] = total, (sizes[slot] + 1) * passed
        later -= sizes[slot]


@inlined
def _is_last_line(board: Board, slot: int) -> bool:
    return board[2][slot] == 1 and board[1][board[6][0] - 1] == slot


@lean
def _move_lines(
    model: Model,
    board: Board,
    by_line: Floats,
    pieces: Integers,
    beta: float,
    part: Floats,
    scratch: Floats,
    rng: np.random.Generator,
) -> None:
    strips = board[6][0]
    for i in range(len(pieces)):
        if not _is_last_line(board, pieces[i]):
            shift_line(model, board, pieces[i], by_line, i, -1)
            _weigh_pieces(model, board, by_line, i, beta, len(pieces) - 1, part, scratch)
            reweigh(scratch[0], scratch[1], strips)
            pieces[i] = board[1][draw(rng, scratch[1], strips)]
            shift_line(model, board, pieces[i], by_line, i, 1)


@lean
def _weigh_insertion(
    model: Model, corners: Floats, board: Board, gap: int, beta: float, tables: Tables
) -> float:
    return stick_weight(board, beta, gap) + weigh_gap(model, corners, board, gap, tables)


@lean
def _move_strip(
    model: Model,
    corners: Floats,
    board: Board,
    beta: float,
    tables: Tables,
    rng: np.random.Generator,
) -> None:
    """To a neighbouring gap or to any. Whether or not it moves, its walls are drawn afresh."""
    strips = board[6][0]
    old = pick(rng, strips)
    new = pick(rng, strips) if pick(rng, 2) else (old + 2 * pick(rng, 2) - 1) % strips
    take_out(model, board, old)
    there = _weigh_insertion(model, corners, board, new, beta, tables)
    if accept(rng, there - _weigh_insertion(model, corners, board, old, beta, tables)):
        weigh_gap(model, corners, board, new, tables)
        old = new
    draw_strip(corners, board, old, tables, rng)
    put_in(model, board, old)


@lean
def _empty_strip(
    model: Model,
    corners: Floats,
    board: Board,
    beta: float,
    tables: Tables,
    rng: np.random.Generator,
) -> None:
    """Insert or delete an empty piece before the last."""
    strips = board[6][0]
    deleting = pick(rng, 2)
    gap = pick(rng, strips - deleting)
    if deleting:
        if board[2][board[1][gap]] > 0:
            return
        take_out(model, board, gap)
    elif strips == MAX_GROUPS:
        return
    for_it = _weigh_insertion(model, corners, board, gap, beta, tables) - stick_weight(
        board, beta, -1
    )
    if accept(rng, -for_it if deleting else for_it) != bool(deleting):
        draw_strip(corners, board, gap, tables, rng)
        put_in(model, board, gap)


@lean
def _lone_line(
    model: Model,
    corners: Floats,
    board: Board,
    by_line: Floats,
    pieces: Integers,
    beta: float,
    tables: Tables,
    scratch: Floats,
    rng: np.random.Generator,
) -> None:
    """A line leaves its fellows for a new strip at a random gap, or gives its own strip up."""
    order, sizes, counts = board[1], board[2], board[6]
    i = pick(rng, len(pieces))
    alone, gap = sizes[pieces[i]] == 1, pick(rng, counts[0] + 1)
    if len(pieces) == 1 or (not alone and counts[0] == MAX_GROUPS):
        return
    if alone:
        gap = place_of(order, pieces[i])
        take_out(model, board, gap)
    else:
        shift_line(model, board, pieces[i], by_line, i, -1)
        seat(board, order[counts[0]], by_line, i, 1)
    strips, spare = counts[0], order[counts[0]]
    _weigh_pieces(model, board, by_line, i, beta, len(pieces) - 1, tables[3], scratch)
    for k in range(strips):
        scratch[1, k] *= sizes[order[k]] > 0
    joining = reweigh(scratch[0], scratch[1], strips) + stick_weight(board, beta, -1)
    for_own = (
        _weigh_insertion(model, corners, board, gap, beta, tables) + math.log(strips + 1) - joining
    )
    if accept(rng, -for_own if alone else for_own) != alone:
        draw_strip(corners, board, gap, tables, rng)
        put_in(model, board, gap)
        pieces[i] = spare
    else:
        seat(board, spare, by_line, i, -1)
        pieces[i] = order[draw(rng, scratch[1], strips)]
        shift_line(model, board, pieces[i], by_line, i, 1)


@lean
def _split_or_merge(
    model: Model, corners: Floats, board: Board, part: Floats, rng: np.random.Generator
) -> None:
    """At a random spot between two strips: cut the block there, or join two of equal width."""
    labels, order, _, running, blocks, scores, counts = board
    width, top = labels.shape[1], 1 + pick(rng, counts[0] - 1)
    upper, lower, start = order[top - 1], order[top], pick(rng, width)
    above, below, end = labels[upper, start], labels[lower, start], start + 1
    while start > 0 and (labels[upper, start - 1] == above or labels[lower, start - 1] == below):
        start -= 1
    while end < width and (labels[upper, end] == above or labels[lower, end] == below):
        end += 1
    for j in (start, end - 1):
        if labels[upper, j] != above or labels[lower, j] != below:
            return
    part[:], bottom = 0.0, top
    while bottom < counts[0] and labels[order[bottom], start] == below:
        add(part, 0, running, order[bottom] * (width + 1) + end, 1.0)
        add(part, 0, running, order[bottom] * (width + 1) + start, -1.0)
        bottom += 1
    new = counts[1] if above == below else above
    change = (
        score(model, blocks, below, part, 0, -1.0)
        - scores[below]
        + score(model, blocks, new, part, 0, 1.0)
        - scores[new]
    )
    change -= step_weight(corners, labels, upper, lower)
    labels[lower, start:end] = new
    if not accept(rng, change + step_weight(corners, labels, upper, lower)):
        labels[lower, start:end] = below
        return
    for k in range(top, bottom):
        labels[order[k], start:end] = new
    add(blocks, below, part, 0, -1.0)
    add(blocks, new, part, 0, 1.0)
    scores[below], scores[new] = own_score(model, blocks, below), own_score(model, blocks, new)
    counts[1] += above == below


@subroutine
def _differences(running: Floats, width: int) -> Floats:
    apart = np.zeros((len(running) // (width + 1) * width, running.shape[1]))
    for at in range(len(apart)):
        add(apart, at, running, at + at // width + 1, 1.0)
        add(apart, at, running, at + at // width, -1.0)
    return apart


@subroutine
def _divide_or_unite(
    model: Model,
    corners: Floats,
    board: Board,
    by_line: Floats,
    apart: Floats,
    pieces: Integers,
    beta: float,
    tables: Tables,
    rng: np.random.Generator,
) -> None:
    """Part of a strip's lines leave for a new strip at a random gap, or a strip joins another.
    Without this, a group that has come to lie in two places would stay there."""
    order, running, scores, counts = board[1], board[3], board[5], board[6]
    first, second, movers, _, log_proposal, _ = propose_division(
        model, apart, pieces, board[0].shape[1], rng
    )
    dividing, gap = first == second, pick(rng, counts[0] + 1)
    if dividing and counts[0] == MAX_GROUPS:
        return
    if dividing:
        for i in movers:
            shift_line(model, board, first, by_line, i, -1)
            seat(board, order[counts[0]], by_line, i, 1)
    else:
        gap = place_of(order, second)
        take_out(model, board, gap)
    spare = order[counts[0]]
    for_two = (
        _weigh_insertion(model, corners, board, gap, beta, tables)
        + scores.sum()
        + math.log(counts[0] + 1)
    )
    pour(model, board, first, running, spare, 1)
    seat(board, first, running, spare, 1, len(movers))
    for_two -= stick_weight(board, beta, -1) + scores.sum() + log_proposal
    two = accept(rng, for_two if dividing else -for_two) == dividing
    if two:
        pour(model, board, first, running, spare, -1)
        seat(board, first, running, spare, -1, len(movers))
        draw_strip(corners, board, gap, tables, rng)
        put_in(model, board, gap)
    else:
        seat(board, spare, running, spare, -1, len(movers))
    for i in movers:
        pieces[i] = spare if two else first
