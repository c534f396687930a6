"""Spells terms and names topics, in the words that the reviews use most."""

from collections.abc import Iterable

import polars as pl

from lexadapt.grouping.lists import denial, first_words, listed_senses
from lexadapt.grouping.words import KIND

_TERM = ("sense", "other")
_SPELLING = (*_TERM, "words")
# Votes for a name. What is wrong is what people read, and two words say more than one.
_PRAISE, _UNSAID, _PAIR, _UNTRUE_PAIR, _PLAIN_WORD = 0.2, 0.1, 2.5, 0.001, 8
# A name must be true of its topic. These are shares of the mentions.
_MOST_PRAISE = 0.15  # For a name that states a fault.
_LEAST_DENIED = 0.4  # For "no refund", where the rest say "refund".
_LEAST_PAIR, _LEAST_BROAD_PAIR = 0.6, 0.15  # For "small bathroom", and for "small room".
_MOST_OTHER_WORDS = 2


def name_topics(
    mentions: pl.DataFrame, terms: pl.DataFrame, senses: pl.DataFrame, names: dict[int, str]
) -> pl.DataFrame:
    """`topic`, `term`, `sense`, `other` and `size`. A `leader` among `names` keeps its name."""
    # A sense that is never said alone may yet be the only true name.
    words = senses.sort(~_is_plain(pl.col("word")), maintain_order=True).unique(
        "sense", keep="first"
    )
    words = words.select("sense", "language", near=pl.concat_list("word"), phrase="word")
    alone = terms.filter(_is_single()).join(words, on="sense")
    alone = alone.with_columns(own="near", kind=pl.lit("neutral", KIND))
    mentions = _spelt(pl.concat([mentions, alone], how="diagonal"), senses)

    spellings = _ranked(mentions)
    firsts = spellings.unique("leader", keep="first", maintain_order=True)
    is_bare_pair = (pl.col("other_words") == 0) & ~_is_single()
    named = mentions.join(
        firsts.select(*_TERM, "is_denied", usual="words"), on=[*_TERM, "is_denied"]
    )
    phrases = _phrases(named.filter(is_bare_pair | (pl.col("words") == pl.col("usual"))))
    firsts = firsts.join(phrases, on=_TERM, how="left", maintain_order="left")
    names, taken = dict(names), set(names.values())
    for leader, phrase, term in firsts["leader", "phrase", "term"].rows():
        if leader not in names:
            options = phrase, term, *(f"{term} {number}" for number in range(2, len(taken) + 3))
            names[leader] = next(each for each in options if each and each not in taken)
            taken.add(names[leader])
    topic = pl.col("leader").replace_strict(names, return_dtype=pl.String)
    return spellings.with_columns(topic=topic)


def _spelt(mentions: pl.DataFrame, senses: pl.DataFrame) -> pl.DataFrame:
    """Adds `term`: the words in which each mention has its `sense` and `other`, in its order."""
    sense, word = pl.col("its_sense"), pl.col("word")
    denials = {code: denial(code) for code in senses["language"].unique()}
    not_ = pl.col("language").replace_strict(denials, return_dtype=pl.String)
    senses = senses.with_columns(
        its_sense="sense",
        is_denied=word.str.starts_with(not_),
        is_plain=_is_plain(word.str.strip_prefix(not_)) & ~pl.col("is_broad"),
    )
    mentions = mentions.with_row_index("at")
    words = mentions.select("at", "language", *_TERM, word="near").explode("word")
    words = words.join(senses.drop("sense"), on=["language", "word"], maintain_order="left")
    words = words.filter((sense == pl.col("sense")) | (sense == pl.col("other")))
    words = words.unique(["at", sense], keep="first", maintain_order=True)
    terms = words.group_by("at").agg(pl.col("is_broad", "is_denied", "is_plain").any(), parts=word)
    parts, term = pl.col("parts"), pl.col("parts").list.join(" ")
    mentions = mentions.join(terms, on="at", maintain_order="left").with_columns(
        pl.col("phrase").str.to_lowercase().str.replace_all("’", "'"),
        term=term,
        words=parts.list.sort().list.join(" "),
        is_quoted=parts.list.set_difference("own").list.len() == 0,
        other_words=_count_words(pl.col("phrase")) - _count_words(term),
    )
    return mentions.with_columns(is_name=_is_name(denials))


def _is_name(languages: Iterable[str]) -> pl.Expr:
    """Whether a phrase says its term and no more, as "room was small" and "can't log in" do."""
    lists = map(listed_senses, languages)
    verdicts = [word for own in lists for word, senses in own.items() if senses == ["filler"]]
    words, others = pl.col("phrase").str.split(" "), pl.col("other_words")
    starts = pl.col("term").str.split(" ").list.eval(pl.element().str.head(2))
    is_padded = others.is_between(1, _MOST_OTHER_WORDS) & pl.all_horizontal(
        ~_is_single() | pl.col("is_denied"),
        pl.col("own").list.len() == pl.col("parts").list.len(),
        starts.list.contains(words.list.last().str.head(2)),
        ~words.list.eval(pl.element().is_in(verdicts)).list.any(),
    )
    is_words = pl.col("phrase").str.contains(r"^[\w' -]+$")
    return pl.col("is_quoted") & is_words & ((others == 0) | is_padded)


def _ranked(mentions: pl.DataFrame) -> pl.DataFrame:
    """Spellings: the largest topic's first, and in each topic the one that best names it."""
    is_praise, vote = pl.col("kind") == "praise", pl.col("vote")
    told = pl.when(is_praise).then(_PRAISE).otherwise(1)
    is_said = pl.col("is_name") | (pl.col("is_quoted") & _is_single())
    spellings = mentions.group_by("leader", "size", *_SPELLING, "term").agg(
        pl.col("is_broad", "is_denied", "is_plain").any(),
        named=pl.col("is_name").sum(),
        told=told.sum(),
        vote=(told * pl.when(is_said).then(1).otherwise(_UNSAID)).sum(),
        praise=is_praise.sum(),
        count=pl.len(),
    )
    of_term = vote.sum().over(_TERM)
    is_fault = (pl.col("praise").sum() <= _MOST_PRAISE * pl.col("count").sum()).over("leader")
    least = pl.when("is_broad").then(_LEAST_BROAD_PAIR).otherwise(_LEAST_PAIR)
    is_most = of_term > least * vote.sum().over("leader")
    is_true = is_fault & is_most & (pl.col("named").sum().over(_TERM) > 1)
    is_denial = is_fault & (
        (vote * pl.col("is_denied")).sum().over(_TERM) > _LEAST_DENIED * of_term
    )
    ranks = [
        pl.col("told").sum().over("leader"),
        of_term * pl.when(_is_single()).then(1).when(is_true).then(_PAIR).otherwise(_UNTRUE_PAIR),
        vote.sum().over(_SPELLING) * pl.when("is_plain").then(_PLAIN_WORD).otherwise(1),
        vote,
    ]
    topic, term, spelling, order = (-rank.round(3) for rank in ranks)
    is_unlike = pl.col("is_denied") != is_denial
    spellings = spellings.sort(topic, "leader", term, *_TERM, is_unlike, spelling, order, "term")
    return spellings.unique(_SPELLING, keep="first", maintain_order=True)


def _phrases(mentions: pl.DataFrame) -> pl.DataFrame:
    """The usual `phrase` for each term but a plain word: "stranded", and not "strand"."""
    short = mentions.filter("is_name", ~(_is_single() & pl.col("is_plain") & ~pl.col("is_denied")))
    votes = (1 / (1 + 2 * pl.col("other_words"))).sum().round(3)
    phrases = short.group_by(*_TERM, "phrase").agg(count=pl.len(), votes=votes)
    phrases = phrases.filter(pl.col("count") > 1).sort(-pl.col("votes"), "phrase")
    return phrases.unique(_TERM, keep="first")


def _is_plain(word: pl.Expr) -> pl.Expr:
    """Whether a word is the first that is listed for its `sense`."""
    plain = [f"{sense} {word}" for sense, words in first_words().items() for word in words]
    return pl.concat_str("sense", word, separator=" ").is_in(plain)


def _is_single() -> pl.Expr:
    return pl.col("sense") == pl.col("other")


def _count_words(text: pl.Expr) -> pl.Expr:
    return text.str.count_matches(r"\S+").cast(pl.Int64)
