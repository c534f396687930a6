"""What a run has to say: its alerts and its report."""

from typing import Any

from lexadapt.store.folder import Store
from lexadapt.store.records import Run
from lexadapt.store.reporting.alerts import ALERTS, find_alerts, new_alerts
from lexadapt.store.reporting.page import Health, render_report
from lexadapt.store.runs import describe_held, held_dumps
from lexadapt.store.settings import DEFAULT_PERIOD


def announce(store: Store, run: Run) -> list[dict[str, Any]]:
    """Write the table `alerts` and the run's report. Returns the alerts that are new."""
    before = store.read_table("alerts")
    if not run.count_reviews:
        store.write_table("alerts", ALERTS.to_frame())
        return []
    period = store.manifest.settings.period or DEFAULT_PERIOD
    with store.views("scores", "mentions") as connection:
        alerts = find_alerts(connection, period)
        store.write_report(run, render_report(connection, period, alerts, _health(store, run)))
    store.write_table("alerts", alerts)
    return new_alerts(alerts, ALERTS.to_frame() if before is None else before)


def _health(store: Store, run: Run) -> Health:
    manifest, current = store.manifest, store.manifest.current
    problems = [f"Left out {each['name']}: {each['reason']}" for each in run.skipped]
    problems += [line for line in describe_held(held_dumps(store)) if line not in run.message]
    return Health(
        run=run.number,
        started_at=run.started_at,
        status=run.status,
        message=run.message,
        problems=problems,
        version=manifest.version,
        lexicon=store.lexicon(current.number) if current else None,
        accuracy=current.accuracy if current else None,
        base_accuracy=current.base_accuracy if current else None,
        count_held_out=manifest.runs[current.run - 1].count_held_out if current else 0,
        accuracies=[
            (each.number, each.accuracy)
            for each in manifest.versions
            if each.is_published and each.accuracy is not None
        ],
    )
