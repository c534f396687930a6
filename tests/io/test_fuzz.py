import pytest

from jobs.fuzz import TARGETS, failures


@pytest.mark.parametrize("target", TARGETS, ids=lambda target: target.__name__)
def test_a_short_seeded_run(target):
    assert list(failures(target, range(40))) == []
