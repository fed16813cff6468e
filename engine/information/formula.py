"""Hierarchical models as formulas: `a*b + c`, `d*(a + b)`, `(a + b + c)**2`, `.**2` or `1`.

A term is a bit mask of variables, and brings all its sub-terms with it.
"""

import ast
import re
from collections.abc import Sequence

import numpy as np

from ..arrays import Flags
from ..english import listed, shortened
from ..errors import InputError

MAX_PRODUCT = 5_000_000


def included_terms(formula: str, names: Sequence[str]) -> Flags:
    """Return for each bit mask over `names` whether the formula's model has that term."""
    usage = f"Write it like a*b + c or (a + b + c)**2, with the variables {listed(names, 22)}."
    longest_first = sorted(range(len(names)), key=lambda i: -len(names[i]))
    pattern = "|".join(
        rf"(?P<v{i}>`?(?<!\w)(?i:{re.escape(names[i])})(?!\w)`?)" for i in longest_first
    )
    exact = {name: f"v{i}" for i, name in enumerate(names)}
    # Exponents come first, since a variable may be called 2.
    text = re.sub(
        rf"(?:\*\*|\^)\s*(?P<power>\d+)|{pattern}|(?P<other>[^\W\d]\w*)",
        lambda m: (
            f"**{m['power']}"
            if m["power"]
            else f"_{m[0]}"
            if m["other"]
            else exact.get(m[0].strip("`"), str(m.lastgroup))
        ),
        formula.strip().removeprefix("~")[:5_000],
    )
    everything = "(" + "+".join(exact.values()) + ")"
    try:
        generators = _terms(
            ast.parse(text.replace(":", "*").replace(".", everything).strip(), mode="eval").body
        )
    except KeyError as unknown:
        raise InputError(
            f"The model names {unknown}, which is not a chosen variable. {usage}"
        ) from None
    except InputError:
        raise
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise InputError(f"The model “{shortened(formula)}” cannot be read. {usage}") from None
    included = np.zeros(2 ** len(names), bool)
    included[list(generators)] = True
    for i in range(len(names)):
        halves = included.reshape(-1, 2, 2**i)
        halves[:, 0] |= halves[:, 1]
    return included


def _terms(node: ast.expr) -> set[int]:
    match node:
        case ast.Name(id=name) if name.startswith("v"):
            return {1 << int(name[1:])}
        case ast.Name(id=name):
            raise KeyError(name[1:])
        case ast.Constant(value=1):
            return {0}
        case ast.BinOp(left, ast.Add(), right):
            return _terms(left) | _terms(right)
        case ast.BinOp(left, ast.Mult(), right):
            return _product(_terms(left), _terms(right))
        case ast.BinOp(left, ast.Pow(), ast.Constant(value=int(power))):
            base, terms = _terms(left), {0}
            for _ in range(min(power, len(base), 22)):
                terms = _product(terms, base)
            return terms
    raise ValueError(node)


def _product(left: set[int], right: set[int]) -> set[int]:
    if len(left) * len(right) > MAX_PRODUCT:
        raise InputError("The model has too many terms to write out. Use a lower power.")
    return {a | b for a in left for b in right}
