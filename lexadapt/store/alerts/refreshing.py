"""The signs of each shard, and the tables of alerts that are made from them."""

from dataclasses import fields, replace
from functools import partial

import polars as pl

from lexadapt.alerts.describing import Reviews
from lexadapt.alerts.ledger import uncounted
from lexadapt.alerts.signs import SIGNS, read_signs
from lexadapt.alerts.watching import DAYS, Tables, ended_lately, sum_days, watch
from lexadapt.io.meanings.headers import role
from lexadapt.runtime.memory import copied
from lexadapt.runtime.parallel import map_ordered
from lexadapt.store.alerts.giving import is_muted
from lexadapt.store.deriving import OpenShard, derive, open_shard
from lexadapt.store.digests import digest
from lexadapt.store.folder import Store
from lexadapt.store.records import StoredShard
from lexadapt.store.settings import PERIODS


def refresh_alerts(store: Store, cluster: str | None = None) -> None:
    """Needs each shard's scores and topics. Alerts that are news join `manifest.recent_alerts`."""
    manifest = store.manifest
    stored = {each.name: store.read_table(each.name) for each in fields(Tables)}
    found = {name: table for name, table in stored.items() if table is not None}
    last = Tables(**found)
    if len(found) < len(stored):  # It is a first run, or a table was lost.
        last = Tables(alert_ledger=uncounted(last.alert_ledger))
    tables, news = watch(stored_reviews(store, cluster), last)
    period = pl.col("until").dt.truncate(PERIODS[manifest.settings.period or "month"])
    alerts = tables.alerts.with_columns(period=period, is_muted=is_muted(store))
    for name, table in vars(replace(tables, alerts=alerts)).items():
        store.write_table(name, table)
    if "alerts" in found and "alert" not in found["alerts"].columns:
        news = _untold(alerts.filter(pl.col("alert").is_in(news)), found["alerts"])
    # An alert that is gone for a night stays due, in case it comes back.
    old = tables.alert_ledger.filter(~ended_lately(tables.today))["alert"]
    expired = set(old).difference(alerts.filter("is_ongoing")["alert"])
    had = manifest.recent_alerts
    manifest.recent_alerts = {
        alert: had.get(alert, []) for alert in [*news, *had] if alert not in expired
    }


def stored_reviews(store: Store, cluster: str | None = None) -> Reviews:
    manifest, has_aspects = store.manifest, bool(store.manifest.settings.aspects)
    read = partial(_read, store, has_aspects)
    if not manifest.shards:
        return Reviews(SIGNS.to_frame().lazy(), DAYS.to_frame(), read)
    watched = [
        name
        for name in manifest.kept_types
        if name in manifest.settings.watch or role(name) == "version"
    ]
    work = partial(_summarise, watched, has_aspects)
    derive(store, "alerts", digest([watched, has_aspects]), work, cluster, after="topics")
    days = store.scan_shards("alert_days").group_by("day").sum().collect()
    return Reviews(store.scan_shards("alert_signs"), days, read)


def _summarise(watched: list[str], has_aspects: bool, shard: OpenShard) -> dict[str, pl.DataFrame]:
    reviews = _with_mentions(shard, has_aspects, pl.lit(True))
    signs = read_signs(reviews, {name: shard.kept(name) for name in watched})
    return {"alert_signs": signs, "alert_days": sum_days(signs, reviews)}


def _read(store: Store, has_aspects: bool, reviews: pl.Series) -> pl.DataFrame:
    is_wanted = pl.col("review").is_in(reviews.implode())

    def read(shard: StoredShard) -> pl.DataFrame:
        return copied(_with_mentions(open_shard(store, shard), has_aspects, is_wanted))

    return pl.concat(map_ordered(read, store.shards_with(reviews)))


def _with_mentions(shard: OpenShard, has_aspects: bool, is_wanted: pl.Expr) -> pl.DataFrame:
    columns = ["start", "end", "kind", "topic"]
    mentions = shard.read("topic_mentions", "row", *columns).cast({"kind": pl.String})
    if has_aspects:  # The user's own categories are watched as topics are.
        own = shard.read("mentions").filter(sentiment="neg")
        own = own.with_columns(kind=pl.lit("complaint"), topic="aspect").select(mentions.columns)
        mentions = pl.concat([mentions, own], how="vertical_relaxed")
    reviews = shard.reviews.with_row_index("row").with_columns(shard.read("scores", "sentiment"))
    reviews = reviews.filter(is_wanted)
    mentions = (
        mentions.join(reviews, "row", "semi").group_by("row").agg(mentions=pl.struct(columns))
    )
    return reviews.join(mentions, on="row", how="left", maintain_order="left").drop("row")


def _untold(alerts: pl.DataFrame, older: pl.DataFrame) -> list[str]:
    """A store of format 2 gave an alert for each period of an incident, and kept no ids."""
    told = older.select("item", told_in="period", was_better=pl.col("kind") == "better")
    told = alerts.join(told, on="item", nulls_equal=True).filter(
        pl.col("told_in") >= pl.col("since").dt.truncate("1mo"),
        pl.col("was_better") == (pl.col("kind") == "better"),
    )
    return alerts.join(told, on="alert", how="anti")["alert"].to_list()
