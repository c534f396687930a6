import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from lexadapt.scoring.phrases import NONE, Automaton
from lexadapt.text.tokenising.vocabulary import Stream

COUNT_KEYS = 7
SLOTS = st.lists(st.integers(0, COUNT_KEYS - 1), min_size=1, max_size=2, unique=True).map(tuple)
PATTERNS = st.lists(st.lists(SLOTS, min_size=2, max_size=4).map(tuple), max_size=30)
# Word `w` has the key `w`, and every second word also has the tag, which is the last key.
KEYS = np.array([[word, NONE, 6 if word % 2 else NONE, NONE] for word in range(6)], np.int32)


@settings(max_examples=200)
@given(PATTERNS, st.lists(st.lists(st.integers(0, 5), min_size=1, max_size=8), max_size=4))
def test_the_search_finds_what_trying_every_phrase_at_every_token_finds(patterns, sentences):
    ids = np.array([word for sentence in sentences for word in sentence], np.int32)
    numbers = np.repeat(np.arange(len(sentences), dtype=np.int32), [len(s) for s in sentences])
    expected = {
        (start, len(pattern), label)
        for start in range(len(ids))
        for label, pattern in enumerate(patterns)
        if list(numbers[start : start + len(pattern)]) == [numbers[start]] * len(pattern)
        and all(set(slot) & set(KEYS[ids[start + at]]) for at, slot in enumerate(pattern))
    }
    automaton = Automaton(list(enumerate(patterns)), np.arange(COUNT_KEYS) == 6)
    stream = Stream(ids, numbers, np.array([0, len(ids)]))
    rows = automaton.search(**automaton.describe(KEYS), stream=stream).tolist()
    assert {(*row[:2], label) for row in rows for label in automaton.ends[row[2]]} == expected
    assert [row[:2] for row in rows] == sorted(row[:2] for row in rows)
