import lzma
import random

from jobs.build.dictionary import build
from jobs.build.evaluate_tagger import accuracy, compare
from jobs.build.recipe import Recipe
from jobs.build.tagger_examples import gold_examples
from jobs.build.train_tagger import train
from jobs.build.treebanks import GoldWord, as_tokenised, read_treebank
from jobs.build.word_table import Findings, count_forms, count_lemmas
from lexadapt.languages.packs import Pack, load_pack
from lexadapt.text.tagging.model import TaggerModel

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
    words = as_tokenised(read(tmp_path)[0], load_pack("es"))
    assert [(word.form, word.tag, word.mood) for word in words] == [
        ("Sería", "AUX", "Cnd"),
        ("bueno", "ADJ", None),
        ("verlo", "VERB", None),
        ("del", "ADP", None),
        ("todo", "PRON", None),
    ]


def test_a_model_trained_on_retyped_text_tags_it_in_lower_case(tmp_path):
    gold, morphology = read(tmp_path), load_pack("es").morphology
    examples = list(gold_examples(gold * 30, load_pack("es"), random.Random(0)))
    model = TaggerModel(train(examples, morphology, has_moods=True), morphology)
    scores = accuracy(compare(gold, str.lower, model, morphology))
    assert scores.select("word_class", "tag", "lemma", "mood").row(0) == (100, 100, 100, 100)


def test_the_dictionary_lists_only_what_the_rules_get_wrong(tmp_path):
    (tmp_path / "pack.toml").write_text('folding = { oe = "ö" }', encoding="utf-8")
    rules = ["suffixes,replacement,entry,inflection,priority,guess_after"]
    rules += [",,noun form,form,0,", ",,noun,noun,1,", "en,,noun,plural,1,"]
    (tmp_path / "suffixes.tsv").write_text("\n".join(rules).replace(",", "\t"))
    pairs = [("frauen", "frau"), ("söhne", "sohn"), ("möbel", "möbel")]
    gold = [[GoldWord(form, lemma, "NOUN") for form, lemma in pairs]] * 3
    forms = count_forms(gold)
    table = build(Findings(gold, forms, count_lemmas(forms)), Pack("xx", tmp_path), Recipe([]))
    assert [word for word, entry in table.rows if entry == "noun form"] == ["soehne"]
    morphology = table.morphology()
    spellings = morphology.spellings(["Frauen", "Soehne", "mobel"])
    assert morphology.lemmas(spellings, ["NOUN"] * 3) == ["frau", "sohn", "möbel"]
