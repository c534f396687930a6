import nltk
import openpyxl
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.sentiment import vader
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

import lexadapt
from lexadapt import InputError, Lexicon
from lexadapt.tools.formats import read_entries

COLUMNS = ["term", "pos", "polarity"]
ROWS = [
    ("kind", "noun", 0.0),
    ("kind", "adj", 2.5),
    ("meh", "any", -0.25),
    ("=)", "any", 2.0),
    ("let down", "verb", -3.0),
    ("waste [of]? <det> [time|money]", "any", -4.0),
    ("NOT bad", "any", 1.0),
]
LEXICON = Lexicon(pl.DataFrame(ROWS, COLUMNS, orient="row"))
AWKWARD = ["=)", "-_-", "+1", "@", "-1", "10", '"', "a, b", "a;b", "'d like", "NOT bad", "term"]


@given(
    entries=st.dictionaries(
        st.tuples(
            st.sampled_from([*AWKWARD, "pos", "null", "ñu", "👍", "[a|b]? c"]),
            st.sampled_from(["adj", "any"]),
        ),
        st.floats(-9, 9),
        min_size=1,
    ),
    suffix=st.sampled_from([".csv", ".tsv"]),
)
def test_a_table_round_trips(tmp_path_factory, entries, suffix):
    rows = [(*key, value) for key, value in entries.items()]
    path = tmp_path_factory.getbasetemp() / f"round-trip{suffix}"
    lexadapt.export_lexicon(Lexicon(pl.DataFrame(rows, COLUMNS, orient="row")), path)
    assert read_entries(path).table.select(COLUMNS).rows() == rows


@pytest.mark.parametrize("language", ["es", "fr"])
def test_the_general_lexicons_round_trip(tmp_path, language):
    lexadapt.export_lexicon("general", tmp_path / "general.csv", lang=language)
    back = lexadapt.import_lexicon(tmp_path / "general.csv")
    assert (back.language, back.scale) == (language, 5)
    assert back.table.equals(lexadapt.load_lexicon("general", language).table)


def test_no_cell_is_a_formula(tmp_path):
    lexadapt.export_lexicon(LEXICON, tmp_path / "words.csv")
    assert "\n'=),any,2.0,en\n" in (tmp_path / "words.csv").read_text()
    lexadapt.export_lexicon(LEXICON, tmp_path / "words.xlsx")
    terms = openpyxl.load_workbook(tmp_path / "words.xlsx").active["A"]
    assert {cell.data_type for cell in terms} == {"s"}
    assert read_entries(tmp_path / "words.xlsx").table.select(COLUMNS).rows() == ROWS


def test_vader_reads_what_is_written_for_it(tmp_path):
    left_out = lexadapt.export_lexicon(LEXICON, tmp_path / "words.txt", format="vader")
    assert SentimentIntensityAnalyzer(str(tmp_path / "words.txt")).lexicon == {
        "kind": 2.0,
        "meh": -0.2,
        "=)": 1.6,
    }
    assert len(left_out) == 4
    assert read_entries(tmp_path / "words.txt").scale == 4


def test_nltk_reads_it_too(tmp_path, monkeypatch):
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    lexadapt.export_lexicon("general", tmp_path / "words.txt", format="vader")
    analyser = vader.SentimentIntensityAnalyzer("words.txt")
    assert analyser.polarity_scores("A superb room")["compound"] > 0


def test_socal_gets_latin_1_and_nothing_that_it_takes_for_syntax(tmp_path):
    terms = ["pésimo", "-__-", "^_^", "👍", "so :(", "no. #1"]
    lexicon = Lexicon(pl.DataFrame({"term": terms, "pos": "adj", "polarity": -2.0}), "es")
    left_out = lexadapt.export_lexicon(lexicon, tmp_path, format="socal")
    assert (tmp_path / "adj_dictionary.txt").read_bytes() == b"p\xe9simo\t-2\n"
    assert [entry for pos, entry, _ in left_out if pos == "adj"] == terms[1:]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
def test_several_languages_round_trip(tmp_path, suffix):
    gift = pl.DataFrame({"term": ["gift"], "pos": "noun", "polarity": -0.5})
    both = Lexicon.join([LEXICON, Lexicon(gift, "nl", scale=1.0), Lexicon(gift, "de", scale=1.0)])
    lexadapt.export_lexicon(both, path := tmp_path / f"words{suffix}")
    back = lexadapt.import_lexicon(path)
    assert back.table.drop("source").equals(both.table.drop("source"))
    assert [back.part(code).scale for code in back.languages] == [5, 1, 1]
    assert lexadapt.import_lexicon(path, lang="de").languages == ("de",)
    with pytest.raises(InputError, match="among en, nl, de with --lang"):
        lexadapt.export_lexicon(both, tmp_path / "words.txt", format="vader")


def test_afinn_has_whole_numbers_and_plain_phrases(tmp_path):
    left_out = lexadapt.export_lexicon(LEXICON, tmp_path / "words.txt", format="afinn")
    assert (tmp_path / "words.txt").read_text() == "=)\t2\nkind\t3\nlet down\t-3\n"
    assert {entry for _, entry, _ in left_out} == {"kind", "meh", "NOT bad", ROWS[5][0]}


def test_socal_holds_all_but_negated_terms_and_spares_other_files(tmp_path):
    (tmp_path / "notes.md").write_text("mine")
    left_out = lexadapt.export_lexicon(LEXICON, tmp_path, format="socal")
    assert [entry for _, entry, _ in left_out] == ["NOT bad"]
    assert "let_(down)\t-3\n" in (tmp_path / "verb_dictionary.txt").read_text()
    entries = read_entries(tmp_path)
    assert sorted(entries.table.select(COLUMNS).rows()) == sorted(ROWS[:-1])
    assert entries.intensifiers["very"] == 25
    assert (tmp_path / "notes.md").read_text() == "mine"


@pytest.mark.parametrize(("name", "format"), [("a.doc", None), ("a.tsv", "csv"), ("a", "liwc")])
def test_an_unclear_format_writes_nothing(tmp_path, name, format):
    with pytest.raises(InputError):
        lexadapt.export_lexicon(LEXICON, tmp_path / name, format=format)
    assert not list(tmp_path.iterdir())
