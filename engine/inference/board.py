"""A tiling laid out for editing, strip by strip, with its blocks' statistics kept up to date."""

import math

import numpy as np

from ..arrays import Floats, Integers
from ..compiled import lean, subroutine
from .likelihood import Model, add, own_score

# Labels by slot; slots from the top, then the free ones; lines in each slot; each slot's running
# statistics; the blocks' statistics; their scores; and (strips in use, block numbers in use).
Board = tuple[Integers, Integers, Integers, Floats, Floats, Floats, Integers]


@subroutine
def set_up(model: Model, by_line: Floats, pieces: Integers, tiling: Integers, spare: int) -> Board:
    """Slots keep their place in memory while strips are reordered; `pieces` name slots."""
    strips, width = tiling.shape
    slots = strips + spare
    labels, blocks = (
        np.zeros((slots, width), np.int32),
        np.zeros((4 * slots * (width + 1), by_line.shape[1])),
    )
    for k in range(strips):
        for j in range(width):
            labels[k, j] = tiling[k, j]
    running, counts = (
        np.zeros((slots * (width + 1), by_line.shape[1])),
        np.array([strips, tiling.max() + 1]),
    )
    board = (
        labels,
        np.arange(slots),
        np.zeros(slots, np.int64),
        running,
        blocks,
        np.zeros(len(blocks)),
        counts,
    )
    for i in range(len(pieces)):
        seat(board, pieces[i], by_line, i, 1)
    for slot in range(strips):
        pour(model, board, slot, running, slot, 1)
    return board


@subroutine
def pack_up(board: Board, pieces: Integers) -> tuple[Integers, Floats]:
    """The tiling, transposed and renumbered, and its blocks. `pieces` become positions again."""
    labels, order, _, _, blocks, _, counts = board
    tiling, kept = (
        np.empty((labels.shape[1], counts[0]), np.int32),
        np.zeros((counts[1], blocks.shape[1])),
    )
    number, position, used = np.full(counts[1], -1), np.zeros(len(order), np.int64), 0
    for k in range(counts[0]):
        position[order[k]] = k
        for j in range(labels.shape[1]):
            block = labels[order[k], j]
            if number[block] < 0:
                add(kept, used, blocks, block, 1.0)
                number[block] = used
                used += 1
            tiling[j, k] = number[block]
    for i in range(len(pieces)):
        pieces[i] = position[pieces[i]]
    return tiling, kept[:used]


@lean
def seat(board: Board, slot: int, by_line: Floats, i: int, sign: int, lines: int = 1) -> None:
    """Count strip i of some running statistics into a slot, or out, leaving the blocks alone."""
    stride = board[0].shape[1] + 1
    for j in range(stride):
        add(board[3], slot * stride + j, by_line, i * stride + j, float(sign))
    board[2][slot] += sign * lines


@lean
def pour(model: Model, board: Board, slot: int, running: Floats, i: int, sign: int) -> None:
    """Add strip i of some running statistics to the blocks of a slot, or take it away."""
    labels, _, _, _, blocks, scores, _ = board
    width, start = labels.shape[1], 0
    for j in range(1, width + 1):
        block = labels[slot, start]
        if j == width or labels[slot, j] != block:
            add(blocks, block, running, i * (width + 1) + j, float(sign))
            add(blocks, block, running, i * (width + 1) + start, -float(sign))
            scores[block], start = own_score(model, blocks, block), j


@lean
def shift_line(model: Model, board: Board, slot: int, by_line: Floats, i: int, sign: int) -> None:
    seat(board, slot, by_line, i, sign)
    pour(model, board, slot, by_line, i, sign)


@lean
def take_out(model: Model, board: Board, position: int) -> None:
    """The strip becomes the first free slot, and keeps its labels and lines."""
    order, counts, slot = board[1], board[6], board[1][position]
    pour(model, board, slot, board[3], slot, -1)
    counts[0] -= 1
    for k in range(position, counts[0]):
        order[k] = order[k + 1]
    order[counts[0]] = slot


@lean
def put_in(model: Model, board: Board, gap: int) -> None:
    order, counts, slot = board[1], board[6], board[1][board[6][0]]
    pour(model, board, slot, board[3], slot, 1)
    for k in range(counts[0], gap, -1):
        order[k] = order[k - 1]
    order[gap] = slot
    counts[0] += 1


@lean
def stick_weight(board: Board, beta: float, gap: int) -> float:
    """log of β^K Π n_k!/(β + n_{≥k}) · Γ(β)/Γ(β + n), which is Π B(1 + n_k, β + n_{>k})/B(1, β).
    With the first free slot in at `gap`, unless that is −1. The last piece must be occupied."""
    order, sizes, strips = board[1], board[2], board[6][0]
    total, later = 0.0, 0
    for k in range(strips - (gap < 0), -1, -1):
        size = sizes[
            order[k] if gap < 0 or k < gap else order[strips] if k == gap else order[k - 1]
        ]
        later += size
        if later == 0:
            return -math.inf
        total += math.lgamma(size + 1.0) - math.log1p(later / beta)
    return total + math.lgamma(beta) - math.lgamma(beta + later)
