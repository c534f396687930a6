"""Giving each recent alert once to each outlet, and `mute`."""

import json
import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from lexadapt.alerts.delivery import Undelivered, outlets
from lexadapt.alerts.wording import describe_history
from lexadapt.runtime.errors import InputError
from lexadapt.store.folder import Store
from lexadapt.store.locking import writing

Summary = dict[str, Any]
log = logging.getLogger(__name__)
_SUMMARY = "summary"  # The outlet that every run has.
_LEFT_FOR_NEXT_TIME = 2


def give_alerts(store: Store, summary: Summary, show: Callable[[Summary], None] | None) -> Summary:
    """Send and `show` what is due. What cannot be given stays due for the next run."""
    faults = []
    for outlet in outlets():
        try:
            outlet.send(due := _due(store, outlet.name), summary["report"])
        except Undelivered as fault:
            log.warning(str(fault))
            faults.append(str(fault))
        else:
            _note_given(store, due, outlet.name)
    summary |= {"alerts": _due(store, _SUMMARY), "undelivered": faults}
    if summary["run"] == 1 and (alerts := store.read_table("alerts")) is not None:
        summary["message"] += describe_history(len(alerts) - len(summary["alerts"]))
    summary["exit_code"] = summary["exit_code"] or _LEFT_FOR_NEXT_TIME * bool(faults)
    if show:
        show(summary)
    _note_given(store, summary["alerts"], _SUMMARY)
    return summary


def _due(store: Store, outlet: str) -> list[dict[str, Any]]:
    """As plain JSON values."""
    ids = [alert for alert, had in store.manifest.recent_alerts.items() if outlet not in had]
    if not ids or (alerts := store.read_table("alerts")) is None:
        return []
    return json.loads(alerts.filter(pl.col("alert").is_in(ids), ~pl.col("is_muted")).write_json())


def _note_given(store: Store, alerts: list[dict[str, Any]], outlet: str) -> None:
    for alert in alerts:
        store.manifest.recent_alerts[alert["alert"]].append(outlet)
    if alerts:
        store.commit()


def mute(names: str | Sequence[str], store: str | Path, *, undo: bool = False) -> list[str]:
    """Silence alerts, named by id or by topic. They stay in the view `alerts`, as `is_muted`.

    Returns all that is now muted.
    """
    wanted = {
        " ".join(name.lower().split()) for name in ([names] if isinstance(names, str) else names)
    }
    with writing(store) as opened:
        muted, alerts = set(_muted(opened)), opened.read_table("alerts")
        if alerts is None or "alert" not in alerts.columns:
            raise InputError(f"{store} has no alerts to mute yet. `lexadapt run` makes them.")
        if unknown := wanted - (muted if undo else muted | _names(opened, alerts)):
            if undo:
                listed = ", ".join(sorted(muted)) or "nothing"
                raise InputError(f"{min(unknown)!r} is not muted. Muted now: {listed}.")
            raise InputError(
                f"No alert or topic is called {min(unknown)!r}. The view `alerts` has the names, "
                "in `alert` and `aspect`, and the view `topics` has more."
            )
        now = sorted(muted - wanted if undo else muted | wanted)
        opened.write_table(
            "mutes", pl.DataFrame({"name": now}, {"name": pl.String}), is_lasting=True
        )
        opened.write_table("alerts", alerts.with_columns(is_muted=is_muted(opened)))
        for run in [each for each in opened.manifest.runs if each.report][-1:]:
            from lexadapt.store.report import write_report  # It loads the engines.

            write_report(opened, run)
        opened.commit()
    return now


def is_muted(store: Store) -> pl.Expr:
    """An alert is muted by its id, its topic or its first phrase."""
    return pl.any_horizontal(name.is_in(_muted(store)) for name in _NAMES).fill_null(False)


_NAMES = [pl.col("alert"), pl.col("aspect").str.to_lowercase(), pl.col("reasons").list.first()]


def _muted(store: Store) -> list[str]:
    table = store.read_table("mutes")
    return [] if table is None else table["name"].to_list()


def _names(store: Store, alerts: pl.DataFrame) -> set[str]:
    names = set().union(*alerts.select(_NAMES))
    if (topics := store.read_table("topics")) is not None:
        names.update(topics["topic"].str.to_lowercase())
    return names
