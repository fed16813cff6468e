"""The symbols and terms of both papers, each with its meaning and the papers' Japanese."""

from . import markup
from .theme import QUANTITIES

# The quantities that the papers name, the most basic first, in the papers' own words.
JAPANESE = {
    "poset": "半順序集合",
    "element": "要素",
    "bottom": "最小元",
    "p": "確率",
    "theta": "θ 座標系",
    "eta": "η 座標系",
    "zeta": "ゼータ関数, メビウス関数",
    "entropy": "エントロピー",
    "kl": "KL ダイバージェンス",
    "set": "部分集合",
    "r": "混合分布",
    "gain": "情報利得",
    "g": "G 検定",
    "df": "自由度",
    "p_value": "p 値",
    "pattern": "組合せ",
    "support": "サポート",
    "sigma": "しきい値",
    "n": "サンプルサイズ",
    "verdict": "相互作用",
    "irm": "無限関係モデル",
}
TERMS = (
    ("Poset", "半順序集合", "A set in which some things lie below others; a pair may be unrelated"),
    ("Down-set", "下方集合", "An element with all that lies below it"),
    ("Up-set", "上方集合", "An element with all that lies above it"),
    ("Exponential family", "指数型分布族", "Distributions whose log p is linear in parameters θ"),
    (
        "Log-linear model",
        "対数線形モデル",
        "log p as a sum of terms, one for each set of variables",
    ),
    (
        "Möbius inversion",
        "メビウス反転公式",
        "Undoing a sum over a poset, by inclusion and exclusion",
    ),
    (
        "Legendre transform",
        "ルジャンドル変換",
        "The link between θ and η: η is the slope of ψ in θ",
    ),
    ("Mixed distribution", "混合分布", "The one with Q's θ on a set I, and P's η elsewhere"),
    ("Pythagorean theorem", "ピタゴラスの定理", "KL[P,Q] = KL[P,R] + KL[R,Q] for that mixed R"),
    ("Cluster", "クラスタ", "A group of observations that are taken to be alike"),
    ("Prior", "", "The probabilities that a model gives before it sees the data"),
    ("Posterior", "事後確率分布", "The probabilities after the data is seen, by Bayes' rule"),
    ("Stick-breaking process", "棒折り過程", "Weights made by breaking random shares off a stick"),
    (
        "Chinese restaurant process",
        "中華料理店過程",
        "Newcomers join a table in proportion to its size",
    ),
    (
        "Dirichlet process mixture",
        "ディリクレ過程混合モデル",
        "Clusters whose prior is the restaurant",
    ),
    (
        "Exchangeable",
        "交換可能性",
        "Reordering the rows or columns does not change the probabilities",
    ),
    ("Projective", "射影性", "Deleting rows or columns gives the smaller array's probabilities"),
    ("Representation theorem", "表現定理", "An exchangeable array is a function of uniform draws"),
    ("Extension theorem", "拡張定理", "Projective models of all sizes make one infinite model"),
    ("Mondrian process", "モンドリアン過程", "Cutting a box from side to side, again and again"),
    ("Rectangular tiling process", "長方形分割過程", "Growing any rectangles, a cell at a time"),
)


def glossary() -> list[markup.Safe]:
    """Write the symbols, and then the terms."""
    entries = [(markup.strong(term), japanese, meaning) for term, japanese, meaning in TERMS]
    ordered = {name: QUANTITIES[name] for name in JAPANESE} | QUANTITIES
    symbols = [
        (markup.strong(q.symbol, q.colour), JAPANESE.get(name, ""), q.meaning)
        for name, q in ordered.items()
    ]
    return [
        markup.heading("Symbols"),
        *(_entry(*entry) for entry in symbols),
        markup.heading("Terms"),
        *(_entry(*entry) for entry in entries),
        markup.line("The Japanese words are those of the two papers.", style="quiet"),
    ]


def _entry(name: markup.Safe, japanese: str, meaning: str) -> markup.Safe:
    word = markup.Safe(f' <span lang="ja" class="quiet">{japanese}</span>' * bool(japanese))
    return markup.line(name, word, f": {meaning}.")
