import gc
import logging
import subprocess
import sys
import weakref
from dataclasses import replace

import duckdb
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

import lexadapt
from lexadapt.lexicon.calibration import Calibration
from lexadapt.pipeline import scoring
from lexadapt.text.tagging import cache

TEXTS = [
    "The staff were wonderful. The bed wasn't comfortable!",
    None,
    "La habitación estaba muy sucia y el personal fue grosero.",
    "",
    "De kamer was erg vies en het personeel is niet aardig.",
    "We took the train to the station.",
    "Horrible",
    "A lovely room with a great view",
]
FRAME = pl.DataFrame({"id": [*"abcdefgh"], "text": TEXTS, "rating": [2, 5, 1, 3, 1, 4, 1, 5]})


def test_every_row_is_kept_in_order_and_scored_in_its_language():
    scored = lexadapt.score(FRAME)
    assert scored.columns == [
        "id",
        "score",
        "sentiment",
        "probability",
        "matches",
        "language",
        "stars",
    ]
    assert scored["id"].to_list() == [*"abcdefgh"]
    assert scored["sentiment"].to_list()[1:] == [None, "neg", None, None, None, "neg", "pos"]
    assert scored["probability"].is_null().equals(scored["sentiment"].is_null())
    assert scored["language"].to_list()[:6] == ["en", None, "es", None, None, "en"]
    assert scored["score"].to_list()[3:6] == [None, None, 0]
    assert scored["stars"].is_null().equals(scored["score"].is_null())
    assert ((scored["probability"] > 0.5) == (scored["score"] > 0)).all()


def test_reviews_in_a_language_with_no_lexicon_are_counted(caplog):
    with caplog.at_level(logging.WARNING):
        lexadapt.score(FRAME)
    assert "No score for 1 review in" in caplog.text


def test_a_dumps_own_language_column_is_trusted():
    reviews = pl.DataFrame({"text": ["Horrible"] * 3, "language": ["es", "en", "nl"]})
    scored = lexadapt.score(reviews)
    assert scored["language"].to_list() == ["es", "en", "nl"]
    assert scored["score"].is_null().to_list() == [False, False, True]


def test_a_pandas_result_lines_up_with_a_filtered_frame():
    frame = FRAME.to_pandas().query("rating > 1")
    scored = lexadapt.score(frame, as_pandas=True)
    assert frame.assign(id_again=scored["id"])["id_again"].tolist() == frame["id"].tolist()
    assert lexadapt.explain("Lovely", as_pandas=True)["term"].tolist() == ["lovely"]


def test_rows_by_term_are_those_of_explain_and_add_up_to_the_score():
    rows = lexadapt.score(FRAME, by="term")
    assert_frame_equal(rows.filter(id="a").drop("id"), lexadapt.explain(TEXTS[0]))
    sums = rows.group_by("id").agg(pl.sum("contribution")).join(lexadapt.score(FRAME), on="id")
    assert sums["contribution"].to_list() == pytest.approx(sums["score"].to_list())


def test_a_match_has_its_place_in_the_text_as_typed():
    text = "😀 Caf&eacute;: <b>GOOOOD</b>, but a rip-off"
    spans = lexadapt.explain(text, lang="en").select("start", "end").rows()
    assert [text[start:end] for start, end in spans] == ["😀", "GOOOOD", "rip-off"]


def test_explain_given_a_frame_says_what_to_use():
    with pytest.raises(lexadapt.InputError, match='by="term"'):
        lexadapt.explain(FRAME)


@pytest.mark.parametrize(
    "convert",
    [
        pl.DataFrame.lazy,
        pl.DataFrame.to_pandas,
        pl.DataFrame.to_arrow,
        lambda frame: duckdb.from_arrow(frame.to_arrow()),
    ],
)
def test_other_frames_give_the_same_scores(convert):
    assert_frame_equal(lexadapt.score(convert(FRAME)), lexadapt.score(FRAME))


def test_no_rows_give_no_rows():
    assert_frame_equal(lexadapt.score(FRAME.clear()), lexadapt.score(FRAME).clear())
    assert lexadapt.score(FRAME.clear(), by="sentence").is_empty()


@given(st.lists(st.sampled_from([*TEXTS, 'not "', "very", "good?"]) | st.text(), min_size=1))
def test_a_score_does_not_depend_on_the_batch(reviews):
    together = lexadapt.score(pl.Series(reviews, dtype=pl.String))
    alone = [lexadapt.score(pl.Series([text], dtype=pl.String)) for text in reviews]
    assert together.drop("id").equals(pl.concat(alone).drop("id"))


def test_a_text_that_was_set_to_null_is_empty():
    texts = pl.Series(["A wonderful and very lovely room", "It is awful"])
    assert lexadapt.score(texts.set(pl.Series([True, False]), None))["matches"].to_list() == [0, 1]


def test_small_chunks_and_a_forgotten_vocabulary_change_nothing(monkeypatch):
    expected = lexadapt.score(FRAME)
    monkeypatch.setitem(scoring._CHUNK_BYTES, "review", 40)
    monkeypatch.setattr(cache, "_MOST_BYTES", 5_000)
    assert_frame_equal(lexadapt.score(FRAME), expected)


def test_a_forgotten_vocabulary_is_freed_without_a_search_for_cycles(monkeypatch):
    lexadapt.score(FRAME, by="term")
    tagger = weakref.ref(cache.current_cache().tagger("en"))
    vocabulary = weakref.ref(cache.current_cache().vocabulary("en"))
    monkeypatch.setattr(cache, "_MOST_BYTES", 0)
    gc.collect()
    gc.disable()
    try:
        cache.current_cache()
        assert tagger() is vocabulary() is None
    finally:
        gc.enable()


def test_a_row_for_each_sentence():
    scored = lexadapt.score(FRAME.head(3), by="sentence", keep="rating")
    assert scored.select("id", "sentence", "sentiment", "rating").rows() == [
        ("a", 0, "pos", 2),
        ("a", 1, "neg", 2),
        ("b", 0, None, 5),
        ("c", 0, "neg", 1),
    ]
    assert scored["sentence_text"][1] == "The bed was n't comfortable !"


def test_a_kept_column_does_not_replace_a_result():
    scored = lexadapt.score(FRAME.rename({"rating": "score"}), keep=["score", "text"])
    assert scored["input_score"].equals(FRAME["rating"])
    assert scored["score"].equals(lexadapt.score(FRAME)["score"])
    assert scored["text"].to_list() == TEXTS


def test_the_neutral_band_lies_around_zero_whatever_the_prior():
    table = pl.DataFrame({"term": ["fine", "superb"], "pos": "any", "polarity": [0.2, 5]})
    lexicon = lexadapt.Lexicon(table, calibration=Calibration(1, star_cuts=(-4, -3, -2, 0)))
    scored = lexadapt.score(
        pl.Series(["It is fine", "It is superb", "It is"]), lexicon, neutral=0.1
    )
    assert scored["sentiment"].to_list() == ["neutral", "pos", None]


def test_evaluate_counts_a_null_as_a_miss():
    texts = ["It is great", "It is great", "It is awful", "It is", "It is awful", "It is great"]
    report = lexadapt.evaluate(pl.DataFrame({"text": texts, "rating": [5, 4, 5, 4, 1, 3]}))
    stars = lexadapt.score(pl.Series(texts))["stars"]
    assert report == {
        "stars_error": pytest.approx((stars - pl.Series([5, 4, 5, 4, 1, 3])).abs().mean()),
        "stars_rmse": pytest.approx(((stars - pl.Series([5, 4, 5, 4, 1, 3])) ** 2).mean() ** 0.5),
        "reviews": 6,
        "labelled": 5,
        "other_language": 0,
        "accuracy": 3 / 5,
        "balanced_accuracy": 3 / 4,
        "coverage": 4 / 5,
        "precision": {"pos": 1, "neg": 1 / 2},
        "recall": {"pos": 1 / 2, "neg": 1},
        "confusion": {
            "pos": {"pos": 2, "neg": 1, "none": 1},
            "neg": {"pos": 0, "neg": 1, "none": 0},
        },
    }


def test_a_lexicon_file_carries_all_its_settings(tmp_path):
    lexicon = replace(lexadapt.load_lexicon("general", "es"), rules={"negative_weight": 3})
    lexicon.write(tmp_path / "lexicon.parquet")
    from_file = lexadapt.score(FRAME, tmp_path / "lexicon.parquet")
    assert_frame_equal(from_file, lexadapt.score(FRAME, lexicon))
    assert from_file["score"][2] == pytest.approx(2 * lexadapt.score(FRAME)["score"][2])


def test_the_polars_expression_matches_score():
    for frame in (FRAME, FRAME.lazy()):
        scored = frame.with_columns(lexadapt.sentiment("text")).lazy().collect()
        assert_frame_equal(scored["sentiment"].struct.unnest(), lexadapt.score(FRAME).drop("id"))


def test_the_polars_expression_may_be_the_first_to_load_each_pack():
    """A frame of many chunks once waited for ever, in a process that had scored nothing yet."""
    program = f"""
import polars as pl, lexadapt
frame = pl.concat([pl.DataFrame({{"text": {TEXTS!a}}})] * 40, rechunk=False)
for lexicon in ("general", "sentiwordnet"):
    scores = frame.select(lexadapt.sentiment("text", lexicon).struct.field("score"))
    assert scores["score"].equals(lexadapt.score(frame, lexicon)["score"])
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=180)


def test_the_duckdb_function_matches_score():
    with duckdb.connect() as connection:
        lexadapt.register_duckdb(connection, "sentiwordnet")
        lexadapt.register_duckdb(connection)  # As when a notebook's cell is run again.
        connection.register("reviews", pl.concat([FRAME] * 600))
        scored = connection.sql("select unnest(sentiment(text)) from reviews").pl()
    assert_frame_equal(scored, pl.concat([lexadapt.score(FRAME).drop("id")] * 600))


@pytest.fixture
def tagged(tmp_path):
    lexadapt.tag(FRAME, tmp_path / "tagged")
    return tmp_path / "tagged"


def test_tokens_are_plain_parquet(tagged):
    tokens = duckdb.read_parquet(str(tagged / "*.parquet")).pl()
    assert tokens.columns == ["review", "sentence", "position", "form", "lemma", "tag", "mood"]
    assert tokens["review"].unique(maintain_order=True).to_list() == [*"acfgh"]
    assert tokens.row(7)[:6] == ("a", 1, 7, "was", "be", "AUX")
    assert tokens.filter(form="sucia").row(0) == ("c", 0, 4, "sucia", "sucio", "ADJ", None)


@pytest.mark.parametrize("language", [None, "en", "es"])
@pytest.mark.parametrize("by", ["review", "sentence"])
def test_a_tagged_folder_scores_as_its_source_does(tagged, language, by):
    lexicon = lexadapt.load_lexicon("general", language) if language else "general"
    assert_frame_equal(
        lexadapt.score(tagged, lexicon, by=by), lexadapt.score(FRAME, lexicon, by=by)
    )
    assert lexadapt.evaluate(tagged, lexicon) == lexadapt.evaluate(FRAME, lexicon)


def test_tag_replaces_its_own_output_and_nothing_else(tagged):
    lexadapt.tag(FRAME.head(2), tagged)
    assert len(lexadapt.score(tagged)) == 2
    (tagged / "notes.txt").write_text("mine")
    with pytest.raises(lexadapt.InputError, match="holds something else"):
        lexadapt.tag(FRAME, tagged)
    assert [path.name for path in tagged.parent.iterdir()] == ["tagged"]


def test_a_negator_is_a_row_only_where_it_counts_by_itself():
    assert lexadapt.explain("It was not nice.")["term"].to_list() == ["nice"]
