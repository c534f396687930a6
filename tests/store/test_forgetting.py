import polars as pl
import pyarrow.parquet as pq
import pytest

import lexadapt
from lexadapt.store.locking import writing
from tests.store.made_up import (
    ask,
    day,
    good,
    hotel_reviews,
    inverted,
    reviews,
    run_on,
    texts,
    texts_of,
    with_ids,
)

SECRET = (
    "Our bed had a nice blanket and we slept quarzelly there, "
    "and so did our two sons in the room next door."
)
SHORT_SECRET = "Rude porter. I slept quarzelly, call me on 07700 900123."


def mentions(store, word):
    """The files that hold the word, in a row or in a Parquet dictionary."""
    found = []
    for path in filter(lambda path: path.is_file(), store.rglob("*")):
        content = path.read_bytes().decode(errors="replace")
        if path.suffix == ".parquet":
            names = pq.read_schema(path).names
            for column in pq.read_table(path, read_dictionary=names).columns:
                content += str(
                    [getattr(each, "dictionary", each).to_pylist() for each in column.chunks]
                )
        found += [path.name] * (word in content.lower())
    return found


def test_a_forgotten_review_leaves_every_file_and_stays_out(started, dumps, store):
    private = pl.DataFrame(
        {
            "id": [f"p{n}" for n in range(12)],
            "rating": 5,
            "text": [f"{SECRET} {n}" for n in range(12)],
        }
    )
    private.write_csv(dumps / "night-2.csv")
    lexadapt.run(dumps, store)
    assert mentions(store, "quarzel")

    assert lexadapt.forget(list(private["id"]), store)["count_reviews"] == 400
    assert mentions(store, "quarzel") == []

    private.write_parquet(dumps / "again.parquet")
    private.drop("id").with_columns(rating=4).write_csv(dumps / "without-ids.csv")
    private.with_columns(text=pl.lit("Quarzel, edited.")).write_csv(dumps / "edited.csv")
    assert lexadapt.run(dumps, store)["count_reviews"] == 400
    assert mentions(store, "quarzel") == []


def test_old_versions_lose_the_terms_that_only_the_forgotten_had(dumps, store, no_reports):
    named = reviews(2, 500).with_columns(
        text=pl.Series(["Ask for Grace Green in flat 42a.", "We said grace by a green pool."])
    )
    run_on(dumps, store, {"night-1": pl.concat([reviews(60), named])})
    with writing(store) as opened:
        terms = pl.DataFrame({"term": ["grace green", "42a", "grace", "green pool"], "pos": "any"})
        learned = terms.with_columns(polarity=-1.0, base_polarity=0.0, df=6)
        version = opened.manifest.current
        version.file = version.fitted = opened.new_file("versions")
        lexadapt.Lexicon(learned).write(store / version.file)
        opened.commit()
    lexadapt.forget("r500", store)
    left = ask(store, "select term from lexicon_history where version = 1 order by term")
    assert left == [("grace",), ("green pool",)]


def test_an_edit_does_not_bring_a_review_back_nor_bar_another_shops(dumps, store, no_lexicons):
    north, south = (with_ids(good(8, first), range(1, 9)) for first in (0, 100))
    run_on(dumps, store, {"north-1": north})
    lexadapt.forget("5", store)
    edited = north.with_columns(pl.col("text").str.replace(r"room 8\.", "room 8!"))
    run_on(dumps, store, {"north-2": edited, "south-1": south})
    assert texts(store) == texts_of(north[:4], north[5:], south)
    with pytest.raises(lexadapt.InputError, match="north, south"):
        lexadapt.forget("2", store)
    assert lexadapt.forget("2", store, source="south")["count_reviews"] == 14


def test_a_row_number_forgets_one_review_and_bars_no_other(dumps, store, no_lexicons):
    nights = [reviews(6, 10 * n).with_columns(id=pl.int_range(6)) for n in range(3)]
    nights[0].write_csv(dumps / "night-0.csv")
    lexadapt.run(dumps, store)
    lexadapt.forget(3, store)
    nights[1].write_csv(dumps / "night-1.csv")
    assert lexadapt.run(dumps, store)["count_reviews"] == 11

    with pytest.raises(lexadapt.InputError, match="only a row number"):
        lexadapt.forget(2, store)
    with pytest.raises(lexadapt.InputError, match="none of these"):
        lexadapt.forget("nobody", store)
    ((key, text),) = ask(store, "select review, text from reviews where id = '2' limit 1")
    remaining = [each for each in texts(store) if each != text]
    lexadapt.forget(key, store)
    assert texts(store) == remaining


@pytest.mark.parametrize(
    ("change", "secret"),
    [
        ("new ids", SECRET),
        ("no ids, and dates move", SHORT_SECRET),
        ("alone", SHORT_SECRET),
        ("alone", "Call Quarzel on 07700 900123"),
    ],
    ids=["new ids", "dates move", "alone", "alone and short"],
)
def test_a_forgotten_review_stays_out_however_it_returns(dumps, store, no_lexicons, change, secret):
    old = hotel_reviews(50, 1)
    old = old.with_columns(text=pl.when(id="s1-7").then(pl.lit(secret)).otherwise("text"))
    moved = pl.col("date") + pl.duration(days=(pl.int_range(50) % 7 == 0).cast(pl.Int8))
    new = {
        "new ids": old.with_columns(id="new-" + pl.col("id")),
        "no ids, and dates move": old.with_columns(moved).drop("id"),
        "alone": old[7].with_columns(id=pl.lit("x9"), date=day(300)),
    }
    run_on(dumps, store, {"reviews": old})
    lexadapt.forget("s1-7", store)
    summary = run_on(dumps, store, {"reviews": new[change]})
    assert (summary["count_reviews"], summary["rows"]["forgotten"]) == (49, 1)
    assert mentions(store, "quarzel") == mentions(store, "s1-7") == []


def test_earlier_versions_and_held_copies_are_forgotten_too(dumps, store, no_lexicons):
    old = good(30).with_columns(text=pl.when(id="r2").then(pl.lit(SECRET)).otherwise("text"))
    run_on(dumps, store, {"night-1": old, "night-2": inverted(old), "night-3": good(30)})
    assert mentions(store, "quarzel")
    assert lexadapt.forget("r2", store)["count_reviews"] == 29
    assert mentions(store, "quarzel") == []


def test_one_of_many_who_wrote_the_same_word_is_forgotten(dumps, store, no_lexicons):
    text = pl.when(pl.int_range(30) % 3 == 1).then(pl.lit("Good")).otherwise("text")
    old = good(30).drop("id").with_columns(text=text)
    run_on(dumps, store, {"reviews": old})
    lexadapt.forget(ask(store, "select review from reviews where text = 'Good'")[4], store)
    before = ask(store, "from reviews order by all")
    assert run_on(dumps, store, {"reviews": old.reverse()})["rows"]["forgotten"] == 1
    assert ask(store, "from reviews order by all") == before
