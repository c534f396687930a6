import unicodedata

import polars as pl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from lexadapt.languages.cleaning import BREAK
from lexadapt.languages.packs import Pack, load_pack
from lexadapt.text.tagging.texts import Tagging, tag_texts


def split_sentences(texts, language="en"):
    reviews = [[] for _ in texts]
    for tokens in tag_texts(pl.Series(texts, dtype=pl.String), Tagging("builtin", language, True)):
        parts = tokens.by_sentence()
        for row, text in zip(parts.rows, parts.texts(), strict=True):
            reviews[row].append(text)
    return reviews


def sentences(text, language="en"):
    return split_sentences([text], language)[0]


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


@pytest.mark.parametrize(
    "typed",
    [
        *("don t", "don?t", "don;t", 'don"t', "don ' t", "don 't", "don,t", "don\ufffdt", "donât"),
        *("donâ€™t", "donâ\x80\x99t", "don鈥檛", "don\\'t", "don\\u2019t", "don&#39;t", "don´t"),
    ],
)
def test_a_lost_or_garbled_apostrophe_is_restored(typed):
    assert sentences(f"I {typed} like it") == ["I do n't like it"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We won t-shirts in T Town", ["We won t shirts in T Town"]),
        ("In May.\\nNot good\\r\\nBye", ["In May .", "Not good", "Bye"]),
        ("C:\\new", ["C : \\ new"]),
        ("It was wonderfulVisited in May", ["It was wonderful", "Visited in May"]),
        ("TerribleThe bed", ["Terrible", "The bed"]),
        ("PerfectStayed okStayed TVStayed", ["Perfect", "Stayed ok", "Stayed TV", "Stayed"]),
        ("It didn'tStayed greatStaffGood", ["It did n't", "Stayed great", "Staff", "Good"]),
        ("NotGood 🇺🇸🇬🇧", ["Not Good 🇺🇸 🇬🇧"]),
        ("notgood, verydirty", ["not good , very dirty"]),
        ("EasyJet TripAdvisor iPhone Notting", ["EasyJet TripAdvisor iPhone Notting"]),
        ("SafeLite provides", ["SafeLite provides"]),
        ("cafÃ© ðŸ˜¡", ["café 😡"]),
    ],
)
def test_damaged_text_is_mended(text, expected):
    assert sentences(text) == expected


def test_a_loose_tail_does_not_reach_into_the_review_before():
    assert split_sentences(["Ask Don", "t is fine"]) == [["Ask Don"], ["t is fine"]]


def test_each_language_has_its_own_rules():
    assert sentences("im dont", "nl") == sentences("im dont", "es") == ["im dont"]
    assert sentences("Im Zimmer", "de") + sentences("dont", "fr") == ["Im Zimmer", "dont"]
    assert load_pack("de").keys(["schön schoen schon"]) == [["schoen", "schoen", "schon"]]
    assert load_pack("sv").fold("hör") == "hör"


def test_leading_clitics_and_accents_typed_as_apostrophes(tmp_path):
    settings = """leading_clitics = ["l'", "dell'"]\nhas_accent_apostrophes = true"""
    (tmp_path / "pack.toml").write_text(settings)
    forms = Pack("xx", tmp_path).split("L’hotel dell' anno e' l;unico")
    assert forms == ["L'", "hotel", "dell'", "anno", "è", "l'", "unico"]


def test_other_scripts():
    assert load_pack("ja").split("面白いDVD。本") == ["面白", "白い", "DVD", "。", "本"]
    assert sentences("面白い本。最高", "ja") == ["面白い本 。", "最高"]
    assert load_pack("hi").split("बहुत अच्छा।") == ["बहुत", "अच्छा", "।"]


def test_a_heap_of_combining_marks_is_one_token():
    # Normalised in one go, these take half a minute.
    (forms,) = sentences("good a" + "\u0301\u0316" * 100_000)
    assert len(forms.split()) == 2


BITS = [*"  \n.,!?()-", "good", "Room", "isn't", "4.5", "niño", "😍", "<br />", "&amp;", "¿"]


@given(st.lists(st.sampled_from(BITS), max_size=25).map("".join))
@example("I didn t, he can?t")
def test_cutting_into_pieces_changes_no_token(text):
    whole = [form for form in load_pack("en").split(text) if form != BREAK]
    assert " ".join(sentences(text)).split() == whole


@given(st.lists(st.text(max_size=30), max_size=8))
def test_a_text_is_split_the_same_in_any_company(texts):
    assert split_sentences(texts) == [sentences(text) for text in texts]


@given(st.lists(st.lists(st.text("aé", min_size=1, max_size=30), max_size=4), min_size=1))
def test_forms_of_any_length_are_joined_by_spaces(reviews):
    texts = list(map(" ".join, reviews))
    (tokens,) = tag_texts(pl.Series(texts), Tagging(language="xx", is_forced=True))
    assert tokens.texts().to_list() == texts
