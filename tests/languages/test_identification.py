import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexadapt.languages.identification import language_of_words
from lexadapt.text.tagging.joining import languages_of
from lexadapt.text.tagging.texts import Tagging, tag_texts

REVIEWS = {
    "en": [
        *(
            "Great",
            "AWFUL",
            "greaaaat",
            "gooood",
            "Doesn't work",
            "It was okay",
            "Excelent",
            "Excelent sofa",
        ),
        *("", "ok", "👍", "10/10", "¯\\_(ツ)_/¯", "Great São Paulo hotel", "God awful"),
        "Great hotel, order 3FA2BD7E0DE",
        "We stayed at Casa de la Playa in Puerto del Carmen and loved it",
        "The paella, patatas bravas and pollo al ajillo were delicious",
        "Our waiter said merci beaucoup and the crème brûlée was great",
    ],
    "es": [
        *("Excelente", "Malísima", "malisima", "muy buena", "no sirve", "Está buena"),
        *("Me robaron", "¡Horrible!", "Exelente tetera", "la app no está funcionando"),
        "El check in del Best Western Beach Resort fue muy lento",
        "Vi The Lord of the Rings y me pareció muy aburrida",
    ],
    "fr": [
        "Très bon hôtel, je recommande",
        "tres decu",
        "Nul",
        "C'est parfait",
        "Nickel !",
        "Table sale, service long",
        "Lit dur",
    ],
    "de": [
        "Das Zimmer war sehr schmutzig",
        "Tolles Bad",
        "Funktioniert nicht",
        "schoen",
        "Prima App",
        "Mega",
        "Absolute Zeitverschwendung",
    ],
    "pt": ["Não funciona", "nao gostei", "Muito bom", "Ótimo produto"],
    "it": [
        "La camera era pulita e il personale molto gentile",
        "Ottimo",
        "Non funziona",
        "Location top, staff gentile",
        "Camera pulita",
    ],
    None: [
        *("God service", "Dårlig service", "Hurtig levering", "God mad", "Super godt"),
        *("De kamer was erg vies en het ontbijt slecht", "Отличный отель", "很好", "ძალიან კარგი"),
        *("Mast app hai bhai sab", "Thik thak hai", "Bahut hi bekar hai"),
        "Chakula kilikuwa kitamu sana lakini chumba kilikuwa kichafu na wafanyakazi hawakusaidia",
    ],
}
CASES = [(text, language) for language, texts in REVIEWS.items() for text in texts]


def identify(texts, expected=(), stated=None):
    chunks = tag_texts(pl.Series(texts, dtype=pl.String), Tagging(expected=expected), stated)
    return languages_of(list(chunks), len(texts)).to_list()


@pytest.mark.parametrize(("text", "language"), CASES)
def test_a_review_is_identified(text, language):
    assert identify([text]) == [language]


@given(st.lists(st.sampled_from(CASES), max_size=8))
def test_a_review_is_judged_alone(cases):
    assert identify([text for text, _ in cases]) == [language for _, language in cases]


def test_a_lexicon_gets_the_reviews_that_are_too_short_to_tell():
    assert identify(["ok", "horrible", "👍", "Great bed"], ("es",)) == ["es", "es", "es", "en"]


def test_a_lexicon_with_no_pack_gets_the_reviews_in_its_language():
    texts = ["De kamer was erg vies", "Отличный отель", "とても面白い", "👍", "A very good bed"]
    assert identify(texts, ("nl",)) == ["nl", None, None, "nl", "en"]
    assert identify(texts, ("ja", "ru")) == [None, "ru", "ja", "ja", "en"]


def test_a_lexicon_in_an_unlisted_language_gets_the_reviews_that_no_pack_reads():
    assert identify(["Chakula kitamu sana", "A very good bed"], ("sw",)) == ["sw", "en"]


def test_a_stated_language_is_trusted():
    stated = pl.Series(["es", None, "da"])
    assert identify(["Great", "Great", "ok"], stated=stated) == ["es", "en", "da"]


@pytest.mark.parametrize(
    ("words", "language"),
    [("good bad dirty", "en"), ("bueno malo sucio", "es"), ("goed slecht vies", None), ("", None)],
)
def test_the_language_of_a_word_list(words, language):
    assert language_of_words(words.split()) == language


def test_short_quoted_words_do_not_settle_a_review_in_a_script_without_spaces():
    text = (
        "この本はとても面白くて最後まで一気に読みました。" * 6 + "the way of it is to be in the day"
    )
    assert identify([text], ("ja",)) == ["ja"]


@given(st.lists(st.sampled_from(REVIEWS["es"][-3:]), min_size=1, max_size=40))
def test_a_review_keeps_its_language_at_any_length(sentences):
    assert identify([". ".join(sentences)]) == ["es"]


def test_any_listed_language_can_be_named_where_it_is_plain():
    texts = [
        "Отличный отель, всем советую",
        "とても面白い本です",
        "Barang bagus, pengiriman cepat",
        "ok",
    ]
    chunks = tag_texts(pl.Series(texts), Tagging(any_language=True))
    assert languages_of(list(chunks), 4).to_list() == ["ru", "ja", "id", "en"]
