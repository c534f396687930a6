"""The verb as users call it, whatever the method."""

import random

import duckdb
import polars as pl
import pytest

import lexadapt
from lexadapt import InputError
from lexadapt.adapting import Settings, sample
from lexadapt.adapting.selection import parse_selection
from lexadapt.runtime.resources import DATA

SAMPLE = DATA / "sample" / "reviews.csv"


def assert_same(first, second):
    assert first.table.equals(second.table)
    assert first.calibration == second.calibration


def spanish(size):
    said = {"pos": "La habitación es muy bonita", "neg": "La habitación está muy sucia"}
    labels = ["pos", "neg"] * (size // 2)
    texts = [f"{said[label]} y estuvimos {days} días." for days, label in enumerate(labels)]
    return pl.DataFrame({"text": texts, "label": labels})


@pytest.mark.parametrize("select", [None, "iterative"])
def test_the_same_rows_in_any_order_or_split_give_the_same_lexicon(tmp_path, select):
    frame = pl.read_csv(SAMPLE)
    shuffled = frame.sample(fraction=1, shuffle=True, seed=1)
    for number, part in enumerate(shuffled.iter_slices(400)):
        part.write_parquet(tmp_path / f"{number}.parquet")
    assert_same(lexadapt.adapt(frame, select=select), lexadapt.adapt(tmp_path, select=select))


def test_past_the_sample_size_raw_and_tagged_reviews_agree(make_reviews, tmp_path, monkeypatch):
    monkeypatch.setattr(sample, "SAMPLE_SIZE", 80)
    frame = make_reviews(400, 100)
    lexadapt.tag(frame.reverse(), tmp_path / "tokens")
    lexicon = lexadapt.adapt(frame.to_arrow().to_reader())
    assert_same(lexicon, lexadapt.adapt(tmp_path / "tokens"))
    assert lexicon.table["df"].max() > 200


def test_each_language_with_enough_labels_gets_a_lexicon(make_reviews, caplog):
    english = make_reviews(15, 15)
    both = lexadapt.adapt(pl.concat([english, spanish(40)]))
    assert both.languages == ("es", "en")
    alone = lexadapt.adapt(pl.concat([english, spanish(6)]))
    assert_same(both.part("en"), alone)
    assert "No lexicon for es (6). Too few labels: 3 positive and 3 negative" in caplog.text


def test_a_few_strays_among_many_reviews_get_no_lexicon(make_reviews, caplog):
    assert lexadapt.adapt(pl.concat([make_reviews(1_500, 1_500), spanish(24)])).languages == ("en",)
    assert "12 negative distinct reviews in es. Adapting needs at least 50 of each" in caplog.text


def test_stray_languages_share_one_line(make_reviews, caplog):
    texts = ["Das Zimmer war sehr schmutzig und laut.", "Номер был очень грязный и шумный."]
    strays = pl.DataFrame({"text": texts, "label": "neg"})
    lexadapt.adapt(pl.concat([make_reviews(15, 15), strays]))
    (line,) = [each for each in caplog.messages if "No lexicon" in each]
    assert "de (1), ru (1)" in line


def test_text_that_is_not_in_a_language_teaches_it_nothing():
    said = {"pos": "bahut accha laga mera bhai hai", "neg": "bilkul bekar ghatiya kaam nahi se"}
    labels = ["pos", "neg"] * 50
    texts = [f"{said[label]} {number}" for number, label in enumerate(labels)]
    with pytest.raises(InputError, match="No review has a rating"):
        lexadapt.adapt(pl.DataFrame({"text": texts, "label": labels}), lang="it")


def test_with_no_ratings_words_are_learned_from_their_company(make_reviews):
    draw = random.Random(0)
    sides = [("Lovely garden.", "It has a fireplace."), ("Dirty room.", "It has a cellar.")]
    texts = [f"Day {n}. {' '.join(draw.choice(sides))}" for n in range(100)]
    table = lexadapt.adapt(pl.DataFrame({"text": texts}), lang="en").table
    learned = dict(table.filter(source="self-training")["term", "polarity"].rows())
    assert learned["fireplace"] > 0 > learned["cellar"]

    few = make_reviews(4, 4).with_columns(pl.col("text").str.replace_all("fireplace", "door"))
    mixed = lexadapt.adapt(pl.concat([few, pl.DataFrame({"text": texts})], how="diagonal"))
    assert mixed.table.filter(term="fireplace")["polarity"].item() > 0


def test_texts_that_all_complain_leave_the_base_as_it_is():
    tickets = pl.DataFrame({"text": [f"Order {n} arrived broken." for n in range(30)]})
    assert lexadapt.adapt(tickets, lang="en").table.equals(lexadapt.load_lexicon("general").table)


def test_a_base_file_keeps_a_language_that_has_no_reviews():
    base = lexadapt.load_lexicon("general")
    lexicon = lexadapt.adapt(spanish(40), base)
    assert lexicon.languages == ("en", "es")
    assert_same(lexicon.part("en"), base)


def test_a_language_with_no_pack_is_learned_from_its_ratings():
    said = {"pos": "Kamarnya bagus dan bersih", "neg": "Kamarnya kotor dan tidak bagus"}
    labels = ["pos", "neg"] * 50
    texts = [f"{said[label]}, nomor {number}" for number, label in enumerate(labels)]
    frame = pl.DataFrame({"text": texts, "label": labels})
    lexicon = lexadapt.adapt(frame)
    assert lexicon.languages == ("id",)
    scored = lexadapt.score(pl.Series(["bersih", "kotor"]), lexicon, lang="id")
    assert scored["sentiment"].to_list() == ["pos", "neg"]
    with pytest.raises(InputError, match="Adapting needs at least 50 of each"):
        lexadapt.adapt(frame.head(60), lang="id")


@pytest.mark.parametrize("method", ["fit", "shift"])
def test_three_stars_and_empty_texts_change_no_row(make_reviews, method):
    stars = pl.col("label").replace_strict({"pos": 5, "neg": 1})
    frame = make_reviews(30, 30).select("text", rating=stars)
    more = pl.DataFrame({"text": ["It has a cellar.", None, " "] * 9, "rating": [3, 5, 5] * 9})
    plain, padded = (
        lexadapt.adapt(each, method=method) for each in (frame, pl.concat([frame, more]))
    )
    assert plain.table.equals(padded.table)


def test_adapting_helps_on_the_sample():
    reviews = pl.read_csv(SAMPLE)
    lexicon, unseen = lexadapt.adapt(reviews.gather_every(2)), reviews.gather_every(2, 1)
    before, after = (lexadapt.evaluate(unseen, each)["accuracy"] for each in ("general", lexicon))
    assert after > before + 0.04  # Many of its reviews hold only cues, which give no verdict.


@pytest.mark.parametrize(
    ("positive", "negative", "message"),
    [
        (40, 0, "one class: every labelled review in en is positive"),
        (40, 9, "40 positive and 9 neg"),
    ],
)
def test_too_few_labels_get_a_message(make_reviews, positive, negative, message):
    with pytest.raises(InputError, match=message):
        lexadapt.adapt(make_reviews(positive, negative))


@pytest.mark.parametrize(
    ("method", "texts", "message"),
    [
        ("fit", [], "No review has a rating"),
        ("fit", ["It was good."], "Too few reviews: 1 distinct"),
        ("flip", [], "No review has a rating"),
        ("flip", ["It was good."], "No review has a rating"),
    ],
)
def test_no_labels_get_a_message(method, texts, message):
    with pytest.raises(InputError, match=message):
        lexadapt.adapt(pl.DataFrame({"text": pl.Series(texts, dtype=pl.String)}), method=method)


@pytest.mark.parametrize("select", [None, "top:10", "iterative"])
def test_the_fewest_labels_and_no_repeated_word_still_give_a_lexicon(select):
    texts = [f"zq{a}{b}" for a in "abcde" for b in "fghj"]
    frame = pl.DataFrame({"text": texts, "label": ["pos", "neg"] * 10})
    lexicon = lexadapt.adapt(frame, select=select, lang="en")
    assert lexadapt.explain("It was superb.", lexicon)["contribution"].sum() > 0


def test_a_selection_alone_means_delta_score():
    assert (Settings().method, Settings().select) == ("fit", None)
    assert Settings(select="top:10").method == "delta-score"
    assert Settings(method="Flip").select == "threshold:5"
    with pytest.raises(InputError, match="takes no --select"):
        Settings(method="fit", select="top:10")
    with pytest.raises(InputError, match="has no --half-life"):
        Settings(method="flip", half_life="1y")
    with pytest.raises(InputError, match="Unknown method 'best'"):
        Settings(method="best")


def test_selections_as_people_type_them():
    assert parse_selection("Top: 10%") == parse_selection("top:10")
    assert parse_selection("threshold:5") == parse_selection("threshold:+5,-5")
    assert parse_selection("middle:2,-1 + iterative") == parse_selection("iterative+middle:-1,2")


@pytest.mark.parametrize(
    "select", ["top", "top:0", "top:101", "threshold:-5", "threshold:2,5", "top:5+top:9", "all"]
)
def test_a_bad_selection_is_refused(select):
    with pytest.raises(InputError, match="Cannot read --select"):
        Settings(select=select)


def test_the_command_writes_a_file_that_plain_duckdb_reads(cli, tmp_path):
    (output := tmp_path / "hotels.parquet").write_text("older")
    result = cli("adapt", SAMPLE, "-o", output)
    assert (result.returncode, result.stdout) == (0, "")
    assert duckdb.read_parquet(str(output)).pl().equals(lexadapt.adapt(SAMPLE).table)


def test_the_command_overwrites_no_input(cli, tmp_path):
    pl.read_csv(SAMPLE).write_parquet(reviews := tmp_path / "reviews.parquet")
    lexadapt.load_lexicon("general").write(base := tmp_path / "base.parquet")
    for output in (reviews, base):
        content = output.read_bytes()
        result = cli("adapt", reviews, "--base", base, "-o", output)
        assert (result.returncode, output.read_bytes()) == (2, content)
        assert "also an input" in result.stderr
