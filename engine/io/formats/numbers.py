"""Numbers as people write them: 1,200.5, 1.200,5, $12, 29%, <0.1, 4+, (3.50) and 3.50-."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Flags, Floats

PLAIN = r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?"
GROUPED = r"[+-]?[1-9]\d{0,2}([, ']\d{3})+(\.\d+)?"
DECIMAL_COMMA = r"[+-]?(\d+|[1-9]\d{0,2}([. ']\d{3})+)(,\d+)?"
BOUND = r"^[<>≤≥]=? ?|\+$"
UNIT = r" ?[%‰円\p{Sc}] ?"
AMOUNT = rf"({UNIT})?−?({PLAIN}|{GROUPED}|{DECIMAL_COMMA})({UNIT})?"
NUMERAL = rf"([<>≤≥]=? ?)?[−-]?{AMOUNT}\+?|\({AMOUNT}\)|[\d.,]+[.,]\d+-"
# An accountant's negative number. 3- may be a school grade, so that form needs decimals.
DEBIT = r"^\((.+)\)$|^([\d.,]+[.,]\d+)-$"


def written_as(texts: pa.Array, pattern: str) -> Flags:
    """Say which texts match a regular expression from end to end."""
    return pc.match_substring_regex(texts, f"^({pattern})$").to_numpy(zero_copy_only=False)


def plain_numbers(texts: pa.Array) -> Floats:
    """Read numbers as a program writes them. Other texts, and infinities, give NaN."""
    numeric = written_as(texts, PLAIN)
    values = np.full(len(texts), np.nan)
    values[numeric] = texts.filter(numeric).cast(pa.float64()).to_numpy()
    return np.where(np.isfinite(values), values, np.nan)


def local_numbers(texts: pa.Array) -> Floats:
    """Read numbers that share one convention, without their units and bounds.

    The comma is the decimal mark if some number can be read in no other way, as 1,5 and 0,125 can.
    """
    bare = pc.replace_substring(pc.replace_substring_regex(texts, f"{BOUND}|{UNIT}", ""), "−", "-")
    debits = written_as(bare, DEBIT)
    if debits.any() and written_as(bare.filter(~debits), AMOUNT).any():  # (1), (2) are labels
        bare = pc.replace_substring_regex(bare, DEBIT, r"-\1\2")
    grouped, comma = written_as(bare, GROUPED), written_as(bare, DECIMAL_COMMA)
    if (comma & ~grouped & ~written_as(bare, PLAIN)).any():
        digits = pc.replace_substring(pc.replace_substring_regex(bare, "[. ']", ""), ",", ".")
        return plain_numbers(pc.if_else(comma, digits, bare))
    return plain_numbers(pc.if_else(grouped, pc.replace_substring_regex(bare, "[, ']", ""), bare))


def lone_number(text: str) -> float:
    """Read one typed number. Raises ValueError for anything else."""
    (number,) = local_numbers(pa.array([text.strip()]))
    return float(text if np.isnan(number) else number)
