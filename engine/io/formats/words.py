"""The distinct cell texts of a file, and what each means. Each is examined once."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Flags, Floats, Integers
from ...english import listed
from .numbers import NUMERAL, plain_numbers, written_as

BLANK = 0
LIST_MARK = "\x1f"  # ends each member of a real list, which may itself hold commas
YES_WORDS = (
    "true yes y t + wahr ja vrai oui verdadero sí sì si sim tak да 是 예 はい あり 有 ○ ◯ 〇"
)
NO_WORDS = "false no n f falsch nein faux non falso não nie nee nej нет 否 아니요 いいえ なし 無 ×"
YES, NO = tuple(YES_WORDS.split()), tuple(NO_WORDS.split())
MARKS, PLUSES, DASHES = ("x", "✓", "✔", "●"), ("+", "++", "+++"), ("-", "−", "–")
SHEET_ERRORS = ("#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!")
MISSING = ("", "?", "na", "n/a", "nan", "null", "<na>", "-", ".", "..", *SHEET_ERRORS)
WHOLE_FLOAT = re.compile(r"\d{1,15}\.0|\d(\.\d+)?[eE]\+0?\d")  # 7.0 and 7.00e+00
NUMERAL_LIKE = re.compile(r"[^A-Za-z\d]*\d[^A-Za-z]*([eE].*)?")
DIGITS = re.compile(r"\d+")
DAY = r"\d{1,4}([-/.年月]\d{1,4}){2}日?|\d\d?[ -][^\d -]{3,9}[ -]\d{2,4}"
DATE = re.compile(rf"({DAY})([ T]\d\d?:.*)?$|\d\d?:\d\d")


class Words:
    """Texts by code. Code 0 is the blank."""

    def __init__(self, texts: pa.Array) -> None:
        self.texts, self._lower = texts, pc.utf8_lower(texts)
        self._found: dict[tuple[str, ...], Flags] = {(): np.zeros(len(texts), bool)}

    @classmethod
    def clean(cls, raw: pa.Array) -> tuple["Words", Integers]:
        """Merge texts that differ only in outer spaces or Unicode form. Also returns new codes."""
        texts = pa.concat_arrays([_value_set(("",)), raw])
        if (is_ascii := pc.string_is_ascii(texts)).false_count:
            unusual = pc.invert(is_ascii)
            normal = [unicodedata.normalize("NFKC", t) for t in texts.filter(unusual).to_pylist()]
            texts = pc.replace_with_mask(texts, unusual, pa.array(normal, pa.large_string()))
        encoded = pc.utf8_trim(texts, " \t\r\n\0\x1a\ufeff\u200b").dictionary_encode()
        codes = encoded.indices.to_numpy()[1:]
        return cls(encoded.dictionary), codes.astype(np.min_scalar_type(-len(encoded.dictionary)))

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, code: int) -> str:
        return str(self.texts[int(code)].as_py())

    def take(self, codes: Integers | Sequence[int]) -> list[str]:
        return self.texts.take(np.asarray(codes, np.int64)).to_pylist()

    def among(self, lowercase: tuple[str, ...]) -> Flags:
        """Say which words are among these, whatever their letter case."""
        if lowercase not in self._found:
            found = pc.is_in(self._lower, _value_set(lowercase))
            self._found[lowercase] = found.to_numpy(zero_copy_only=False)
        return self._found[lowercase]

    @property
    def missing(self) -> Flags:
        return self.among(MISSING)

    @cached_property
    def signed(self) -> bool:
        """Whether + or ++ is among them."""
        return bool(self.among(PLUSES).any())

    @cached_property
    def numbers(self) -> Floats:
        """NaN for a word that is not a finite number as programs write it."""
        return plain_numbers(self.texts)

    @cached_property
    def numerals(self) -> Flags:
        """Which words are numbers in any way of writing them."""
        flags = ~np.isnan(self.numbers)
        others = self.texts.filter(~flags)
        # The full pattern is slow to compile, and a small file seldom has a word for it.
        if len(others) > 500 or any(map(NUMERAL_LIKE.fullmatch, others.to_pylist())):
            flags[~flags] = written_as(others, NUMERAL)
        return flags

    @cached_property
    def truths(self) -> Floats:
        """1 for yes, true and 1; 0 for no, false and 0; NaN for the rest."""
        yes, no = self.among(YES) | (self.numbers == 1), self.among(NO) | (self.numbers == 0)
        return np.where(yes, 1.0, np.where(no, 0.0, np.nan))

    @cached_property
    def prose(self) -> Flags:
        """Neither a number, nor a truth value, nor missing."""
        return ~self.numerals & np.isnan(self.truths) & ~self.missing


@lru_cache(maxsize=32)
def _value_set(texts: tuple[str, ...]) -> pa.Array:
    return pa.array(texts, pa.large_string())


def merge_spellings(
    texts: list[str], uses: Integers, match_case: bool
) -> tuple[list[str], Integers, list[str]]:
    """Names in natural order, each text's place among them, and a note if any were merged.

    milk, Milk and "MILK." take their commonest spelling, and 7.0 is 7. Short and mixed-case words
    keep their case, because genotypes such as AA, Aa and aa differ by nothing else.
    """
    spelling: dict[str, str] = {}
    names = [""] * len(texts)
    merged: list[str] = []
    for at in np.argsort(-uses, kind="stable").tolist():
        text = texts[at]
        if text[:1].isdigit() and WHOLE_FLOAT.fullmatch(text) and float(text).is_integer():
            text = f"{float(text):.0f}"
        plain = text in (text.lower(), text.upper(), text.title(), text.capitalize())
        loose = plain and len(text) > 2 and not match_case
        key = text.lower().removesuffix(".") if loose else text
        names[at] = spelling.setdefault(key, text)
        if names[at] != text:
            merged.append(f"{text} as {names[at]}")
    ordered = sorted(spelling.values(), key=_natural)
    place = {name: at for at, name in enumerate(ordered)}
    opening = "Letter case and a final period are ignored (match_case keeps them)"
    notes = [f"{opening}: {listed(merged, 3)}."] if merged else []
    return ordered, np.array([place[name] for name in names], np.int32), notes


def _natural(text: str) -> tuple[str, str]:
    """Sorts n2 before n10."""
    return DIGITS.sub(lambda digits: digits[0].zfill(20), text.lower()), text


def like_any(texts: Sequence[str], others: Sequence[str]) -> bool:
    """Whether some text differs from one of the others in its digits and letter case at most."""
    shapes = {DIGITS.sub("0", text.lower()) for text in texts}
    return any(DIGITS.sub("0", other.lower()) in shapes for other in others)


def split_list(text: str, mark: str) -> list[str]:
    """Return the members of a list in a cell, also as programs print it: ['a', 'b'] or {a,b}."""
    if mark != LIST_MARK and text[:1] in "[{(" and text[-1:] in "]})":
        members = [member.strip(" '\"") for member in text[1:-1].split(mark)]
    else:
        members = [member.strip() for member in text.split(mark)]
    return [member for member in members if member]
