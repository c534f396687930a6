import json
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import polars as pl
import pytest
from typer.testing import CliRunner

import lexadapt
from lexadapt.cli import app
from lexadapt.cli.display import show_table
from lexadapt.runtime.resources import DATA

SAMPLE = DATA / "sample" / "reviews.csv"


def invoke(*words, **options):
    """A command in this process, which is much quicker than `cli`."""
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False, **options)


@pytest.mark.parametrize(
    ("suffix", "read"),
    [("parquet", pl.read_parquet), ("csv", pl.read_csv), ("jsonl", pl.read_ndjson)],
)
def test_score_writes_each_format_over_an_older_output(tmp_path, suffix, read):
    output = tmp_path / f"scores.{suffix}"
    output.write_text("older")
    output.chmod(0o600)
    result = invoke("score", SAMPLE, "-o", output)
    assert output.stat().st_mode & 0o777 == 0o600
    assert (result.exit_code, result.stdout) == (0, "")
    assert read(output).rows() == lexadapt.score(SAMPLE).rows()


def test_tag_then_evaluate(tmp_path):
    assert invoke("tag", SAMPLE, "-o", tmp_path / "tokens").exit_code == 0
    report = json.loads(invoke("evaluate", tmp_path / "tokens", "--json").stdout)
    assert report == lexadapt.evaluate(SAMPLE)
    assert f"accuracy           {report['accuracy']:.1%}" in invoke("evaluate", SAMPLE).stdout


def test_explain_is_coloured_only_in_a_terminal(cli, monkeypatch):
    plain = cli("explain", "It is [bold] not nice").stdout
    assert "negation -4, negative weight ×1.5" in plain
    assert "\x1b" not in plain
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[31mnice" in cli("explain", "It is not nice").stdout


def test_explain_takes_a_leading_dash_and_a_language_in_capitals():
    rows = json.loads(invoke("explain", "-the hotel is nice", "--lang", "EN", "--json").stdout)
    assert [(row["term"], row["contribution"]) for row in rows] == [("nice", 2)]


def test_a_table_passes_no_control_codes_to_the_terminal(capsys):
    show_table(["text"], [["nice\x1b[2J room"]])
    assert "nice [2J room" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.csv"], "missing.csv"),
        ([SAMPLE, "--lexicon", "missing.parquet"], "No lexicon missing.parquet"),
        ([SAMPLE, "--lexicon", SAMPLE], "lexicon import"),
        ([SAMPLE, "--scorer", "best"], "socal, average"),
        ([SAMPLE, "--without", "luck"], "negation"),
        ([SAMPLE, "--lang", "french fries"], "language code"),
    ],
)
def test_bad_usage_is_explained_and_leaves_the_output_alone(cli, tmp_path, arguments, message):
    output = tmp_path / "scores.csv"
    output.write_text("older")
    result = cli("score", *arguments, "-o", output)
    assert result.returncode == 2
    assert message in result.stderr
    assert "Traceback" not in result.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["older"]


def test_the_command_line_loads_no_engine_before_it_needs_one():
    code = "import sys, lexadapt.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "typer" in loaded
    assert not {"polars", "numpy", "numba", "duckdb"} & set(loaded)


def test_emoji_do_not_crash_a_console_that_lacks_them(cli, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    result = cli("explain", "Lovely 😍", encoding="cp1252")
    assert (result.returncode, result.stderr) == (0, "")
    assert "Lovely" in result.stdout
    rows = json.loads(cli("explain", "Lovely 😍", "--json", encoding="utf-8").stdout)
    assert rows[1]["text"] == "😍"


def test_adapt_reads_standard_input(tmp_path):
    text = SAMPLE.read_text(encoding="utf-8")
    assert invoke("adapt", "-", "-o", tmp_path / "piped.parquet", input=text).exit_code == 0
    assert pl.read_parquet(tmp_path / "piped.parquet").equals(lexadapt.adapt(SAMPLE).table)


def test_explain_decodes_what_is_piped_to_it():
    piped = "Un hôtel très agréable".encode("cp1252")
    result = invoke("explain", "-", "--json", input=piped)
    assert [row["text"] for row in json.loads(result.stdout)] == ["agréable"]


def test_query_writes_a_named_table(tmp_path):
    store = shutil.copytree(Path(__file__).parents[1] / "store" / "format_2", tmp_path / "store")
    output = tmp_path / "answers.duckdb"
    invoke("query", "select 7 as n", "--store", store, "-o", output, "--table", "mine")
    with duckdb.connect(output) as answers:
        assert answers.sql("from mine").fetchall() == [(7,)]


@pytest.mark.parametrize(
    "words",
    [["score", SAMPLE, "--lexicon"], ["adapt", SAMPLE, "--base"], ["lexicon", "merge", "general"]],
)
def test_a_lexicon_is_not_written_over_while_it_is_read(tmp_path, words):
    lexadapt.load_lexicon("general").write(path := tmp_path / "mine.parquet")
    with pytest.raises(lexadapt.InputError, match="is also an input"):
        invoke(*words, path, "-o", path)
