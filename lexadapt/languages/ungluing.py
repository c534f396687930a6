"""Parts words that lost the space or the line break between them."""

from itertools import compress

from lexadapt.languages.cleaning import BREAK
from lexadapt.languages.dictionary import LONGEST_WORD
from lexadapt.languages.frequencies import Frequencies
from lexadapt.languages.morphology import Morphology
from lexadapt.languages.settings import PackSettings

_COMMON, _FUNCTION_WORD = 33, 60  # In tenths of a zipf.
_SHORTEST_PART = 3
_LONGER_THAN_BRANDS = 8


def unglue(
    words: list[str], settings: PackSettings, frequencies: Frequencies, morphology: Morphology
) -> dict[str, list[str]]:
    """The forms of each of `words` that is unknown, but made of two common words."""
    words = [word for word in words if len(word) <= LONGEST_WORD and word.isalpha()]
    splits = [(word, cut) for word in words for cut in _cuts(word, settings)]
    wholes, firsts, seconds = (
        frequencies.zipfs(parts)
        for parts in (
            [word for word, _ in splits],
            [word[:cut] for word, cut in splits],
            [word[cut:] for word, cut in splits],
        )
    )
    found = {}
    for (word, cut), whole, *zipfs in zip(splits, wholes, firsts, seconds, strict=True):
        first, second = word[:cut], word[cut:]
        if whole >= _COMMON or min(zipfs) < _COMMON:
            continue
        if first[-1].islower() and second[0].isupper():
            # "EasyJet" and "BestBuy" are names, but "greatThe" and "ExcellentStaff" are two lines.
            is_name = first[0].isupper() and zipfs[1] < _FUNCTION_WORD and cut < _LONGER_THAN_BRANDS
            if cut >= _SHORTEST_PART and not is_name:
                found[word] = [first, BREAK, second]
        # A short part may be there by chance ("Notting"), so it must be commoner.
        elif len(second) >= _SHORTEST_PART and zipfs[1] + 5 * len(second) >= _FUNCTION_WORD + 2:
            found[word] = [first, second]
    is_known = morphology.dictionary.knows([settings.fold(word.lower()) for word in found])
    return dict(compress(found.items(), ~is_known))


def _cuts(word: str, settings: PackSettings) -> list[int]:
    capitals = [at for at in range(1, len(word)) if word[at].isupper() and word[at - 1].islower()]
    starts = filter(word.lower().startswith, settings.often_glued)
    return capitals[:1] or [len(start) for start in starts if len(start) < len(word)]
