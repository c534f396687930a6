"""Made-up reviews as a store would hand them to the alerts."""

import random
from datetime import date, timedelta

import polars as pl

from lexadapt.alerts.describing import Reviews
from lexadapt.alerts.signs import MENTIONS, read_signs
from lexadapt.alerts.watching import Tables, sum_days, watch

WORDS = {
    "en": (
        "The {} was {}.",
        "room bed staff pool lobby breakfast shower garden view bar desk lift",
        "great lovely clean friendly excellent comfortable wonderful helpful",
        "dirty awful rude terrible noisy broken horrible disappointing",
    ),
    "de": (
        "Das {} war {}.",
        "Zimmer Bett Personal Frühstück Bad Essen Fenster Restaurant",
        "wunderbar sauber ausgezeichnet herrlich",
        "schmutzig schrecklich furchtbar eklig",
    ),
    "ru": (
        "{} был {}.",
        "Номер Завтрак Персонал Бассейн Лифт Душ Балкон Ужин",
        "отличный чистый прекрасный уютный",
        "грязный ужасный плохой шумный",
    ),
    "ja": (
        "{}は{}でした。",
        "部屋 朝食 風呂 接客 寝具 景色 夕食 設備",
        "最高 快適 清潔 素敵",
        "最悪 不潔 残念 不快",
    ),
}
BEDBUGS = "We found bedbugs under the mattress."


def day(number):
    return date(2024, 1, 1) + timedelta(number)


def reviews(days, daily, seed=0, bad=0.15, item="Alpha", language="en", says=None, **columns):
    """So many reviews on each of the days. `says` starts the text of the bad ones."""
    draw, rows = random.Random(f"{seed} {item} {days} {says} {columns}"), []
    sentence, things, *opinions = WORDS[language]
    for number in days:
        for _ in range(daily):
            is_bad = draw.random() < (bad(number) if callable(bad) else bad)
            words = things.split(), opinions[is_bad].split()
            said = [sentence.format(*map(draw.choice, words)) for _ in range(3)]
            text = " ".join([says, *said] if says and is_bad else said)
            rows.append((draw.getrandbits(63), day(number), 1.0 if is_bad else 5.0, text))
    schema = {"review": pl.UInt64, "date": pl.Date, "rating": pl.Float64, "text": pl.String}
    frame = pl.DataFrame(rows, schema, orient="row")
    values = {"item": item, "language": language, "source": "site", "version": None} | columns
    return frame.with_columns(
        *(pl.lit(value, pl.String).alias(name) for name, value in values.items()),
        id=pl.format("r{}", "review"),
        mentions=pl.lit(None, MENTIONS),
    )


def burst(days, daily, says=BEDBUGS, **keywords):
    return reviews(days, daily, bad=1, says=says, **keywords)


def unrated(frame):
    return frame.with_columns(rating=pl.lit(None, pl.Float64))


def about(frame, topic):
    """Each review's first sentence is a complaint about the topic."""
    mention = {"start": 0, "end": 1, "kind": "complaint", "topic": topic}
    return frame.with_columns(mentions=pl.Series([[mention]] * len(frame), dtype=MENTIONS))


class Archive:
    def __init__(self, *frames):
        rating = pl.col("rating")
        self.reviews = pl.concat(frames).with_columns(
            label=pl.when(rating > 3).then(pl.lit("pos")).when(rating < 3).then(pl.lit("neg")),
            sentiment=pl.lit(None, pl.String),
            text_hash=pl.col("text").hash(),
            count_tokens=pl.col("text").str.len_chars() // 4,
        )
        self.signs = read_signs(self.reviews, {"version": self.reviews["version"]})

    def watch(self, last=None, where=True):
        """Tonight's tables and news, from the reviews that are `where`."""
        present = self.reviews.filter(where)
        signs = self.signs.join(present, on="review", how="semi")

        def read(wanted):
            return present.filter(pl.col("review").is_in(wanted.implode()))

        return watch(Reviews(signs.lazy(), sum_days(signs, present), read), last or Tables())

    def nights(self, days):
        """Each day's number with its tables and its news."""
        tables = None
        for number in days:
            tables, news = self.watch(tables, pl.col("date") <= day(number))
            yield number, tables, news


def alerts_of(*frames):
    return Archive(*frames).watch()[0].alerts.to_dicts()
