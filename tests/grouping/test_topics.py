import random

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal
from scipy.stats import fisher_exact
from typer.testing import CliRunner

import lexadapt
from lexadapt.cli import app
from lexadapt.grouping.lists import DENIED, ROLES, listed_senses
from lexadapt.grouping.summary import TopicSums, by_topic, in_order
from lexadapt.grouping.words import KIND
from lexadapt.languages.packs import pack_codes
from lexadapt.languages.vectors import load_vectors
from lexadapt.runtime.errors import InputError

SAID = {
    "luggage": ["They lost my luggage.", "My suitcase was lost.", "They damaged my baggage."],
    "price": ["The fees are too high.", "The fare is too expensive.", "The price is too high."],
    "wifi": ["The wifi was slow.", "The internet was terrible."],
    "dark mode": ["Please add a dark mode.", "I wish it had a night mode."],
    "verdict": ["Terrible airline.", "The app is awful."],
    "praise": ["The breakfast was delicious.", "Great breakfast."],
}
COUNTS = {"luggage": 24, "price": 18, "wifi": 12, "dark mode": 10, "verdict": 6, "praise": 30}
RATINGS = {"luggage": 1, "price": 3}
REVIEWS = pl.DataFrame(
    [
        (SAID[about][n % len(SAID[about])], RATINGS.get(about, 5), about)
        for about, count in COUNTS.items()
        for n in range(count)
    ],
    ["text", "rating", "about"],
    orient="row",
)


def topics_by_subject(reviews=REVIEWS, **options):
    mentions = lexadapt.topics(reviews, by="mention", keep="about", **options)
    main = mentions.sort("weight", maintain_order=True).group_by("id", "about").last()
    return {about: set(rows["topic"]) for (about,), rows in main.group_by("about")}


def edits(*rows):
    return pl.DataFrame(rows, {"topic": pl.String, "term": pl.String}, orient="row")


@pytest.fixture(scope="module")
def summary():
    return lexadapt.topics(REVIEWS)


@pytest.fixture(scope="module")
def found():
    return topics_by_subject()


def test_synonyms_make_one_topic_and_the_reviewed_thing_none(found):
    assert found["verdict"] == {None}
    for about in ("luggage", "price", "wifi", "dark mode"):
        [name] = found[about]
        assert about in name


def test_an_unlisted_thing_that_is_reviewed_is_no_topic_but_its_parts_are():
    texts = ["Love this tent.", "Awful tent.", "The tent leaks.", "The zipper broke."] * 10
    found = topics_by_subject(pl.DataFrame({"text": texts, "about": texts}))
    assert found["Love this tent."] == found["Awful tent."] == {None}
    assert "leak" in found["The tent leaks."].pop()
    assert "zipper" in found["The zipper broke."].pop()


def test_complaints_come_first_with_their_phrases_and_examples(summary):
    assert summary.select("kind", "count_reviews", "share").rows() == [
        ("complaint", 24, 0.24),
        ("complaint", 18, 0.18),
        ("complaint", 12, 0.12),
        ("request", 10, 0.1),
        ("praise", 30, 0.3),
    ]
    assert summary.columns[4:] == ["stars_at_stake", "phrases", "examples"]
    assert set(summary["examples"][0].split(" | ")) == set(SAID["luggage"])
    assert "suitcase was lost" in summary["phrases"][0].split("; ")


def test_stars_at_stake_are_what_the_mean_rating_would_gain(summary):
    assert summary["stars_at_stake"].to_list()[:4] == pytest.approx([0.96, 0.36, 0, 0], abs=0.08)
    assert summary["stars_at_stake"][4] is None
    assert lexadapt.topics(REVIEWS["text"].to_frame())["stars_at_stake"].is_null().all()


def test_the_order_of_the_reviews_does_not_matter(summary):
    assert_frame_equal(lexadapt.topics(REVIEWS.sample(fraction=1, shuffle=True, seed=1)), summary)


def test_one_complaint_is_one_topic_in_six_languages():
    texts = [
        "The battery drains very quickly and I am not happy with it.",
        "La batería es muy mala y no me gusta nada.",
        "La batterie est vraiment mauvaise et je suis déçu.",
        "Der Akku ist sehr schlecht und das ist nicht schön.",
        "La batteria è davvero pessima e non mi piace.",
        "A bateria é muito ruim e eu não gostei.",
    ]
    # No list has these, so their vectors join them.
    others = ["The curtains were dirty.", "Las cortinas estaban muy sucias."]
    reviews = pl.DataFrame({"text": texts + others * 2, "about": ["battery"] * 6 + ["curtain"] * 4})
    found = topics_by_subject(reviews)
    assert len(found["battery"]) == len(found["curtain"]) == 1
    assert None not in found["battery"] | found["curtain"]
    assert found["battery"] != found["curtain"]


@pytest.mark.parametrize(
    ("lang", "texts", "words"),
    [
        ("ru", ["Доставку задержали", "Доставка ужасная", "Экран треснул", "Экраны меняли"], "дэ"),
        (
            "ja",
            ["バッテリーがだめ", "このバッテリーはひどい", "画面がわれた", "画面がくらい"],
            "バ画",
        ),
    ],
)
def test_another_language_has_topics_from_its_stems_or_characters(lang, texts, words):
    reviews = pl.DataFrame({"text": texts, "rating": 1})
    mentions = lexadapt.topics(reviews, by="mention", lang=lang)
    assert mentions["phrase"].to_list() == texts
    assert set(mentions["kind"]) == {"complaint"}
    assert [topic[0] for topic in mentions["topic"]] == [words[0]] * 2 + [words[1]] * 2


def test_the_table_of_terms_changes_nothing_when_it_is_given_back(summary):
    terms = lexadapt.topics(REVIEWS, by="term")
    assert terms.columns == ["topic", "term"]
    assert terms["term"].is_unique().all()
    assert_frame_equal(lexadapt.topics(REVIEWS, topics=terms), summary)


@pytest.mark.parametrize(
    ("rows", "changed"),
    [
        ([("Bags", "Suitcases")], {"luggage": {"Bags"}}),
        (
            [("On board", "wifi"), ("On board", "fee")],
            {"wifi": {"On board"}, "price": {"On board"}},
        ),
        ([(None, "wifi"), ("", "app")], {"wifi": {None}}),
        ([("Harm", "damaged bag"), ("Loss", "lost bag")], {"luggage": {"Harm", "Loss"}}),
        ([("Fees", "fee"), ("Fares", "fare")], {"price": {"Fees", "Fares"}}),
        ([("Unheard of", "zeppelin")], {}),
    ],
)
def test_edits_rename_merge_hide_and_split_while_the_rest_is_found(found, rows, changed):
    assert topics_by_subject(topics=edits(*rows)) == found | changed


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("name,word\na,b\n", "needs columns headed topic and term"),
        ("topic,term\nBags,\n", "row 2"),
        ("topic,term\nBags,luggage\nCases,Luggage\n", "both 'Bags' and 'Cases'"),
    ],
)
def test_a_malformed_table_is_refused(tmp_path, table, message):
    (tmp_path / "topics.csv").write_text(table)
    with pytest.raises(InputError, match=message):
        lexadapt.topics(REVIEWS, topics=tmp_path / "topics.csv")


def test_each_kept_value_is_tested_against_the_rest():
    version = pl.when((pl.col("about") == "luggage") | (pl.int_range(pl.len()) % 4 == 0)).then(2)
    rows = lexadapt.topics(REVIEWS.with_columns(version=version.otherwise(1)), keep="version")
    assert rows.columns[-3:] == ["share_elsewhere", "q_value", "version"]
    none, every = rows.filter(pl.col("topic").str.contains("luggage")).sort("version").to_dicts()
    assert (none["count_reviews"], none["share_elsewhere"]) == (0, every["share"])
    assert (every["count_reviews"], every["share"], every["share_elsewhere"]) == (24, 24 / 43, 0)
    assert fisher_exact([[24, 19], [0, 57]]).pvalue <= every["q_value"] < 1e-6
    assert rows.filter(pl.col("topic").str.contains("wifi"))["q_value"].min() > 0.05


@pytest.mark.parametrize("by", ["topic", "mention", "term"])
def test_reviews_with_nothing_in_them_give_no_rows(by):
    assert lexadapt.topics(pl.DataFrame({"text": ["Great!", "", None]}), by=by).is_empty()


def test_the_command_writes_mentions_that_point_into_their_texts(tmp_path):
    texts = pl.Series("text", ["Ünï 😀. " + text for text in REVIEWS["text"]])
    REVIEWS.with_columns(texts).write_csv(tmp_path / "in.csv")
    arguments = ["topics", tmp_path / "in.csv", "--by", "mention", "-o", tmp_path / "out.parquet"]
    assert CliRunner().invoke(app, [*map(str, arguments), "--keep", "text"]).exit_code == 0
    rows = pl.read_parquet(tmp_path / "out.parquet")
    assert rows.columns == ["id", "topic", "kind", "phrase", "start", "end", "weight", "text"]
    assert len(rows) >= len(REVIEWS)
    assert all(text[start:end] == phrase for *_, phrase, start, end, _, text in rows.rows())


def sums_of(said, ratings):
    rows = [(row, topic) for row, topics in enumerate(said) for topic in topics]
    mentions = pl.DataFrame(rows, {"row": pl.UInt32, "topic": pl.String}, orient="row")
    mentions = mentions.with_columns(
        kind=pl.lit("complaint", KIND),
        phrase="topic",
        own_first=0,
        own_count=1,
        said=0,
        near=pl.concat_list("topic"),
        start=0,
        end=1,
        lot=0,
        weight=1.0,
        fit=1.0,
    )
    return TopicSums.of(mentions, pl.DataFrame({"text": "a", "rating": ratings, "group": 0}))


@settings(max_examples=8)
@given(st.integers(0, 1000), st.integers(1, 39))
def test_shards_add_up_to_one_regression_on_all_the_topics(seed, cut):
    draw = random.Random(seed)
    said = [draw.choices("abc", k=draw.randrange(4)) for _ in range(40)]
    ratings = [5.0 - 2 * ("a" in own) - ("b" in own) - draw.random() for own in said]
    shards = sums_of(said[:cut], ratings[:cut]), sums_of(said[cut:], ratings[cut:])
    rows = by_topic(TopicSums.total(TopicSums.unpack(each.pack()) for each in shards))
    assert_frame_equal(in_order(rows), in_order(by_topic(sums_of(said, ratings))), abs_tol=2e-4)

    has = np.array([[topic in own for topic in "abc"] for own in said], float)
    centred = has - has.mean(axis=0)
    effects = np.linalg.solve(centred.T @ centred + np.eye(3), centred.T @ ratings)
    expected = (-effects).clip(0) * has.mean(axis=0)
    assert rows.sort("topic")["stars_at_stake"].to_list() == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("code", pack_codes())
def test_each_pack_lists_known_senses_and_shares_the_space_of_vectors(code):
    senses = listed_senses(code)
    assert {sense for own in senses.values() for sense in own} | {*DENIED.values()} == {*ROLES}
    word = next(word for word, own in senses.items() if own == ["battery"])
    battery, curtain, unknown = load_vectors("en").of(["battery", "curtain", "qqq"])
    [own] = load_vectors(code).of([word])
    assert own @ battery > 0.9 > 0.4 > own @ curtain
    assert not unknown.any()
