import json
import pickle
from datetime import date
from decimal import Decimal

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lexadapt.io import ReadOptions, read_shards
from lexadapt.io.output.writing import write_frames
from lexadapt.runtime.errors import InputError

FRAME = pl.DataFrame({"review": ["Fine", None, ""], "stars": [4, 1, None]})


@pytest.mark.parametrize(
    "convert",
    [
        pl.DataFrame.clone,
        pl.DataFrame.lazy,
        pl.DataFrame.to_pandas,
        pl.DataFrame.to_arrow,
        lambda frame: frame.to_arrow().to_reader(),
        lambda frame: duckdb.connect().from_arrow(frame.to_arrow()),
        lambda frame: frame.cast({"review": pl.Categorical}),
        lambda frame: frame.select(data=pl.struct(pl.all())),
    ],
)
def test_frames(read, convert):
    assert read(convert(FRAME)).drop("item").rows() == [
        (0, "Fine", False, 4, "pos", None),
        (1, None, False, 1, "neg", None),
        (2, "", False, None, None, None),
    ]


@pytest.mark.parametrize(
    "source",
    [
        pl.Series(["Fine", "10"]),
        pd.Series(["Fine", 10]),
        pd.DataFrame(["Fine", "10"]),
        pl.DataFrame({"title": ["Fine", "10"], "n": [1, 2]}),
    ],
)
def test_a_single_string_column_is_the_text(read, source):
    assert read(source, labels=False).rows() == [(0, "Fine"), (1, "10")]


def test_what_is_no_frame(read):
    for source in [42, ["a.csv", None], pl.DataFrame({"n": [1]})]:
        with pytest.raises(InputError):
            read(source)


def test_no_rows_still_give_the_columns(read, save, tmp_path):
    FRAME.clear().write_parquet(tmp_path / "a.parquet")
    for source in [
        FRAME.clear(),
        FRAME.clear().lazy(),
        tmp_path / "a.parquet",
        save("review,stars\n"),
    ]:
        reviews = read(source, labels=False, keep=("stars",))
        assert (reviews.height, reviews.columns) == (0, ["id", "text", "stars"])


@pytest.mark.parametrize(
    ("last", "dtype"),
    [("99", pl.Int64), ("007", pl.String), ("x", pl.String), ("1" * 20, pl.String)],
)
def test_ids_are_integers_only_if_all_are(read, save, small_blocks, last, dtype):
    ids = read(save("id,text\n" + "".join(f"{n},Fine\n" for n in range(99)) + f"{last},Fine\n"))[
        "id"
    ]
    assert (ids.dtype, str(ids[-1])) == (dtype, last)


def test_ids_that_were_saved_with_a_point(read, save):
    assert read(save("id,text\n7.0,Fine\n,Bad\n"))["id"].to_list() == [7, None]


def test_unlike_files_share_one_schema(read, save, tmp_path):
    pl.DataFrame({"id": [7], "text": ["a"], "price": [2]}).write_parquet(tmp_path / "a.parquet")
    save("Price,Review ID,Review\n2.5,x,b\n", "b.csv")
    save('{"body": "c"}\n', "c.jsonl")
    reviews = read(tmp_path, keep=("price",)).select("id", "has_id", "text", "price")
    assert reviews.rows() == [("7", True, "a", 2), ("x", True, "b", 2.5), ("2", False, "c", None)]


@pytest.mark.parametrize(("group_rows", "is_light"), [(2000, True), (30_000, False)])
def test_parquet_shards(tmp_path, group_rows, is_light):
    texts = pl.select(text=pl.int_range(30_000).cast(pl.String).str.pad_end(1000, "x"))
    texts.write_parquet(tmp_path / "a.parquet", row_group_size=group_rows)
    reader = read_shards(tmp_path, ReadOptions())
    sent = [pickle.dumps(shard) for shard in reader]
    frames = [pickle.loads(shard).load() for shard in sent]
    assert reader.total_rows == 30_000
    assert pl.concat(frames).equals(texts.with_row_index("id").cast({"id": pl.Int64}))
    assert max(frame.estimated_size() for frame in frames) < 16e6
    assert (max(map(len, sent)) < 5000) == is_light


def test_repeated_texts_do_not_make_a_huge_shard(tmp_path):
    frame = pl.select(text=pl.repeat("x" * 1000, 60_000))
    frame.write_parquet(tmp_path / "a.parquet")
    for source in [frame, tmp_path]:
        assert max(shard.rows for shard in read_shards(source, ReadOptions())) < 20_000


def test_tiny_files_share_a_shard(save, tmp_path):
    for n in range(30):
        save(f"text\nreview {n}\n", f"{n:02}.csv")
    (shard,) = read_shards(tmp_path, ReadOptions())
    assert shard.load().rows() == [(n, f"review {n}") for n in range(30)]


def test_damaged_parquet(read, save, tmp_path):
    pl.select(text=pl.int_range(999).cast(pl.String)).write_parquet(tmp_path / "a.parquet")
    whole = (tmp_path / "a.parquet").read_bytes()
    for content in [b"", whole[:-20], whole[:20] + bytes(200) + whole[220:]]:
        with pytest.raises(InputError, match=r"b\.parquet is damaged"):
            read(save(content, "b.parquet"))


@pytest.mark.parametrize(
    "texts",
    [["Great hotel.", "Bad"], ("Superb",), "Loved it, 10/10", ["x" * 5000], [{"text": "Fine"}]],
    ids=range(5),
)
def test_texts_in_place_of_paths_get_advice(texts):
    with pytest.raises(InputError, match=r"polars\.DataFrame"):
        read_shards(texts, ReadOptions())


def test_a_quiet_reading_logs_nothing(read, save, tmp_path, caplog):
    save("text,stars,date\nÉté,5,soon\nToo,many,cells,here\n".encode() + b"Caf\xc3,1,\n")
    save("", "empty.csv")
    save("", "photo.png")
    with caplog.at_level("INFO"):
        assert read(tmp_path, is_quiet=True).height == 3
        assert not caplog.messages
        read(tmp_path)
    assert len(caplog.messages) == 6


def test_cells_as_they_were_written(read, save):
    path = save("text,stars,date,has_id\nFine,4/5,02/03/2024 10:00,x\nToo,many,cells,in,this\n")
    reviews = read(path, cells=True, keep=("has_id",))
    cells = reviews.select("rating_cell", "label_cell", "date_cell", "kept:has_id", "has_id").row(0)
    assert cells == ("4/5", None, "02/03/2024 10:00", "x", False)
    reader = read_shards(path, ReadOptions(labels=True))
    assert (reader.rating_header, reader.is_label) == ("stars", False)


AT_AN_OFFSET = pd.to_datetime(["2024-03-19T01:00+05:30"] * 2)


@pytest.mark.parametrize(
    "odd",
    [
        pa.array([b"\xff\x00", b"\xfe"]),
        pa.array([[{"a": b"\xff"}]] * 2),
        pa.array([b"\xff" * 16] * 2, pa.uuid()),
        pa.array([Decimal(1)] * 2, pa.decimal256(50, 2)),
        pa.array([2**31 - 1] * 2, pa.date32()),
        pa.StructArray.from_arrays([pa.array(AT_AN_OFFSET)], ["at"]),
    ],
    ids=lambda odd: str(odd.type),
)
def test_a_column_of_an_odd_type_spoils_nothing(read, tmp_path, odd):
    table = pa.table({"text": ["Fine", "Bad"], "other": ["a", "b"], "odd": odd})
    pq.write_table(table, tmp_path / "a.parquet")
    for source in (table, tmp_path / "a.parquet"):
        reviews = read(source, keep=("odd",))
        assert reviews["text"].to_list() == ["Fine", "Bad"]
        write_frames([reviews], tmp_path / "out.csv")


def test_what_only_pandas_holds(read):
    texts = pd.Series([json.loads('"Good room \\ud83d"'), "Bad"], dtype=object)
    frame = pd.DataFrame({"text": texts, "z": [1j, 2j], "n": [10**30, None], "date": AT_AN_OFFSET})
    assert read(frame, keep=("z",)).select("text", "date", "z").row(0) == (
        "Good room \ufffd",
        date(2024, 3, 19),
        "1j",
    )
