"""What the names in a header say about a list of edges."""

import re
from collections.abc import Iterable, Sequence

from .evidence import COUNT_NAME

SOURCES = "source src from origin"
# The two ends of an edge in one network. In a drawing, the first is the lower.
ROLES = {
    (one, other)
    for ones, others in (
        (SOURCES, "target tgt dst dest destination to"),
        ("sender", "receiver recipient"),
        ("lower", "upper higher"),
        ("smaller lesser", "larger greater"),
        ("child", "parent"),
        ("tail", "head"),
        ("ego", "alter"),
        ("citing", "cited"),
        ("follower", "followee followed"),
        ("user", "friend"),
        ("u", "v"),
    )
    for one in ones.split()
    for other in others.split()
}
NUMBERED = {("1", "2"), ("0", "1"), ("a", "b"), ("i", "j")}
# Only these make node1,node2 a pair of ends: q1,q2 and x1,x2 head a matrix.
MEMBER = re.compile(
    r"id|name|node|vertex|element|user|person|actor|author|character|member|gene|protein"
)
ROW_KIND = re.compile(
    r"row|i|user|customer|student|subject|respondent|participant|person|rater|doc(ument)?"
)
COLUMN_KIND = re.compile(r"col(umn)?|j|item|movie|film|book|song|product|question|word|term")
FILLER = {"id", "name", "label", "no", "index", "idx", "node"}
RATING_NAME = re.compile(r"rating|score|stars|grade|mark|note|bewertung|評価", re.IGNORECASE)
VALUE_NAME = re.compile(rf"weight|value|{RATING_NAME.pattern}|{COUNT_NAME.pattern}", re.IGNORECASE)
STOCK = re.compile(r"(v|x|c|col|column|field|var)?[ _.]?\d+|[a-z]", re.IGNORECASE)


def _parts(name: str) -> list[str]:
    """FromNodeId and from_node_id are both from, node, id."""
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def _stem(name: str) -> str:
    return " ".join(part for part in _parts(name) if part not in FILLER)


def name_ends(one: str, other: str) -> bool:
    """Whether two names are those of the start and the end of an edge in one network."""
    a, b = _parts(one), _parts(other)
    if (_stem(one), _stem(other)) in ROLES:
        return True
    differing = [(x, y) for x, y in zip(a, b, strict=False) if x != y]
    if len(a) != len(b) or len(differing) != 1:
        return False
    return differing[0] in ROLES or (differing[0] in NUMBERED and any(map(MEMBER.fullmatch, a)))


def name_target_then_source(one: str, other: str) -> bool:
    return name_ends(other, one) and not set(SOURCES.split()).isdisjoint(_parts(other))


def name_network(one: str, other: str) -> bool:
    return name_ends(one, other) or name_ends(other, one)


def name_two_kinds(one: str, other: str) -> bool:
    """Whether they are a well-known pair such as user and item."""
    a, b = _stem(one), _stem(other)
    return any(ROW_KIND.fullmatch(x) and COLUMN_KIND.fullmatch(y) for x, y in ((a, b), (b, a)))


def name_different_things(one: str, other: str) -> bool:
    """Whether they say anything: V1,V2 and team1,team2 do not."""
    if STOCK.fullmatch(one) or STOCK.fullmatch(other):
        return False
    a, b = _parts(one), _parts(other)
    return not (set(a) & set(b)) - FILLER


def are_words(names: Sequence[str]) -> bool:
    """Whether they are plain words such as lower and upper, which no nodes are called."""
    return all(name.isalpha() and len(name) > 1 for name in names)


def are_members(names: Iterable[str], members: Iterable[str]) -> bool:
    """Whether a first row is an edge like the rest: node1,node2 is, above node3,node4."""
    shapes = {re.sub(r"\d+", "0", name) for name in names}
    return any(re.sub(r"\d+", "0", member) in shapes for member in members)
