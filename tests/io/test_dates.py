from datetime import UTC, date, datetime

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexadapt.io import Conventions
from lexadapt.io.meanings.dates import clock_seconds
from lexadapt.io.shards import read_dates

DAY = date(2024, 3, 19)


def dated(*values):
    return pl.DataFrame({"text": "Some words", "date": list(values)})


@pytest.mark.parametrize(
    "value",
    [
        *[
            "2024-03-19",
            "2024/3/19",
            "20240319",
            "2024-03-19T23:10:00.123Z",
            "19/03/2024",
            "3/19/24",
        ],
        *["2024-03-19 10:00:00+00", "2024-03-19T10:00:00-05:00", "19.03.2024 9:05", "03 19, 2024"],
        *["3/19/2024 1:05 PM", "19-Mar-24", "March 19th, 2024", "mar., 19 de marzo de 2024"],
        *["Reviewed in the United States on March 19, 2024", "Tue Mar 19 10:00:00 +0000 2024"],
        *["19 mars 2024", "19. März 2024", "19 de março de 2024", "il 19 marzo 2024"],
        *[1710842400, 1710842400000, 1710842400.5, "45370", 45370.5, 20240319],
        *[DAY, datetime(2024, 3, 19, 23), datetime(2024, 3, 19, 23, tzinfo=UTC)],
    ],
)
def test_spellings(read, value):
    assert read(dated(value))["date"].to_list() == [DAY]


def test_day_and_month_are_never_guessed(read, caplog):
    assert read(dated("02/03/2024"))["date"].to_list() == [None]
    assert "--date-order" in caplog.text
    assert read(dated("02/03/2024"), date_order="mdy")["date"][0] == date(2024, 2, 3)
    assert read(dated("02/03/2024", "19/03/2024"))["date"][0] == date(2024, 3, 2)
    assert read(dated("02/03/2024", "19/03/2024", "03/19/2024"))["date"].to_list() == [
        None,
        DAY,
        DAY,
    ]


def test_an_expected_order_stands_unless_the_dates_prove_the_other(read):
    expected = Conventions(date_order="mdy")
    assert read(dated("02/03/2024"), expected)["date"][0] == date(2024, 2, 3)
    assert read(dated("02/03/2024", "19/03/2024"), expected)["date"][0] == date(2024, 3, 2)


def test_only_files_of_one_source_share_an_order(read, save):
    days = {"uk-1": "19/03/2024", "uk-2": "02/03/2024", "us": "02/03/2024"}
    paths = [save(f"text,date\nFine,{day}\n", f"{name}.csv") for name, day in days.items()]
    assert read(paths)["date"].to_list() == [DAY, date(2024, 3, 2), None]


def test_unreadable_dates_are_counted(read, caplog):
    frame = dated("2024-03-19", "3 days ago", "2024-02-30", None)
    assert read(frame)["date"].null_count() == 3
    assert "2 date(s) could not be read" in caplog.text


@given(
    st.lists(st.dates(date(1990, 1, 1), date(2060, 1, 1)), min_size=1, max_size=5),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d-%m-%y", "%Y-%m-%d", "%d %B %Y"]),
)
def test_a_date_is_right_or_empty(read, days, spelling):
    found = read(dated(*(day.strftime(spelling) for day in days)))["date"]
    assert all(got in (day, None) for got, day in zip(found, days, strict=True))


def day_and_time(cell):
    cells = pl.Series([cell])
    seconds = clock_seconds(pl.lit(day := read_dates(cells, "dmy")), pl.lit(cells))
    return day.item(), pl.select(pl.from_epoch(seconds)).item()


@pytest.mark.parametrize(
    "cell",
    [
        "2025-03-13T14:30:00.123+01:00",
        "Thu Mar 13 14:30:00 +0000 2025",
        "March 13, 2025 2:30\u202fPM",
        "2025/03/13 2:30:00 p.\xa0m. CET",
        "13/03/2025 à 14h30",
        "13 mars 2025 14 h 30",
        "13.03.2025 14.30.00",
        "13.03.2025 2.30 PM +01:00",
        "13/03/2025, ore 14.30",
        "45729,6041666667",
        "1741876200000",
    ],
)
def test_every_spelling_gives_the_same_moment(cell):
    assert day_and_time(cell) == (date(2025, 3, 13), datetime(2025, 3, 13, 14, 30))


@pytest.mark.parametrize("cell", ["13.03.2025", "13.03.25", "45729", "20250313"])
def test_a_day_alone_has_no_time(cell):
    assert day_and_time(cell) == (date(2025, 3, 13), None)
