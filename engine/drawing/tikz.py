"""Writes a drawing as a TikZ picture."""

import numpy as np

from ..order.poset import longest_chains
from .drawing import Drawing
from .latex import to_latex, width_of
from .routing import HEIGHT, bends, spread

PADDING = 0.7  # em, which is TikZ's own at both sides of a name
MAX_EXTENT = 1_200  # em; TeX's lengths end at 16,384 pt


def to_tikz(drawing: Drawing) -> str:
    r"""Write a picture that needs only `\usepackage{tikz}`, with edges that avoid elements."""
    elements = [drawing.by_name[name] for name in drawing.order.labels]
    covers = drawing.order.cover_positions.reshape(-1, 2)
    widths = np.array([width_of(element.name) + PADDING for element in elements])
    points = np.array([(element.x, element.y) for element in elements]).reshape(-1, 2)
    levels = int(longest_chains(len(elements), covers).max(initial=0))
    centres = spread(points, widths, covers, levels)
    scale = MAX_EXTENT / (centres + widths[:, None]).max(initial=MAX_EXTENT)

    style = f"draw, rounded corners, inner ysep=0pt, minimum height={HEIGHT}em"
    if scale < 1:
        style += f", scale={scale:.4g}"
    lines = [
        r"% Needs \usepackage{tikz}.",
        rf"\begin{{tikzpicture}}[x={scale:.4g}em, y={scale:.4g}em, every node/.style={{{style}}}]",
    ]
    for i, (element, (x, y)) in enumerate(zip(elements, centres, strict=True)):
        lines.append(rf"  \node (n{i}) at ({x:.2f}, {y:.2f}) {{{to_latex(element.name)}}};")
    for lower, upper in covers.tolist():
        turns = [f"({x:.2f}, {y:.2f})" for x, y in bends(centres, widths, lower, upper)]
        path = " -- ".join([f"(n{lower}.north)", *turns, f"(n{upper}.south)"])
        lines.append(rf"  \draw {path};")
    if not all(line.isascii() for line in lines):
        lines.insert(1, "% Some characters print as code points, unless fontspec is loaded.")
    return "\n".join([*lines, r"\end{tikzpicture}", ""])
