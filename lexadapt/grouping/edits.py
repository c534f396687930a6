"""A user's table of `topic` and `term`, laid over the topics that were found."""

import logging
from collections import defaultdict
from dataclasses import dataclass

import polars as pl

from lexadapt.grouping.lists import MADE_OF, ROLES, listed_senses
from lexadapt.grouping.senses import SENSES_SCHEMA
from lexadapt.grouping.table import TERMS_SCHEMA, Topics, by_topics
from lexadapt.io.options import Source
from lexadapt.languages.packs import load_pack
from lexadapt.runtime.errors import InputError

log = logging.getLogger(__name__)

_LONGEST_WORD = 4  # "mise à jour" is one word here, and may be denied.
_Key = tuple[str, str]  # Two senses.
_Row = tuple[str, str]  # A topic and a term.


@dataclass(frozen=True)
class Edits:
    """Pairs of topic and term. An empty topic hides its term."""

    rows: tuple[_Row, ...] = ()

    def without_hidden(self, senses: pl.DataFrame) -> pl.DataFrame:
        """A broad word that is hidden leaves the terms, so what is said of it is still found."""
        if not (hidden := [term for topic, term in self.rows if not topic]):
            return senses
        words = _Words(senses, hidden)
        alone = [words.senses[own[0]] for own in map(words.read, hidden) if len(own) == 1]
        return senses.filter(~(pl.col("is_broad") & pl.col("sense").is_in(alone)))

    def apply(self, found: Topics) -> Topics:
        """Listed terms go to their topics, with their synonyms.

        A topic's first term takes the rest of that topic along. Any other single word takes
        every term that holds it.
        """
        if not self.rows:
            return found
        words = _Words(found.senses, [term for _, term in self.rows])
        praise_of: dict[str, str] = dict(found.terms["topic", "if_praised"].rows())
        praises = {praise for topic, praise in praise_of.items() if praise != topic}
        given = _by_key([row for row in self.rows if row[1] not in praises], words, found)
        # A row for a name is of that name alone, and leaves the topic's other name as it is.
        praised = {praise_of[name]: praise_of[name] for _, name in self.rows if name in praise_of}
        praised |= {name: topic for topic, name in self.rows}
        terms = [(topic, (a, b)) for topic, a, b in found.terms["topic", "sense", "other"].rows()]
        topic_of = {key: topic for topic, key in terms}
        firsts = dict(reversed(terms))
        renamed = {topic: given[key][0] for topic, key in firsts.items() if key in given}
        claimed = {
            key[0]: topic
            for key, (topic, _) in given.items()
            if key[0] == key[1] and renamed.get(topic_of.get(key)) != topic
        }

        def topic_for(old: str, key: _Key) -> str:
            claims = [claimed[sense] for sense in key if sense in claimed]
            return given[key][0] if key in given else claims[0] if claims else renamed.get(old, old)

        def praise_for(old: str, new: str) -> str:
            is_whole = new and new == renamed.get(old, old) and praise_of[old] in praises
            usual = praise_of.get(new, new)
            return praised.get(praise_of[old], usual) if is_whole else usual

        added: list[tuple[object, ...]] = [
            (topic, praise_of.get(topic, topic), [], term, *key, 1.0, True)
            for key, (topic, term) in given.items()
            if key not in topic_of
        ]
        topics = [topic_for(*each) for each in terms]
        edited = found.terms.with_columns(
            topic=pl.Series(topics, dtype=pl.String),
            if_praised=pl.Series(map(praise_for, found.terms["topic"], topics), dtype=pl.String),
        )
        table = by_topics(pl.concat([pl.DataFrame(added, TERMS_SCHEMA, orient="row"), edited]))
        names = pl.col("topic", "if_praised").replace("", None)
        return Topics(words.table(), table.with_columns(names))


def _by_key(rows: list[_Row], words: "_Words", found: Topics) -> dict[_Key, _Row]:
    """Each row under its senses. Synonyms that the user gives different topics are parted."""
    terms = found.terms["topic", "term", "sense", "other"].rows()[::-1]
    spelt = {topic: (sense, other) for topic, _, sense, other in terms}
    spelt |= {term: (sense, other) for _, term, sense, other in terms}
    given: dict[_Key, _Row] = {}
    for topic, term in rows:
        key = spelt.get(term) or words.key(words.read(term))
        if key and given.get(key, (topic,))[0] != topic:
            own = words.read(term)
            words.part(set(own) - set(words.read(given[key][1])))
            key = words.key(own)
        if key:
            given.setdefault(key, (topic, term))
        elif topic:
            log.warning(f"The term {term!r} has only words that are too common to make a topic.")
    return given


def load_edits(source: Source | None) -> Edits:
    if source is None:
        return Edits()
    from lexadapt.mentions.table import read_term_table

    name, rows = read_term_table(source, "topic")
    topics: dict[str, str] = {}
    for topic, term in rows:
        if topics.setdefault(term.lower(), topic) != topic:
            both = " and ".join(
                repr(each) if each else "no topic" for each in (topics[term.lower()], topic)
            )
            raise InputError(
                f"{name} puts the term {term!r} under both {both}. Keep one of the rows."
            )
    return Edits(tuple((topic, term) for term, topic in topics.items()))


class _Words:
    """The words of the reviews, which a user's `terms` are read as and may add to."""

    def __init__(self, senses: pl.DataFrame, terms: list[str]) -> None:
        self._rows = {(row[0], row[1]): row for row in senses.rows()}
        self._languages = senses["language"].unique(maintain_order=True).to_list()
        self.senses = {word: sense for _, word, sense, *_ in senses.rows()[::-1]}
        self._weights: dict[str, float] = defaultdict(lambda: 2.0, senses["sense", "weight"].rows())
        typed = list({word for term in terms for word in term.split()})
        self._lemmas = {code: _lemmas(typed, code) for code in self._languages}
        zipfs = (load_pack(code).frequencies.zipfs(typed) for code in self._languages)
        self._function_words = {
            word for word, *own in zip(typed, *zipfs, strict=True) if max(own, default=0) >= 62
        }

    def read(self, term: str) -> list[str]:
        """The words of a term that say something, as lemmas."""
        parts, words = term.split(), []
        while parts:
            runs = (" ".join(parts[:size]) for size in range(_LONGEST_WORD, 1, -1))
            run = next((each for each in runs if self._known(each)), parts[0])
            words.append(self._known(run) or self._new(run))
            del parts[: len(run.split())]
        return [word for word in words if ROLES.get(self.senses[word]) != "empty"]

    def key(self, words: list[str]) -> _Key | None:
        """The two weightiest senses."""
        senses = sorted({self.senses[word] for word in words}, key=lambda s: (-self._weights[s], s))
        for made, (ones, others) in MADE_OF.items():
            if {*ones} & {*senses} and {*others} & {*senses} and made in self.senses.values():
                return made, made
        return (min(senses[:2]), max(senses[:2])) if senses else None

    def part(self, words: set[str]) -> None:
        """Give each word a sense of its own."""
        for word in words:
            weight = self._weights[self.senses[word]]
            self._add(word, f"+{word}", weight)

    def table(self) -> pl.DataFrame:
        return pl.DataFrame([*self._rows.values()], SENSES_SCHEMA, orient="row")

    def _known(self, text: str) -> str | None:
        """The word that `text` is a form of, if the reviews or the lists have it."""
        if text in self.senses:
            return text
        for language in self._languages:
            listed = listed_senses(language)
            for form in self._forms(text, language):
                if form not in self.senses and form in listed:
                    self._add(form, listed[form][0], self._weights[listed[form][0]])
                if form in self.senses:
                    return form
        return None

    def _new(self, text: str) -> str:
        """A word that the sample lacks, or passed over, may still be in some reviews."""
        sense = "filler" if text in self._function_words else f"+{text}"
        for form in {text, *(form for code in self._languages for form in self._forms(text, code))}:
            self._add(form, sense, self._weights[sense])
        return text

    def _add(self, word: str, sense: str, weight: float) -> None:
        self.senses[word], self._weights[sense] = sense, weight
        if ROLES.get(sense) != "empty":
            self._rows |= {
                (code, word): (code, word, sense, weight, False) for code in self._languages
            }

    def _forms(self, text: str, language: str) -> list[str]:
        """`text`, and the lemmas that it may have."""
        first, space, last = text.rpartition(" ")
        return [text, *(first + space + lemma for lemma in self._lemmas[language][last])]


def _lemmas(words: list[str], language: str) -> dict[str, list[str]]:
    """Each word's lemmas as a noun, a verb and an adjective."""
    morphology = load_pack(language).morphology
    spellings = morphology.spellings(words)
    lemmas = (morphology.lemmas(spellings, [tag] * len(words)) for tag in ("NOUN", "VERB", "ADJ"))
    return {word: own for word, *own in zip(words, *lemmas, strict=True)}
