"""Which alert an incident is, and whether it has been news already."""

import hashlib
from collections import defaultdict
from typing import Any

import polars as pl

from lexadapt.alerts.incidents import PAUSE_DAYS

# Every alert that there has been, so that one that comes back is known. It holds no words.
LEDGER = pl.Schema(
    {
        **dict.fromkeys(["alert", "scope"], pl.String()),
        **dict.fromkeys(["since", "until"], pl.Int32()),
        "terms": pl.List(pl.Int32()),
        "was_news": pl.Boolean(),
        "counted_from": pl.UInt64(),
    }
)


def identify(incidents: pl.DataFrame, ledger: pl.DataFrame) -> pl.DataFrame:
    """An incident keeps the id of an earlier alert about the same days and the same matter."""
    entries, by_scope = ledger.to_dicts(), defaultdict(list)
    for entry in entries:
        by_scope[entry["scope"]].append(entry)
    used, ids = set(ledger["alert"]), dict[str, tuple[str, bool]]()
    incidents = incidents.sort("since", maintain_order=True)
    for incident in incidents.iter_rows(named=True):
        is_better, since = incident["family"] == "better", incident["since"]
        scope, overall = _hashed(incident["item"], is_better), _hashed(None, is_better)
        same = [
            entry
            for entry in ([*by_scope[scope], *by_scope[overall]] if incident["item"] else entries)
            if _is_same(incident, entry, entry["scope"] == scope)
            # A later burst within a long incident is news of its own.
            if entry["alert"] not in ids or entry["since"] >= since - PAUSE_DAYS
        ]
        new = _hashed(scope, since)
        while new in used:
            new = _hashed(new)
        free = (entry for entry in same if entry["alert"] not in ids)
        nearest = min(free, key=lambda entry: abs(entry["since"] - since), default={"alert": new})
        ids[nearest["alert"]] = scope, any(entry["was_news"] for entry in same)
        used.add(nearest["alert"])
    rows = [(alert, *rest) for alert, rest in ids.items()]
    schema = {name: LEDGER[name] for name in ("alert", "scope", "was_news")}
    incidents = incidents.hstack(pl.DataFrame(rows, schema, orient="row"))
    return incidents.with_columns(counted_from=incidents.drop("was_news").hash_rows())


def enter(incidents: pl.DataFrame, news: pl.Series, ledger: pl.DataFrame) -> pl.DataFrame:
    """The ledger with tonight's incidents, of which these alerts were `news`."""
    entries = incidents.with_columns(pl.col("was_news") | pl.col("alert").is_in(news.implode()))
    both = pl.concat([entries.select(LEDGER.names()), uncounted(ledger)]).group_by("alert")
    entered = both.agg(pl.exclude("terms").first(), pl.col("terms").explode().unique())
    return entered.select(LEDGER.names()).sort("since", "alert")


def uncounted(ledger: pl.DataFrame) -> pl.DataFrame:
    return ledger.with_columns(counted_from=pl.lit(None, pl.UInt64))


def _is_same(incident: dict[str, Any], entry: dict[str, Any], is_in_scope: bool) -> bool:
    gap = max(incident["since"], entry["since"]) - min(incident["until"], entry["until"])
    if gap > PAUSE_DAYS:
        return False
    shared = set(incident["terms"]).intersection(entry["terms"])
    # Any two items can be worse at once. And a cause that comes into a bad spell is news.
    middle = (entry["since"] + entry["until"]) / 2
    is_whole = 0 in shared and (incident["family"] != "cause" or incident["since"] <= middle + 1)
    # One that begins after the other's end is new, though a word or two may be the same.
    least = len(incident["causes"]) / 2 if incident["since"] > entry["until"] else 0
    return len(shared - {0}) > least or (
        is_in_scope and (is_whole or entry["since"] == incident["since"])
    )


def _hashed(*values: object) -> str:
    """It starts with a letter, so that no spreadsheet takes it for a number."""
    return "a" + hashlib.sha256(repr(values).encode()).hexdigest()[:9]
