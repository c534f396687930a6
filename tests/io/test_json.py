import itertools
import json

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lexadapt.runtime.errors import InputError

RECORDS = [{"text": "Très [bien]", "rating": 5}, {"text": 'No "good"', "rating": 1}]
ROWS = [tuple(record.values()) for record in RECORDS]


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


SHAPES = {
    "lines": lines(RECORDS),
    "commented": "// exported today\n" + lines(RECORDS).replace("\n", "\r\n\r\n"),
    "python": "".join(f"{record}\n" for record in RECORDS),
    "array": json.dumps(RECORDS),
    "indented array": json.dumps(RECORDS, indent=2),
    "indented objects": "".join(json.dumps(record, indent=2) for record in RECORDS),
    "wrapped": json.dumps({"total": 2, "tags": [{"a": 1}] * 3, "data": {"items": RECORDS}}),
    "product": json.dumps({"description": "A fine kettle", "reviews": RECORDS}, indent=1),
    "pages": lines({"page": n, "results": [record]} for n, record in enumerate(RECORDS)),
    "places": json.dumps(
        [{"title": "Inn", "rating": 3, "reviews": each} for each in ([], RECORDS)]
    ),
    "keyed": json.dumps(dict(zip("ab", RECORDS, strict=True))),
    "nested": lines({"review": record, "user": {"id": 7}} for record in RECORDS),
    "with comments": lines(record | {"comments": [{"text": "Agreed"}]} for record in RECORDS),
    "feed": json.dumps(
        {"feed": {"entry": [{"content": {"label": t}, "im:rating": {"label": r}} for t, r in ROWS]}}
    ),
    "lists": json.dumps([{"text": t.split(), "rating": [r]} for t, r in ROWS]),
    "not a number": json.dumps([record | {"price": float("nan")} for record in RECORDS]),
    "columns": json.dumps(pd.DataFrame(RECORDS).to_dict("list")),
    **{
        f"pandas {o}": pd.DataFrame(RECORDS).to_json(orient=o)
        for o in ("columns", "split", "index", "values")
    },
}


@pytest.mark.parametrize("content", SHAPES.values(), ids=SHAPES)
def test_shapes(read, save, content):
    reviews = read(save(content, "a.json"))
    assert reviews.select("text", "rating").rows() == ROWS
    assert not reviews["has_id"].any()


def test_a_list_of_texts(read, save):
    for document in (["a", "b"], {"data": ["a", "b"]}, {"count": 2, "reviews": ["a", "b"]}):
        assert read(save(json.dumps(document), "a.json"))["text"].to_list() == ["a", "b"]


def test_the_place_that_holds_the_reviews_is_their_item(read, save):
    assert read(save(SHAPES["places"], "a.json"))["item"].to_list() == ["Inn", "Inn"]


def test_one_review_alone(read, save):
    content = json.dumps(RECORDS[0] | {"images": [{"url": "a"}]})
    assert read(save(content, "a.json"))["text"].to_list() == ["Très [bien]"]


def test_fields_that_come_late_or_change_type(read, save, small_blocks):
    late = {"id": "x", "title": "Late", "text": "Bad", "rating": "1 star"}
    records = [{"id": n, "text": "Fine", "rating": 4} for n in range(300)] + [late, {"text": 10}]
    reviews = read(save(lines(records), "a.jsonl")).select("id", "text", "rating")
    assert reviews[-3:].rows() == [("299", "Fine", 4), ("x", "Late\nBad", 1), (None, "10", None)]


def test_odd_values_do_not_spoil_the_file(read, save):
    records = [{"id": 10**50, "text": '["C:\\x"]'}, {"id": 1, "text": "Fine"}]
    reviews = read(save(lines(records), "a.jsonl"), labels=False)
    assert reviews.rows() == [(str(10**50), '["C:\\x"]'), ("1", "Fine")]


def test_dotted_flags(read, save):
    path = save(lines([{"a": {"b c": {"d": "Fine"}, "n": 2}}, {"a": None}]), "a.jsonl")
    reviews = read(path, text=("a.b c.d",), keep=("a.n",), labels=False)
    assert reviews.rows() == [(0, "Fine", 2), (1, None, None)]


def test_a_broken_line_keeps_its_row(read, save, caplog, small_blocks):
    reviews = read(save(lines(RECORDS * 20) + '{"text": "Cut\n' + lines(RECORDS), "a.jsonl"))
    assert reviews["text"].is_null().arg_true().to_list() == [40]
    assert reviews.height == 43
    assert "a.jsonl, line 41" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lines(RECORDS)[:-9], "line 2"),
        (lines(RECORDS)[:9], "line 1"),
        (json.dumps(RECORDS)[:-1], "ends too early"),
        (json.dumps({"reviews": RECORDS})[:-9], "ends too early"),
        ("<html>\n<body>Too many requests</body>\n</html>\n", "line 1"),
        ("[" * 100_000, "nested"),
        ('{"text":' + "[" * 100 + "]" * 100 + "}\n", "nested"),
        ('{"a":' * 100 + "1" + "}" * 100, "nested"),
        (lines(RECORDS * 150) + '{"text":' + "[" * 5000 + "]" * 5000 + "}\n", "nested"),
    ],
    ids=itertools.count(),
)
def test_damaged_files_are_refused(read, save, content, message):
    with pytest.raises(InputError, match=message):
        read(save(content, "a.json"), labels=False)


@pytest.mark.parametrize("content", ["", "[]", '{"reviews": []}'])
def test_no_reviews(read, save, content):
    assert read(save(content, "a.json"), labels=False).shape == (0, 2)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.text('aé😀",:{}\\\n\t', max_size=50), min_size=1, max_size=20),
    st.sampled_from(
        [lines, json.dumps, lambda r: json.dumps({"data": r}, indent=1, ensure_ascii=False)]
    ),
)
def test_texts_come_back(read, save, small_blocks, texts, write):
    path = save(write([{"text": text} for text in texts]), "a.json")
    assert read(path, labels=False)["text"].to_list() == texts
