import csv
import gzip
import io
import itertools
import zipfile

import pyarrow as pa
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lexadapt.runtime.errors import InputError

ROWS = [("Good, really", 5), ("Él no volverá", 1)]
CLEAN = 'text,rating\n"Good, really",5\nÉl no volverá,1\n'


def pairs(reviews):
    return reviews.select("text", "rating").rows()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.rstrip(),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\r\n"),
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("\n", "\n,\n"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("5\n", "5,,\n"),
        CLEAN.replace("5\n", "5\n\ufefftext,rating\n"),
        CLEAN + "Total,6\n",
        CLEAN + "Summe,6\n",
        f"```csv\n{CLEAN}```\n",
        "Reviews\n\n" + CLEAN,
        "Title:,Customer reviews\nDate:,2024-01-01\n" + CLEAN,
        "sep=;\ntext;rating\nGood, really;5\nÉl no volverá;1\n",
        "text|rating\nGood, really|5\nÉl no volverá|1\n",
        'text, rating\n"Good, really", 5\nÉl no volverá, 1\n',
        '"text","rating"\n"1","Good, really",5\n"2","Él no volverá",1\n',
        'Reviews\nwords,how many stars\n"Good, really",5\nÉl no volverá,1\n',
        '5,"Good, really"\n1,Él no volverá\n',
        *[CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252")],
        gzip.compress(CLEAN.encode("utf-16")),
        gzip.compress(CLEAN[:12].encode()) + gzip.compress(CLEAN[12:].encode()),
        pa.compress(CLEAN.encode(), "zstd", asbytes=True),
    ],
    ids=itertools.count(),
)
def test_variants_give_the_clean_result(read, save, caplog, content):
    assert pairs(read(save(content))) == ROWS
    assert not caplog.messages


def test_a_zip_of_one_file(read, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.csv", CLEAN)
    assert pairs(read(tmp_path / "a.zip")) == ROWS


def test_a_first_row_labelled_positive_is_no_header(read, save):
    reviews = read(save("Nice hotel,positive\nBad food,negative\n"))
    assert reviews.select("text", "label").rows() == [("Nice hotel", "pos"), ("Bad food", "neg")]


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("a.txt", "Superb\nBad, very bad\n", ["Superb", "Bad, very bad"]),
        ("a.txt", "Good, cheap\nBad, dear\n", ["Good, cheap", "Bad, dear"]),
        ("a.txt", '"Great" they said\nFine\n', ['"Great" they said', "Fine"]),
        ("a.csv", 'thoughts\nSuperb\n""\n"Bad,\nvery"\n', ["Superb", None, "Bad,\nvery"]),
        ("a.csv", "review\nGood, cheap\nBad, dear\n", ["Good, cheap", "Bad, dear"]),
        ("a.csv", "text,rating\nNA,1\nnull,2\n,3\n", ["NA", "null", None]),
        ("a.csv", 'text,rating\n"A \\"fine\\", big bed",5\n', ['A "fine", big bed']),
        ("a.csv", 'text,rating\nA 12" pizza,5\nA 9" one,4\n', ['A 12" pizza', 'A 9" one']),
        (
            "a.tsv",
            'text\trating\n"Best ever\t5\nFine\t4\nIt is 12"\t3\n',
            ['"Best ever', "Fine", 'It is 12"'],
        ),
        ("a.tsv", 'rating\ttext\n5\t"Best ever\n4\tFine\n', ['"Best ever', "Fine"]),
    ],
)
def test_texts_survive(read, save, name, content, texts):
    assert read(save(content, name))["text"].to_list() == texts


def test_a_long_utf16_file(read, save):
    assert (
        read(save(("text\n" + "Niño 😀\n" * 60_000).encode("utf-16")))["text"].to_list()
        == ["Niño 😀"] * 60_000
    )


def test_broken_rows_keep_their_place_and_name_their_line(read, save, caplog, small_blocks):
    good = 'r,"Two\nlines",5\n' * 50
    path = save(f'id,text,rating\n{good}x,Too, many,1\ny,Too few\nz,"Stray,2\n{good}')
    reviews = read(path)
    assert reviews.height == 103
    assert reviews[50:53].select("id", "text").rows() == [
        ("x", None),
        ("y", "Too few"),
        ("z", '"Stray'),
    ]
    assert [message.split(": ")[0] for message in caplog.messages] == [
        f"{path}, line {n}" for n in (102, 103, 104)
    ]


def test_unquoted_commas_in_a_last_text_column(read, save):
    assert pairs(read(save("rating,text\n5,Good, really\n1,Él no volverá\n"))) == ROWS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + '"Cut off in the mid', "line 4: a quote is never closed"),
        (CLEAN + '"Cut off\nat a line end\n', "line 4: a quote is never closed"),
        (CLEAN + "Cut off", "line 4: 1 cell"),
        (CLEAN.encode() + bytes(100), "zero bytes"),
        (gzip.compress(CLEAN.encode() * 9)[:-12], "damaged"),
        (pa.compress(CLEAN.encode() * 9, "zstd", asbytes=True)[:-5], "damaged"),
        ("text,rating\n" + "a,b,c,1\n" * 9, "line 2"),
        (b"%PDF-1.7\n", "not text"),
    ],
    ids=itertools.count(),
)
def test_damaged_files_are_refused(read, save, content, message):
    with pytest.raises(InputError, match=message):
        read(save(content), labels=False)


@pytest.mark.parametrize(("size", "limit"), [(11, "10 MB"), (34, "32 MB")])
def test_size_limits(read, save, size, limit):
    with pytest.raises(InputError, match=f"limit of {limit}"):
        read(save(CLEAN + "x" * size * 10**6 + ",5\nFine,4\n"))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.text('ab é",;\t\n', min_size=1, max_size=60).filter(str.strip), min_size=1, max_size=30
    ),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_the_csv_module_writes_comes_back(
    read, save, small_blocks, texts, separator, quoting
):
    out = io.StringIO()
    rows = [("id", "text", "stars"), *((n, text, 5) for n, text in enumerate(texts))]
    csv.writer(out, delimiter=separator, quoting=quoting).writerows(rows)
    assert read(save(out.getvalue()))["text"].to_list() == texts


def test_a_long_cell_is_read_with_the_csv_modules_own_limit_untouched(read, save):
    reviews = read(save(f'text,stars\n"{"x" * 200_000}",5\nA 12" pizza,4\n'))
    assert reviews["text"].str.len_chars().to_list() == [200_000, 11]
    assert csv.field_size_limit() == 131_072
