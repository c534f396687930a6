"""The terms that a fit may use. Labels play no part, so held-out reviews stay unseen."""

import numpy as np
import polars as pl

from lexadapt.adapting.base import join_words, keyed_base, word_keys
from lexadapt.adapting.counts import count_words
from lexadapt.adapting.sample import Sample
from lexadapt.languages.forms import fold
from lexadapt.lexicon.file import Lexicon
from lexadapt.runtime import database
from lexadapt.text.tagging.tokens import Tokens

# By a phrase's number of words: the fewest uses that it needs, and the most phrases to take.
_PHRASES = {2: (2, 40_000), 3: (3, 12_000)}
# Words and short numbers: no marks, links or order numbers.
_PHRASE_WORD = r"^('?\pL{1,30}|\d{1,2})$"


def find_candidates(base: Lexicon, sample: Sample) -> pl.DataFrame:
    """The rows of `sql/adapt/candidates.sql`."""
    entries = keyed_base(base)
    words = join_words(count_words([sample.tokens], sample.reviews["label"]), base, entries)
    phrases = frequent_phrases(sample.tokens)
    return database.run("adapt/candidates", base=entries, words=words, phrases=phrases)


def frequent_phrases(tokens: Tokens) -> pl.DataFrame:
    """A `term` for each run of words that is used often within sentences."""
    numbers, names = _number_words(tokens)
    shape = len(names) + 1
    sentences = tokens.stream.sentences

    terms = []
    runs, is_run = numbers, numbers > 0
    for length, (min_uses, limit) in _PHRASES.items():
        last = slice(length - 1, None)
        runs = runs[:-1] * shape + numbers[last]
        is_run = is_run[:-1] & (numbers[last] > 0) & (sentences[last] == sentences[: 1 - length])
        found, uses = np.unique(runs[is_run], return_counts=True)
        too_rare = np.sort(uses)[-limit - 1] if len(uses) > limit else 0
        frequent = found[(uses >= min_uses) & (uses > too_rare)]
        parts = [names.gather(part - 1) for part in np.unravel_index(frequent, [shape] * length)]
        terms.append(pl.select(term=pl.concat_str(parts, separator=" ")))
    return pl.concat(terms)


def _number_words(tokens: Tokens) -> tuple[np.ndarray, pl.Series]:
    """Each token's number, which is 0 if it cannot be in a phrase, and the words from 1 up."""
    spellings = pl.Series([word.spelling for word in tokens.words.values], dtype=pl.String)
    uses = np.bincount(tokens.stream.ids, minlength=len(spellings))
    words = (
        pl.DataFrame({"spelling": spellings, "uses": uses})
        .group_by("spelling")
        .sum()
        .filter(pl.col("uses") > 1, pl.col("spelling").str.contains(_PHRASE_WORD))
    )
    keys = pl.Series(map(fold, words["spelling"]), dtype=pl.String)
    # Of spellings that differ only in accents, the commonest stands for all.
    words = (
        words.with_columns(key=keys)
        .filter(word_keys(words["spelling"], tokens.language) == keys)
        .with_columns(number=pl.col("key").rank("dense"))
        .sort("number", -pl.col("uses"), "spelling")
    )
    numbers = spellings.replace_strict(
        words["spelling"], words["number"], default=0, return_dtype=pl.Int64
    )
    names = words.unique("number", keep="first", maintain_order=True)["spelling"]
    return numbers.to_numpy().take(tokens.stream.ids), names
