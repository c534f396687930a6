from difflib import SequenceMatcher

from hypothesis import given
from hypothesis import strategies as st

from lexadapt.adapting.admission import _with_like_letters

words = st.lists(st.text("abcé", min_size=1, max_size=7), max_size=12, unique=True)


@given(words, words)
def test_the_words_with_like_letters_are_those_that_difflib_would_look_at(keys, opinions):
    found = _with_like_letters(keys, opinions)
    assert {(key, word) for key, own in found.items() for word in own} == {
        (key, word)
        for key in keys
        for word in opinions
        if key[0] == word[0] and SequenceMatcher(None, key, word).quick_ratio() >= 0.8
    }
