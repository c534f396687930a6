import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexadapt.languages.cleaning import BREAK
from lexadapt.languages.packs import load_pack
from lexadapt.text.tagging.model import AMBIGUOUS, LABEL_SLOTS, LABELS, WINDOW, load_model

# A word is followed by what it must be tagged as, where that matters.
TAGGED = {
    "en": [
        "Great/ADJ location/NOUN",
        "The room/NOUN was/AUX very/ADV clean/ADJ ./PUNCT",
        "They clean/VERB the rooms daily",
        "I like/VERB it 👍/SYM",
        "It smells like/ADP smoke",
        "The staff were kind/ADJ and helpful/ADJ",
        "This kind/NOUN of thing",
        "Love/VERB this app",
        "The bed was pretty/ADV good/ADJ",
    ],
    "es": [
        "Excelente/ADJ hotel/NOUN",
        "Comida/NOUN fría/ADJ y cara/ADJ",
        "Las habitaciones/NOUN del/ADP hotel están muy/ADV sucias/ADJ",
        "Una película aburrida/ADJ",
        "Nos hemos aburrido/VERB mucho",
        "Es una empresa muy seria/ADJ",
        "Quiero recomendarlo/VERB",
        "Este/DET hotel es horrible/ADJ",
    ],
}
MOODS = [
    "Sería/Cnd un buen hotel",
    "Seria/Cnd mejor con piscina",
    "No lo recomendaría/Cnd",
    "Lo recomiendo/Ind",
    "Recomiendo/Ind este/ hotel",
    "Me encanta/Ind",
    "Encanta/Ind",
    "Funciona/Ind muy bien",
    "Vale/Ind la pena",
    "Espero que funcione/Sub",
    "Como si fuera/Sub un lujo",
    "Si estuviera/Sub limpio",
    "Por fuera/ es precioso",
    "Está fuera/ de servicio",
    "Me aloje/Ind en este/ hotel",
    "Quede/Ind encantado con el trato",
    "Quedé/Ind encantado",
    "Evítenlo/Imp",
]


def describe(forms, language):
    forms = [BREAK, *forms]
    return load_model(language).describe(forms, load_pack(language).morphology.spellings(forms))


def tag(forms, language):
    model = load_model(language)
    ids = np.arange(1, len(forms) + 1, dtype=np.int32)
    chosen = model.choose(describe(forms, language), ids, np.zeros_like(ids))
    return [LABELS[label] for label in chosen]


def check(sentence, language, retype, part):
    words = [word.partition("/") for word in sentence.split()]
    labels = tag([retype(form) for form, _, _ in words], language)
    found = [
        form + mark + (label[part] or "").replace("PROPN", "NOUN") * len(mark)
        for (form, mark, _), label in zip(words, labels, strict=True)
    ]
    assert " ".join(found) == sentence


@pytest.mark.parametrize("retype", [str, str.lower, str.upper, str.capitalize])
@pytest.mark.parametrize(
    ("language", "sentence"), [(key, line) for key, lines in TAGGED.items() for line in lines]
)
def test_tags_in_any_case(language, sentence, retype):
    check(sentence, language, retype, 0)


@pytest.mark.parametrize("retype", [str, str.upper])
@pytest.mark.parametrize("sentence", MOODS)
def test_spanish_moods(sentence, retype):
    check(sentence, "es", retype, 1)


def test_english_has_no_moods():
    assert {
        mood for _, mood in tag(["Avoid", "it", "if", "you", "can", ",", "I", "would"], "en")
    } == {None}


FORMS = ["the", "Clean", "like", "rooms", ".", "well", "zorbled", "👍", "5"]


@given(st.lists(st.lists(st.integers(0, len(FORMS) - 1), min_size=1, max_size=7), max_size=5))
def test_the_kernel_agrees_with_a_plain_sum_inside_each_sentence(sentences):
    model = load_model("en")
    rows = describe(FORMS, "en")
    votes = rows["votes"][1:, : WINDOW * LABEL_SLOTS].reshape(-1, WINDOW, LABEL_SLOTS).astype(int)
    expected = []
    for sentence in sentences:
        for place in range(len(sentence)):
            near = [(form, at - place) for at, form in enumerate(sentence) if abs(at - place) <= 2]
            total = sum(votes[form, offset + 2] for form, offset in near)
            best = max(range(LABEL_SLOTS), key=lambda label: (total[label], label))
            only = rows["only_label"][1 + sentence[place]]
            expected.append(best if only == AMBIGUOUS else only)
    ids = np.array([form for sentence in sentences for form in sentence], np.int32)
    numbers = np.repeat(np.arange(len(sentences), dtype=np.int32), [len(s) for s in sentences])
    assert model.choose(rows, ids + 1, numbers + 7).tolist() == expected


@given(st.lists(st.text(min_size=1, max_size=12), max_size=5))
def test_a_form_is_described_the_same_in_any_company(forms):
    for name, together in describe(forms, "es").items():
        assert together[1:].tolist() == [describe([form], "es")[name][1].tolist() for form in forms]
