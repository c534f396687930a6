"""Parts words that lost the space or the line break between them."""

from lexadapt.languages.cleaning import BREAK
from lexadapt.languages.dictionary import LONGEST_WORD
from lexadapt.languages.frequencies import Frequencies
from lexadapt.languages.morphology import Morphology
from lexadapt.languages.settings import PackSettings

_COMMON, _FUNCTION_WORD = 33, 60  # In tenths of a zipf.
_SHORTEST_PART = 3
_LONGER_THAN_BRANDS = 8


def unglue(
    word: str, settings: PackSettings, frequencies: Frequencies, morphology: Morphology
) -> list[str]:
    """The forms of `word`: itself, unless it is unknown and both its parts are common."""
    if len(word) > LONGEST_WORD:
        return [word]
    capitals = [at for at in range(1, len(word)) if word[at].isupper() and word[at - 1].islower()]
    starts = [len(start) for start in settings.often_glued if word.lower().startswith(start)]
    for cut in capitals[:1] or starts:
        first, second = word[:cut], word[cut:]
        whole, *parts = frequencies.zipfs([word.lower(), first.lower(), second.lower()])
        is_known = morphology.knows(word.lower(), as_compound=False)
        if whole >= _COMMON or min(parts) < _COMMON or is_known:
            continue
        # A short part may be there by chance ("Notting"), so it must be commoner.
        if not capitals and len(second) >= _SHORTEST_PART and parts[1] + 5 * len(second) >= 62:
            return [first, second]
        # "EasyJet" and "BestBuy" are names, but "greatThe" and "ExcellentStaff" are two lines.
        is_name = first[0].isupper() and parts[1] < _FUNCTION_WORD and cut < _LONGER_THAN_BRANDS
        if capitals and cut >= _SHORTEST_PART and not is_name:
            return [first, BREAK, second]
    return [word]
