"""What the names in a header say about a list of edges."""

import re
from collections.abc import Sequence
from itertools import combinations

from ..formats.words import like_any
from .evidence import COUNT

MAX_EDGE_COLUMNS = 12  # a wider table is a matrix, whatever its first columns are called
SOURCE_AND_TARGET = "(source|src|from|origin) (target|tgt|dst|dest|destination|to)"
# The two ends of an edge in one network. In a drawing, the first is the lower.
ENDS = re.compile(
    f"{SOURCE_AND_TARGET}|sender (receiver|recipient)|lower (upper|higher)|child parent|tail head"
    "|(smaller|lesser) (larger|greater)|ego alter|citing cited|follower followe[ed]|user friend|u v"
)
# Only these make node1,node2 a pair of ends: q1,q2 and x1,x2 head a matrix.
MEMBER = re.compile(
    "id|name|node|vertex|element|user|person|actor|author|character|member|gene|protein"
)
TWO_KINDS = re.compile(
    "(row|i|user|customer|student|subject|respondent|participant|person|rater|doc|document)"
    " (col|column|j|item|movie|film|book|song|product|question|word|term)"
)
FILLER = {"id", "name", "label", "no", "index", "idx", "node"}
RATING = "rating|score|stars|grade|mark|note|bewertung|評価"
RATING_NAME, VALUE_NAME = (
    re.compile(f"(?i){RATING}"),
    re.compile(f"(?i)weight|value|{RATING}|{COUNT}"),
)
STOCK = re.compile(r"(?i)(v|x|c|col|column|field|var)?[ _.]?\d+|[a-z]")


def _parts(name: str) -> list[str]:
    """FromNodeId and from_node_id are both from, node, id."""
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def _stems(*names: str) -> str:
    return " ".join("_".join(p for p in _parts(name) if p not in FILLER) for name in names)


def name_ends(one: str, other: str, pattern: str | re.Pattern[str] = ENDS) -> bool:
    """Whether two names are those of the start and the end of an edge in one network."""
    a, b = _parts(one), _parts(other)
    differing = [f"{x} {y}" for x, y in zip(a, b, strict=False) if x != y and len(a) == len(b)]
    pair = differing[0] if len(differing) == 1 else _stems(one, other)
    numbered = pattern is ENDS and pair in ("1 2", "0 1", "a b", "i j")
    return bool(re.fullmatch(pattern, pair)) or (numbered and any(map(MEMBER.fullmatch, a)))


def name_two_kinds(row: str, column: str) -> bool:
    """Whether they are a well-known pair such as user and item."""
    return bool(TWO_KINDS.fullmatch(_stems(row, column)))


def named_form(one: str, other: str) -> str | None:
    """Return the form of the edges, if the two names are a well-known pair."""
    if name_ends(one, other) or name_ends(other, one):
        return "directed"
    return "two-mode" if name_two_kinds(one, other) or name_two_kinds(other, one) else None


def name_different_things(one: str, other: str) -> bool:
    """Whether they say anything: V1,V2 and team1,team2 do not."""
    shared = {*_parts(one)} & {*_parts(other)} - FILLER
    return not (shared or STOCK.fullmatch(one) or STOCK.fullmatch(other))


def like_nodes(names: Sequence[str], nodes: Sequence[str]) -> bool:
    """Whether a first row is an edge like the rest: node1,node2 is, above node3,node4. Plain words
    for the ends, such as lower and upper, never are."""
    words = all(name.isalpha() and len(name) > 1 for name in names)
    return not (words and named_form(*names)) and like_any(names, nodes)


def heads_edges(row: list[str], others: list[list[str]]) -> bool:
    """Whether a row is the header of a list of edges."""
    if not len(others[-1]) - 1 <= len(row) <= min(len(others[-1]), MAX_EDGE_COLUMNS):
        return False
    if "#" in row[0] or not any(cell[:1].isalpha() for cell in row):
        return False
    nodes = [cell for cells in others for cell in cells]
    if len(row) == 3 and VALUE_NAME.fullmatch(row[2]) and row[2] not in nodes:
        return bool(re.match(r"[-.\d]|$", others[-1][-1]))
    pairs = combinations([cell for cell in row if cell not in nodes or cell.isalpha()], 2)
    return any(named_form(*names) and not like_nodes(names, nodes) for names in pairs)
