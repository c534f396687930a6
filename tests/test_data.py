"""The shipped word lists are well formed, and the built tables are in step with them."""

import csv
from collections import Counter

import polars as pl
import pytest

from jobs.build import general as build_general
from jobs.build import sentiwordnet as build_sentiwordnet
from jobs.build.general import Entry, read_derived
from lexadapt.languages.packs import load_pack, pack_codes
from lexadapt.lexicon.schema import PARTS_OF_SPEECH
from lexadapt.runtime.resources import DATA, read_list
from lexadapt.scoring.markers import ROLES

each_language = pytest.mark.parametrize("language", pack_codes())


def general(language):
    return pl.read_parquet(DATA / language / "general.parquet")


@each_language
def test_general_has_one_sorted_and_sourced_row_for_each_term_and_pos(language):
    table = general(language)
    assert table.columns == ["term", "pos", "polarity", "source", "kind"]
    assert table.equals(table.drop_nulls().unique(["term", "pos"]).sort("term", "pos"))
    assert set(table["pos"]) <= set(PARTS_OF_SPEECH)
    assert table["polarity"].abs().max() == 5


@each_language
def test_general_was_rebuilt_after_the_last_change_to_the_ratings(language):
    built = general(language).filter(source=build_general.MODEL_LABELLED)
    assert set(built.drop("kind").rows()) == set(build_general.read_ratings(load_pack(language)))


@each_language
def test_words_that_match_alike_have_one_value(language):
    table, values = general(language), {}
    keys = load_pack(language).keys(table["term"].to_list())
    for own, (_, pos, polarity, *_) in zip(keys, table.rows(), strict=True):
        values.setdefault((tuple(own), pos), set()).add(polarity)
    assert [key for key, found in values.items() if len(found) > 1] == []


@pytest.mark.parametrize(
    ("term", "pos", "polarity"),
    [
        ("terrible", "adj", -5),
        ("nice", "adj", 2),
        ("phenomenal", "adj", 5),
        ("nicely", "adv", 2),
        ("disgust", "verb", -3),
        ("monstrosity", "noun", -5),
    ],
)
def test_the_values_that_the_paper_states(term, pos, polarity):
    assert general("en").filter(term=term, pos=pos)["polarity"].item() == polarity


@each_language
def test_shifter_lists_are_well_formed(language):
    markers = read_list(DATA / language / "markers.tsv")
    intensifiers = read_list(DATA / language / "intensifiers.tsv")
    assert {row["role"] for row in markers} <= set(ROLES)
    assert {row["side"] for row in intensifiers} <= {"before", "after", "both"}
    assert {row["pos"] for row in markers + intensifiers} <= set(PARTS_OF_SPEECH)
    assert all(float(row["percent"]) != 0 for row in intensifiers)
    assert len({(row["term"], row["pos"]) for row in intensifiers}) == len(intensifiers)


@pytest.mark.parametrize(
    ("language", "adjectives", "adverbs"),
    [
        ("en", "happy terrible tragic dull best", "happily terribly tragically dully"),
        ("es", "rápido amable", "rápidamente amablemente"),
    ],
)
def test_adverbs_take_their_adjectives_value(language, adjectives, adverbs):
    ratings = [Entry(word, "adj", 3.0, "") for word in adjectives.split()]
    derived = build_general.derive_adverbs(ratings, read_derived(language), load_pack(language))
    assert [entry[:3] for entry in derived] == [(word, "adv", 3.0) for word in adverbs.split()]


def test_an_open_list_does_not_override_a_rated_word_through_its_inflection():
    rated = [Entry("kill", "verb", 0.0, "")]
    candidates = [Entry(word, "any", -1.0, "") for word in ("kill", "killed", "gloomy", "; note")]
    assert [entry.term for entry in build_general.fill_in(rated, candidates, load_pack("en"))] == [
        "gloomy"
    ]


def test_a_triplet_is_the_plain_mean_over_senses(tmp_path):
    folder = tmp_path / "corpora" / "sentiwordnet"
    folder.mkdir(parents=True)
    (folder / "SentiWordNet_3.0.0.txt").write_text(
        '# Note\na\t01\t0.5\t0\tfine#1 All_right#1\t"a gloss\na\t02\t0\t0.25\tfine#2\tanother\n'
    )
    senses = build_sentiwordnet.read_synsets(tmp_path).explode("terms").rename({"terms": "term"})
    assert build_sentiwordnet.average_senses(senses).rows() == [
        ("all right", "adj", 0.0, 0.5),
        ("fine", "adj", 0.125, 0.25),
    ]


@pytest.mark.parametrize(
    ("term", "pos", "negative", "positive"),
    [
        ("sufficient", "adj", 0.75, 0.125),
        ("comfy", "adj", 0.75, 0),
        ("moldy", "adj", 0.375, 0),
        ("joke", "noun", 0.19, 0.53),
        ("fireplace", "noun", 0, 0),
        ("fail", "verb", 0.28, 0),
    ],
)
def test_sentiwordnet_gives_table_one_of_the_adaptation_paper(term, pos, negative, positive):
    row = pl.read_parquet(DATA / "en" / "sentiwordnet.parquet").filter(term=term, pos=pos).row(0)
    assert row[2:] == pytest.approx((negative, positive), abs=0.005)


@pytest.mark.parametrize("name", ["reviews.csv", "resenas.csv"])
def test_the_samples_have_distinct_reviews_of_every_rating(name):
    with (DATA / "sample" / name).open(encoding="utf-8", newline="") as lines:
        rows = list(csv.DictReader(lines))
    assert len({row["id"] for row in rows}) == len({row["text"] for row in rows}) == len(rows)
    ratings = Counter(row["rating"] for row in rows)
    assert min(ratings[stars] for stars in "12345") >= 10
