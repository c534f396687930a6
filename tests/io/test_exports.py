from pathlib import Path

import pytest

from lexadapt.runtime.errors import InputError

EXPORTS = Path(__file__).parent / "exports"
READABLE = sorted(path for path in EXPORTS.glob("e*") if "ambiguous" not in path.name)
LABELS = ["pos", "neg", "pos", "neg", None, "pos"]


@pytest.mark.parametrize("path", READABLE, ids=lambda path: path.name)
def test_export_reads_as_the_clean_file(read, path):
    reviews = read(path)
    assert reviews["text"].equals(read(EXPORTS / f"{path.name[:2]}-clean.csv")["text"])
    assert reviews["label"].to_list() == LABELS
    assert reviews["rating"].round().to_list() == [5, 1, 4, 2, 3, 5]
    assert reviews["id"].to_list() == list(range(6))


def test_clean_file(read):
    assert read(EXPORTS / "en-clean.csv")["text"][1] == (
        "Never again\nDirty towels; a rude clerk.\nThe café wasn’t good either."
    )


def test_all_exports_in_one_run(read):
    reviews = read(READABLE)
    assert reviews["label"].to_list() == LABELS * len(READABLE)
    assert reviews["id"].to_list() == list(range(6 * len(READABLE)))


def test_ambiguous_export_names_the_candidates_and_the_flag(read):
    with pytest.raises(InputError, match=r"'col_a', 'col_b'.*--text"):
        read(EXPORTS / "en-ambiguous.csv")
    flagged = read(EXPORTS / "en-ambiguous.csv", text=("col_a",), rating="col_c")
    assert flagged["label"].to_list() == LABELS
