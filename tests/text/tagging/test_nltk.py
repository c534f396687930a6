import json
import random

import nltk
import polars as pl
import pytest
from nltk.tag import PerceptronTagger

from lexadapt.runtime.errors import InputError
from lexadapt.text.tagging import nltk as adapter

TRAINING = [
    "The/DT rooms/NNS were/VBD n't/RB clean/JJ ./.",
    "We/PRP loved/VBD the/DT pool/NN &/CC the/DT bar/NN !/.",
    "Nothing/NN works/VBZ",
]


@pytest.fixture
def nltk_data(tmp_path, monkeypatch):
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    adapter._load_perceptron.cache_clear()
    yield tmp_path
    adapter._load_perceptron.cache_clear()


@pytest.fixture
def perceptron(nltk_data):
    random.seed(0)
    tagger = PerceptronTagger(load=False)
    tagger.train([[tuple(w.split("/")) for w in line.split()] for line in TRAINING], nr_iter=20)
    folder = nltk_data / "taggers" / "averaged_perceptron_tagger_eng"
    folder.mkdir(parents=True)
    for name, part in zip(tagger.param_files(), tagger.encode_json_obj(), strict=True):
        (folder / name).write_text(json.dumps(part))


def test_penn_tags_become_the_token_table(perceptron):
    table = adapter.token_table(["", "The rooms weren’t clean.<br />Nothing works"], "en")
    assert table.columns == ["review", "sentence", "position", "form", "lemma", "tag", "mood"]
    assert table.dtypes == [pl.UInt32] * 3 + [pl.String] * 4
    assert table.rows() == [
        (1, 0, 0, "The", "the", "DET", None),
        (1, 0, 1, "rooms", "room", "NOUN", None),
        (1, 0, 2, "were", "be", "AUX", None),
        (1, 0, 3, "n't", "not", "PART", None),
        (1, 0, 4, "clean", "clean", "ADJ", None),
        (1, 0, 5, ".", ".", "PUNCT", None),
        (1, 1, 6, "Nothing", "nothing", "PRON", None),
        (1, 1, 7, "works", "work", "VERB", None),
    ]


def test_entities_are_decoded(perceptron):
    table = adapter.token_table(["We loved the pool &amp; the bar!"], "en")
    assert " ".join(table["lemma"]) == "we love the pool & the bar !"


def test_marks_and_emoji_are_never_words(perceptron):
    assert adapter._universal("”", "NNP", "en") == ('"', "PUNCT", None)
    assert adapter._universal("👍", "JJ", "en") == ("👍", "SYM", None)


@pytest.mark.parametrize("texts", [[], ["", "  "]])
def test_no_tokens_give_no_rows(perceptron, texts):
    assert adapter.token_table(texts, "en").shape == (0, 7)


def test_missing_data_says_how_to_get_it(nltk_data):
    with pytest.raises(InputError, match=r"nltk\.downloader averaged_perceptron_tagger_eng"):
        adapter.token_table(["Good"], "en")


def test_spanish_is_refused():
    with pytest.raises(InputError, match="no model for Spanish"):
        adapter.token_table(["Muy bueno"], "es")
