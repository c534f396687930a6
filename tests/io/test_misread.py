"""Made-up files in the layouts of real exports, each with what it must give."""

import logging
from datetime import date
from pathlib import Path

import polars as pl
import pytest

import lexadapt
from lexadapt import InputError

FILES = Path(__file__).parent / "misread"
STARS = ["pos", "neg", "pos", "neg", None, "pos", "neg", "pos"]
KETTLE = "It boils quickly and the handle is comfortable. I am very happy with it."
STAFF = "The staff were kind and my order came early."
NURSES = "Die Schwestern waren freundlich und das Zimmer war sauber."
COLLEAGUES = "Nette Kollegen und flexible Arbeitszeiten."
WELCOME = "Accueil chaleureux et plats délicieux, merci à tous."
DAYS = [date(2025, 3, day) for day in range(13, 21)]


def sentiments(name):
    return lexadapt.score(FILES / name)["sentiment"].to_list()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("three-review-columns.tsv", ["pos", "neg"] * 3),
        ("glued-fields.csv", ["pos", "neg"] * 3),
        ("literal-backslash-n.csv", ["neg", "pos", "neg", "neg", "pos", "neg"]),
    ],
)
def test_sentiments(name, expected):
    assert sentiments(name) == expected


def test_short_danish_is_another_language():
    assert lexadapt.score(FILES / "short-danish.csv")["score"].null_count() == 6


@pytest.mark.parametrize(
    ("name", "column", "scale"),
    [
        ("score-overall-beside-subscores.csv", "score_overall", "1-5"),
        ("rating-named-review.csv", "Review", "1-5"),
        ("bubbles-under-odd-header.csv", "kTw", "1-5"),
        ("nps-zero.csv", "NPS_Score", "0-10"),
        (
            "survey-questions.csv",
            "How likely are you to recommend us to a friend or colleague?",
            "0-10",
        ),
    ],
)
def test_ratings(read, caplog, name, column, scale):
    with caplog.at_level(logging.INFO):
        assert read(FILES / name)["label"].to_list() == STARS
    assert f"rating from {column!r}" in caplog.text
    assert f"scale {scale}" in caplog.text
    assert {record.levelname for record in caplog.records} == {"INFO"}


def test_a_places_name_is_the_item_and_no_title(read):
    path = FILES / "place-name-as-title.csv"
    reviews = read(path)
    assert reviews.select("text", "item").row(0) == (
        "The queue was slow on the morning that we came in.",
        "Happy Paradise Shop",
    )
    assert lexadapt.score(path).filter(reviews["rating"] == 2)["sentiment"].to_list() == ["neg"] * 9


@pytest.mark.parametrize(
    "content",
    [
        (FILES / "tagged-records.review").read_text(),
        "product/productId: B1\nreview/score: 5.0\nreview/text: Fine, really\n\n" * 3,
        "<Author>Al\n<Content>Fine room\n<Date>Jan 6, 2009\n<Overall>4\n\n" * 3,
        "<reviews><review><rating>5</rating><text>Fine</text></review></reviews>",
        '<?xml version="1.0"?>\n<a b="Fine"/>\n',
    ],
    ids=range(5),
)
def test_records_are_refused(read, save, content):
    with pytest.raises(InputError, match="Save the reviews as CSV"):
        read(save(content, "dump.review"))


def test_a_header_of_unknown_names(read):
    reviews = read(FILES / "header-read-as-review.csv")
    assert reviews.select("id", "text").row(0) == (0, KETTLE)
    assert reviews["label"].to_list() == ["pos", "neg"] * 3 + ["pos"]


def test_a_date_and_a_title_without_a_header(read):
    first = read(FILES / "no-header-date-title.csv").row(0, named=True)
    assert (first["date"], first["rating"]) == (date(2026, 3, 13), 5)
    assert first["text"].startswith("Tetera estupenda\nHierve")


def test_geojson(read):
    dates = read(FILES / "geojson-date.json")["date"]
    assert dates.to_list() == [date(2026, 3, day) for day in range(13, 21)]


def test_empty_texts_get_a_warning(read, caplog):
    read(FILES / "all-texts-empty.csv", labels=False)
    assert "all 8 texts are empty" in caplog.text


def test_fasttext_lines(read):
    path = FILES / "fasttext-labels.txt"
    assert read(path, labels=False)["text"][0] == f"Lovely kettle: {KETTLE}"
    with pytest.raises(InputError, match="--scale"):
        read(path)
    assert read(path, scale="1-2")["label"].to_list() == ["pos", "neg"] * 3 + ["pos"]


def test_a_short_description_is_the_title(read):
    reviews = read(FILES / "description-is-the-title.csv")
    assert (reviews["text"][0], reviews["label"].to_list()) == (f"Lovely kettle\n{KETTLE}", STARS)


def test_commas_in_a_header(read):
    texts = read(FILES / "comma-in-header.csv")["text"]
    assert (len(texts), texts[0]) == (6, "The queue was slow that morning")


def test_tabs_in_a_quoted_cell(read):
    assert read(FILES / "quoted-cell-with-tabs.tsv").select("id", "rating").rows() == [(0, 5)]


@pytest.mark.parametrize(
    ("name", "text", "count_dates", "count_items"),
    [
        ("woocommerce.csv", STAFF, 8, 2),
        ("qualtrics.csv", STAFF, 8, 0),
        ("typeform.csv", STAFF, 8, 0),
        ("surveymonkey.csv", STAFF, 8, 0),
        ("liked-disliked-with-slashes.csv", "Exceptional\nLovely pool and a very kind team.", 8, 1),
        ("satisfaction-in-words.csv", f"Alles bestens\n{NURSES}", 8, 2),
        ("clinic-as-item.csv", NURSES, 0, 2),
        ("company-name-short.csv", COLLEAGUES, 0, 2),
        (
            "answers-in-a-list.json",
            f"Zwei Jahre im Vertrieb\n{COLLEAGUES}\nWenig Parkplätze.",
            0,
            0,
        ),
        ("numeric-label-beside-rating.db", f"Midi\n{WELCOME}", 8, 2),
        ("forms-pt.csv", "Chegou antes do prazo e funciona muito bem.", 8, 0),
        ("forms-it.csv", "Personale gentile e camera molto pulita, grazie.", 8, 0),
    ],
)
def test_business_exports(read, name, text, count_dates, count_items):
    reviews = read(FILES / name)
    assert (reviews["text"][0], reviews["label"].to_list()) == (text, ["pos", "neg"] * 4)
    assert reviews["date"].drop_nulls().to_list() == DAYS[:count_dates]
    assert reviews["item"].drop_nulls().n_unique() == count_items


def test_ratings_that_stop_at_six_ask_for_the_scale(read):
    with pytest.raises(InputError, match=r"from 0 to 6.*--scale"):
        read(FILES / "zero-to-six.json")
    assert read(FILES / "zero-to-six.json", scale="0-6")["label"].to_list() == ["pos", "neg"] * 4


def test_a_placeholder_has_no_verdict(read):
    assert sentiments("placeholder-text.csv")[8:] == [None] * 4
    assert read(FILES / "placeholder-text.csv")["item"].n_unique() == 2


def test_one_cut_character(read):
    reviews = read(FILES / "one-cut-character.csv")
    assert reviews.select("item", "text").row(3) == (
        "Hôtel Étoile",
        "Déçu par le ménage, à éviter \ufffd",
    )


def test_googles_translations_are_scored():
    assert None not in sentiments("translated-by-google.json")


def test_empty_texts_do_not_hide_that_labels_are_too_few():
    with pytest.raises(InputError, match="Too few labels"):
        lexadapt.adapt(FILES / "empty-texts-outnumber.csv")


@pytest.mark.parametrize(("name", "count"), [("qualtrics.csv", 3), ("surveymonkey.csv", 2)])
def test_a_surveys_header_rows_among_blank_lines_or_alone(read, save, name, count):
    lines = (FILES / name).read_text().splitlines()
    assert read(save("\n\n".join(lines))).equals(read(FILES / name))
    assert read(save("\n".join([*lines[:count], ""]))).is_empty()


def test_a_placeholder_in_a_padded_column_has_no_verdict():
    texts = pl.DataFrame({"text": ["A lovely room.", "No text".ljust(255)]})
    assert lexadapt.score(texts)["score"].is_null().to_list() == [False, True]
