"""Build the word frequencies that tell languages apart and resolve misspellings, from `wordfreq`.

    python -m jobs.build.frequencies LANGUAGE    # data/<language>/frequencies.parquet
    python -m jobs.build.frequencies others      # data/other_frequencies.parquet

Build a language's dictionary first, and the others again after adding a pack.
"""

import math
import re
from collections import Counter

import polars as pl
import typer
import wordfreq

from jobs.build.general import read_ratings
from jobs.build.recipe import rated_words
from jobs.build.spellings import without_accents
from jobs.build.word_table import TAGS
from jobs.build.writing import pack_path, write_table
from lexadapt.languages.frequencies import schema, short_hashes
from lexadapt.languages.identification import ending_key, letter_key, lift_key, words_of
from lexadapt.languages.packs import Pack, load_pack, pack_codes
from lexadapt.runtime.resources import DATA, read_list

# All in tenths of a zipf. A script of its own identifies a language with few words.
RAREST_IN_PACK, RAREST_IN_LATIN, RAREST_IN_OTHER_SCRIPT = 26, 36, 45
RAREST_RATED_FORM, RAREST_OPINION_WORD = 15, 31
FUNCTION_WORD = 66
AS_A_SLIP = -10
# Reviews use some words far more than the texts that wordfreq counted.
AS_RATED, AS_REVIEW_WORD = 4, 17
# Between the packs, a short review goes to the one in which it says something.
LIFT_BY_STRENGTH = {2.0: 14, 0.5: 7, 0.0: 0}

Zipfs = dict[str, int]


def main(language: str) -> None:
    if language == "others":
        codes = sorted(set(wordfreq.available_languages("small")) - set(pack_codes()))
        path, opinions = DATA / "other_frequencies.parquet", set[str]()
        zipfs = {code: other_zipfs(code) for code in codes}
    else:
        pack = load_pack(language)
        path = pack_path(pack, "frequencies.parquet")
        own, opinions = pack_zipfs(pack)
        zipfs = {language: own}
    rows = [
        (digest, code, zipf, word if word in opinions else None)
        for code, own in zipfs.items()
        for digest, (word, zipf) in zip(short_hashes([*own]).tolist(), own.items(), strict=True)
    ]
    table = pl.DataFrame(rows, schema=schema([*zipfs]), orient="row")
    write_table(table.sort("hash", "language", "zipf"), path)
    print(f"{len(table):,} rows")


def pack_zipfs(pack: Pack) -> tuple[Zipfs, set[str]]:
    """The language's frequencies, and the common forms of its rated words."""
    every = read_zipfs(pack.code, "best", RAREST_RATED_FORM)
    zipfs = {word: zipf for word, zipf in every.items() if zipf >= RAREST_IN_PACK}
    words, rated = [*filter(str.isalpha, every)], {pack.fold(w) for w, _ in rated_words(pack)}
    lemmas = [pack.morphology.lemmas(words, [tag] * len(words)) for tag in TAGS.values()]
    is_known = pack.morphology.dictionary.knows(list(map(pack.fold, words)))
    opinions = {
        word
        for word, known, *own in zip(words, is_known, *lemmas, strict=True)
        if known and len(word) > 4 and not rated.isdisjoint(map(pack.fold, [word, *own]))
    }
    zipfs |= {word: max(every[word] + AS_RATED, RAREST_IN_PACK - AS_A_SLIP) for word in opinions}
    lift_of = read_lifts(pack)
    lifts = lift_of | {
        word: max(lift_of.get(pack.fold(each), 0) for each in (word, *own))
        for word, *own in zip(words, *lemmas, strict=True)
    }
    zipfs |= {word: RAREST_IN_PACK for word, lift in lifts.items() if lift and word not in zipfs}
    common = {word for word in opinions if every[word] >= RAREST_OPINION_WORD}
    listed = [row for row in pack.rows("irregular.tsv") if row["entry"] == "spelling"]
    slips = [(row["word"], row["lemma"]) for row in listed if len(row["word"]) > 3]
    slips += [(re.sub(r"(.)\1", r"\1", word), word) for word in common if len(word) > 7]
    slips += [(plain(word), word) for word in words for plain in (pack.fold, without_accents)]
    lifts |= {typed: lifts[meant] for typed, meant in slips if lifts.get(meant)}
    zipfs = with_slips(zipfs, slips, RAREST_IN_PACK)
    lifted = (word for word, zipf in zipfs.items() if lifts.get(word) and zipf < FUNCTION_WORD)
    return zipfs | {lift_key(word): lifts[word] for word in lifted}, common


def read_lifts(pack: Pack) -> Zipfs:
    """The lift of each rated word, folded. One that is rated only when denied gets none."""
    lifts: Zipfs = {}
    for term, _, value, _ in read_ratings(pack):
        lift = next(lift for least, lift in LIFT_BY_STRENGTH.items() if abs(value) >= least)
        if term.isalpha():
            lifts[pack.fold(term)] = max(lift, lifts.get(pack.fold(term), 0))
    return lifts


def other_zipfs(code: str) -> Zipfs:
    is_latin = without_accents("".join(wordfreq.top_n_list(code, 3, "small")))[0] < "\u0250"
    rarest = RAREST_IN_LATIN if is_latin else RAREST_IN_OTHER_SCRIPT
    zipfs = read_zipfs(code, "small", rarest)
    slips = [(without_accents(word).replace("ı", "i"), word) for word in zipfs if word.isalpha()]
    for row in read_list(DATA / "romanised_words.tsv"):
        if row["language"] == code:
            zipfs |= dict.fromkeys(row["words"].split(), int(row["zipf"]))
    return with_slips(zipfs, slips if is_latin else [], rarest)


def read_zipfs(code: str, wordlist: str, rarest: int) -> Zipfs:
    """The frequencies of words, of their endings and of their letters."""
    shares: Counter[str] = Counter()
    for text, share in wordfreq.get_frequency_dict(code, wordlist).items():
        if _zipf(share) >= min(rarest, 30):
            for word in words_of(text):
                shares[word] += share  # type: ignore[assignment, unused-ignore]
    zipfs = {word: zipf for word, share in shares.items() if (zipf := _zipf(share)) >= rarest}
    # An unknown word is a rare one, so here each word counts once.
    usual = [word for word, share in shares.items() if _zipf(share) >= 30]
    endings = Counter(ending_key(word) for word in usual if len(word) > 4)
    letters = Counter(key for word in usual for key in {*map(letter_key, word)})
    for key, count in (endings | letters).items():
        if count >= 12:
            zipfs[key] = _zipf(count / len(usual))
    for row in read_list(DATA / "review_words.tsv"):
        for word in row["words"].split() if code in row["languages"].split() else []:
            zipfs[word] = max(zipfs.get(word, 0), RAREST_IN_LATIN) + AS_REVIEW_WORD
    return zipfs


def with_slips(zipfs: Zipfs, slips: list[tuple[str, str]], rarest: int) -> Zipfs:
    for typed, meant in slips:
        if (zipf := zipfs.get(meant, 0) + AS_A_SLIP) >= rarest:
            zipfs[typed] = max(zipfs.get(typed, 0), zipf)
    return zipfs


def _zipf(share: float) -> int:
    return round(10 * math.log10(share) + 90)


if __name__ == "__main__":
    typer.run(main)
