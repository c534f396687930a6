"""Joins the words that mean the same, and weighs each sense by how much it tells of a topic."""

from functools import cache, partial
from hashlib import blake2b

import numpy as np
import polars as pl

from lexadapt.grouping.lists import DENIED, ROLES, denial, listed_senses, words_with_roles
from lexadapt.languages.packs import load_pack
from lexadapt.languages.vectors import DIMENSIONS, load_vectors
from lexadapt.runtime.tables import read_parquet

SENSES_SCHEMA = pl.Schema(
    {
        "language": pl.String(),
        "word": pl.String(),
        "sense": pl.String(),
        "weight": pl.Float32(),
        "is_broad": pl.Boolean(),
    }
)
_WORD = ["language", "word"]
_MOST_WORDS = 6_000
_SYNONYM, _TRANSLATION, _SYNONYM_THAT_STARTS_ALIKE = 0.85, 0.8, 0.75  # Cosines.
_SAME_START = 5  # Letters: "allergy" and "allergen".
# A sense weighs by how many powers of ten it is commoner here than in its language.
_LEAST_KEYNESS, _MOST_KEYNESS = 1.0, 2.0
_BROAD, _QUALITY, _LISTED, _WEAK = 0.55, 1.05, 1.5, 0.6  # Factors of the weight.
_LEAST_WEIGHT, _LEAST_WEIGHT_ALONE = 0.25, 1.0
_REVIEWED_SHARE, _REVIEWED_WORDINGS, _REVIEWED_PRAISE = 0.08, 30, 0.3
_LEAST_REQUESTS = 0.15  # Of a word's mentions.


def learn_senses(sample: pl.DataFrame, earlier: pl.DataFrame) -> pl.DataFrame:
    """The `SENSES_SCHEMA` of a sample's words. Those of `earlier` keep their senses."""
    uses = sample.select("lot", "language", "kind", wording=pl.col("phrase").hash(), word="near")
    uses = uses.explode("word")
    words = (
        uses.group_by(_WORD)
        .agg(
            count=pl.col("lot").n_unique(),
            wordings=pl.col("wording").n_unique(),
            praise=(pl.col("kind") == "praise").mean(),
            requests=(pl.col("kind") == "request").mean(),
        )
        .sort(_WORD)
    )
    if words.is_empty():
        return earlier
    words = pl.concat(_described(own) for _, own in words.group_by("language", maintain_order=True))
    words = words.sort("count", descending=True, maintain_order=True)
    words = words.filter((pl.int_range(pl.len()) < _MOST_WORDS) | (pl.col("listed").list.len() > 0))
    words = words.join(earlier[[*_WORD, "sense"]], on=_WORD, how="left", maintain_order="left")
    words = words.with_columns(pl.col("sense").fill_null(_likeliest_senses(words, uses)))
    senses = _weighed(words.with_columns(sense=_join_synonyms(words)), sample)
    senses = pl.concat([senses, earlier]).unique(_WORD, keep="first", maintain_order=True)
    return senses.with_columns(pl.col("weight", "is_broad").first().over("sense"))


def _weighed(words: pl.DataFrame, sample: pl.DataFrame) -> pl.DataFrame:
    """The words whose sense tells something."""
    role, total = pl.col("sense").replace_strict(ROLES, default=None), _total("count")
    is_listed, keyness = role.is_not_null(), _mean("keyness").clip(0, _MOST_KEYNESS)
    is_broad = (role == "broad").fill_null(_is_reviewed_thing(sample))
    factor = pl.coalesce(
        pl.when(is_broad).then(_BROAD),
        role.replace_strict({"quality": _QUALITY, "specific": _LISTED}, default=None),
        pl.when(_mean("is_weak") > 0.5).then(_WEAK).otherwise(1),
    )
    sureness = 1 - 1 / (total + 1).sqrt()
    weight = (keyness.clip(is_listed * _LEAST_KEYNESS) * factor * sureness).round(3)
    is_faint = ~is_listed & (keyness * factor < _LEAST_WEIGHT_ALONE)
    senses = words.with_columns(weight=weight, is_broad=is_broad | is_faint)
    senses = senses.filter(is_listed | (total >= 2), pl.col("weight") > _LEAST_WEIGHT)
    return senses.select(SENSES_SCHEMA.names()).cast(SENSES_SCHEMA)


def _is_reviewed_thing(sample: pl.DataFrame) -> pl.Expr:
    """It is praised too, and is a name, or is common in all sorts of phrases."""
    reviews = dict(sample.group_by("language").agg(pl.col("lot").n_unique()).rows())
    share = pl.col("count").sum().over("sense", "language") / pl.col("language").replace_strict(
        reviews
    )
    usual_praise = len(sample.filter(kind="praise")) / len(sample)
    is_commonest = (_total("count") == _total("count").max()) & _mean("praise").is_between(
        0, 1, "none"
    )
    is_common = (share.first().over("sense") >= _REVIEWED_SHARE) & (
        (_total("wordings") >= _REVIEWED_WORDINGS) | is_commonest
    )
    # "Netflix" is in no dictionary. Nor is "hashtag", but people ask for those.
    is_name = (_mean("is_unknown") > 0.5) & (_mean("requests") < _LEAST_REQUESTS)
    is_praised = _mean("praise") >= _REVIEWED_PRAISE * usual_praise
    return is_praised & (is_common | (is_name & (_mean("praise") > 0)))


def _total(name: str) -> pl.Expr:
    return pl.col(name).sum().over("sense")


def _mean(name: str) -> pl.Expr:
    return (pl.col(name) * pl.col("count")).sum().over("sense") / _total("count")


def _described(words: pl.DataFrame) -> pl.DataFrame:
    """What is known of one language's words, apart from these reviews."""
    language = words["language"][0]
    pack, vectors, listed = load_pack(language), load_vectors(language), listed_senses(language)
    plain = words["word"].str.strip_prefix(denial(language)).to_list()
    senses = [
        [DENIED.get(sense, sense) if word != own else sense for sense in listed.get(own, [])]
        for word, own in zip(words["word"], plain, strict=True)
    ]
    usual = np.maximum(vectors.zipfs(plain), pack.zipfs(plain)).clip(min=25) / 10
    counts = words.select(pl.col("count").sum().over(pl.Series(plain))).to_series().to_numpy()
    here = np.log10(counts / (3 * words["count"].sum() + 1000)) + 9
    # The encoder puts the words that it does not know close together.
    is_known = pack.morphology.dictionary.knows(pack.settings.fold_each(plain))
    return words.with_columns(
        stem=pl.Series(
            plain if pack.has_tagger else pack.morphology.lemmas(plain, ["X"] * len(plain))
        ),
        listed=pl.Series(senses, dtype=pl.List(pl.String)),
        keyness=here - usual,
        is_unknown=~is_known & pack.has_tagger,
        is_weak=pl.Series(plain).is_in(_weak_words(language).implode()),
        vector=pl.Series(
            vectors.of(plain) * is_known[:, None], dtype=pl.Array(pl.Float32, DIMENSIONS)
        ),
    )


@cache
def _weak_words(language: str) -> pl.Series:
    """Opinions, and vague things such as "wife". The lists have those that make a topic."""
    path = load_pack(language).file("general.parquet")
    opinions = read_parquet(path, columns=["term"])["term"].to_list() if path else []
    return pl.Series([*opinions, *words_with_roles(language, ("vague",))], dtype=pl.String)


def _likeliest_senses(words: pl.DataFrame, uses: pl.DataFrame) -> pl.Series:
    """ "Charge" is a price in reviews that also speak of fees, or else of chargers."""
    senses = words.select(*_WORD, "listed", is_plain=pl.col("listed").list.len() == 1)
    senses = senses.explode("listed").drop_nulls()
    doubted = senses.filter(~pl.col("is_plain"))
    uses = uses.join(senses.join(doubted, on="listed", how="semi"), on=_WORD)
    plain = uses.filter("is_plain")["lot", "listed"].unique()
    counts = dict(plain.group_by("listed").len().rows())
    met = uses.filter(~pl.col("is_plain")).join(plain, on=["lot", "listed"], how="semi")
    met = met.group_by("word", "listed").agg(pl.col("lot").n_unique())
    meetings = {(word, sense): count for word, sense, count in met.rows()}

    def evidence(word: str, sense: str) -> float:
        count = counts.get(sense, 0)
        return float((meetings.get((word, sense), 0) + count / 1e6) / (count + 10) ** 0.75)

    likeliest = (
        max(own, key=partial(evidence, word), default=None)
        for word, own in words["word", "listed"].rows()
    )
    return pl.Series(likeliest, dtype=pl.String)


def _join_synonyms(words: pl.DataFrame) -> pl.Series:
    """A word with no sense takes that of the nearest commoner word, or else starts its own."""
    senses, vectors = words["sense"].to_list(), words["vector"].to_numpy(writable=True)
    # A listed word stands for its sense: the French "son" is a sound here, and no son.
    listed = [at for at, sense in enumerate(senses) if sense in ROLES]
    vectors[listed] = load_vectors("en").of([senses[at] for at in listed])
    languages = words["language"].rank("dense").to_numpy()
    starts = words["stem"].str.head(_SAME_START).rank("dense").to_numpy()
    is_leader = words["sense"].is_not_null().to_numpy().copy()
    by_stem: dict[str, str] = {}
    unsettled = np.flatnonzero(~is_leader)
    for block in np.split(unsettled, range(500, len(unsettled), 500)):
        needed = np.where(languages[block, None] == languages, _SYNONYM, _TRANSLATION)
        needed[starts[block, None] == starts] = _SYNONYM_THAT_STARTS_ALIKE
        margins = vectors[block] @ vectors.T - needed
        for at, stem, margin in zip(block, words["stem"].gather(block), margins, strict=True):
            nearest = (margin * is_leader).argmax()
            is_near = is_leader[nearest] and margin[nearest] > 0
            senses[at] = by_stem.setdefault(stem, senses[nearest] if is_near else _sense_of(stem))
            is_leader[at] = not is_near
    return pl.Series(senses, dtype=pl.String)


def _sense_of(stem: str) -> str:
    """No word, since a sense may outlast the reviews that had this one."""
    return blake2b(stem.encode(errors="replace"), digest_size=6).hexdigest()
