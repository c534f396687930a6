"""What a word must show to get a value, so that no name, place, brand or group gets one.

It is an ordinary word of its language's `learnable.parquet`, a misspelling of an opinion, a face,
or a new adjective that is graded as a name never is: "so zorbish". A language without that table
can only go by capitals and by known names.
"""

import re
from difflib import get_close_matches
from functools import cache
from itertools import compress

import polars as pl

from lexadapt.languages.dictionary import ROW, WORD
from lexadapt.languages.packs import load_pack
from lexadapt.languages.vectors import load_vectors
from lexadapt.runtime.resources import DATA
from lexadapt.runtime.tables import read_parquet

FULL_TONE = 100
_FACES_AND_HANDS = "^[☹☺✨❤⭐🌟👌-👏💓-💜💩💯🔥😀-🙄🙌🙏🤌-🤗🤢-🤯🥰-🥺]"
_WORD = r"^\pL[\pL\pM]*$"
_SILENT = re.compile(r"(?<=.)[aeiouy]|(.)(?=\1)")
_LEAST_LIKENESS = 0.8
# People misspell the words that they use most, and mostly spell them right.
_MISSPELT_WORDS, _TIMES_COMMONER = 150, 3
_LEAST_MISSPELT_Z = 1.0  # With less evidence it could be no opinion, and the search is slow.
_RARE_WORD, _COMMON_WORD = 33, 45  # In tenths of a zipf.


@cache
def ordinary_words(language: str) -> dict[str, tuple[int, bool]]:
    """By key: how far a word praises or blames, in percent, and whether its lack is a fault."""
    pack = load_pack(language)
    if not (path := pack.file("learnable.parquet")):
        return {}
    terms, tones, are_needed = map(pl.Series.to_list, read_parquet(path))
    traits = zip(tones, are_needed, strict=True)
    return dict(zip(pack.settings.fold_each(terms), traits, strict=True))


def admit(words: pl.DataFrame, base: pl.DataFrame, language: str) -> pl.DataFrame:
    """`words` with `is_barred`, `is_needed` and `tone`, which is null where it is not known."""
    key, leaning = pl.col("key"), pl.col("log_ratio").sign()
    is_named = pl.col("is_name") | key.is_in(_listed_names(language).implode())
    is_face = key.str.contains(_FACES_AND_HANDS)
    if not (ordinary := ordinary_words(language)):
        tone = key.replace_strict(
            _tones_without_pack(language), default=None, return_dtype=pl.Int64
        )
        is_word = key.str.contains(f"{_WORD}|^[!?]") | is_face
        return words.with_columns(is_barred=is_named | ~is_word, is_needed=False, tone=tone)

    unlisted = [each for each in words["key"].unique() if each not in ordinary]
    known = ordinary | _compounds(unlisted, language)
    traits = [known.get(each, (None, False)) for each in words["key"]]
    words = words.hstack(
        pl.DataFrame(traits, {"tone": pl.Int64, "is_needed": pl.Boolean}, orient="row")
    )
    pack, rated = load_pack(language), base.filter(pl.col("polarity") != 0)["base_row"]
    is_rated = pl.col("base_row").is_in(rated.implode()).fill_null(False)
    words = words.with_columns(
        zipf=pl.Series(pack.frequencies.zipfs(words["term"].to_list()), dtype=pl.Int16),
        # A common word that is not among the ordinary ones was found to be a name.
        is_rare=load_vectors(language).zipfs(words["term"].to_list()) == 0,
    )
    is_open = pl.col("tone").is_null() & ~is_rated & ~is_named & key.str.contains(_WORD)
    is_likely = (pl.col("zipf") < _RARE_WORD) & (pl.col("z") >= _LEAST_MISSPELT_Z)
    others = words.filter(is_open, is_likely)["key"].unique().to_list()
    others = list(compress(others, ~pack.morphology.dictionary.knows(others)))
    meant = key.replace_strict(_misspellings(others, words, base), default=None)
    is_new_adjective = is_open & pl.col("is_rare") & (pl.col("share_graded") >= 0.5)
    is_misspelt = is_open & (meant == leaning)
    tone = (
        pl.when(is_new_adjective | is_misspelt)
        .then(FULL_TONE * leaning)
        .when(is_face)
        .then(0)
        .otherwise("tone")
    )
    is_plain_grammar = pl.col("is_grammar") & (pl.col("zipf") >= _COMMON_WORD)
    is_plain_grammar &= key.str.contains(r"^[\pL']+$")
    return words.with_columns(
        tone=tone, is_barred=is_named | (tone.is_null() & ~is_rated & ~is_plain_grammar)
    ).drop("zipf", "is_rare")


def _misspellings(keys: list[str], words: pl.DataFrame, base: pl.DataFrame) -> dict[str, float]:
    """The sign of the opinion that each of `keys` is a misspelling of: "exllent", "gud"."""
    opinions = (
        words.join(base.select("base_row", "polarity"), "base_row")
        .filter(pl.col("polarity").abs() >= pl.col("polarity").abs().max() * 0.4)
        .sort(-pl.col("df"), "key", "pos")
        .unique("key", keep="first", maintain_order=True)
        .head(_MISSPELT_WORDS)
    )
    signs = dict(zip(opinions["key"], opinions["polarity"].sign(), strict=True))
    df = dict(words.group_by("key").agg(pl.col("df").sum()).rows())
    by_sound = {_SILENT.sub("", opinion): opinion for opinion in reversed(signs)}
    found = {}
    keys = [key for key in keys if len(key) > 2]
    alike = _with_like_letters(keys, list(signs))
    for key in keys:
        close = key in alike and get_close_matches(key, alike[key], 1, _LEAST_LIKENESS)
        meant = close[0] if close else by_sound.get(_SILENT.sub("", key))
        if meant and df[meant] >= _TIMES_COMMONER * df[key]:
            found[key] = signs[meant]
    return found


def _with_like_letters(keys: list[str], words: list[str]) -> dict[str, list[str]]:
    """For each key, the words that start as it does and share enough letters to be close to it."""

    def letters(texts: list[str], name: str) -> pl.DataFrame:
        text = pl.col(name)
        return (
            pl.DataFrame({name: texts}, {name: pl.String})
            .with_columns(first=text.str.head(1), letter=text.str.split(""))
            .explode("letter")
            .group_by(pl.all())
            .len()
        )

    shared = letters(keys, "key").join(letters(words, "word"), ["first", "letter"])
    shared = shared.group_by("key", "word").agg(pl.min_horizontal("len", "len_right").sum())
    lengths = pl.col("key").str.len_chars() + pl.col("word").str.len_chars()
    close = shared.filter(2 * pl.col("len") / lengths >= _LEAST_LIKENESS)
    return dict(close.group_by("key").agg("word").rows())


def _compounds(keys: list[str], language: str) -> dict[str, tuple[int, bool]]:
    """A compound is as ordinary as its last part: "Ladezeit"."""
    pack, known = load_pack(language), ordinary_words(language)
    if not pack.settings.compound_links:
        return {}
    is_simple = pack.morphology.dictionary.knows(keys) | (load_vectors(language).zipfs(keys) > 0)
    keys = list(compress(keys, ~is_simple))
    readings = pack.morphology.dictionary.read(keys)
    lasts = pack.settings.fold_each(pack.morphology.dictionary.lemmas_at(readings[:, ROW]))
    pairs = zip(readings[:, WORD].tolist(), lasts, strict=True)
    return {keys[word]: known[last] for word, last in pairs if last in known}


@cache
def _tones_without_pack(language: str) -> dict[str, int]:
    table = read_parquet(DATA / "learnable.parquet").filter(language=language)
    pack, terms = load_pack(language), table["term"].to_list()
    return {
        key: tone
        for keys, tone in zip(pack.keys(_stems(terms, language)), table["tone"], strict=True)
        for key in keys[:1]
    }


def _stems(terms: list[str], language: str) -> list[str]:
    return load_pack(language).morphology.lemmas(terms, ["X"] * len(terms))


@cache
def _listed_names(language: str) -> pl.Series:
    """The keys of known names, places and dates. Some are ordinary words too: "rose", "bill"."""
    pack = load_pack(language)
    shared = read_parquet(DATA / "unlearnable.parquet")
    terms = shared.filter(pl.col("language").fill_null(language) == language)["term"].to_list()
    terms += [row["term"] for row in pack.rows("unlearnable.tsv")]
    lemmas = [] if pack.has_tagger else _stems(terms, language)
    return pl.Series(pack.settings.fold_each([*terms, *lemmas]), dtype=pl.String)
