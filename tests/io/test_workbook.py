from datetime import date, datetime

import openpyxl
import pytest

from lexadapt.runtime.errors import InputError


@pytest.fixture
def workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "About"
    book.active.append(["Exported for the board, with a long note on the first sheet"])
    for name, row in [
        ("May", [7, datetime(2024, 5, 2, 9), "Fine", 4.0]),
        ("June", [8, "2024-06-03", 10, "1"]),
    ]:
        sheet = book.create_sheet(name)
        for cells in [["Guest reviews"], [], ["ID", "Date", "Review", "Stars"], [], row]:
            sheet.append([None, *cells])
    book.save(tmp_path / "a.xlsx")
    return tmp_path / "a.xlsx"


def test_sheets_of_reviews_are_read_and_others_named(read, workbook, caplog):
    assert read(workbook).select("id", "text", "rating", "date").rows() == [
        (7, "Fine", 4, date(2024, 5, 2)),
        (8, "10", 1, date(2024, 6, 3)),
    ]
    assert "left out ['About']" in caplog.text


@pytest.mark.parametrize("size", [0, 3, 2000])
def test_a_cut_workbook_is_refused(read, save, workbook, size):
    with pytest.raises(InputError, match="damaged"):
        read(save(workbook.read_bytes()[:size], "b.xlsx"))


def test_a_sheet_can_be_named(read, workbook):
    assert read(workbook, table="June")["id"].to_list() == [8]


def reviews_book():
    book = openpyxl.Workbook()
    for row in [("text", "stars"), ("Fine", 5), ("Bad", 1)]:
        book.active.append(row)
    return book


@pytest.mark.parametrize("place", ["XFD1048576", "A1048576", "XFD900"])
@pytest.mark.parametrize("is_hidden", [False, True])
def test_a_cell_far_from_the_table(read, tmp_path, place, is_hidden):
    book = reviews_book()
    sheet = book.create_sheet() if is_hidden else book.active
    sheet.sheet_state = "hidden" if is_hidden else "visible"
    sheet["A1"], sheet[place] = "text", "x"
    book.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx").select("text", "rating").rows() == [("Fine", 5), ("Bad", 1)]


@pytest.mark.parametrize("error", ["#SPILL!", "#CALC!", "#N/A"])
def test_an_error_cell_is_empty(read, tmp_path, error):
    book = reviews_book()
    book.active["A2"] = error
    book.active["A2"].data_type = "e"
    book.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx").select("text", "rating").rows() == [(None, 5), ("Bad", 1)]
