import shutil

import polars as pl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import lexadapt
from lexadapt import InputError, Lexicon
from lexadapt.pipeline import apertium as translation
from lexadapt.pipeline.apertium import translate
from lexadapt.runtime.resources import DATA

needs_apertium = pytest.mark.skipif(not shutil.which("apertium"), reason="needs Apertium")

MIXED = pl.DataFrame(
    {
        "text": [
            "The food was very bad.",
            None,
            "La comida era excelente.",
            "Номер был очень грязный и некрасивый.",
        ],
        "rating": [1, 3, 5, 1],
    }
)
HOSTILE = st.text("\0\n\r\\[]^$@/<>{}*#~+.'\"`;| a\uffff😀") | st.text() | st.none()


@needs_apertium
@settings(max_examples=6)
@given(st.lists(HOSTILE, min_size=8))
@example(["", None, "\0", "\\", "[", "]", "^a<n>$", "[[", "x" * 9000, "a " * 5000, "\uffff"])
def test_rows_stay_aligned_whatever_the_text_holds(texts):
    rows = [each for number, text in enumerate(texts) for each in (text, f"{number} dogs")]
    translated = translate(pl.Series(rows), "en", "es").to_list()
    assert translated[1::2] == [f"{number} perros" for number in range(len(texts))]
    assert [text is None for text in translated[::2]] == [text is None for text in texts]


@needs_apertium
def test_marks_and_lines_come_through_and_no_shell_sees_them(tmp_path):
    marks = f"[1] \\ ^$@/ {{2}} ~*# .[] :) 😀\n$(>{tmp_path}/{'9' * 60})"
    assert translate(pl.Series([f"3 dogs {marks}"]), "en", "es")[0] == f"3 perros {marks}"
    assert not list(tmp_path.iterdir())


@needs_apertium
def test_an_endless_sentence_is_cut_without_losing_a_word():
    text = "xqz " * 2000 + "xqz"
    assert translate(pl.Series([text]), "en", "es")[0].lower() == text


@needs_apertium
def test_a_translation_does_not_depend_on_its_neighbours_or_its_batch(monkeypatch):
    texts = pl.read_csv(DATA / "sample" / "reviews.csv")["text"].head(60)
    texts = pl.concat([pl.Series(["Shower stall needs scrubbing, and I definitly return."]), texts])
    together = translate(texts, "en", "es")
    monkeypatch.setattr(translation, "_BATCH_BYTES", 3000)
    assert translate(texts.reverse(), "en", "es").reverse().equals(together)


@needs_apertium
def test_each_review_is_scored_in_the_other_language():
    rows = lexadapt.score(MIXED, translate=True, by="sentence")
    assert rows["sentiment"].to_list() == ["neg", None, "pos", None]
    assert "muy" in rows["sentence_text"][0]
    assert "excellent" in rows["sentence_text"][2]


@needs_apertium
def test_a_lexicon_file_gets_every_review_in_its_own_language(tmp_path):
    table = pl.DataFrame({"term": ["malo", "excelente"], "pos": "adj", "polarity": [-3, 5]})
    spanish = Lexicon(table, "es")
    assert lexadapt.score(MIXED, spanish)["language"][0] == "en"
    lexadapt.tag(MIXED, tmp_path / "tagged")
    for source in (MIXED, tmp_path / "tagged"):
        assert lexadapt.score(source, spanish, translate=True)["matches"].to_list() == [1, 0, 1, 0]
    report = lexadapt.evaluate(MIXED.head(1), spanish, translate=True, lang="en", scale="1-5")
    assert report["accuracy"] == 1


@needs_apertium
def test_a_missing_pair_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("APERTIUM_DATADIR", str(tmp_path))
    with pytest.raises(InputError, match=r"no spa-eng pair.*install apertium apertium-eng-spa"):
        translate(pl.Series(["hola"]), "es", "en")


def test_without_apertium_the_command_says_how_to_install_it(tmp_path, monkeypatch, cli):
    MIXED.write_parquet(tmp_path / "reviews.parquet")
    monkeypatch.setenv("PATH", str(tmp_path))
    done = cli("score", tmp_path / "reviews.parquet", "--translate", "-o", tmp_path / "out.csv")
    assert done.returncode == 2
    assert "apt-get install apertium apertium-eng-spa" in done.stderr
    assert not (tmp_path / "out.csv").exists()
