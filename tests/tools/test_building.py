import json
import shutil

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexadapt
from lexadapt import InputError, Lexicon

COLUMNS = ["term", "pos", "polarity"]


def lexicon(*rows, **settings):
    schema = {"term": pl.String, "pos": pl.String, "polarity": pl.Float64}
    return Lexicon(pl.DataFrame(list(rows), schema, orient="row"), **settings)


def values(built):
    assert not built.table.select("term", "pos").is_duplicated().any()
    return {(term, pos): value for term, pos, value in built.table.select(COLUMNS).rows()}


ENGLISH = lexicon(
    ("good", "adj", 3),
    ("nice", "adj", 2),
    ("complain", "verb", -2),
    ("love", "noun", 4),
    (":)", "any", 2),
)


@pytest.mark.parametrize(
    "content",
    [
        "good\tbueno\nnice\tbueno, majo (colloquial)\ncomplain\tquejarse\nlove\tamor\n",
        "Español;English\nBueno;Good\nbueno;nice\nmajo;nice\nquejarse;complain\namor;love\n",
        "en,pos,es\ngood,adj,bueno\ngood,n,bien\nnice,JJ,bueno/majo\ncomplain,v,quejarse\n"
        "love,noun,amor\nlove,verb,amar\n",
    ],
)
def test_a_word_list_keeps_class_and_value_and_averages_collisions(tmp_path, content):
    (tmp_path / "words.csv").write_text(content, encoding="utf-8")
    spanish = lexadapt.translate_lexicon(ENGLISH, "es", words=tmp_path / "words.csv")
    assert values(spanish) == {
        ("bueno", "adj"): 2.5,
        ("majo", "adj"): 2,
        ("quejar", "verb"): -2,
        ("amor", "noun"): 4,
        (":)", "any"): 2,
    }
    assert lexadapt.explain("Todos se quejaron", spanish)["polarity"].to_list() == [-2]
    with pytest.raises(InputError, match="already for en"):
        lexadapt.translate_lexicon(ENGLISH, "eng", words=tmp_path / "words.csv")


def test_a_list_of_values_is_not_a_list_of_translations(tmp_path):
    (tmp_path / "words.csv").write_text("good,3\n")
    with pytest.raises(InputError, match="No term of the lexicon has a translation"):
        lexadapt.translate_lexicon(ENGLISH, "es", words=tmp_path / "words.csv")


def test_wordnets_join_any_two_languages_by_synset(tmp_path):
    (tmp_path / "ita.tab").write_text(
        "# A made-up wordnet\tita\n00000001-a\tita:lemma\tbuono\n00000001-a\tita:def\t0\tx\n"
        "00000002-n\tita:lemma\tbuono\n"
    )
    (tmp_path / "fra.tab").write_text(
        "00000001-s\tlemma\tbon\n00000002-n\tlemma\tcoupon\n"
        + "".join(f"0000000{number}-a\tlemma\tgrand\n" for number in (1, 3, 4))
    )
    italian = lexicon(("buono", "adj", 0.6), language="it", scale=1.0)
    wordnets = [tmp_path / "ita.tab", tmp_path / "fra.tab"]
    french = lexadapt.translate_lexicon(italian, "fr", wordnets=wordnets)
    assert (values(french), french.language, french.scale) == ({("bon", "adj"): 0.6}, "fr", 1)

    (tmp_path / "index.adj").write_text("  1 A licence\ngood a 1 1 & 1 0 00000001\n")
    french = lexadapt.translate_lexicon(ENGLISH, "fr", wordnets=[tmp_path, wordnets[1]])
    assert values(french)["bon", "adj"] == 3


@pytest.mark.skipif(not shutil.which("apertium"), reason="needs Apertium")
def test_apertium_translates_a_word_in_its_own_class():
    english = lexicon(("love", "noun", 4), ("love", "verb", 3), ("zzyzx", "adj", 1))
    spanish = values(lexadapt.translate_lexicon(english, "es"))
    assert spanish["amor", "noun"] == 4
    assert {(term[-1], value) for (term, pos), value in spanish.items() if pos != "noun"} == {
        ("r", 3)
    }


def test_merge_rescales_the_other_side_and_lets_no_row_hide_a_preferred_one():
    small = lexicon(("cheap", "any", 0.5), ("café", "noun", 0.0), scale=1.0, scorer="average")
    large = lexicon(("cheap", "adj", -2), ("cafe", "noun", 1), ("awful", "adj", -5))
    merged = lexadapt.merge_lexicons(small, large)
    assert values(merged) == {("cheap", "any"): 0.5, ("café", "noun"): 0, ("awful", "adj"): -1}
    assert (merged.scale, merged.scorer) == (1, "average")
    merged = lexadapt.merge_lexicons(small, large, prefer="second")
    assert values(merged) == values(large) | {("cheap", "any"): 2.5}


def test_a_built_in_name_follows_the_other_side_and_two_languages_merge_but_do_not_compare():
    spanish = lexicon(("chachi", "adj", 3), language="es")
    assert ("bueno", "adj") in values(lexadapt.merge_lexicons(spanish, "general"))
    assert lexadapt.merge_lexicons(spanish, ENGLISH).languages == ("es", "en")
    with pytest.raises(InputError, match="different languages"):
        lexadapt.compare_lexicons(spanish, ENGLISH)


def test_compare_by_word_class_on_the_first_scale():
    other = lexicon(("good", "any", 0.4), ("nice", "adj", 0.8), ("odd", "adj", -0.2), scale=1.0)
    by_class = lexadapt.compare_lexicons(ENGLISH, other).rows_by_key("pos", unique=True)
    # The differences are 3 - 2 and 2 - 4.
    assert by_class["adj"] == pytest.approx((2, 3, 2, 2 / 3, 1, -0.5, 2.25))
    assert by_class["verb"] == (1, 0, 0, 0, None, None, None)
    assert by_class["all"][:4] == (5, 3, 2, 0.4)


ENTRIES = st.dictionaries(
    st.tuples(st.sampled_from("abcd"), st.sampled_from(["adj", "noun", "any"])),
    st.integers(-5, 5).filter(bool),
    min_size=1,
).map(lambda entries: lexicon(*((*key, value) for key, value in entries.items())))


@given(ENTRIES, ENTRIES)
def test_a_merge_keeps_the_preferred_side_and_every_term(first, second):
    merged = values(lexadapt.merge_lexicons(first, second))
    assert values(first).items() <= merged.items() <= (values(second) | values(first)).items()
    assert {term for term, _ in merged} == {term for term, _ in values(first) | values(second)}
    assert lexadapt.compare_lexicons(first, first).row(-1)[4:] == (1, 1, 0, 0)


REVIEWS = pl.DataFrame(
    {
        "text": [
            "The rooms were very good, and the room had a balcony.",
            "We liked the room and the balcony in Paris.",
            "La habitación era muy buena y tenía un balcón.",
            None,
        ]
    }
)


def test_candidates_are_unrated_lemmas_of_one_language_by_frequency():
    assert lexadapt.find_candidates(REVIEWS, top=2).rows() == [
        ("room", "noun", None, 3, 2),
        ("balcony", "noun", None, 2, 2),
    ]
    everything = set(lexadapt.find_candidates(REVIEWS, None)["term"])
    assert "good" in everything - set(lexadapt.find_candidates(REVIEWS)["term"])
    assert not everything & {"very", "paris", "the", "habitación"}
    assert "habitación" in lexadapt.find_candidates(REVIEWS, lang="es")["term"]


def test_candidates_in_a_language_without_a_tagger_are_plain_words():
    reviews = pl.DataFrame({"text": ["Kamer vies, erg vies.", "Goed bed"]})
    sheet = lexadapt.find_candidates(reviews, lexicon(("goed", "any", 3), language="nl"))
    assert sheet.row(0) == ("vies", "any", None, 2, 1)
    assert set(sheet["term"]) == {"vies", "kamer", "erg", "bed"}


def test_the_commands_from_candidates_to_a_merged_lexicon(tmp_path, cli):
    def run(*arguments, code=0):
        done = cli("lexicon", *arguments, cwd=tmp_path)
        assert done.returncode == code, done.stderr
        return done.stdout

    REVIEWS.write_parquet(tmp_path / "reviews.parquet")
    sheet = run("candidates", "reviews.parquet")
    (tmp_path / "rated.csv").write_text(sheet.replace("balcony,noun,,", "balcony,noun,2,"))
    run("import", "rated.csv", "--lang", "en", "-o", "rated.csv", code=2)
    run("import", "rated.csv", "--lang", "en", "-o", "mine.parquet")
    run("merge", "mine.parquet", "general", "-o", "merged.parquet")
    assert "\nbalcony,noun,2.0,rated.csv,en\n" in run("export", "merged.parquet")
    total = json.loads(run("compare", "merged.parquet", "general", "--json"))[-1]
    assert (total["first"] - total["second"], total["variance"]) == (1, 0)
