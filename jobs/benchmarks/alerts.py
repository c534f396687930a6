"""Alerts on real archives, on the same with their dates shuffled, and on planted incidents.

python -m jobs.benchmarks.alerts first-run ARCHIVE... --incidents incidents.csv
python -m jobs.benchmarks.alerts replay ARCHIVE... --incidents incidents.csv
python -m jobs.benchmarks.alerts shuffled ARCHIVE...
python -m jobs.benchmarks.alerts planted CORPORA TICKETS.parquet
python -m jobs.benchmarks.alerts planted-at-hotels ARCHIVE

An archive is a Parquet file with `text`, `rating`, `date` and `item`. Each gets a store, with no
flags. `replay` and `shuffled` then run the alerts alone, so they have that store's topics.
"""

import re
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, NamedTuple

import numpy as np
import polars as pl
import typer

import lexadapt
from jobs.benchmarks.corpora import read_corpus
from lexadapt.alerts.describing import Reviews
from lexadapt.alerts.watching import Tables, sum_days, watch
from lexadapt.alerts.wording import details, headline
from lexadapt.store.alerts.refreshing import stored_reviews
from lexadapt.store.folder import Store

Stores = Annotated[Path | None, typer.Option(help="Keep the stores here, for the next command.")]
Incidents = Annotated[Path | None, typer.Option(help="Known incidents, as CSV.")]
Row = dict[str, Any]
STALE_DAYS = 7
FIRST_DAY = date(2024, 1, 1)
app = typer.Typer()


class Archive(NamedTuple):
    name: str
    reviews: pl.DataFrame
    signs: pl.DataFrame

    def watch(self, last: Tables, until: int = 2**31 - 1) -> tuple[Tables, list[str]]:
        def read(wanted: pl.Series) -> pl.DataFrame:
            return self.reviews.filter(pl.col("review").is_in(wanted.implode()))

        signs = self.signs.filter(pl.col("day") <= until)
        return watch(Reviews(signs.lazy(), sum_days(signs, self.reviews), read), last)

    def clear_incidents(self, incidents: Path | None) -> Iterator[Row]:
        """Each with the `reviews` that tell of it."""
        known = pl.read_csv(incidents, try_parse_dates=True).to_dicts() if incidents else []
        for each in known:
            if (each["archive"], each["strength"]) == (self.name, "clear"):
                own = self.reviews.filter(
                    pl.col("date").cast(pl.Date).is_between(each["start"], each["end"]),
                    pl.col("text").str.contains(f"(?i){each['pattern']}"),
                    item=each["item"],
                )
                yield each | {"reviews": own["review"]}


def load(paths: list[Path], stores: Path | None) -> Iterator[Archive]:
    with TemporaryDirectory() as scratch:
        for path in paths:
            lexadapt.run(path, folder := (stores or Path(scratch)) / path.stem)
            stored = stored_reviews(Store(folder))
            signs = stored.signs.collect()
            yield Archive(path.stem, stored.read(signs["review"]), signs)


def show(alert: Row) -> None:
    print("\n    ".join([f"  {headline(alert)}", *details(alert, 2)]))


def names(alert: Row, incident: Row) -> bool:
    """Whether it is of the incident's item and days, and one of its phrases gives the cause."""
    is_then = alert["since"] <= incident["end"] and alert["until"] >= incident["start"]
    says = re.search(incident["pattern"], " ".join(alert["reasons"]))
    return alert["item"] == incident["item"] and is_then and bool(says)


@app.command()
def first_run(archives: list[Path], incidents: Incidents = None, stores: Stores = None) -> None:
    """Every alert, to be read, and how much of each clear incident its alerts count."""
    for archive in load(archives, stores):
        tables, _ = archive.watch(Tables())
        alerts = tables.alerts.sort("item", "since").to_dicts()
        print(f"{archive.name}: {len(alerts)} alerts")
        for alert in alerts:
            show(alert)
        for incident in archive.clear_incidents(incidents):
            counted = (
                tables.alert_reviews.filter(alert=alert["alert"])["review"].implode()
                for alert in alerts
                if names(alert, incident)
            )
            shares = [f"{incident['reviews'].is_in(each).mean():.0%}" for each in counted]
            print(f"{incident['cause']}: {len(shares)} alert, counting {' and '.join(shares)}")


@app.command()
def replay(
    archives: list[Path], incidents: Incidents = None, stores: Stores = None, nights: int = 365
) -> None:
    """Feed the last so many days one by one, and check what is announced."""
    for archive in load(archives, stores):
        tables, told = Tables(), list[Row]()
        days = archive.signs["day"].unique().sort().tail(nights)
        for day, night in zip(days, days.cast(pl.Date), strict=True):
            tables, news = archive.watch(tables, day)
            for alert in tables.alerts.filter(pl.col("alert").is_in(news)).to_dicts():
                behind = set(tables.alert_reviews.filter(alert=alert["alert"])["review"])
                # It is a repeat if most of its reviews were counted in an earlier announcement.
                is_repeat = any(2 * len(behind & each["behind"]) > len(behind) for each in told)
                is_stale = not alert["is_ongoing"] and (night - alert["until"]).days > STALE_DAYS
                told.append(alert | {"night": night, "behind": behind})
                told[-1] |= {"is_repeat": is_repeat, "is_stale": is_stale}
                print(night, "REPEAT" * is_repeat, "STALE" * is_stale)
                show(alert)
        repeats, stale = (sum(each[name] for each in told) for name in ("is_repeat", "is_stale"))
        print(f"{archive.name}: {len(days)} nights, {len(told)} told, {repeats=}, {stale=}")
        for incident in archive.clear_incidents(incidents):
            delays = [(e["night"] - incident["start"]).days for e in told if names(e, incident)]
            print(f"{incident['cause']}: announced after {delays} days")


@app.command()
def shuffled(archives: list[Path], stores: Stores = None, seeds: int = 5) -> None:
    """Any alert here is false. A review keeps all but its day."""
    for archive in load(archives, stores):
        counts = []
        for seed in range(seeds):
            swapped = archive.signs.with_columns(pl.col("day").shuffle(seed))
            counts.append(len(archive._replace(signs=swapped).watch(Tables())[0].alerts))
        years = np.ptp(archive.signs["day"].to_numpy()) / 365
        print(f"{archive.name}: {counts} alerts in {years:.1f} years")


class Plant(NamedTuple):
    corpus: str
    days: int
    share: pl.Expr  # Of each day's reviews that get one of the sentences.
    sentences: tuple[str, ...]
    pattern: str


_DAY = pl.col("day")
PLANTS = {
    "Russian, a bad week": Plant(
        *("ru-bank", 200, _DAY.is_between(150, 156) * 0.3),
        ("Банкомат проглотил купюры.", "Опять терминал проглотил деньги.", "Купюры застряли."),
        "проглотил|купюры",
    ),
    "Japanese, a bad week": Plant(
        *("ja-books", 200, _DAY.is_between(150, 156) * 0.2),
        ("落丁がありました。", "落丁がひどくて読めません。", "届いた本は落丁でした。"),
        "落丁",
    ),
    "a bad day": Plant(
        *("es-apps", 60, (_DAY == 45) * 0.3),
        ("Rechaza mi huella.", "Ya no reconoce la huella.", "La huella no funciona."),
        "huella",
    ),
    "a slow year": Plant(
        *("en-apps", 730, (_DAY - 365).clip(0) / 365 * 0.12),
        ("The widget overheats my phone.", "My phone keeps overheating.", "It overheats."),
        "overheat",
    ),
    "unrated tickets, two days": Plant(
        *("tickets", 120, _DAY.is_between(100, 101) * 0.1),
        ("My voucher was refused.", "Why is the voucher invalid?", "The voucher gives an error."),
        "voucher",
    ),
}


@app.command()
def planted(corpora: Path, tickets: Path) -> None:
    """Real texts get random dates, and some a complaint and one star. Whole runs, with no flags."""
    for name, plant in PLANTS.items():
        if plant.corpus == "tickets":
            texts = pl.read_parquet(tickets, columns=["text"])
        else:
            halves = (read_corpus(corpora, f"{plant.corpus}-{half}") for half in ("train", "test"))
            texts = pl.concat(halves).select("text", "rating")
        random = np.random.default_rng(0)
        texts = texts.with_columns(day=random.integers(plant.days, size=len(texts)))
        is_planted = pl.lit(random.random(len(texts))) < plant.share
        added = pl.lit(pl.Series(random.choice(plant.sentences, len(texts)))) + " " + pl.col("text")
        reviews = texts.with_columns(
            text=pl.when(is_planted).then(added).otherwise("text"),
            date=pl.lit(FIRST_DAY) + pl.duration(days="day"),
        )
        if "rating" in reviews:
            reviews = reviews.with_columns(rating=pl.when(is_planted).then(1).otherwise("rating"))
        report(name, reviews.drop("day"), len(texts.filter(is_planted)), plant.pattern)


@app.command()
def planted_at_hotels(archive: Path) -> None:
    """A complaint goes into a third of a busy item's last whole month, whatever the rating."""
    complaints = {
        "mould": "There was black mould all over the ceiling.",
        "cockroach": "We found cockroaches in the bathroom.",
        "sauna": "The sauna was broken.",
    }
    reviews, month = pl.read_parquet(archive), pl.col("date").dt.truncate("1mo")
    last = reviews.select(month).to_series().unique().sort()[-2]
    busiest = reviews.filter(month == last)["item"].value_counts(sort=True)["item"]
    sentences = dict(zip(busiest, complaints.values(), strict=False))
    is_chosen = (month == last) & (pl.int_range(pl.len()).over("item", month) % 3 == 0)
    added = pl.when(is_chosen).then(pl.col("item").replace_strict(sentences, default=None))
    text = pl.concat_str("text", added, separator=". ", ignore_nulls=True)
    count = reviews.select(added.count()).item()
    report("three hotels", reviews.with_columns(text=text), count, "|".join(complaints))


def report(name: str, reviews: pl.DataFrame, count_planted: int, pattern: str) -> None:
    with TemporaryDirectory() as store:
        lexadapt.run(reviews, store)
        alerts = lexadapt.query("from alerts", store)
    own = alerts.filter(pl.col("reasons").list.join(" ").str.contains(pattern))
    print(
        f"{name}: planted in {count_planted} reviews, named by {len(own)} of {len(alerts)} alerts"
    )
    for alert in own.to_dicts():
        show(alert)


if __name__ == "__main__":
    app()
