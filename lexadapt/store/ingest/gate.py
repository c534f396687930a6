"""The gate on dumps: it holds those that are unsound, or would change many stored values."""

import polars as pl

from lexadapt.store.folder import Store
from lexadapt.store.ingest.settling import RESOLVED, history, without_repeats
from lexadapt.store.records import Dump
from lexadapt.store.rows import batches, scan_rows, with_dumps
from lexadapt.store.soundness import INVERTED, MIN_ROWS, Soundness

_VERSION = ("review", "text_hash", "rating", "label")


class Gate:
    def __init__(self, store: Store, soundness: Soundness) -> None:
        self._store, self._manifest, self._soundness = store, store.manifest, soundness
        self._barred = pl.DataFrame(schema={"dump": pl.String, "row": pl.UInt32})
        self._small: list[pl.DataFrame] = []  # Too few rows to tell by themselves.

    def judge(self, placed: list[Dump], force: bool) -> pl.Series:
        """Accept or hold those that are new or held. Returns the reviews that they may change."""
        touched = [pl.Series("review", [], pl.UInt64)]
        for batch in batches(placed):
            rows = with_dumps(self._store, scan_rows(self._store, batch).select(RESOLVED).collect())
            is_new = pl.col("status") == "new"
            unrepeated = without_repeats(self._store, rows.filter(is_new))
            others = history(self._store, unrepeated["review"])
            for dump in batch:
                if dump.status in ("new", "held"):
                    own = rows.filter(dump=dump.id, is_forgotten=False)
                    self._admit(dump, own, unrepeated if dump.status == "new" else own, others)
                if force and dump.status == "held":
                    dump.take_in()
            is_aside = pl.col("dump").is_in(
                [each.id for each in batch if each.status != "accepted"]
            )
            touched += [unrepeated["review"], rows.filter(is_aside | ~is_new)["review"]]
        if len(self._small) > 1 and not force:
            inverted = self._soundness.inverted_among(pl.concat(self._small))
            for dump in (each for each in placed if each.id in inverted):
                dump.hold(INVERTED)
        return pl.concat(touched)

    def _admit(
        self, dump: Dump, rows: pl.DataFrame, unrepeated: pl.DataFrame, others: pl.DataFrame
    ) -> None:
        dumps = self._manifest.dumps
        accepted = [each.id for each in dumps if each.status == "accepted"]
        sound = others.filter(pl.col("dump").is_in(accepted), pl.col("fate") != "held")
        sound = sound.join(self._barred, on=["dump", "row"], how="anti")
        own = unrepeated.filter(dump=dump.id, is_forgotten=False)
        fresh = own.join(sound, on=_VERSION, how="anti", nulls_equal=True)
        changes = _count_changes(own, sound)
        dump.count_fresh = max(len(fresh), *changes.values())
        dump.number = dump.number or max(each.number for each in dumps) + 1
        dump.reason, replaced = None, []
        for aside in (each for each in dumps if each.bars_after is not None and each is not dump):
            theirs = self._store.read(aside.rows).select(RESOLVED).collect()
            if _corrects(rows, aside, theirs):
                replaced.append(aside)
                returning = fresh.join(theirs, on="review", how="semi")
                dump.reason = dump.reason or self._soundness.fault_of_ratings(returning)
            else:
                barred = fresh.join(theirs, on=_VERSION, how="semi", nulls_equal=True)
                fresh = fresh.join(barred, on="row", how="anti")
                self._barred = pl.concat([self._barred, barred["dump", "row"]])
        count_known = len(rows) - len(own.join(sound, on="review", how="anti"))
        dump.reason = (
            dump.reason
            or self._soundness.fault_of_texts(fresh, sound)
            or self._soundness.fault_of_ratings(fresh)
            or self._soundness.all_fives(dump, fresh)
            or _too_many(changes, count_known)
        )
        if dump.reason:
            dump.hold(dump.reason)
            return
        dump.status, dump.bars_after = "accepted", None
        for aside in replaced:
            aside.status, aside.bars_after = "dropped", None
        for held in (each for each in dumps if each.status == "held"):
            is_overwritten = held.location == dump.location != "" and held.modified < dump.modified
            if is_overwritten and dump.id not in self._barred["dump"]:
                held.status = "dropped"
        if 0 < len(fresh) < MIN_ROWS:
            self._small.append(fresh)


def _count_changes(rows: pl.DataFrame, sound: pl.DataFrame) -> dict[str, int]:
    """How many stored values the rows would change under texts that stay. An edit is no such."""
    before = sound.filter(pl.col("turn") < (rows["turn"].min() or 0)).sort("turn", "row")
    values = pl.col("rating", "date", "item_hash").drop_nulls().last()
    pairs = rows.join(
        before.group_by("review", "text_hash").agg(values), on=["review", "text_hash"]
    )
    return pairs.select(
        ratings=(pl.col("rating") != pl.col("rating_right")).sum(),
        # Another time zone moves a date by a day.
        dates=((pl.col("date") - pl.col("date_right")).dt.total_days().abs() > 1).sum(),
        items=(pl.col("item_hash") != pl.col("item_hash_right")).sum(),
    ).row(0, named=True)


def _too_many(changes: dict[str, int], count_known: int) -> str | None:
    name, count = max(changes.items(), key=lambda each: each[1])
    if count < max(MIN_ROWS, 0.1 * count_known):
        return None
    return f"it would change the {name} of {count:,} stored reviews."


def _corrects(rows: pl.DataFrame, aside: Dump, theirs: pl.DataFrame) -> bool:
    """Whether the rows have other values for many of a held or dropped dump's reviews."""
    names = ["text_hash", "rating", "label", *["date", "item_hash"] * (aside.status == "held")]
    differs = pl.any_horizontal(pl.col(name) != pl.col(f"{name}_right") for name in names)
    count = len(rows.join(theirs.unique("review", keep="last"), on="review").filter(differs))
    return count >= max(0.1 * aside.count_fresh, 1)
