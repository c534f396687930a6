import pickle

import polars as pl
import pytest

import lexadapt
from lexadapt.languages.packs import load_pack, pack_codes
from lexadapt.mentions.sets import SHIPPED, load_aspects

TERMS = (("sleep", "bed"), ("sleep", "NA"), ("food", "café"))


def verdicts(text, aspects, lang="en"):
    if not isinstance(aspects, str):
        aspects = pl.DataFrame(aspects, ["aspect", "term"], orient="row")
    rows = lexadapt.aspects(pl.DataFrame({"text": [text]}), aspects=aspects, lang=lang)
    return rows.select("aspect", "target", "sentiment").rows()


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_set_has_the_same_aspects_in_every_language(name):
    aspects = load_aspects(name)
    names = [{row.aspect for row in aspects.listings(load_pack(code))} for code in pack_codes()]
    assert all(each == names[0] for each in names)
    assert len(names[0]) >= 7


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("hotels", "Overpriced.", [("value", "Overpriced", "neg")]),
        (
            "hotels",
            "The room was filthy.",
            [("rooms", "room", "neg"), ("cleanliness", "filthy", "neg")],
        ),
        ("hotels", "The staff were friendly.", [("service", "staff", "pos")]),
        ("hotels", "Room service was slow.", [("service", "Room service", "neg")]),
        ("hotels", "We saw no mould.", [("cleanliness", "mould", "pos")]),
        ("restaurants", "The wine was superb.", [("drinks", "wine", "pos")]),
        ("products", "It feels flimsy.", [("quality", "flimsy", "neg")]),
        ("apps", "It crashes.", [("stability", "crashes", "neg")]),
    ],
)
def test_shipped_sets(name, text, expected):
    assert verdicts(text, name) == expected


def test_every_use_of_a_listed_term_gets_a_row():
    text = "We parked in the garage. The Beds were awful, but the pillow was great. One bed."
    table = [("sleep", "bed"), ("sleep", "pillows"), ("car", "garage"), ("comfort", "Bed")]
    assert verdicts(text, table) == [
        ("car", "garage", "neutral"),
        ("sleep", "Beds", "neg"),
        ("comfort", "Beds", "neg"),
        ("sleep", "pillow", "pos"),
        ("sleep", "bed", "neutral"),
        ("comfort", "bed", "neutral"),
    ]


def test_an_opinion_of_something_else_leaves_a_term_neutral():
    text = "The waiter was rude when we asked for the menu."
    assert verdicts(text, [("a", "waiter"), ("b", "menu")]) == [
        ("a", "waiter", "neg"),
        ("b", "menu", "neutral"),
    ]


def test_a_term_gives_way_to_a_longer_one_but_not_to_an_article():
    table = [("a", "wine"), ("b", "the wine list"), ("c", "wine list"), ("c", "list")]
    assert verdicts("The wine list was great.", table) == [
        ("b", "The wine list", "pos"),
        ("c", "wine list", "pos"),
    ]


@pytest.mark.parametrize(
    "content",
    [
        "aspect,term\nsleep,bed\nsleep,NA\nfood,café\n".encode(),
        "\ufeffTerm;Aspect\r\n bed ;sleep\r\n;\r\nNA;sleep\r\ncafé;food\r\nbed;sleep".encode(),
        "My list\n\nAspecto\tTérmino\tNota\nsleep\tbed\tx\nsleep\tNA\nfood\tcafé\n".encode(
            "utf-16"
        ),
        "aspect;term\nsleep;bed\nsleep;NA\nfood;café\n".encode("cp1252"),
    ],
)
def test_a_table_is_read_however_it_was_saved(tmp_path, content):
    (tmp_path / "mine.csv").write_bytes(content)
    aspects = load_aspects(tmp_path / "mine.csv")
    assert aspects.terms == TERMS
    assert pickle.loads(pickle.dumps(aspects)) == aspects


def test_a_table_may_be_parquet_or_a_frame(tmp_path):
    frame = pl.DataFrame(TERMS, ["aspect", "term"], orient="row")
    frame.write_parquet(tmp_path / "mine.parquet")
    sets = [load_aspects(each) for each in (frame, frame.to_pandas(), tmp_path / "mine.parquet")]
    assert {(each.terms, each.digest) for each in sets} == {(TERMS, sets[0].digest)}


def test_a_cell_may_list_several_terms():
    assert verdicts("The pillow was great.", [("sleep", "bed, pillow")]) == [
        ("sleep", "pillow", "pos")
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "mine.csv"),
        ("sleep,bed\nfood,toast\n", "headed aspect and term, but starts with: sleep, bed"),
        ("aspect\nsleep\n", "headed aspect and term"),
        ("aspect,term\n", "lists no terms"),
        ("aspect,term\nsleep,bed\nfood,\n", "row 3: the term is empty"),
        ("aspect,term\nsleep,bed\n,pillow\n", "row 3: the aspect is empty"),
        ("aspect,term\nsleep,bed\nfood,toast,jam\n", "row 3 has more cells"),
    ],
)
def test_a_malformed_table_names_its_fault(tmp_path, content, message):
    (tmp_path / "mine.csv").write_text(content)
    with pytest.raises(lexadapt.InputError, match=message):
        load_aspects(tmp_path / "mine.csv")


def test_a_mistyped_name_lists_the_sets():
    with pytest.raises(lexadapt.InputError, match="hotels, restaurants, products, apps"):
        load_aspects("hotel")


def test_a_dict_is_told_what_to_be():
    with pytest.raises(lexadapt.InputError, match="file or frame of aspect and term"):
        load_aspects({"sleep": ["bed"]})
