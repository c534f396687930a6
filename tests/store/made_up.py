"""Made-up reviews, and ways to look at a store."""

import json
import random
import subprocess
import sys
from datetime import date, timedelta
from pathlib import Path

import polars as pl

import lexadapt
from lexadapt.runtime.resources import DATA

SAMPLE = DATA / "sample" / "reviews.csv"
THINGS = ["room", "bed", "breakfast", "staff", "pool", "view", "shower", "lobby", "garden", "bar"]
GOOD = ["lovely", "clean", "excellent", "wonderful", "comfortable", "great"]
BAD = ["dirty", "awful", "terrible", "noisy", "horrible", "disgusting"]
# A lexicon of just those words, which is several times quicker to adapt than `general`.
_OLD_STORE = Path(__file__).with_name("format_1_shops") / "store"
BASE = _OLD_STORE / json.loads((_OLD_STORE / "_store.json").read_text())["base"]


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


def hotel_reviews(count, seed, ids=None, days=None, share=0.6, item="Alpha", sentences=4):
    """Sentences drawn at random, so that short texts repeat. `ids` and `days` take the row."""
    draw, rows = random.Random(seed), []
    for row in range(count):
        is_good = draw.random() < share
        words = [
            (draw.choice(THINGS), draw.choice(GOOD if is_good else BAD)) for _ in range(sentences)
        ]
        text = " ".join(f"The {thing} was {word}." for thing, word in words)
        given = ids(row) if ids else f"s{seed}-{row}"
        rating = draw.choice([4, 5] if is_good else [1, 2])
        rows.append((given, days(row) if days else day(row % 59), item, rating, text))
    return pl.DataFrame(rows, ["id", "date", "hotel", "rating", "text"], orient="row")


def day(number):
    return date(2026, 1, 1) + timedelta(number)


def edited(frame):
    return frame.with_columns(
        text=pl.format("On second thoughts, fine. {}", pl.int_range(pl.len()))
    )


def nights(*frames):
    return {f"night-{number}": frame for number, frame in enumerate(frames)}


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


def good(count, first=0):
    """With one class only, a store does not adapt, which keeps a test quick."""
    return reviews(2 * count, 2 * first).filter(pl.col("rating") > 3)


def with_ids(frame, ids):
    return frame.with_columns(id=pl.Series(list(ids)))


def texts_of(*frames):
    return sorted(text for frame in frames for text in frame["text"])


def run_on(dumps, store, named, **settings):
    for name, frame in named.items():
        frame.write_csv(dumps / f"{name}.csv")
    return lexadapt.run(dumps, store, base=BASE, **settings)


def suspects(summary):
    return [each["name"].rpartition("/")[2] for each in summary["suspects"]]


def spanish(count, first=0):
    things = ["habitación", "cama", "comida", "piscina", "ducha", "terraza"]
    words = [["estupenda", "preciosa", "excelente"], ["sucia", "horrible", "asquerosa"]]
    texts = []
    for number in range(first, first + count):
        draw = random.Random(number)
        one, other = draw.sample(things, 2)
        said = [draw.choice(words[number % 2]) for _ in range(2)]
        texts.append(f"La {one} era {said[0]} y la {other} estaba {said[1]} en el piso {number}.")
    return reviews(count, first).with_columns(id="es-" + pl.col("id"), text=pl.Series(texts))


def faulty_run(fault, dumps, store, argument):
    command = [sys.executable, "-m", "tests.store.faulty_run", fault, dumps, store, argument]
    return subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2])
