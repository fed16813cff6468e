from views.glossary import JAPANESE, TERMS, glossary


def test_every_japanese_term_is_one_of_the_papers_own(shared):
    papers = "".join(
        "".join(path.read_text().split()) for path in (shared.parent / "papers").iterdir()
    )
    terms = [*JAPANESE.values(), *(japanese for _, japanese, _ in TERMS)]
    words = {word.replace(" ", "") for term in terms for word in term.split(",")}
    assert {word for word in words if word not in papers} == set()


def test_symbols_stand_beside_their_japanese():
    assert "θ 座標系</span>: " in "".join(glossary())
