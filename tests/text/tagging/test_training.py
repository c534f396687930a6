import lzma
import random

from jobs.benchmarks.tagger import accuracy, compare
from jobs.build.tagger import train
from jobs.build.tagger_examples import gold_examples
from jobs.build.treebanks import as_tokenised, read_treebank
from lexadapt.languages.morphology import load_morphology
from lexadapt.text.tagging.model import Model

TREEBANK = """\
# text = Sería bueno verlo del todo
1 Sería ser AUX _ Mood=Cnd|VerbForm=Fin
2 bueno bueno ADJ _ _
3-4 verlo _ _ _ _
3 ver ver VERB _ VerbForm=Inf
4 lo él PRON _ _
5-6 del _ _ _ _
5 de de ADP _ _
6 el el DET _ _
7 todo todo PRON _ _

1 Una uno DET _ _
2 casa casa NOUN _ _
3 seria serio ADJ _ _
"""


def read(folder):
    (folder / "tiny.conllu.xz").write_bytes(lzma.compress(TREEBANK.replace(" ", "\t").encode()))
    return read_treebank(folder, "tiny")


def test_gold_tokens_are_joined_as_our_tokeniser_leaves_them(tmp_path):
    words = as_tokenised(read(tmp_path)[0], "es")
    assert [(word.form, word.tag, word.mood) for word in words] == [
        ("Sería", "AUX", "Cnd"),
        ("bueno", "ADJ", None),
        ("verlo", "VERB", None),
        ("del", "ADP", None),
        ("todo", "PRON", None),
    ]


def test_a_model_trained_on_retyped_text_tags_it_in_lower_case(tmp_path):
    gold, morphology = read(tmp_path), load_morphology("es")
    examples = list(gold_examples(gold * 30, morphology, "es", random.Random(0)))
    model = Model(train(examples, morphology, has_moods=True), morphology)
    scores = accuracy(compare(gold, str.lower, model, morphology))
    assert scores.select("word_class", "tag", "lemma", "mood").row(0) == (100, 100, 100, 100)
