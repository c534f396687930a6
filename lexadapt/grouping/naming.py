"""Spells terms and names topics, in the words that the reviews use most."""

import polars as pl

from lexadapt.grouping.lists import first_words

_TERM = ("sense", "other")
_SPELLING = (*_TERM, "words")
# Votes for a name. What is wrong is what people read, and two words say more than one.
_PRAISE, _OUTSIDE_PHRASE, _PAIR, _UNTRUE_PAIR, _PLAIN_WORD = 0.2, 0.1, 2.5, 0.1, 8


def name_topics(
    mentions: pl.DataFrame, senses: pl.DataFrame, names: dict[int, str]
) -> pl.DataFrame:
    """`topic`, `term`, `sense`, `other` and `size`. A `leader` among `names` keeps its name."""
    mentions = _spelt(mentions, senses).with_columns(
        pl.col("term").list.join(" "),
        words=pl.col("term").list.sort().list.join(" "),
        is_quoted=pl.col("term").list.set_difference("own").list.len() == 0,
        other_words=_count_words(pl.col("phrase")) - _count_words(pl.col("term").list.join(" ")),
    )
    terms = _ranked_terms(mentions)
    firsts = terms.unique("leader", keep="first", maintain_order=True)
    firsts = firsts.join(_bare_phrases(mentions), on=_TERM, how="left", maintain_order="left")
    names, taken = dict(names), set(names.values())
    for leader, phrase, term in firsts["leader", "phrase", "term"].rows():
        if leader not in names:
            options = phrase, term, *(f"{term} {number}" for number in range(2, len(taken) + 3))
            names[leader] = next(each for each in options if each and each not in taken)
            taken.add(names[leader])
    return terms.with_columns(topic=pl.col("leader").replace_strict(names, return_dtype=pl.String))


def _spelt(mentions: pl.DataFrame, senses: pl.DataFrame) -> pl.DataFrame:
    """Adds `term`: the words in which each mention has its `sense` and `other`, in its order."""
    mentions, sense = mentions.with_row_index("at"), pl.col("its_sense")
    plain = [f"{sense} {word}" for sense, words in first_words().items() for word in words]
    is_plain = pl.concat_str("sense", "word", separator=" ").is_in(plain)
    senses = senses.select("language", "word", "is_broad", its_sense="sense", is_plain=is_plain)
    words = mentions.select("at", "language", *_TERM, word="near").explode("word")
    words = words.join(senses, on=["language", "word"], maintain_order="left")
    words = words.filter((sense == pl.col("sense")) | (sense == pl.col("other")))
    words = words.unique(["at", sense], keep="first", maintain_order=True)
    terms = words.group_by("at").agg(
        pl.col("is_broad").any(),
        is_plain=(pl.col("is_plain") & ~pl.col("is_broad")).any(),
        term="word",
    )
    return mentions.join(terms, on="at", maintain_order="left")


def _ranked_terms(mentions: pl.DataFrame) -> pl.DataFrame:
    """The largest topic first, and in each the term that best names it, in its usual words."""
    is_praise, vote = pl.col("kind") == "praise", pl.col("vote")
    told = pl.when(is_praise).then(_PRAISE).otherwise(1)
    is_single = pl.col("sense") == pl.col("other")
    is_said = pl.col("is_quoted") & (is_single | (pl.col("other_words") <= 2))
    terms = mentions.group_by("leader", "size", *_SPELLING, "term").agg(
        pl.col("is_broad", "is_plain").any(),
        told=told.sum(),
        vote=(told * pl.when(is_said).then(1).otherwise(_OUTSIDE_PHRASE)).sum(),
        praise=is_praise.sum(),
        count=pl.len(),
    )
    # A pair must be true of the topic. "Small bathroom" is not, if many are dirty, or are praised.
    is_praised = pl.col("praise").sum().over("leader") > pl.col("count").sum().over("leader") / 5
    is_most = vote.sum().over(_TERM) > vote.sum().over("leader") / 3
    is_true = (pl.col("is_broad") | is_most) & ~is_praised
    pair = pl.when(is_single).then(1).when(is_true).then(_PAIR)
    ranks = [
        pl.col("told").sum().over("leader"),
        vote.sum().over(_TERM) * pair.otherwise(_UNTRUE_PAIR),
        vote.sum().over(_SPELLING) * pl.when("is_plain").then(_PLAIN_WORD).otherwise(1),
        vote,
    ]
    topic, term, spelling, order = (-rank.round(3) for rank in ranks)
    terms = terms.sort(topic, "leader", term, *_TERM, spelling, order, "term")
    return terms.unique(_SPELLING, keep="first", maintain_order=True)


def _bare_phrases(mentions: pl.DataFrame) -> pl.DataFrame:
    """The commonest `phrase` that is a term and no more. "Lost luggage" reads best."""
    phrase = pl.col("phrase").str.to_lowercase()
    is_long = (pl.col("sense") != pl.col("other")) | pl.col("sense").str.starts_with("not ")
    bare = mentions.filter(
        "is_quoted", is_long, pl.col("other_words") == 0, phrase.str.contains(r"^[\w' -]+$")
    )
    phrases = bare.group_by(*_TERM, phrase).len().filter(pl.col("len") > 1)
    return phrases.sort("len", "phrase", descending=[True, False]).unique(_TERM, keep="first")


def _count_words(text: pl.Expr) -> pl.Expr:
    return text.str.count_matches(r"\S+").cast(pl.Int64)
