"""Real Stanza pipelines, on tiny models that are trained here. Nothing is downloaded."""

import sys
from concurrent.futures import ThreadPoolExecutor

import polars as pl
import pytest

from lexadapt.runtime.errors import InputError
from lexadapt.text.tagging import stanza as adapter
from lexadapt.text.tagging.external import tag_sentences
from lexadapt.text.tagging.texts import Tagging, tag_texts

TREEBANKS = {
    "en": [
        "The/the/DET rooms/room/NOUN were/be/AUX/Ind n't/not/PART clean/clean/ADJ ././PUNCT",
        "Avoid/avoid/VERB/Imp the/the/DET frobbed/frob/VERB pool/pool/NOUN",
    ],
    "es": [
        "Sería/ser/AUX/Cnd buenísimo/buenísimo/ADJ ././PUNCT",
        "Quiero/querer/VERB/Ind recomendarlo/recomendarlo/VERB",
    ],
    "fr": ["L'/le/DET hôtel/hôtel/NOUN serait/être/AUX/Cnd sale/sale/ADJ"],
}


def conllu(sentences):
    lines = []
    for sentence in sentences * 7:
        for number, word in enumerate(sentence.split(), 1):
            form, lemma, tag, *mood = word.split("/")
            features = f"Mood={mood[0]}" if mood else "_"
            head = ("0", "root") if number == 1 else ("1", "dep")
            lines.append("\t".join([str(number), form, lemma, tag, tag, features, *head, "_", "_"]))
        lines.append("")
    return "\n".join(lines) + "\n"


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    pytest.importorskip("stanza")
    import torch
    from stanza.models import lemmatizer, tagger

    torch.set_num_threads(1)  # On models this small, more threads only wait for each other.

    folder = tmp_path_factory.mktemp("stanza")
    (folder / "resources.json").write_text("{}")
    for language, sentences in TREEBANKS.items():
        treebank = folder / f"{language}.conllu"
        treebank.write_text(conllu(sentences), encoding="utf-8")
        shared = ["--train_file", str(treebank), "--eval_file", str(treebank), "--cpu"]
        shared += ["--shorthand", f"{language}_test", "--save_name", "default.pt", "--save_dir"]
        small = "--no_pretrain --no_char --hidden_dim 32 --deep_biaff_hidden_dim 32 --num_layers 1"
        quick = "--max_steps 25 --eval_interval 25 --lr 0.05 --dropout 0 --word_dropout 0"
        options = f"--lang {language} {small} {quick}".split()
        tagger.main([*shared, str(folder / language / "pos"), *options])
        lemmatizer.main([*shared, str(folder / language / "lemma"), "--dict_only"])
    return folder


@pytest.fixture
def offline(models, monkeypatch):
    monkeypatch.setenv("STANZA_RESOURCES_DIR", str(models))


def test_english_comes_out_in_our_tokens(offline):
    texts = ["", "The <b>rooms</b> weren&#39;t clean.<br />Avoid the frobbed pool"]
    table = adapter.token_table(texts, "en")
    assert table.dtypes == [pl.UInt32] * 3 + [pl.String] * 4
    assert table.rows() == [
        (1, 0, 0, "The", "the", "DET", None),
        (1, 0, 1, "rooms", "room", "NOUN", None),
        (1, 0, 2, "were", "be", "AUX", None),
        (1, 0, 3, "n't", "not", "PART", None),
        (1, 0, 4, "clean", "clean", "ADJ", None),
        (1, 0, 5, ".", ".", "PUNCT", None),
        (1, 1, 6, "Avoid", "avoid", "VERB", None),
        (1, 1, 7, "the", "the", "DET", None),
        (1, 1, 8, "frobbed", "frob", "VERB", None),  # only Stanza knows this lemma
        (1, 1, 9, "pool", "pool", "NOUN", None),
    ]


def test_spanish_has_moods_and_the_lemmas_of_our_lexicons(offline):
    table = adapter.token_table(["Sería buenísimo.", "Quiero recomendarlo"], "es")
    assert table.select("review", "lemma", "tag", "mood").rows() == [
        (0, "ser", "AUX", "Cnd"),
        (0, "bueno", "ADJ", None),
        (0, ".", "PUNCT", None),
        (1, "querer", "VERB", "Ind"),
        (1, "recomendar", "VERB", None),
    ]


def test_each_language_is_split_by_its_own_pack(offline):
    table = adapter.token_table(["L’hôtel serait sale"], "fr")
    assert table["form"].to_list() == ["L'", "hôtel", "serait", "sale"]
    assert table.select("lemma", "tag", "mood").row(2) == ("être", "AUX", "Cnd")


def test_a_stray_review_whose_language_has_no_model_gets_the_built_in_tagger(offline):
    texts = pl.Series(["The rooms weren't clean."] * 2 + ["Das Zimmer war sehr schmutzig."])
    assert [tokens.language for tokens in tag_texts(texts, Tagging("stanza"))] == ["en", "de"]


def test_stanza_sees_no_long_word_or_sentence():
    link, seen = "http://a.example/" + "b" * 2000, []

    def tag(sentences):
        seen.extend(sentences)
        return [(form, "X", None) for forms in sentences for form in forms]

    table = tag_sentences([f"{link} " + "pool " * 500], "en", tag)
    assert (max(map(len, seen)), max(map(len, seen[0]))) == (200, 40)
    assert table.row(0)[3:5] == (link, link)
    assert table["sentence"].to_list() == [0] * 501


def test_threads_and_batches_change_nothing(offline, monkeypatch):
    jobs = [(["The rooms weren't clean."] * n, "en") for n in range(6)]
    jobs += [(["Sería buenísimo. 👍 #1 _ http://a.example/b"] * n, "es") for n in range(6)]
    expected = [adapter.token_table(*job).rows() for job in jobs]
    monkeypatch.setattr(adapter, "_SENTENCES_PER_BATCH", 2)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda job: adapter.token_table(*job).rows(), jobs)) == expected


@pytest.mark.parametrize("made", [[], ["resources.json"], ["resources.json", "es/"]])
def test_missing_models_say_how_to_get_them(made, tmp_path, monkeypatch):
    pytest.importorskip("stanza")
    for name in made:
        (tmp_path / name).mkdir() if name.endswith("/") else (tmp_path / name).write_text("{}")
    monkeypatch.setenv("STANZA_RESOURCES_DIR", str(tmp_path))
    with pytest.raises(InputError, match=r"stanza\.download\('es'\)"):
        adapter.token_table(["Hola"], "es")


def test_a_missing_package_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "stanza", None)
    monkeypatch.setenv("STANZA_RESOURCES_DIR", str(tmp_path))
    with pytest.raises(InputError, match=r"pip install .\.\[stanza\]"):
        adapter.token_table(["Good"], "en")
