import csv
import io
from datetime import date
from functools import partial
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from lexadapt.cli import app
from lexadapt.io.output.tables import refuse_overwriting
from lexadapt.io.output.writing import write_frames
from lexadapt.runtime.errors import InputError, LexadaptError

FRAME = pl.DataFrame({"id": ["a", 'b,"é"\n'], "score": [-1.5, None]})
READERS = {
    "parquet": pl.read_parquet,
    "CSV": pl.read_csv,
    "tsv": partial(pl.read_csv, separator="\t"),
    "jsonl": pl.read_ndjson,
    "xlsx": pl.read_excel,
}


@pytest.mark.parametrize("suffix", READERS)
def test_round_trip(tmp_path, suffix):
    target = tmp_path / "new" / f"out.{suffix}"
    write_frames([FRAME.clear(), FRAME, FRAME], target)
    assert READERS[suffix](target).rows() == FRAME.rows() * 2


@pytest.mark.parametrize("suffix", ["parquet", "CSV"])
def test_no_rows_keep_their_columns(tmp_path, suffix):
    write_frames([FRAME.clear()], tmp_path / f"out.{suffix}")
    assert READERS[suffix](tmp_path / f"out.{suffix}").columns == FRAME.columns


def test_standard_output_is_safe_in_a_spreadsheet(capsys):
    texts = ["=1+1", " @SUM(A1)", "-2+3", "\tx", "-2.5", "a=b"]
    write_frames([pl.DataFrame({"=text": texts, "score": -1.5, "tags": [["+a", "b"]] * 6})], "-")
    header, *rows = csv.reader(io.StringIO(capsys.readouterr().out))
    assert header == ["'=text", "score", "tags"]
    assert [row[0] for row in rows] == ["'=1+1", "' @SUM(A1)", "'-2+3", "'\tx", "-2.5", "a=b"]
    assert rows[0][1:] == ["-1.5", "'+a b"]


@given(st.text('=+-@a,"\n\r\t ', min_size=1))
def test_a_cell_gains_at_most_an_apostrophe(tmp_path_factory, text):
    target = tmp_path_factory.getbasetemp() / "cell.csv"
    write_frames([pl.DataFrame({"text": [text], "n": 1})], target)
    with target.open(newline="") as lines:
        _, (cell, _) = csv.reader(lines)
    assert cell in (text, "'" + text)
    assert not cell.lstrip().startswith(tuple("=+-@"))


def test_a_workbook_neither_runs_nor_cuts_a_cell(tmp_path):
    row = {"id": 2**60 + 1, "text": "=1+1", "day": date(2025, 3, 1), "tags": ["a", "b"]}
    write_frames([pl.DataFrame([row])], target := tmp_path / "out.xlsx")
    assert pl.read_excel(target).row(0) == (str(2**60 + 1), "=1+1", date(2025, 3, 1), "a b")
    with pytest.raises(InputError, match="32,767 characters"):
        write_frames([pl.DataFrame({"text": ["a" * 40_000]})], target)


def failing():
    yield FRAME
    raise InputError("broken")


@pytest.mark.parametrize("suffix", READERS)
def test_a_failure_leaves_the_old_file(tmp_path, suffix):
    target = tmp_path / f"out.{suffix}"
    target.write_text("old")
    with pytest.raises(InputError, match="broken"):
        write_frames(failing(), target)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_bad_target_is_refused_before_any_work(tmp_path):
    (tmp_path / "file").touch()
    for target in [
        tmp_path / "out.doc",
        Path("gs://a/out.csv"),
        tmp_path,
        tmp_path / "file" / "out.csv",
    ]:
        frames = iter([FRAME])
        with pytest.raises(LexadaptError, match=target.name):
            write_frames(frames, target)
        assert next(frames) is FRAME


def test_an_input_is_never_overwritten(tmp_path, monkeypatch):
    source = tmp_path / "in.csv"
    source.touch()
    (tmp_path / "link.csv").symlink_to(source)
    with source.open() as redirected:
        monkeypatch.setattr("sys.stdin", redirected)
        for given_input in [source, tmp_path, tmp_path / "*.csv", tmp_path / "link.csv", "-"]:
            with pytest.raises(InputError, match="also an input"):
                refuse_overwriting(["general", given_input], source)
    (tmp_path / "old.csv").touch()
    refuse_overwriting([source, "general"], tmp_path / "old.csv")


@pytest.mark.parametrize("output", ["out/", "out.xlsx"])
def test_a_full_disk_is_a_plain_error(save, tmp_path, output):
    resource = pytest.importorskip("resource")
    source = save("text\n" + "".join(f"Fine {n**7 % 10**17}\n" for n in range(3000)))
    arguments = ["score", str(source), "--keep", "text", "--lang", "en", "-o"]
    assert CliRunner().invoke(app, [*arguments, str(tmp_path / "warm.csv")]).exit_code == 0
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, limits[1]))
    try:
        result = CliRunner().invoke(app, [*arguments, f"{tmp_path}/{output}"])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert isinstance(result.exception, LexadaptError)
    assert "Cannot write" in str(result.exception)
    assert not [*tmp_path.rglob("*.xlsx"), *tmp_path.rglob("*.parquet"), *tmp_path.rglob("*.draft")]
