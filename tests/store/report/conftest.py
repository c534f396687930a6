from datetime import date

import pytest

from tests.store.report.made_up import FINE, report, reviews


@pytest.fixture(scope="session")
def fallen():
    """Astoria falls in October, for its noise. Slow wifi is commoner, and costs less."""
    return report(
        reviews("01-01", "09-30", FINE),
        reviews("10-01", "12-12", [1, 2], said="drilling all night"),
        reviews("10-01", "12-12", [4, 3]),
        reviews("01-01", "12-12", [4, 5, 3], "Bristol", "slow wifi"),
        reviews("12-12", "12-12", [5], "Bristol", "drilling all night? No, it was very quiet"),
        reviews("12-01", "12-03", [1], "Carlton"),
        reviews("02-01", "02-03", [2], "Dorset"),
        alerts=[
            {"alert": "old", "item": "Dorset", "reasons": ["flood"], "is_ongoing": False}
            | {"since": date(2025, 2, 1), "until": date(2025, 2, 3)},
            {"alert": "muted", "reasons": ["hushed"], "is_muted": True},
            {"alert": "now"},
        ],
    )
