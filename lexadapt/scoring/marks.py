"""What a word or a phrase is to the rules, as bits."""

from enum import IntEnum, auto

from lexadapt.lexicon.rules import Rules
from lexadapt.text.tagging.tokens import Word


class Bits(IntEnum):
    """Each member is the next bit. Kernels can read an `IntEnum`, but no `IntFlag`."""

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[int]) -> int:
        return 1 << count


class Mark(Bits):
    # `BRIEF_MARKS`, up to `COMMA`: every token needs these, so they fit in sixteen bits.
    IS_UNIT = auto()
    REVIEWED_THING = auto()
    NARRATIVE = auto()
    SMALL_LETTERS = auto()
    SMALL_VERB = auto()
    EXCLAMATION = auto()
    QUESTION = auto()
    QUESTION_OPENING = auto()
    EMPHASIS = auto()  # "?!" or "??"
    WORD = auto()
    CAPITALS = auto()
    CAPITALISED = auto()
    MAY_BE_NAME = auto()
    SYMBOL = auto()  # An emoji or an emoticon.
    QUOTE = auto()
    COMMA = auto()

    # `GRAMMAR_MARKS`
    NOUN = auto()
    VERB = auto()
    AUXILIARY = auto()
    IRREALIS_MOOD = auto()
    UNLISTED_MOOD = auto()  # The mood is not priced in, as it is in a row for "volvería".
    INTENSE_ENDING = auto()
    HOLDS_NEGATOR = auto()

    # `PLACE_MARKS` and `ROW_MARKS`: where it stands, and what the lexicon says of it.
    REVIEW_START = auto()
    SENTENCE_START = auto()
    RATED = auto()
    PRAISE = auto()
    COMPLAINT = auto()

    # `ROLE_MARKS`: its roles in markers.tsv and intensifiers.tsv. See docs/maintainers/packs.md.
    NEGATOR = auto()
    TRAILING_NEGATOR = auto()
    CLOSING_NEGATOR = auto()
    NEGATION_END = auto()
    ALTERNATIVE = auto()
    LIGHT_VERB = auto()
    ANSWER = auto()
    SWEEPING = auto()
    COMPARATIVE = auto()
    TRAILING_COMPARATIVE = auto()
    IRREALIS = auto()
    TRAILING_IRREALIS = auto()
    CONDITION = auto()
    UNREAL = auto()
    WISH = auto()
    TRAILING_WISH = auto()
    REMEDY = auto()
    TRAILING_REMEDY = auto()
    RHETORICAL = auto()
    ASSERTION = auto()
    NO_NAME = auto()
    CONTRAST = auto()
    CONCESSION = auto()
    BOUNDARY = auto()
    CONJUNCTION = auto()
    INTENSIFIES_NEXT = auto()
    INTENSIFIES_PREVIOUS = auto()


def _from(first: Mark, last: Mark) -> int:
    """These two marks and all that stand between them."""
    return 2 * last - first


BRIEF_MARKS = _from(Mark.IS_UNIT, Mark.COMMA)
GRAMMAR_MARKS = _from(Mark.NOUN, Mark.HOLDS_NEGATOR)
PLACE_MARKS = Mark.REVIEW_START | Mark.SENTENCE_START
ROW_MARKS = Mark.RATED | Mark.PRAISE | Mark.COMPLAINT
ROLE_MARKS = _from(Mark.NEGATOR, Mark.INTENSIFIES_PREVIOUS)

CLAUSE_START = Mark.BOUNDARY | Mark.SENTENCE_START
# A word with one of these is a unit. The others only matter beside one.
UNIT_MARKS = (
    Mark.RATED | Mark.QUOTE | Mark.QUESTION_OPENING | Mark.IRREALIS_MOOD | ROLE_MARKS
) & ~(Mark.NO_NAME | Mark.LIGHT_VERB)
# What a phrase keeps of the marks of its first word.
FIRST_WORD_MARKS = (BRIEF_MARKS | GRAMMAR_MARKS | PLACE_MARKS) & ~(
    Mark.IRREALIS_MOOD | Mark.UNLISTED_MOOD | Mark.SYMBOL | Mark.MAY_BE_NAME
)
# All that the rules of Brooke, Tofiloski and Taboada 2009 know of.
PAPER_MARKS = (
    BRIEF_MARKS
    & ~(Mark.REVIEWED_THING | Mark.NARRATIVE | Mark.EMPHASIS | Mark.SYMBOL | Mark.MAY_BE_NAME)
    | GRAMMAR_MARKS
    | PLACE_MARKS
    | Mark.RATED
    | Mark.NEGATOR
    | Mark.IRREALIS
    | Mark.CONTRAST
    | Mark.CONCESSION
    | Mark.BOUNDARY
    | Mark.INTENSIFIES_NEXT
    | Mark.INTENSIFIES_PREVIOUS
)

_PUNCTUATION = {
    '"': Mark.QUOTE,
    "¿": Mark.QUESTION_OPENING,
    "¡": Mark.EXCLAMATION,
    ",": Mark.COMMA,
}
_TAGS = {
    "NOUN": Mark.NOUN,
    "PROPN": Mark.NOUN,
    "VERB": Mark.VERB,
    "AUX": Mark.VERB | Mark.AUXILIARY,
}
_SMALL = Mark.WORD | Mark.SMALL_LETTERS
_SMALL_BY_TAG = {
    tag: _SMALL | marks | Mark.SMALL_VERB * bool(marks & Mark.VERB) for tag, marks in _TAGS.items()
}


def own_marks(word: Word, rules: Rules) -> int:
    """The marks that need no word list."""
    form = word.form
    if not form[0].isalpha():
        return _sign_marks(word)
    if form.islower():
        marks = _SMALL_BY_TAG.get(word.tag, _SMALL)
    elif form.isupper():
        marks = Mark.WORD | _TAGS.get(word.tag, 0) | Mark.CAPITALS * (len(form) > 1)
    else:
        marks = _SMALL | _TAGS.get(word.tag, 0)
        if form[0].isupper():
            is_telling = not (rules.capitalised_nouns and marks & Mark.NOUN)
            marks |= Mark.CAPITALISED | Mark.MAY_BE_NAME * is_telling
    return marks | Mark.IRREALIS_MOOD if word.mood in rules.irrealis_moods else marks


def _sign_marks(word: Word) -> int:
    form = word.form
    if form[0] in ".!?":
        is_question = "?" in form
        is_emphatic = is_question and len(form.replace(".", "")) > 1
        return (
            Mark.EXCLAMATION * ("!" in form)
            | Mark.QUESTION * is_question
            | Mark.EMPHASIS * is_emphatic
        )
    if form[0].isdigit() or (form[0] == "'" and form[1:].isalpha()):
        return Mark.WORD | _TAGS.get(word.tag, 0)
    return _PUNCTUATION.get(word.spelling, Mark.SYMBOL)
