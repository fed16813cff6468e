"""A TikZ picture shows the drawing's order and no other, and LaTeX compiles it."""

import random
import re
import shutil
import subprocess
from itertools import combinations, pairwise

import numpy as np
import pytest

from engine.drawing.drawing import Drawing, Element
from engine.drawing.gallery import GALLERY, gallery_drawing
from engine.drawing.latex import to_latex, width_of
from engine.drawing.routing import HEIGHT
from engine.drawing.tikz import to_tikz

NAMES = [
    "∅",
    "α",
    "x₁",
    "x₁₂²",
    "ℕ ⊆ ℤ",
    "Ångström",
    "Łódź",
    "低",
    "мир",
    "🙂",
    r"\input{y}_%",
    '"--',
]
needs_latex = pytest.mark.skipif(
    not shutil.which("pdflatex"), reason="needs pdflatex with TikZ (Debian's texlive-pictures)"
)

# The edge from ⊥ to c would run straight through b, which is not below c.
IN_LINE = Drawing(
    (Element("⊥", 0.5, 0), Element("b", 0.5, 0.5), Element("c", 0.5, 1)), (("⊥", "b"), ("⊥", "c"))
)


def tangle(seed):
    """Elements anywhere, even on one another, and edges that need not rise."""
    rng = random.Random(seed)
    elements = [
        Element(f"{rng.choice(NAMES)}{i}", rng.randrange(7) / 6, rng.randrange(5) / 4)
        for i in range(25)
    ]
    edges = [(a.name, b.name) for a, b in combinations(elements, 2) if rng.random() < 0.1]
    return Drawing(tuple(elements), tuple(edges)).checked()


DRAWINGS = [IN_LINE, *map(gallery_drawing, GALLERY), *map(tangle, range(10))]


def points(text):
    return np.array(re.findall(r"\((-?[\d.]+), (-?[\d.]+)\)", text), float).reshape(-1, 2)


@pytest.mark.parametrize("drawing", DRAWINGS)
def test_edges_touch_only_their_own_ends(drawing):
    picture, names = to_tikz(drawing), drawing.order.labels
    centres = points("".join(re.findall(r"at \(.*?\)", picture)))
    reach = np.array([(width_of(name) / 2 + 0.35, HEIGHT / 2) for name in names]).reshape(-1, 2)
    for i, j in combinations(range(len(names)), 2):
        assert (np.abs(centres[i] - centres[j]) > reach[i] + reach[j]).any()
    drawn = []
    for lower, turns, upper in re.findall(r"draw \(n(\d+).north\)(.*)\(n(\d+).south\)", picture):
        ends = [int(lower), int(upper)]
        drawn.append(tuple(names[ends]))
        half = np.array([0, HEIGHT / 2])
        path = [centres[ends[0]] + half, *points(turns), centres[ends[1]] - half]
        line = np.vstack([np.linspace(a, b, 300) for a, b in pairwise(path)])
        near = (np.abs(line[:, None] - centres) < reach + 0.5).all(axis=2).any(axis=0)
        assert sorted(np.flatnonzero(near)) == ends
    assert sorted(drawn) == sorted(drawing.edges)


@pytest.mark.parametrize(
    ("name", "latex"),
    [
        ("∅", r"$\emptyset$"),
        ("α", r"$\alpha$"),
        ("x₁₂²", r"x\textsubscript{12}\textsuperscript{2}"),
        ("é", r"\'{e}"),
        ("x\u0304", r"\={x}"),
        ("a--b", "a-{}-b"),
    ],
)
def test_names_become_latex(name, latex):
    assert to_latex(name) == latex


def compiled(body, folder):
    """LaTeX's log, after it has compiled the body with no error."""
    source = (
        rf"\documentclass{{article}}\usepackage{{tikz}}\begin{{document}}{body}\end{{document}}"
    )
    (folder / "test.tex").write_text(source, "utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "test.tex"]
    log = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert log.returncode == 0, log.stdout[-1000:]
    return log.stdout


@needs_latex
def test_pictures_compile(tmp_path):
    wide = Drawing.of(("⊥", f"a rather long name, number {i}") for i in range(150))
    assert "Output written" in compiled("\n".join(map(to_tikz, [*DRAWINGS, wide])), tmp_path)


@needs_latex
def test_every_character_compiles_and_is_no_wider_than_reckoned(tmp_path):
    codes = [*range(33, 0x500), *range(0x1D00, 0x2800), *range(0x1D400, 0x1D800, 7), 0x1F642]
    names = [chr(code) for code in codes if chr(code).isprintable()]
    lines = [rf"\setbox0\hbox{{{to_latex(name)}}}\typeout{{width \the\wd0}}" for name in names]
    widths = re.findall(r"^width ([\d.]+)pt", compiled("\n".join(lines), tmp_path), re.MULTILINE)
    too_wide = [
        name for name, pt in zip(names, widths, strict=True) if float(pt) > 10 * width_of(name)
    ]
    assert not too_wide
