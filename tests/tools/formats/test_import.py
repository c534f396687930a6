import gzip

import duckdb
import openpyxl
import polars as pl
import pytest

import lexadapt
from lexadapt import InputError
from lexadapt.runtime.resources import DATA
from lexadapt.tools.formats import read_entries

CLASSED = [("cómodo", "adj", 2.5), ("odiar", "verb", -4.0), ("de lujo", "any", 3.0)]
CLASSLESS = [(term, "any", value) for term, _, value in CLASSED]


def saved(folder, content, name="words.csv"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def rows(table):
    return table.select("term", "pos", "polarity").rows()


@pytest.mark.parametrize(
    "content",
    [
        "term,pos,polarity\ncómodo,adj,2.5\nodiar,verb,-4\nde lujo,any,3\n",
        "cómodo,JJ,2.5\nodiar,VB,-4\nde lujo,,+3",
        "cómodo\t2,5\ta\r\nodiar\t−4\tv\r\nde lujo\t3\r\n",
        "PALABRA;Categoría;Valor\nCómodo;Adjetivo;2,5\n;;\nODIAR;verbo;-4\nde  lujo;;3,0\n".encode(
            "cp1252"
        ),
        "Word\tPOS\tScore (-5 to 5)\ncómodo\tADJ\t2.5\nodiar\tVERB\t-4\nde lujo\t-\t3\n".encode(
            "utf-16"
        ),
        '\ufeffMy list, v2\n\nterm, pos, polarity\ncómodo, adj,"2,5"\nodiar, v, -4\nde lujo, , 3\n',
        "sep=;\nterm;pos;polarity\ncómodo;adj;2.5\nodiar;verb;-4\nde lujo;any;3\n",
        ",term,pos,polarity,count\n0,co\u0301modo,adj,2.5,9\n1,mesa,noun,,8\n2,odiar,verb,-4,7\n"
        "3,de lujo,any,3,2\n",
        "term,pos,polarity\ncómodo,adj,2.5\nodiar,verb,(4)\nde lujo,any,3\n",
        "term,pos,polarity\ncómodo,adj,2.5\nodiar,verb,4-\nde lujo,any,3\n",
        "foo|bar|baz\ncómodo|adj|2.5\nodiar|verb|-4\nde lujo|any|3\nodiar|verb|-4\n",
        gzip.compress("cómodo,adj,2.5\nodiar,verb,-4\nde lujo,any,3\n".encode(), mtime=0),
    ],
)
def test_every_way_to_save_a_table_gives_the_same_entries(tmp_path, content):
    entries = read_entries(saved(tmp_path, content))
    assert (rows(entries.table), entries.skipped) == (CLASSED, [])


@pytest.mark.parametrize(
    "content",
    [
        "cómodo;2,5\nodiar;-4\nde lujo;3\n",
        "cómodo 2.5\nodiar -4\nde lujo 3\n",
        "2.5,cómodo\n-4,odiar\n3,de lujo\n",
        "word,category,score\ncómodo,room,2.5\nodiar,staff,-4\nde lujo,room,3\n",
    ],
)
def test_without_word_classes_an_entry_is_for_any(tmp_path, content):
    assert rows(read_entries(saved(tmp_path, content)).table) == CLASSLESS


def test_a_workbook_with_a_title_and_a_sheet_of_notes(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Rate each word from -5 to 5."])
    sheet = book.create_sheet("Lista")
    for row in [["Mi léxico"], [], ["Término", "Clase", "Polaridad"], *CLASSED, ["mesa", "noun"]]:
        sheet.append(row)
    book.save(tmp_path / "words.xlsx")
    assert rows(read_entries(tmp_path / "words.xlsx").table) == CLASSED


def test_what_is_left_out_is_reported_with_its_row(tmp_path):
    content = "term,pos,polarity\ngood,adj,2\nbad,adj,low\nodd,thing,1\n,adj,1\ngood,adj,3\n"
    entries = read_entries(saved(tmp_path, content + "nice,adj,2,5\nhuge,adj,1e999\n"))
    assert rows(entries.table) == [("good", "adj", 3.0)]
    assert sorted((int(place.split()[-1]), entry) for place, entry, _ in entries.skipped) == [
        (2, "good"),
        (3, "bad"),
        (4, "odd"),
        (5, ""),
        (7, "nice"),
        (8, "huge"),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no rated term"),
        ("term,pos,polarity,count\nroom,noun,,40\n", "no rated term"),
        ("term,pos,count\nroom,noun,40\n", "no column holds"),
        ("good\nbad\n", "no column holds"),
        ("good,2,5\nbad,-3,5\n", "several columns"),
        ("great,8.5\nawful,1.5\nterrible,2\ndirty,3\nlovely,8\n", "Neutral must be 0"),
        ("1,2\n3,4\n", "several columns"),
        (b"PAR1 cut short", "damaged"),
        (b"\x89PNG\r\n" + b"\0x" * 50, "not text"),
        ("terrible,-4\nhorrible,-4\n", "--lang"),
        ("goed,3\nslecht,-3\nmooi,4\nvreselijk,-5\nvies,-3\n", "--lang"),
    ],
)
def test_a_list_that_is_unclear_gets_a_message(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        lexadapt.import_lexicon(saved(tmp_path, content))


def test_a_list_over_the_limit_is_refused_once_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr("lexadapt.io.lists.MAX_LIST_BYTES", 1000)
    with pytest.raises(InputError, match="limit"):
        read_entries(saved(tmp_path, gzip.compress(b"good,1\n" * 1000)))


@pytest.mark.parametrize(
    ("content", "language", "scale"),
    [
        ("good,3\nbad,-3\n", "en", 5),
        ("bueno,0.6\nmalo,-0.7\n", "es", 1),
        ("bom,3\nruim,-3\nótimo,4\npéssimo,-5\nsujo,-3\n", "pt", 5),
        ("good,8\nbad,-9\n", "en", 10),
        ("word,sentiment\ngood,Positive\nbad,negative\n", "en", 2.5),
    ],
)
def test_language_and_scale_are_found(tmp_path, content, language, scale):
    lexicon = lexadapt.import_lexicon(saved(tmp_path, content))
    assert (lexicon.language, lexicon.scale) == (language, scale)
    negated = {
        "en": ["not good", "not bad"],
        "es": ["no es bueno", "no es malo"],
        "pt": ["não é bom", "não é ruim"],
    }[language]
    scores = lexadapt.score(pl.DataFrame({"text": negated}), lexicon)
    assert scores["sentiment"].to_list()[0] == "neg"
    assert scores["score"][1] > lexicon.table["polarity"][1]


def test_a_list_in_a_language_with_no_pack_scores(tmp_path):
    lexicon = lexadapt.import_lexicon(saved(tmp_path, "goed,3\nslecht,-3\n"), lang="NLD")
    assert lexicon.language == "nl"
    assert lexadapt.explain("heel slecht", lexicon)["term"].to_list() == ["slecht"]


def test_of_two_spellings_of_a_term_the_later_stays(tmp_path):
    path = saved(tmp_path, "wafer slim,2\ngood,3\nwafer-slim,-4\n")
    expected = [("good", "any", 3), ("wafer-slim", "any", -4)]
    assert rows(lexadapt.import_lexicon(path, lang="en").table) == expected


def test_an_edit_to_an_adapted_lexicon_decides_what_its_word_scores(tmp_path):
    table = pl.DataFrame(
        {"term": ["small", "small room"], "pos": "any", "polarity": -2.0, "df": 9}
    ).with_columns(base_polarity=0.0, overlaps=pl.col("term") != "small")
    lexadapt.export_lexicon(fitted := lexadapt.Lexicon(table), path := tmp_path / "edit.csv")
    path.write_text(path.read_text().replace("small,any,-2.0", "small,any,1"))
    edited = lexadapt.import_lexicon(path, like=fitted)
    assert edited.table.select("term", "polarity", "source").rows() == [("small", 1, "edit")]


def test_vader_keeps_its_scale_and_loses_faces_that_would_match_plain_text(tmp_path):
    lines = [":)\t2.0\t1.1\t[2, 2]", "8)\t1.9\t0.7\t[2, 2]", "good\t1.9\t0.9\t[2, 1]"]
    path = saved(tmp_path, "\r\n".join(lines), "list.txt")
    lexicon = lexadapt.import_lexicon(path, lang="en", skipped=tmp_path / "out.csv")
    assert (rows(lexicon.table), lexicon.scale) == ([(":)", "any", 2), ("good", "any", 1.9)], 4)
    assert pl.read_csv(tmp_path / "out.csv")["entry"].to_list() == ["8)"]


def test_afinn_is_on_a_scale_of_five_whatever_its_values(tmp_path):
    lexicon = lexadapt.import_lexicon(saved(tmp_path, "agree\t1\nno fun\t-1\n", "AFINN-en.txt"))
    assert (rows(lexicon.table), lexicon.scale) == ([("agree", "any", 1), ("no fun", "any", -1)], 5)


@pytest.mark.parametrize("through", ["csv", "parquet"])
def test_like_makes_an_edited_fitted_lexicon_score_as_before(tmp_path, through):
    reviews = DATA / "sample" / "reviews.csv"
    fitted, edited = tmp_path / "fitted.parquet", tmp_path / f"edited.{through}"
    lexadapt.adapt(reviews).write(fitted)
    if through == "csv":
        lexadapt.export_lexicon(fitted, edited)
    else:
        duckdb.read_parquet(str(fitted)).write_parquet(str(edited))
    lexicon = lexadapt.import_lexicon(edited, like=fitted)
    assert lexadapt.score(reviews, lexicon).equals(lexadapt.score(reviews, fitted))
    assert lexicon.table["tf_pos"].equals(lexadapt.load_lexicon(fitted).table["tf_pos"])


def test_a_file_that_is_a_lexicon_keeps_its_settings(tmp_path):
    table = pl.DataFrame({"term": ["fatal"], "pos": "adj", "polarity": -0.5})
    lexadapt.Lexicon(table, "es", scorer="average", scale=2.0).write(tmp_path / "mine.parquet")
    lexicon = lexadapt.import_lexicon(tmp_path / "mine.parquet")
    assert (lexicon.language, lexicon.scorer, lexicon.scale) == ("es", "average", 2)


def test_like_refuses_words_of_another_language(tmp_path):
    english = lexadapt.load_lexicon("general", "en")
    with pytest.raises(InputError, match="look like es"):
        lexadapt.import_lexicon(saved(tmp_path, "bueno,3\nmalo,-3\n"), like=english)


@pytest.mark.parametrize(("last", "kept"), [("Total,1.5", []), ("total,1", [("total", "any", 1)])])
def test_a_row_of_totals_is_no_term(tmp_path, last, kept):
    entries = read_entries(saved(tmp_path, f"cómodo,2.5\nodiar,-4\nde lujo,3\n{last}\n"))
    assert rows(entries.table) == CLASSLESS + kept
