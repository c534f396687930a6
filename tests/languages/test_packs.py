import io
import os
import subprocess
import sys

import polars as pl
import pytest

from lexadapt.languages.packs import Pack, load_pack, pack_codes
from lexadapt.runtime.errors import InputError

TOY = {
    "pack.toml": """name = "Toy"\nfolding = { o = "ø" }\nleading_clitics = ["z'"]""",
    "markers.tsv": "term\tpos\trole\nz'\tany\tnegator\n",
    "intensifiers.tsv": "term\tpos\tpercent\tside\nmuk\tany\t50\tafter\n",
}


def test_a_folder_of_data_adds_a_language(tmp_path):
    (pack := tmp_path / "packs" / "xt").mkdir(parents=True)
    for name, content in TOY.items():
        (pack / name).write_text(content, encoding="utf-8")
    rows = {"term": ["bløb", "grak"], "pos": "any", "polarity": [2.0, -2.0], "source": "test"}
    pl.DataFrame(rows).write_parquet(pack / "general.parquet")
    texts = ["Blob", "bløb muk", "z'blob", "grak", "Great hotel"]
    pl.DataFrame({"text": texts}).write_csv(tmp_path / "reviews.csv")

    done = subprocess.run(
        [sys.executable, "-m", "lexadapt", "score", tmp_path / "reviews.csv", "--lang", "xt"],
        env=os.environ | {"LEXADAPT_PACKS": str(tmp_path / "packs")},
        capture_output=True,
        check=True,
    )
    scored = pl.read_csv(io.BytesIO(done.stdout))
    assert scored["sentiment"].to_list() == ["pos", "pos", "neg", "neg", None]
    assert scored["score"][1] > scored["score"][0]
    assert set(scored["language"]) == {"xt"}


def test_the_default_language_comes_first():
    assert pack_codes() == ("en", "de", "es", "fr", "it", "pt")


@pytest.mark.parametrize("code", pack_codes())
def test_the_shortcut_for_dictionary_words_changes_no_key(code):
    pack = load_pack(code)
    words = pl.read_parquet(pack.file("words.parquet"))["word"]
    words = [word for word in words.gather_every(40) if word.isalpha()]
    forms, _ = pack.splitter.split_each(words)
    keys = [pack.fold(spelling) for spelling in pack.morphology.spellings(forms)]
    assert [key for each in pack.keys(words) for key in each] == keys


def test_an_unknown_setting_is_named(tmp_path):
    (tmp_path / "pack.toml").write_text("clitics = []")
    with pytest.raises(InputError, match="clitics"):
        Pack("xt", tmp_path).split("text")
