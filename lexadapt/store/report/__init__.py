"""One HTML page for a manager: a verdict, what lies behind it, and the reviews that show it.

The claims come from counts by day, and the quotations from the latest shards. So a report costs
about the same in any size of store.
"""

from dataclasses import replace

from lexadapt.runtime import database
from lexadapt.store.folder import Store
from lexadapt.store.records import Run
from lexadapt.store.report.about import describe_run
from lexadapt.store.report.findings import find
from lexadapt.store.report.page import render
from lexadapt.store.report.quotes import read_quotes
from lexadapt.store.report.summary import latest_shards, refresh_summaries
from lexadapt.store.views import load_views

__all__ = ["write_report"]


def write_report(store: Store, run: Run, cluster: str | None = None) -> None:
    """The store must hold reviews, and have its scores, topics and alerts up to date."""
    refresh_summaries(store, cluster)
    with store.views("topics", "alerts", "lexicon") as connection:
        database.execute("report/_summaries", connection)
        about = describe_run(connection, store, run)
        findings = find(connection, about.written)
        latest = replace(store.manifest, shards=latest_shards(store, findings.spans.last))
        load_views(connection, store.root, latest, ["scores", "topic_mentions", "alert_reviews"])
        quotes = read_quotes(connection, findings)
    store.write_report(run, render(findings, quotes, about))
