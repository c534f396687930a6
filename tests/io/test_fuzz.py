import pytest

from jobs.fuzz import delimited, failures, json_text, terms, word_lists


@pytest.mark.parametrize(
    ("target", "seeds"),
    [
        (delimited, [*range(30), 111, 143, 270, 1194]),  # The last ones have found faults.
        (json_text, range(30)),
        (terms, range(2)),
        (word_lists, range(15)),
    ],
    ids=["delimited", "json", "terms", "word lists"],
)
def test_a_short_seeded_run(target, seeds):
    assert list(failures(target, seeds)) == []
