import polars as pl
import pytest

from lexadapt.text.tagging.texts import Tagging, tag_texts


def lemmas(*texts):
    (tokens,) = tag_texts(pl.Series(texts), Tagging(language="de", is_forced=True))
    return [tokens.words.values[word].lemma for word in tokens.stream.ids]


@pytest.mark.parametrize(
    ("text", "lemma"),
    [
        ("Die App stürzt jeden Morgen ab.", "abstürzen"),
        ("Stürzt ab und zu beim Start ab", "abstürzen"),
        ("Sie startet, stürzt aber nach dem Öffnen ab und hängt", "abstürzen"),
        ("Ich schicke es zurück, weil es wackelt", "zurückschicken"),
        ("Die Flasche läuft aus dem Deckel", "laufen"),
        ("Es läuft. Aus.", "laufen"),
    ],
)
def test_a_verb_takes_the_particle_that_closes_its_clause(text, lemma):
    assert lemma in lemmas(text)


def test_a_particle_in_the_next_review_is_not_taken():
    assert lemmas("Es läuft", "aus")[1] == "laufen"
