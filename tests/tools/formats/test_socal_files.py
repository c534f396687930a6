import pytest

import lexadapt
from lexadapt.tools.formats import read_entries
from lexadapt.tools.formats.socal import from_socal

FILES = {
    "adj_dictionary1.txt": "lovely\t3\r\nsecond-rate\t-2\r\n\r\n",
    "verb_dictionary1.txt": (
        "(let)_#PER?#_down\t-3\r\n(#fall#)_[all]?_apart\t-2\r\n"
        "(hate)_#XYZ#\t-4\r\n(drag_on\t-1\r\nadore\r\n"
    ),
    "int_dictionary1.txt": "very\t1\r\nhella_mega\t0.5\r\nnever\t-1.5\r\n",
    "README.txt": "Made up for these tests.\r\n",
}


@pytest.fixture
def folder(tmp_path):
    for name, content in FILES.items():
        (tmp_path / name).write_bytes(content.encode())
    return tmp_path


@pytest.mark.parametrize(
    ("entry", "term"),
    [
        ("(waste)_of_[time|money]", "waste of [time|money]"),
        ("(thumb|thumbs)_up", "[thumb|thumbs] up"),
        ("#take#_[DT|PRP$]?_(toll)", "take [<det>|<pron>]? toll"),
        ("(go)_[so]+_wrong", "go [so] [so]? [so]? wrong"),
        ("(go)_[so]*_wrong", "go [so]? [so]? [so]? wrong"),
        (":-(", ":-("),
    ],
)
def test_phrase_syntax(entry, term):
    assert from_socal(entry) == term


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("It was lovely", [3]),
        ("It was very lovely", [6]),
        ("It was hella mega lovely", [4.5]),
        ("It was never lovely", [-1]),
        ("They let us down and it fell apart", [-3, -2]),
    ],
)
def test_a_folder_scores_with_its_own_intensifiers(folder, text, values):
    lexadapt.import_lexicon(folder).write(folder / "socal.parquet")
    found = lexadapt.explain(text, folder / "socal.parquet", without=["negative-weight"])
    assert found["value"].to_list() == values


def test_its_intensifiers_do_not_reach_other_lexicons(folder):
    lexadapt.explain("very lovely", lexadapt.import_lexicon(folder))
    assert lexadapt.explain("very lovely")["shifters"].to_list() == [["intensifier ×1.25"]]


def test_one_file_takes_its_class_from_its_name_and_reports_the_rest(folder):
    entries = read_entries(folder / "verb_dictionary1.txt")
    assert entries.table["pos"].to_list() == ["verb", "verb"]
    assert [entry for _, entry, _ in entries.skipped] == ["(hate)_#XYZ#", "(drag_on", "adore"]


def test_a_list_that_the_program_never_loads_is_left_out(folder, caplog):
    (folder / "google_dict.txt").write_text("adjectives\nlovely\t-5\nblue\t2\n")
    for given in (folder, sorted(folder.glob("*.txt"))):
        assert read_entries(given).table.filter(pos="adj")["polarity"].to_list() == [3, -2]
    assert "google_dict.txt" in caplog.text


def test_rival_sets_are_not_blended(tmp_path):
    for prefix, value in [("", 1), ("ciao_", 2)]:
        for kind, word in [("adj", "bueno"), ("noun", "lujo"), ("verb", "amar")]:
            (tmp_path / f"{prefix}{kind}_dict_spa.txt").write_text(f"{word}\t{value}\n")
    with pytest.raises(lexadapt.InputError, match=r"\n  ciao_adj_dict_spa\.txt ciao_noun_dict"):
        read_entries(tmp_path)
    assert read_entries(tmp_path / "ciao_*").table["polarity"].to_list() == [2, 2, 2]


def test_a_named_set_takes_the_folders_intensifiers(tmp_path):
    for prefix in ("", "ciao_"):
        for kind, word in [("adj", "bueno"), ("noun", "lujo"), ("verb", "amar")]:
            (tmp_path / f"{prefix}{kind}_dict_spa.txt").write_text(f"{word}\t2\n")
    (tmp_path / "int_dict_spa.txt").write_text("muy\t1\n")
    for given in (tmp_path / "ciao_*", sorted(tmp_path.glob("ciao_*"))):
        lexicon = lexadapt.import_lexicon(given, lang="es")
        assert lexadapt.explain("muy bueno", lexicon, lang="es")["value"].to_list() == [4]


def test_a_double_tab_and_lost_accents(tmp_path):
    lines = ["bueno\t\t3", "p?simo\t-5", "da?ino\t-3", "de_p?sima_calidad\t-4", "xq?zt\t1"]
    (path := tmp_path / "adj_dict_spa.txt").write_text("\n".join(lines).replace("?", "\ufffd"))
    lexicon = lexadapt.import_lexicon(path, lang="es", skipped=tmp_path / "out.csv")
    assert lexicon.table["term"].to_list() == ["bueno", "pésimo", "dañino", "de pésima calidad"]
    assert set(lexicon.table["pos"]) == {"adj"}
    assert "xq\ufffdzt" in (tmp_path / "out.csv").read_text()
