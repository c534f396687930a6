import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexadapt.languages.forms import split_forms
from lexadapt.languages.identification import OTHER, UNSURE, evidence, identify, leaning

REVIEWS = {
    0: [
        "Great",
        "AWFUL",
        "greaaaat",
        "Doesn't work",
        "It was okay",
        "We stayed at Casa de la Playa in Puerto del Carmen and loved it",
    ],
    1: [
        "Excelente",
        "Malísima",
        "malisima",
        "Óptima",
        "muy buena",
        "no sirve",
        "Bien",
        "Está buena",
        "Me robaron",
        "la app no está funcionando",
    ],
    OTHER: [
        "Très bon hôtel, je recommande",
        "La chambre était sale et le personnel désagréable",
        "Das Zimmer war sehr schmutzig",
        "Muito bom",
        "O quarto estava limpo e a comida era excelente, mas não gostei do atendimento",
        "La camera era pulita e il personale molto gentile",
        "De kamer was erg vies en het ontbijt slecht",
        "Отличный отель",
        "很好",
        "Chakula kilikuwa kitamu sana lakini chumba kilikuwa kichafu na wafanyakazi hawakusaidia",
    ],
    UNSURE: ["", "ok", "horrible", "👍", "10/10", "Hotel", "Las Vegas", "¯\\_(ツ)_/¯", "ATT"],
}


def sums(text):
    return evidence(split_forms(text)).sum(axis=0, keepdims=True)


@pytest.mark.parametrize(
    ("text", "expected"), [(text, key) for key, texts in REVIEWS.items() for text in texts]
)
def test_identify(text, expected):
    assert identify(sums(text)).tolist() == [expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("👍", 0),
        ("horrible", 0),
        ("¡Horrible!", 1),
        ("Horrible experiencia", 1),
        ("Loved the tacos al pastor, carne asada and pollo con mole", 0),
    ],
)
def test_leaning(text, expected):
    assert leaning(sums(text)).tolist() == [expected]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("The paella, patatas bravas and pollo al ajillo were delicious", 0),
        ("Our waiter said merci beaucoup and the crème brûlée was great", 0),
        ("Great São Paulo hotel", 0),
        ("El check in del Best Western Beach Resort fue muy lento", 1),
        ("Vi The Lord of the Rings y me pareció muy aburrida", 1),
    ],
)
def test_foreign_names_raise_no_false_alarm(text, language):
    assert identify(sums(text))[0] in (language, UNSURE)


@given(st.lists(st.tuples(*[st.integers(0, 40)] * 4), min_size=1, max_size=6))
def test_a_review_is_judged_alone_and_never_against_its_leaning(rows):
    table = np.array(rows)
    found = identify(table)
    assert found.tolist() == [identify(row[None])[0] for row in table]
    assert (found == leaning(table))[found < OTHER].all()
