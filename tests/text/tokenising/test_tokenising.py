import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexadapt.languages.forms import BREAK, split_forms
from lexadapt.text.tokenising import split_sentences


def sentences(text):
    return [" ".join(forms) for forms in split_sentences([text])[0]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It isn’t top-notch.", ["It is n't top notch ."]),
        ("I DONT care, I can't", ["I DO N'T care , I can n't"]),
        ("Dirty.Horrible,noisy", ["Dirty .", "Horrible , noisy"]),
        ("Mr. Bean paid 4.50 for it!!! Why?", ["Mr . Bean paid 4.50 for it !!!", "Why ?"]),
        ('He said "no." (Really.) Fine', ['He said " no . ”', "( Really . )", "Fine"]),
        ('a <b>bold</b> <a href="x y.z">link</a><br />next', ["a bold link", "next"]),
        ("rooms <great for kids> 1<2", ["rooms < great for kids > 1 < 2"]),
        ("p&eacute;simo &amp; don&amp;#39;t", ["pésimo & do n't"]),
        ("fine:) <3 👍🏽❤️ note:Price", ["fine :) <3 👍 ❤ note : Price"]),
        ("see http://a.example/great.html now", ["see http://a.example/great.html now"]),
        ("Title\r\nbody", ["Title", "body"]),
        ("¿Qué tal?¡Genial!", ["¿ Qué tal ?", "¡ Genial !"]),
        ("ｇｏｏｄ\u00a0ﬁt\u200b", ["good fit"]),
        (" \n ", []),
    ],
)
def test_text_as_reviewers_type_it(text, expected):
    assert sentences(text) == expected


def test_normal_forms_give_the_same_tokens():
    text = "El envío fue pésimo, señor"
    assert sentences(unicodedata.normalize("NFD", text)) == sentences(text)


BITS = [*"  \n.,!?()-", "good", "Room", "isn't", "4.5", "niño", "😍", "<br />", "&amp;", "¿"]


@given(st.lists(st.sampled_from(BITS), max_size=25).map("".join))
def test_cutting_into_pieces_changes_no_token(text):
    whole = [form for form in split_forms(text) if form != BREAK]
    assert [form for sentence in split_sentences([text])[0] for form in sentence] == whole


@given(st.lists(st.text(max_size=30), max_size=8))
def test_a_text_is_split_the_same_in_any_company(texts):
    assert split_sentences(texts) == [split_sentences([text])[0] for text in texts]
