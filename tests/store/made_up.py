"""Made-up reviews, and ways to look at a store."""

import random
from datetime import date, timedelta

import polars as pl

import lexadapt

THINGS = ["room", "bed", "breakfast", "staff", "pool", "view", "shower", "lobby", "garden", "bar"]
GOOD = ["lovely", "clean", "excellent", "wonderful", "comfortable", "great"]
BAD = ["dirty", "awful", "terrible", "noisy", "horrible", "disgusting"]


def reviews(count, first=0):
    """Review number n is always the same, and no two have the same text."""
    rows = []
    for number in range(first, first + count):
        draw = random.Random(number)
        is_good = number % 2 == 0
        words = draw.sample(GOOD if is_good else BAD, 2)
        things = draw.sample(THINGS, 2)
        text = (
            f"The {things[0]} was {words[0]} and the {things[1]} was {words[1]}. "
            f"We had a {'balcony' if is_good else 'basement'} in room {number}."
        )
        day = date(2025, 1, 1) + timedelta(number % 360)
        rows.append((f"r{number}", day, draw.choice([4, 5] if is_good else [1, 2]), text))
    return pl.DataFrame(rows, ["id", "date", "rating", "text"], orient="row")


def inverted(frame):
    return frame.with_columns(rating=6 - pl.col("rating"))


def ask(store, sql):
    return lexadapt.query(sql, store).rows()


def texts(store):
    return sorted(text for (text,) in ask(store, "select text from reviews"))


def counts(store):
    return ask(store, "from counts order by all")


def published(store):
    return (store / "lexicon.parquet").read_bytes()


def polarities(store):
    return ask(store, "select term, pos, polarity from lexicon order by all")


def files(store):
    return {path: path.read_bytes() for path in store.rglob("*") if path.is_file()}
