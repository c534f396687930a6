"""The dictionary's spellings: common words as they are, and the accents that typists leave off."""

import re
import unicodedata
from collections import Counter

from jobs.build.recipe import Recipe
from jobs.build.word_table import TAGS, Findings, WordTable
from lexadapt.languages.spelling import lower

_MARK = re.compile("[\u0300-\u036f]")


def without_accents(form: str) -> str:
    return form if form.isascii() else _MARK.sub("", unicodedata.normalize("NFD", form)) or form


def add_spellings(table: WordTable, findings: Findings, recipe: Recipe) -> None:
    pack, morphology = table.pack, table.morphology()
    words = [word for sentence in findings.sentences for word in sentence if word.lemma]
    counts = Counter(lower(word.form) for word in words if word.tag != "X")
    analyses = Counter((lower(word.form), pack.fold(word.lemma)) for word in words)
    lemmas = dict(analysis for analysis, _ in reversed(analyses.most_common()))
    counts.update(lemma for (_, entry), (lemma, _) in table.rows.items() if entry in TAGS)
    more = findings.more_spellings
    is_known = morphology.dictionary.knows(list(map(pack.fold, more)))
    counts.update({word: more[word] for word, known in zip(more, is_known, strict=True) if known})
    plain_lemmas = {lemma for lemma, count in table.rows.values() if count > 2}

    def is_word_of_its_own(plain: str, word: str) -> bool:
        # "compre" is a word, however rare beside "compré".
        if plain[:-1] == word[:-1] and plain[-1] in "aeo" and morphology.knows(plain, "verb"):
            return True
        # Many leave accents off, so a plain form is a word only if it has a lemma of its own.
        least = max((0.03 if plain in plain_lemmas else 0.15) * counts[word], counts[word] > 1)
        has_own_lemma = lemmas.get(plain, plain) != lemmas.get(word)
        return counts[plain] >= counts[word] or (has_own_lemma and counts[plain] > least)

    for word, count in counts.most_common():
        if not word.isalpha() or re.search(r"(.)\1\1", word):
            continue
        plain, bare = pack.fold(word), without_accents(word)
        if recipe.restores_accents and plain != word and not is_word_of_its_own(plain, word):
            table.add(plain, "spelling", word, 0)
        # Some marks make another letter, as in "año" and "schön", and are still left off.
        is_rare = bare not in (word, plain) and counts[bare] <= 0.05 * count
        if is_rare and not morphology.knows(bare, as_compound=False):
            table.add(bare, "spelling", word, 0)
        if count >= recipe.common_count:
            table.add(word, "spelling", word, 0)
