import json
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import lexadapt
from lexadapt import Lexicon
from lexadapt.lexicon.calibration import Calibration


def one_word(term, polarity, language, **settings):
    table = pl.DataFrame({"term": [term], "pos": "any", "polarity": [polarity]})
    return Lexicon(table, language, **settings)


def test_each_language_of_a_file_keeps_its_own_rows_and_settings(tmp_path):
    spanish = one_word(
        "hotel", -1.0, "es", rules={"negative_weight": 3}, calibration=Calibration(2)
    )
    Lexicon.join([one_word("hotel", 2.0, "en"), spanish]).write(tmp_path / "both.parquet")
    both = lexadapt.load_lexicon(tmp_path / "both.parquet")
    assert both.table["language"].to_list() == ["en", "es"]
    assert both.part("es").calibration == Calibration(2)
    texts = pl.Series(
        ["We stayed at the hotel with the kids", "Nos quedamos en el hotel con los niños"]
    )
    assert lexadapt.score(texts, both).select("language", "score").rows() == [("en", 2), ("es", -3)]


def test_a_language_that_the_file_lacks_is_scored_by_general():
    texts = pl.Series(["La habitación estaba muy sucia y el personal fue grosero."])
    assert_frame_equal(lexadapt.score(texts, one_word("dirty", -1.0, "en")), lexadapt.score(texts))


def test_a_file_of_format_1_opens_whole():
    path = Path(__file__).parents[1] / "store" / "format_1" / "lexicon.parquet"
    lexicon, stored = lexadapt.load_lexicon(path), pl.read_parquet(path)
    assert_frame_equal(lexicon.table.drop("language", "kind"), stored)
    strongest = stored.sort("polarity")["term"][-1]
    assert lexadapt.score(pl.Series([strongest]), lexicon)["sentiment"].item() == "pos"


def test_a_language_saved_under_an_older_code_is_still_found(tmp_path):
    Lexicon.join([one_word("good", 1.0, "en"), one_word("bra", 1.0, "no")]).write(tmp_path / "old")
    assert lexadapt.load_lexicon(tmp_path / "old").part("nb").table["term"].to_list() == ["bra"]


def test_a_fit_of_format_2_scores_as_it_did(tmp_path):
    settings = {
        "format_version": 2,
        **{"language": "en", "tagger": "builtin", "scorer": "socal", "scale": 5},
        "rules": {"zero_is_negative": False, "extensions": True, "topic": 3.0},
        "calibration": {"slope": 1.0, "intercept": 2.0, "star_slope": 1.0, "star_cuts": [3] * 4},
    }
    table = one_word("good", 1.0, "en").table.drop("kind")
    table.write_parquet(tmp_path / "old", metadata={"lexadapt": json.dumps(settings)})
    scored = lexadapt.score(pl.Series(["A good hotel."]), tmp_path / "old", lang="en")
    assert scored["score", "stars"].row(0) == (1, 3)
    old = lexadapt.load_lexicon(tmp_path / "old")
    assert (old.is_fitted, old.rules["reviewed_thing"]) == (True, 3)


def test_a_file_of_a_newer_format_is_refused(tmp_path):
    table = one_word("good", 1.0, "en").table
    table.write_parquet(tmp_path / "new.parquet", metadata={"lexadapt": '{"format_version": 99}'})
    with pytest.raises(lexadapt.InputError, match="newer"):
        lexadapt.load_lexicon(tmp_path / "new.parquet")


def test_a_store_given_as_a_lexicon_is_told_which_file_to_name(tmp_path):
    one_word("hotel", 2.0, "en").write(tmp_path / "lexicon.parquet")
    with pytest.raises(lexadapt.InputError, match=r"is a folder\. Name .*lexicon\.parquet"):
        lexadapt.load_lexicon(tmp_path)
