import io
from pathlib import Path

import pytest

from lexadapt.io import find_files, source_name
from lexadapt.runtime.errors import InputError


def names(inputs):
    return [Path(file.name).name for file in find_files(inputs)]


def test_folders_and_globs(save, tmp_path, caplog):
    for name in [
        "b.csv",
        "a.JSONL.gz",
        "sub/c[1].csv",
        ".d.csv",
        "_SUCCESS",
        "~$e.xlsx",
        "f.csv.part",
    ]:
        save("text\nFine\n", name)
    assert names([tmp_path]) == names([tmp_path / "*"]) == ["a.JSONL.gz", "b.csv", "c[1].csv"]
    assert "f.csv.part" in caplog.text
    assert names([tmp_path / "sub/c[1].csv", tmp_path / "**/*.csv"]) == ["c[1].csv", "b.csv"]


def test_missing_and_empty_inputs(read, tmp_path):
    for missing in [tmp_path / "a.csv", tmp_path / "*.csv", ""]:
        with pytest.raises(InputError, match="No such file"):
            find_files([missing])
    assert find_files([tmp_path]) == []
    with pytest.raises(InputError, match="No review files"):
        read(tmp_path)


def test_labelled_folders(read, save, tmp_path):
    save("Bad, sadly.\nVery.", "neg/1.txt")
    save("Rico café".encode("cp1252"), "pos/1.txt")
    save("So so.\nReally.", "unsup/1.txt")
    save("http://a\n", "urls_pos.txt")
    expected = [("Bad, sadly.\nVery.", "neg"), ("Rico café", "pos"), ("So so.\nReally.", None)]
    assert read(tmp_path).select("text", "label").rows() == expected
    assert [
        read(file).select("text", "label").row(0) for file in find_files([tmp_path])
    ] == expected


@pytest.mark.parametrize("piped", ["text,stars\nSuperb,5\n", '{"text": "Superb"}', "Superb\n"])
def test_standard_input(read, monkeypatch, piped):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(piped.encode())))
    assert read("-")["text"].to_list() == ["Superb"]


@pytest.mark.parametrize(
    ("content", "reviews"),
    [
        ("Lovely stay.\n" * 30, 30),
        ("__label__pos Lovely stay.\n" * 3, 3),
        ("Lovely stay.\n\n" * 30, 1),
        ("and the line was wrapped\n" * 30, 1),
    ],
)
def test_a_short_list_in_a_folder_is_not_one_review(read, save, tmp_path, content, reviews):
    save(content, "reviews.txt")
    assert read(tmp_path).height == reviews


@pytest.mark.parametrize("texts", [["Good/bad value"], ["5/5 would return"], {"text": ["Fine"]}])
def test_texts_in_place_of_paths_get_advice(read, texts):
    with pytest.raises(InputError, match="as one frame"):
        read(texts)


def test_the_dumps_of_one_source_share_its_name():
    names = ["shop-mon.csv", "shop_2026-mar-02 (1).csv.gz", "shop Dienstag - Kopie.xlsx"]
    assert set(map(source_name, names)) == {"shop"}


def test_a_files_name_sends_no_escape_code_to_the_terminal(cli, save):
    result = cli("score", save("price\n", "r\x1b[2J.csv"), "--text", "none")
    assert "[2J.csv" in result.stderr
    assert "\x1b" not in result.stderr
