"""Made-up worlds of reviews are exported through ordinary changes, and must be found again.

Worlds share no id or text, so one query can take a dump of each of them at every turn.
"""

import random
from datetime import date, timedelta

import polars as pl
import pytest

from lexadapt.store.ingest.identity import identify
from tests.store.ingest.frames import CELLS, described, placed, standing

WORLDS = range(300)
WORDS = ["room", "bed", "staff", "pool", "view", "clean", "dirty", "kind", "rude", "very", "and"]
STOCK = ["Good", "Nice", "Great", "Very good service, thank you"]
IDS = ["random", "running", "row numbers", "missing", "placeholders"]
CHANGES = ["none", "none", "renamed", "blanked", "dates added", "dates shifted"]
FIRST_DAY = date(2026, 1, 1)


class Shop:
    """A site that gains and edits reviews, and exports all or the latest of them every night."""

    def __init__(self, name, world, ids, draw):
        self.name, self.world, self.ids, self.draw, self.site = name, world, ids, draw, []
        self.reach = draw.choice([1, 2, 3, 99])
        self.change, self.changed_on = draw.choice(CHANGES), draw.randint(1, 4)

    def sentence(self):
        return " ".join([str(self.world), *self.draw.choices(WORDS, k=self.draw.choice([9, 18]))])

    def live_a_night(self, night):
        draw = self.draw
        for review in draw.sample(self.site, bool(self.site) and draw.random() < 0.5):
            if self.ids == "random":
                review["text"], review["rating"] = self.sentence(), draw.randint(1, 5)
            elif self.ids == "running" and len(review["text"]) > 56:
                review["text"] += f" Update: {self.sentence()}"
        for _ in range(draw.randint(8, 14)):
            number = 5000 + len(self.site)
            given = str(number) if self.ids == "running" else f"{draw.getrandbits(128):x}"
            if self.ids == "missing" or (self.ids == "placeholders" and draw.random() < 0.15):
                given = "N/A" if self.ids == "placeholders" else None
            is_stock = draw.random() < 0.25
            review = {
                "truth": f"{self.world} {self.name} {number}",
                "id": given,
                "text": f"{draw.choice(STOCK)} {self.world}" if is_stock else self.sentence(),
                "rating": draw.randint(1, 5),
                "date": FIRST_DAY + timedelta(2 * night + draw.randint(0, 1)),
                "item": self.name,
            }
            self.site.append(review)

    def export(self, night):
        first = FIRST_DAY + timedelta(2 * (night + 1 - self.reach))
        rows = [dict(review) for review in self.site if review["date"] >= first]
        rows.sort(key=lambda row: row["date"], reverse=self.world % 2 == 0)
        for number, row in enumerate(rows, 1):
            row["id"] = str(number) if self.ids == "row numbers" else row["id"]
            match self.change, night >= self.changed_on:
                case "renamed", True:
                    row["item"] += " Hotel & Spa"
                case "blanked", True:
                    row["rating"] = row["item"] = None
                case "dates added", False:
                    row["date"] = None
                case "dates shifted", True if row["truth"][-1] in "036":
                    row["date"] += timedelta(1)
        return rows


def exports(world, is_shuffled):
    """Names and file times decide which dump is the older, and may say anything."""
    draw = random.Random(world)
    ids, count_nights, dumps = draw.choice(IDS), draw.randint(2, 5), []
    for name in ["Alpha", "Beta"][: draw.randint(1, 2)]:
        shop = Shop(name, world, ids, draw)
        for night in range(count_nights):
            shop.live_a_night(night)
            source = draw.choice([name, name, "export", f"{name} {night}"])
            about = {"dump": f"{world} {name} {night}", "source": source, "world": world}
            about |= {"ids": ids, "change": shop.change}
            dumps.append([row | about for row in shop.export(night)])
    if is_shuffled:
        draw.shuffle(dumps)
    return [row | {"turn": turn} for turn, rows in enumerate(dumps) for row in rows]


def placed_worlds(is_shuffled):
    rows = [row for world in WORLDS for row in exports(world, is_shuffled)]
    frame = described(pl.DataFrame(rows, schema_overrides=CELLS | {"turn": pl.Int32}))
    return placed(frame.with_columns(pl.col("given_id_hash").xor(pl.col("world").hash())))


@pytest.fixture(scope="module", params=["in order", "in any order"])
def rows(request):
    """`words` is one for all the versions of a review, and for all who wrote the same words."""
    found = placed_worlds(request.param == "in any order")
    return found.with_columns(words=pl.col("text").min().over("truth"))


def counted(rows):
    return rows.group_by("words").agg(
        written=pl.col("truth").n_unique(),
        found=pl.col("review").n_unique(),
        doubted=pl.col("doubt").count(),
    )


def test_no_review_is_lost(rows):
    assert rows.filter(pl.col("words").n_unique().over("review") > 1).is_empty()
    assert counted(rows).filter(pl.col("found") < pl.col("written")).is_empty()


def test_every_double_is_reported_and_they_are_few(rows):
    doubles = counted(rows).with_columns(doubles=pl.col("found") - pl.col("written"))
    assert doubles.filter(pl.col("doubles") > pl.col("doubted")).is_empty()
    assert doubles["doubles"].sum() < 0.01 * doubles["written"].sum()


def test_no_value_is_erased(rows):
    values = ["rating", "date", "item_hash"]
    given = rows.group_by("review").agg(pl.col(values).count() > 0).sort("review")
    stored = standing(rows).select("review", pl.col(values).is_not_null()).sort("review")
    assert stored.equals(given)


def test_the_order_of_arrival_changes_nothing(rows):
    """A night sets its dumps against the settled rows. A late one replays those after it."""
    for turn in (1, 3):
        is_pending = pl.col("turn") >= turn
        again = identify(rows.filter(is_pending), rows.remove(is_pending))
        assert again.equals(rows.filter(is_pending))
