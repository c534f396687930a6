"""Names each topic after what is wrong, in the words that the reviews use most.

One wording that is true of many of its complaints is the name: "lost luggage". Where none is, the
name gives the thing and its two commonest faults: "bathroom: small, dirty".
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple

import polars as pl

from lexadapt.grouping.lists import DENIED, MADE_OF, ROLES, complaint_names, denial, plain_words
from lexadapt.grouping.sample import is_subject
from lexadapt.grouping.words import OWN_WORDS, VERDICT
from lexadapt.languages.packs import load_pack

_READ = 600  # Mentions of a topic, and as many again of its praise.
_MOST_WORDS, _MOST_BYTES = 4, 40  # In a phrase that is a name.
_LEAST_JUDGED = 0.33  # Complaints and requests to each neutral mention, for a name to state one.
_LEAST_SHARE = 0.4  # Of the complaints that name the topic, for one wording to stand for them all.
_LEAST_WITH_THING = 0.25  # For "small room", where the rest are of other small things.
_LEAST_LISTED = 0.08  # For a fault to follow the colon, and for any other phrase to be a name.
_FEW = 10  # Mentions of a topic, among which no phrase need be repeated.
_OPPOSITES = {*DENIED.values()}  # "Not clean" is no denial, but a word for "dirty".
_DENIED, _POOR = "not", "filler"  # Stand for "no refund" and "bad food" among the other senses.


class Mention(NamedTuple):
    kind: str
    phrase: str
    own: dict[str, str]  # The word for each sense of the phrase.
    near: set[str]  # The senses of the clause.
    said: str | None  # The sense that is said of the thing, or `_POOR`.
    is_denied: bool


Wording = list[Mention]  # Those that say the same: "lost my bag" and "luggage was lost".


class Name(NamedTuple):
    text: str
    words: list[str]  # The words of the reviews that it is made of.


def name_topics(
    mentions: pl.DataFrame, heads: pl.DataFrame, senses: pl.DataFrame, taken: Iterable[str]
) -> pl.DataFrame:
    """`leader`, `topic`, `if_praised` and `named_after`, for the `mentions` of each `leader`.

    `heads` has each leader's `term`, `sense` and `other`, and its `topic` if it is settled.
    """
    taken, rows = set(taken), []
    sense_of = {(language, word): sense for language, word, sense, *_ in senses.rows()}
    mentions = mentions.filter((pl.col("kind") != "neutral") | is_subject())
    mentions = mentions.filter(pl.col("leader").is_in(heads["leader"].implode()))
    usual = mentions.group_by("leader").agg(pl.col("language").mode().min())
    mentions = mentions.join(usual, on=["leader", "language"], how="semi", maintain_order="left")
    mentions = mentions.filter(pl.int_range(pl.len()).over("leader", _is_praise()) < _READ)
    pairs = {frozenset(pair) for pair in heads["sense", "other"].rows()}
    by_leader = mentions.partition_by("leader", as_dict=True)

    def first_free(names: Iterable[Name | None]) -> Name | None:
        name = next((each for each in names if each and each.text not in taken), None)
        taken.update([name.text] if name else [])
        return name

    for leader, term, *head in heads["leader", "term", "sense", "other"].rows():
        own = by_leader.get((leader,), mentions.clear())
        language = own["language"].first() or senses["language"][0]
        topic = _Topic(_read(own, sense_of), dict.fromkeys(head), str(language), pairs)
        name = first_free(topic.fault_names())
        if_praised = name and first_free(topic.praise_names())
        name = name or first_free(topic.plain_names(term))
        assert name
        if_praised = if_praised or name
        rows.append((leader, name.text, if_praised.text, sorted({*name.words, *if_praised.words})))
    schema = {"leader": pl.Int64, "topic": pl.String, "if_praised": pl.String}
    return pl.DataFrame(rows, schema | {"named_after": pl.List(pl.String)}, orient="row")


class _Topic:
    """The mentions of one topic in its usual language. `head` has the senses of its first term."""

    def __init__(
        self,
        mentions: list[Mention],
        head: Iterable[str],
        language: str,
        pairs: set[frozenset[str]],
    ) -> None:
        self._head, self._language, self._pairs = [*head], language, pairs
        self._has_grammar = load_pack(language).has_tagger
        self._kinds = Counter(mention.kind for mention in mentions)
        self._mentions = [each for each in mentions if each.own.keys() >= {*self._head}]

    def fault_names(self) -> Iterator[Name | None]:
        """Names that say what is wrong or wanted, the best first."""
        complaints, requests = self._kinds["complaint"], self._kinds["request"]
        if complaints + requests < max(_LEAST_JUDGED * self._kinds["neutral"], 2):
            return
        if requests > complaints:
            yield from (self._phrase(wording) for wording in self._wordings("request").values())
        elif self._is_fault() and self._head[0] not in MADE_OF:
            yield from self._fault_names()
        else:
            yield self._listed_name()
            yield from self._thing_names()

    def _is_fault(self) -> bool:
        """Whether the head says by itself what is wrong, as "rude" and "stranded" do."""
        said = [each.said in self._head for each in self._mentions if each.kind == "complaint"]
        is_quality = any(ROLES.get(sense) == "quality" for sense in self._head)
        # With no grammar, nothing tells a thing from what is said of it.
        return not self._has_grammar or is_quality or 2 * sum(said) > len(said)

    def _listed_name(self) -> Name | None:
        name = len(self._head) == 1 and complaint_names(self._language).get(self._head[0])
        return Name(name, []) if name else None

    def _fault_names(self) -> Iterator[Name | None]:
        """With the thing that it is mostly said of, if there is one: "rude staff"."""
        wordings = self._wordings("complaint")
        clauses = [each.near for each in self._mentions if each.kind == "complaint"]
        for sense, wording in wordings.items():
            if sum(sense in clause for clause in clauses) >= _LEAST_WITH_THING * len(clauses):
                denied = [each for each in wording if each.is_denied]
                yield self._phrase(denied if 3 * len(denied) > len(wording) else wording)
        yield self._listed_name()
        least = max(2, _LEAST_LISTED * len(clauses))
        # "Can't scroll" says more than "scroll".
        for sense in sorted(wordings, key=lambda each: each != _DENIED):
            if len(wordings[sense]) >= least:
                yield self._phrase(wordings[sense], least / 3)

    def _thing_names(self) -> Iterator[Name | None]:
        faults = {}
        for sense, wording in self._wordings("complaint").items():
            if sense == _DENIED:  # "No pool" and "can't post", but not "didn't care for the pool".
                wording = [each for each in wording if _count_other_words(each) <= 1]
            if sense and sum(sense in (each.said, _DENIED) for each in wording) > 1:
                faults[sense] = wording
        counts = {sense: len(wording) for sense, wording in faults.items()}
        commonest = sorted(faults, key=lambda sense: -counts[sense])
        # "Poor" and "missing" tell least, so they name a topic only if they are most of it.
        specific = [sense for sense in commonest if sense not in (_POOR, _DENIED)]
        usual = [s for s in specific[:2] if counts[s] >= _LEAST_LISTED * sum(counts.values()) / 2]
        for sense in [*specific[:1], *commonest[:2]]:
            if counts[sense] >= _LEAST_SHARE * sum(counts.values()) or not usual:
                plain = [each for each in faults[sense] if _count_other_words(each) == 1]
                yield self._phrase(plain if sense == _POOR else faults[sense])
        if not (usual := usual or commonest[:1]):
            return
        thing, named = self._thing(), [self._fault(sense, faults[sense]) for sense in usual]
        text = f"{thing.text}: {', '.join(each.text for each in named)}"
        yield Name(text, [word for each in (thing, *named) for word in each.words])

    def praise_names(self) -> Iterator[Name | None]:
        wordings = self._wordings("praise")
        yield from (self._phrase(wording) for sense, wording in wordings.items() if sense)

    def plain_names(self, term: str) -> Iterator[Name | None]:
        """Names that fit any kind of mention. They never run out."""
        if self._mentions:
            yield self._thing()
        yield Name(term, [])
        yield from (Name(f"{term} {number}", []) for number in count(2))

    def _thing(self) -> Name:
        """The words for the head: the first that is listed, unless another is far commoner."""
        plain = plain_words(self._language)
        spellings = Counter(
            tuple(word for sense, word in each.own.items() if sense in self._head)
            for each in self._mentions
        )
        undenied: dict[tuple[str, ...], float] = defaultdict(float)
        for words, votes in spellings.items():
            words = tuple(word.removeprefix(denial(self._language)) for word in words)
            undenied[words] += votes * (4 if words[0] == plain.get(self._head[0]) else 1)
        best = max(undenied, key=undenied.__getitem__)
        return Name(" ".join(best), [*best])

    def _fault(self, sense: str, wording: Wording) -> Name:
        listed = complaint_names(self._language)
        if sense == _DENIED and (name := self._phrase(wording)) and "'" in name.text:
            return name  # "Can't post" says more than "missing", which stands for "no pool".
        if sense in (_POOR, _DENIED) or sense.startswith("not "):
            return Name(listed.get(sense, sense), [])
        forms = Counter(
            (_as_typed(each.own[sense], each.phrase), each.own[sense]) for each in wording
        )
        (form, word), _ = forms.most_common(1)[0]
        return Name(form, [word])

    def _phrase(self, wording: Wording, least: float = 1) -> Name | None:
        """The usual short phrase, if one is used so often."""
        least = max(least, 1 + (len(self._mentions) > _FEW or not self._has_grammar))
        plain, votes = {*plain_words(self._language).values()}, {}
        words_of = {each.phrase: [*each.own.values()] for each in wording}
        for phrase, uses in Counter(each.phrase for each in wording).items():
            parts, lemmas = phrase.split(), " ".join(words_of[phrase]).split()
            is_short = len(parts) <= _MOST_WORDS and len(phrase.encode()) <= _MOST_BYTES
            if uses >= least and len(wording) > 1 and is_short and all(map(_is_word, parts)):
                # "Cancel the ride" reads as an order, and "cancelled the ride" does not.
                bonus = 1 + (not {*lemmas} <= {*parts}) + 2 * len(plain & {*words_of[phrase]})
                votes[phrase] = uses * bonus / (1 + 4 * abs(len(parts) - len(lemmas)))
        best = max(votes, key=votes.__getitem__, default=None)
        return Name(best, words_of[best]) if best else None

    def _wordings(self, kind: str) -> dict[str | None, Wording]:
        """By the one sense that they add to the head, the commonest first."""
        wordings: dict[str | None, Wording] = defaultdict(list)
        for each in self._mentions:
            added = [sense for sense in each.own if sense not in self._head]
            is_apart = added and frozenset(each.own) in self._pairs  # It is a topic of its own.
            if each.kind == kind and len(added) <= 1 and not is_apart:
                is_poor = each.said == _POOR and _count_other_words(each) > 0
                bare = _DENIED if each.is_denied else _POOR if is_poor else None
                wordings[added[0] if added else bare].append(each)
        return dict(sorted(wordings.items(), key=lambda pair: -len(pair[1])))


def _read(mentions: pl.DataFrame, sense_of: dict[tuple[str, str], str]) -> list[Mention]:
    phrases = pl.col("phrase").str.to_lowercase().str.replace_all("’", "'")
    read = []
    for language, kind, phrase, own, words, said in mentions.select(
        "language", "kind", phrases, OWN_WORDS.alias("own"), "near", "said"
    ).rows():
        senses, no = (
            {word: sense_of.get((language, word), word) for word in words},
            denial(language),
        )
        read.append(
            Mention(
                kind,
                phrase,
                {senses[word]: word for word in own},
                {*senses.values()},
                senses[words[said]] if said >= 0 else _POOR if said == VERDICT else None,
                any(word.startswith(no) and senses[word] not in _OPPOSITES for word in own),
            )
        )
    return read


def _as_typed(word: str, phrase: str) -> str:
    """The form that a lemma has in a phrase, by their first letters: "didn't drain"."""
    *no, lemma = word.split()
    parts = phrase.split()
    places = [at for at, part in enumerate(parts) if part[:2] == lemma[:2] and _is_word(part)]
    if len(places) != 1 or places[0] < len(no):
        return word
    *before, form = parts[places[0] - len(no) : places[0] + 1]
    return " ".join([*before, form]) if before == no or "'" in before[0] else word


def _count_other_words(mention: Mention) -> int:
    return len(mention.phrase.split()) - len(" ".join(mention.own.values()).split())


def _is_word(text: str) -> bool:
    return text.replace("'", "").replace("-", "").isalpha()


def _is_praise() -> pl.Expr:
    return pl.col("kind") == "praise"
