"""The things that an opinion could be about: listed terms and runs of nouns."""

from typing import NamedTuple

import numpy as np

from lexadapt.mentions.grammar import mark_clauses, mark_places, mark_series
from lexadapt.mentions.opinions import Opinions
from lexadapt.mentions.terms import ListedTerms
from lexadapt.mentions.words import Kind, Trait
from lexadapt.runtime.kernels import gather, kernel
from lexadapt.scoring.phrases import NONE
from lexadapt.scoring.units import Units
from lexadapt.text.tagging.tokens import Tokens

_MAX_NOUNS = 4


class Targets(NamedTuple):
    """An entry for each, in text order, and the `kinds` of all tokens. Places are tokens."""

    start: np.ndarray
    head: np.ndarray  # The first token that is no article.
    end: np.ndarray
    term: np.ndarray  # The listed term that it is, or `NONE`.
    traits: np.ndarray
    thing: np.ndarray
    kinds: np.ndarray


def find_targets(
    tokens: Tokens, units: Units, opinions: Opinions, terms: ListedTerms, compounds: bool
) -> Targets:
    """With `compounds`, a listed term is only a noun, and joins the nouns beside it."""
    stream, words = tokens.stream, terms.describe(tokens.words)
    kinds = gather(words["kind"], stream.ids)
    mark_clauses(kinds, units.start, units.marks)
    mark_series(kinds, stream.sentences)
    signs = np.zeros(len(kinds), np.int8)  # Of the opinion that starts at each token.
    signs[opinions.start] = np.where(opinions.value < 0, -1, 1)

    listed = _outermost(terms.find(tokens, words), terms.aspect_numbers, kinds)
    start, head, end, term, traits = _with_nouns(listed, kinds, signs, stream.sentences, compounds)
    targets = Targets(start, head, end, term, traits, np.zeros_like(start), kinds)
    _read_words(targets, stream.ids, words["traits"], words["thing"], opinions, compounds)
    return targets._replace(
        kinds=mark_places(head, end, traits, kinds, stream.sentences, signs != 0)
    )


@kernel
def _outermost(uses: np.ndarray, aspects: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """The start, head, end and term of each use that lies in no longer one.

    An article makes no term longer: "the staff" and "staff" both count, if for different aspects.
    """
    start, length, term = uses[:, 0], uses[:, 1], uses[:, 2]
    kept = np.empty((len(start), 4), np.int32)
    count, last_head, last_end, last_term = 0, -1, -1, 0
    for i in range(len(start)):
        head, end = start[i], start[i] + length[i]
        while head < end - 1 and kinds[head] == Kind.ARTICLE:
            head += 1
        is_twin = head == last_head and end == last_end and aspects[term[i]] != aspects[last_term]
        if end > last_end or (is_twin and start[i] > kept[count - 1, 0]):
            last_head, last_end, last_term = head, end, term[i]
            kept[count] = start[i], head, end, term[i]
            count += 1
    return kept[:count]


@kernel
def _with_nouns(
    listed: np.ndarray, kinds: np.ndarray, signs: np.ndarray, sentences: np.ndarray, compounds: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The columns of `listed` and of the runs of other nouns, and their first traits."""
    is_noun = kinds == Kind.NOUN.value
    room = np.count_nonzero(is_noun) + len(listed)
    found = np.empty((5, room), np.int32)
    starts, heads, ends, terms, traits = found[0], found[1], found[2], found[3], found[4]
    is_noun[listed[:, 0]] = True
    count = use = reach = 0
    for at in np.flatnonzero(is_noun):
        is_listed = use < len(listed) and listed[use, 0] == at
        if is_listed:
            head, end, term = listed[use, 1], listed[use, 2], listed[use, 3]
            use += 1
        elif at >= reach:
            head, end, term = at, at + 1, NONE
        else:
            continue
        last = count - 1
        goes_on = count > 0 and at <= reach and sentences[at - 1] == sentences[at]
        goes_on &= at < reach or signs[at] >= 0  # "Street noise" is a thing and its complaint.
        goes_on = goes_on and end - starts[last] <= _MAX_NOUNS
        if goes_on and (compounds or not (is_listed or traits[last])):
            ends[last], terms[last] = end, NONE
            traits[last] |= Trait.KNOWN * is_listed
        else:
            starts[count], heads[count], ends[count], terms[count] = at, head, end, term
            traits[count] = Trait.KNOWN * is_listed
            count += 1
        reach = end
    return starts[:count], heads[:count], ends[:count], terms[:count], traits[:count]


@kernel
def _read_words(
    targets: Targets,
    ids: np.ndarray,
    traits: np.ndarray,
    things: np.ndarray,
    opinions: Opinions,
    compounds: bool,
) -> None:
    """Fill in what each target's own words say of it."""
    opinion = 0
    for i in range(len(targets.start)):
        head, end, is_known = targets.head[i], targets.end[i], targets.traits[i] != 0
        found = np.int64(traits[ids[end - 1]])
        if is_known:
            found &= ~Trait.NAME
            # "Distance" may be listed for an aspect, but is not worth finding.
            found &= ~(Trait.VAGUE * (end - head > 1 or not compounds))
        for at in range(head, end):
            targets.thing[i] = things[ids[at]] or targets.thing[i]
        while opinion < len(opinions.end) and opinions.end[opinion] < end:
            opinion += 1
        if opinion < len(opinions.end) and opinions.start[opinion] <= head:
            value = opinions.value[opinion]
            is_complaint = value < 0 and opinions.end[opinion] == end
            found |= Trait.COMPLAINT * is_complaint
            found |= Trait.IN_OPINION * (value != 0 and not is_complaint)
            found |= Trait.IMPLYING * (value != 0 and targets.kinds[end - 1] != Kind.NOUN)
        targets.traits[i] |= found
