"""Writes any name as text that LaTeX compiles with no package."""

import re
import unicodedata
from itertools import groupby


def _commands(characters: str, names: str) -> dict[str, str]:
    return {
        character: f"\\{name}" for character, name in zip(characters, names.split(), strict=True)
    }


TEXT = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    **{
        character: f"{command}{{}}"
        for character, command in _commands(
            "\\^~ßæÆœŒøØłŁı…–—‘’“”§¶†£",
            "textbackslash ^ ~ ss ae AE oe OE o O l L i dots textendash textemdash textquoteleft"
            " textquoteright textquotedblleft textquotedblright S P dag pounds",
        ).items()
    },
    "`": r"\`{}",
    '"': r"\texttt{\char34}",  # babel may give it a meaning
}
MATH = {
    **_commands(
        "αβγδεϵζηθϑικλμνξπϖρϱσςτυφϕχψωΓΔΘΛΞΠΣΥΦΨΩ",
        "alpha beta gamma delta varepsilon epsilon zeta eta theta vartheta iota kappa lambda mu nu"
        " xi pi varpi rho varrho sigma varsigma tau upsilon varphi phi chi psi omega Gamma Delta"
        " Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega",
    ),
    **_commands(
        "⊥⊤∅≤≥≠≈≡∼≅≃≺≻⪯⪰⊂⊃⊆⊇⊑⊒∈∋∉∪∩⊔⊓∧∨¬∀∃⊢⊨∣∥∖",
        "bot top emptyset le ge ne approx equiv sim cong simeq prec succ preceq succeq subset"
        " supset subseteq supseteq sqsubseteq sqsupseteq in ni notin cup cap sqcup sqcap wedge vee"
        " neg forall exists vdash models mid parallel setminus",
    ),
    **_commands(
        "×÷±∓·⋅∘•∗★⋆⊕⊗∞∂∇√∑∏∫∝ℵℓℏ℘→←↔↑↓⇒⇐⇔↦⟨⟩⌊⌋⌈⌉♠♣♥♦♯♭△◇⋯",
        "times div pm mp cdot cdot circ bullet ast star star oplus otimes infty partial nabla surd"
        " sum prod int propto aleph ell hbar wp to leftarrow leftrightarrow uparrow downarrow"
        " Rightarrow Leftarrow Leftrightarrow mapsto langle rangle lfloor rfloor lceil rceil"
        " spadesuit clubsuit heartsuit diamondsuit sharp flat triangle diamondsuit cdots",
    ),
    # Greek letters that look like Latin ones have no commands.
    **{
        greek: rf"\mathrm{{{latin}}}"
        for greek, latin in zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True)
    },
    **{"<": "<", ">": ">", "|": "|", "−": "-", "⁄": "/", "′": "'", "°": r"^\circ"},
}
ACCENTS = _commands(
    "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
    "` ' ^ ~ = u . \" r H v d c",
)
SCRIPTS = {"<sub>": r"\textsubscript", "<super>": r"\textsuperscript"}
NARROW = set(" ()[]{}.,:;!'\"`-/|*$_0123456789abcdefghijklnopqrstuvxyz")


def to_latex(name: str) -> str:
    """Write a name as LaTeX text. Nothing in it is run as a command."""
    parts = []
    for script, characters in groupby(unicodedata.normalize("NFC", name), _script):
        text = "".join(characters)
        if script:
            parts.append(f"{script}{{{to_latex(unicodedata.normalize('NFKC', text))}}}")
        else:
            for letter in re.findall(r".[\u0300-\u036f]*", text):  # with its accents
                parts.append(_spelt(letter) or "".join(map(_spelt_or_numbered, letter)))
    return re.sub(r"([-'])(?=\1)", r"\1{}", "".join(parts))  # two in a row would be one sign


def width_of(name: str) -> float:
    """Return an upper bound on the printed width of a name, in em."""
    return sum(map(_width, unicodedata.normalize("NFC", name)))


def _width(character: str) -> float:
    plain = unicodedata.normalize("NFKC", character)
    if plain != character:
        return width_of(plain) * (1.2 if _is_styled(character) else 1)
    if not _spelt(character):
        return 5.6
    further_accents = max(len(unicodedata.normalize("NFD", character)) - 2, 0)  # set side by side
    return (0.6 if character in NARROW else 1.2) + 0.6 * further_accents


def _script(character: str) -> str:
    """Return the command that lowers or raises a character, if it is a sub- or superscript."""
    return SCRIPTS.get(unicodedata.decomposition(character).partition(" ")[0], "")


def _spelt(character: str) -> str | None:
    """Write a character in LaTeX's own commands, if they have it."""
    if character in MATH:
        return f"${MATH[character]}$"
    if character in TEXT or character.isascii():
        return TEXT.get(character, character)
    base, *marks = list(unicodedata.normalize("NFD", character))
    if base.isascii() and base.isalpha() and set(marks) <= ACCENTS.keys():
        for mark in marks:
            base = f"{ACCENTS[mark]}{{{base}}}"
        return base
    plain = unicodedata.normalize("NFKC", character)  # such as N for ℕ, and 1⁄2 for ½
    if plain != character and all(map(_spelt, plain)):
        return rf"\textbf{{{to_latex(plain)}}}" if _is_styled(character) else to_latex(plain)
    return None


def _is_styled(character: str) -> bool:
    return unicodedata.decomposition(character).startswith("<font>")


def _spelt_or_numbered(character: str) -> str:
    """Write any character.

    One that LaTeX cannot spell is itself under fontspec, or its code point.
    """
    numbered = rf"\ifdefined\setmainfont{{}}{character}\else[U+{ord(character):04X}]\fi{{}}"
    return _spelt(character) or numbered
