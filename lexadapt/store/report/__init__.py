"""One HTML page for a manager: a verdict, what lies behind it, and the reviews that show it.

summaries -> findings -> quotes -> page
"""

from lexadapt.store.folder import Store
from lexadapt.store.records import Run
from lexadapt.store.report.about import describe_run
from lexadapt.store.report.findings import find
from lexadapt.store.report.page import render
from lexadapt.store.report.quotes import read_quotes

__all__ = ["write_report"]


def write_report(store: Store, run: Run, cluster: str | None = None) -> None:
    """The store must hold reviews, and have its topics and alerts up to date."""
    from datetime import date

    from lexadapt.runtime import database

    with store.views("scores", "mentions", "lexicon", "alerts") as connection:
        database.execute("report/_inputs", connection)
        findings = find(
            connection, connection.table("alerts").pl(), date.fromisoformat(run.started_at[:10])
        )
        about = describe_run(connection, store, run)
        quotes = read_quotes(connection, findings)
    store.write_report(run, render(findings, quotes, about))
