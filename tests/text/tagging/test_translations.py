import polars as pl
import pytest

import lexadapt
from lexadapt.text.offsets import token_spans
from lexadapt.text.tagging.texts import Tagging, tag_texts

NORWEGIAN, SPANISH = "Koselig sted med godt øl", "Habitación sucia y ruidosa"


def read(text, tagging, stated=None):
    (tokens,) = tag_texts(pl.Series([text]), tagging, stated)
    return tokens.language, tokens.texts().item()


@pytest.mark.parametrize(
    "layout",
    [
        "(Translated by Google) {translation}\n\n(Original)\n{original}",
        "{original}\n\n(Translated by Google)\n{translation}",
        "(Traduit par Google) {translation} (Avis d'origine) {original}",
    ],
)
def test_the_original_is_read_if_it_has_a_lexicon_and_else_the_translation(layout):
    foreign = layout.format(original=NORWEGIAN, translation="Cozy place")
    spanish = layout.format(original=SPANISH, translation="Dirty room")
    assert read(foreign, Tagging()) == ("en", "Cozy place")
    assert read(foreign, Tagging(), pl.Series(["nb"])) == ("en", "Cozy place")
    assert read(foreign, Tagging(expected=("nb",))) == ("nb", NORWEGIAN)
    assert read(spanish, Tagging()) == ("es", SPANISH)
    assert read(spanish, Tagging(language="en", is_forced=True)) == ("en", "Dirty room")


def test_a_mention_of_google_is_no_heading():
    assert read("Found it on Google (Original)", Tagging())[1] == "Found it on Google ( Original )"


@pytest.mark.parametrize(
    ("text", "word"),
    [
        (f"{NORWEGIAN}\n(Translated by Google)\nCozy", "Cozy"),
        ("(Translated by Google) Dirty café\n(Original)\nMuy sucio", "sucio"),
    ],
)
def test_offsets_point_into_the_text_as_typed(text, word):
    row = lexadapt.explain(text).row(0, named=True)
    assert text[row["start"] : row["end"]] == word
    texts = pl.Series([text])
    (tokens,) = tag_texts(texts, Tagging())
    start, end = token_spans(tokens.without_origin(), tokens.stream.offsets[1:] - 1, texts)
    assert text[start[0] : end[0]] == word
