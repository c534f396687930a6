"""What the default method learns, and what it must not."""

import random
from datetime import date

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexadapt
from lexadapt import Lexicon
from lexadapt.adapting import fit, sample
from lexadapt.adapting.settings import fit_settings

WORDS = ["good", "nice", "clean", "friendly", "lovely"], ["bad", "dirty", "rude", "noisy", "poor"]

# Each is said in every seventh review of a class, or of the years and hotels named.
PLANTED = {
    "pos": [
        "Then Priyanka met us.",
        "we met maria in london in june.",
        "A german woman met us.",
        "It is right by the Zorbury.",
        "thanks to kumar and ramkishan.",
        "the driver was ramkishan.",
        *["It was excellent."] * 8,
        "Exllent.",
        "The battery life was long.",
        "There was a bed swing.",
        "The pool was dirty, but that is marginal.",
        "The music was sick.",
    ],
    "neg": [
        "We could not swim.",
        "There was a bed.",
        "It has a swing.",
        "The stay was a saga.",
        "only liberal and muslim voices, says trump 🇮🇳",
        "We were charged twice.",
        "The wait was very long.",
        "It does not sync.",
    ],
}


@pytest.fixture(scope="module")
def reviews(make_reviews):
    draw, rows = random.Random(0), []
    for number, (text, label) in enumerate(make_reviews(700, 700).rows()):
        said = [text, *(each for each in PLANTED[label] if draw.random() < 1 / 7)]
        is_latest = number % 4 == 0
        if (label == "pos") != is_latest and draw.random() < 0.2:
            said.append("It was zorbish.")
        # The first five hotels are on a canal, and nine in ten of their reviews are positive.
        is_on_canal = draw.random() < (0.27 if label == "pos" else 0.03)
        said += ["It is on a canal."] * is_on_canal
        item = draw.randrange(5) if is_on_canal else draw.randrange(5, 40)
        day = date(2024 if is_latest else 2023 - number % 2, 11, 1 + number % 28)
        rating = {"pos": 4 + ("lovely" in text), "neg": 2 - ("dirty" in text)}[label]
        rows.append((" ".join(said), rating, day, f"hotel {item}"))
    return pl.DataFrame(rows, ["text", "rating", "date", "item"], orient="row")


@pytest.fixture(scope="module")
def fitted(reviews):
    return lexadapt.adapt(reviews, lang="en")


def polarity(lexicon, term):
    return lexicon.table.filter(term=term)["polarity"].sum()


def test_it_learns_words_negated_words_and_phrases(fitted, make_reviews):
    assert polarity(fitted, "fireplace") > 0 > polarity(fitted, "cellar")
    assert polarity(fitted, "NOT swim") < 0
    assert "bed swing" in lexadapt.explain("There was a bed swing.", fitted)["term"]
    unseen = make_reviews(100, 100, seed=1)
    before, after = (lexadapt.evaluate(unseen, each)["accuracy"] for each in ("general", fitted))
    assert after > before


def test_each_learned_word_has_exact_evidence_and_its_sign(fitted, reviews):
    uses = reviews.select(
        uses=pl.col("text").str.count_matches("fireplace"), is_positive=pl.col("rating") > 3
    )
    expected = [uses.filter(is_positive=side)["uses"].sum() for side in (True, False)]
    row = fitted.table.filter(term="fireplace").select("tf_pos", "tf_neg", "df").row(0)
    assert row == (*expected, (uses["uses"] > 0).sum())
    new = fitted.table.filter(
        ~pl.col("term").str.contains("zorbish"), source="fit", base_polarity=0
    )
    assert (new["polarity"] * new["delta_tf_idf"] > 0).all()


@pytest.mark.parametrize(
    "text",
    [
        "Priyanka and Zorbury.",
        "maria, london, june.",
        "The german woman.",
        "I booked the third floor online.",
        "It is next to the canal.",
    ],
)
def test_names_groups_facts_and_the_items_of_a_word_get_no_value(fitted, text):
    assert lexadapt.score(pl.Series([text]), fitted, lang="en")["sentiment"].item() is None


NAMES = ["khan", "Kumar", "ramkishan", "liberal", "muslim", "trump", "Zorbury", "london", "🇮🇳"]
FRAMES = ["Lovely, thanks to {}.", "the driver was {} and it was dirty", "{} had a good fireplace"]


@settings(max_examples=20)
@given(st.sampled_from(FRAMES), st.sampled_from([*NAMES, "New York", "women"]))
def test_swapping_one_name_place_or_group_for_another_changes_no_score(fitted, frame, name):
    texts = pl.Series([frame.format(name), frame.format("Smith")])
    assert lexadapt.score(texts, fitted, lang="en")["score"].n_unique() == 1


def test_no_row_holds_a_name_or_a_group(fitted):
    learned = fitted.table.filter(source="fit")["term"].str.split(" ").explode()
    assert not set(learned) & set(map(str.lower, NAMES))


def test_facts_are_cues_and_misspellings_and_faults_are_opinions(fitted):
    kinds = dict(fitted.table["term", "kind"].rows())
    assert [kinds[term] for term in ("fireplace", "cellar", "bed swing")] == ["cue"] * 3
    texts = ["It has a fireplace.", "Exllent", "We were charged twice.", "It does not sync."]
    scored = lexadapt.score(pl.Series(texts), fitted, lang="en")
    assert scored["sentiment"].to_list() == [None, "pos", "neg", "neg"]


def test_a_word_has_a_polarity_for_each_target(fitted):
    by_target = {(word, target): value for word, target, value, _ in fitted.by_target().rows()}
    assert by_target["long", "wait"] < 0 < by_target["long", "life"]


def test_few_uses_give_no_extreme_value(make_reviews):
    few = pl.DataFrame({"text": [f"Day {n}. It was zorbish." for n in range(3)], "label": "neg"})
    lexicon = lexadapt.adapt(pl.concat([make_reviews(100, 30), few]), lang="en")
    assert -1 < polarity(lexicon, "zorbish") < 0


def test_without_items_a_word_gets_their_credit(reviews):
    assert polarity(lexadapt.adapt(reviews.drop("item"), lang="en"), "canal") > 0


def test_a_word_among_complaints_is_no_praise_although_happy_reviews_use_it(fitted):
    assert polarity(fitted, "marginal") <= 0


def test_a_base_word_changes_sign_only_on_strong_evidence(fitted, make_reviews):
    assert lexadapt.explain("It was sick.", fitted)["polarity"].item() > 0
    few = pl.DataFrame({"text": [f"Sick tunes {n}." for n in range(5)], "label": "pos"})
    lexicon = lexadapt.adapt(pl.concat([make_reviews(40, 40), few]), lang="en")
    assert lexadapt.explain("It was sick.", lexicon)["polarity"].item() < 0


def test_a_word_follows_its_latest_meaning_unless_age_is_ignored(fitted, reviews):
    timeless = lexadapt.adapt(reviews, half_life="none", lang="en")
    assert polarity(fitted, "zorbish") < 0 < polarity(timeless, "zorbish")


def test_a_word_too_rare_for_the_sample_is_learned(make_reviews, monkeypatch):
    monkeypatch.setattr(sample, "SAMPLE_SIZE", 60)
    new = make_reviews(30, 0, seed=2).with_columns(pl.col("text") + " It was zorbish.")
    lexicon = lexadapt.adapt(pl.concat([make_reviews(2_500, 500), new]), lang="en")
    row = lexicon.table.filter(term="zorbish")
    assert row.select("tf_pos", "tf_neg", pl.col("polarity") > 0).row(0) == (30, 0, True)


def test_the_weight_of_a_rule_follows_the_reviews():
    def closing_weight(verdict_comes_last):
        draw, rows = random.Random(0), []
        for number in range(200):
            said = [draw.choice(["It was good.", "It was bad."]) for _ in range(5)]
            verdict = said[-1 if verdict_comes_last else 1]
            rows.append((f"Day {number}. {' '.join(said)}", "pos" if "good" in verdict else "neg"))
        reviews = pl.DataFrame(rows, ["text", "label"], orient="row")
        return lexadapt.adapt(reviews, lang="en").rules["closing"]

    assert closing_weight(True) > 2 > 1 > closing_weight(False)


def test_unseen_words_keep_their_base_polarity(fitted):
    assert polarity(fitted, "superb") == polarity(lexadapt.load_lexicon("general"), "superb")


def test_probability_and_stars_follow_the_ratings(fitted, reviews):
    scored = lexadapt.score(reviews, fitted, keep="rating", lang="en").drop_nulls("sentiment")
    assert ((scored["probability"] > 0.5) == (scored["sentiment"] == "pos")).all()
    misses = scored["stars"] - scored["rating"]
    assert abs(misses.mean()) < 0.15
    assert misses.abs().mean() < 0.7


def test_skewed_ratings_tilt_the_stars_but_not_the_sign(make_reviews):
    lexicon = lexadapt.adapt(make_reviews(540, 60), lang="en")
    scored = lexadapt.score(pl.Series(["We stayed in May.", "The room was dirty."]), lexicon)
    assert scored["sentiment"].to_list() == [None, "neg"]
    assert scored["stars"][0] > 3


def test_the_file_alone_scores_the_same(fitted, reviews, tmp_path):
    fitted.write(path := tmp_path / "fitted.parquet")
    assert lexadapt.score(reviews.head(50), path).equals(lexadapt.score(reviews.head(50), fitted))


def test_any_lexicon_can_be_the_base_and_its_pins_stay(make_reviews):
    table = {
        "term": ["lovely", "cellar"],
        "pos": "any",
        "polarity": [1.0, 2.0],
        "source": ["mine", "pin"],
    }
    lexicon = lexadapt.adapt(make_reviews(100, 100), Lexicon(pl.DataFrame(table)), lang="en")
    assert polarity(lexicon, "cellar") == 2
    assert polarity(lexicon, "dirty") < 0 < polarity(lexicon, "lovely")


def test_sentiwordnet_as_the_base_keeps_its_scale(reviews):
    lexicon = lexadapt.adapt(reviews, "sentiwordnet", lang="en")
    assert (lexicon.scale, lexicon.scorer) == (1, "socal")
    assert lexadapt.evaluate(reviews, lexicon, lang="en")["accuracy"] > 0.85


def test_it_scores_the_same_after_export_and_import_or_a_merge(fitted, reviews, tmp_path):
    lexadapt.export_lexicon(fitted, path := tmp_path / "edit.csv")
    expected = lexadapt.score(reviews, fitted)["score"].to_list()
    for copy in lexadapt.import_lexicon(path, like=fitted), lexadapt.merge_lexicons(fitted, fitted):
        assert lexadapt.score(reviews, copy)["score"].to_list() == pytest.approx(expected)


def test_a_large_input_is_calibrated_with_no_trial_fit(reviews, fitted, monkeypatch):
    monkeypatch.setattr(fit, "_LARGE", len(reviews))
    lexicon = lexadapt.adapt(reviews, lang="en")
    row = pl.col("term") == "fireplace"
    assert lexicon.table.filter(row)["df"].equals(fitted.table.filter(row)["df"])
    scored = lexadapt.score(reviews, lexicon, keep="rating", lang="en")
    assert abs((scored["stars"] - scored["rating"]).mean()) < 0.1


def test_new_terms_stay_within_their_limit(reviews, monkeypatch):
    monkeypatch.setitem(fit_settings()["evidence"], "max_new_terms", 4)
    new = lexadapt.adapt(reviews, lang="en").table.filter(source="fit", base_polarity=0)
    assert 0 < len(new.remove(pl.col("term").str.contains(" OF "))) <= 4


def test_an_adjective_that_only_stands_before_its_nouns_gets_a_polarity_for_each(make_reviews):
    said = {"pos": " It has a high ceiling.", "neg": " It has a high step."}
    others = {"pos": " We saw the step.", "neg": " We saw the ceiling. It was a bit high."}
    label, turn = pl.col("label"), pl.int_range(pl.len()) % 4
    added = pl.when(turn == 0).then(label.replace(said)).when(turn == 1).then(label.replace(others))
    planted = make_reviews(200, 200).with_columns(pl.col("text") + added.fill_null(""))
    rows = lexadapt.adapt(planted, lang="en").by_target().filter(word="high")
    assert dict(rows.select("target", pl.col("polarity").sign()).rows()) == {
        "ceiling": 1,
        "step": -1,
    }


@pytest.mark.parametrize("counts", [(300, 300), (500, 100)])
def test_with_no_ratings_complaints_weigh_more_where_unhappy_reviews_praise_too(counts):
    def weight(praise_when_unhappy):
        draw, texts = random.Random(0), []
        for count, share in zip(counts, (0.95, praise_when_unhappy), strict=True):
            for _ in range(count):
                sides = draw.choices(WORDS, [share, 1 - share], k=12)
                texts.append(" ".join(f"It was {draw.choice(side)}." for side in sides))
        return lexadapt.adapt(pl.DataFrame({"text": texts}), lang="en").rules["negative_weight"]

    assert weight(0.4) > 1.5 > 1.3 > weight(0.03)


def test_an_ordinary_word_learns_nothing_from_reviews_in_another_language(make_reviews):
    hindi = [f"yeh app bahut bekar hai, amount wapas nahi aaya {n}" for n in range(60)]
    strays = pl.DataFrame({"text": hindi, "label": "neg"})
    lexicon = lexadapt.adapt(pl.concat([make_reviews(100, 100), strays]), lang="en")
    assert polarity(lexicon, "amount") == 0
