"""`run`, and the commands that put a store right: `rollback`, `drop` and `forget`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from click import argument, command, echo, option
from click.exceptions import Exit

import lexadapt
from lexadapt.cli import options

if TYPE_CHECKING:
    from lexadapt.store.settings import SettingKeywords


@command()
@options.inputs
@options.store
@option("--base", metavar="NAME|FILE", help="Start from general (default), sentiwordnet or a file.")
@option("--method", metavar="NAME", help="As for adapt. Default: fit.")
@option("--select", metavar="WORDS", help="As for adapt.")
@option("--pins", metavar="FILE", help="A CSV of terms and values that always stand.")
@option(
    "--window", metavar="SPAN", help="Learn from recent reviews only: 90d, 6m, 2y. Default: all."
)
@option(
    "--half-life", metavar="SPAN", help="A review this old weighs half: 6m, 2y (default), none."
)
@option("--aspects", metavar="NAME|FILE", help="As for aspects. Default: found in the reviews.")
@option("--period", metavar="day|week|month|quarter", help="Of trends and alerts. Default: month.")
@option(
    "--source", metavar="NAME", help="Whose dumps these are. Default: told by name and content."
)
@options.repeated("--keep", "COLUMN", "Store this column too. Repeatable.")
@option("--force", is_flag=True, help="Take in held dumps, and publish even if the gate objects.")
@options.as_json
@options.tagger
@options.lang
@options.cluster
@options.columns
def run(
    inputs: tuple[str, ...],
    store: Path,
    source: str | None,
    force: bool,
    as_json: bool,
    cluster: str | None,
    **settings: "Unpack[SettingKeywords]",
) -> None:
    """Take in new dumps, learn from them, and report what changed.

    It publishes DIR/lexicon.parquet. The store remembers settings; "" returns one to its default.
    Exits with 1 if a dump is held back or the new lexicon is rejected, and with 2 if a dump was
    left for next time. Example:

    lexadapt run dumps/ --store store
    """
    summary = lexadapt.run(inputs, store, source=source, force=force, cluster=cluster, **settings)
    _show(summary, as_json)
    raise Exit(summary["exit_code"])


@command()
@argument("version", type=int, required=False)
@options.store
@options.as_json
def rollback(version: int | None, store: Path, as_json: bool) -> None:
    """Publish an earlier version again.

    By default it is the one before the current one. It stays until reviews or settings change.
    """
    _show(lexadapt.rollback(store, version), as_json)


@command()
@argument("dumps", metavar="DUMP...", nargs=-1, required=True)
@options.store
@option("--undo", is_flag=True, help="Take in dumps that were dropped or held back.")
@options.as_json
def drop(dumps: tuple[str, ...], store: Path, undo: bool, as_json: bool) -> None:
    """Leave bad dumps out from now on, and adapt without them.

    Name each by its id, path or file name.
    """
    summary = lexadapt.drop(dumps, store, undo=undo)
    _show(summary, as_json)
    raise Exit(1 if summary["status"] == "rejected" else 0)


@command()
@argument("reviews", metavar="REVIEW...", nargs=-1, required=True)
@options.store
@option("--source", metavar="NAME", help="Whose ids these are, where sources share ids.")
@options.as_json
def forget(reviews: tuple[str, ...], store: Path, source: str | None, as_json: bool) -> None:
    """Erase reviews from the store for good, and adapt without them.

    Name each by its id, or by its key in the view `reviews`.
    """
    _show(lexadapt.forget(reviews, store, source=source), as_json)


def _show(summary: dict[str, Any], as_json: bool) -> None:
    is_held_back = summary["status"] in ("rejected", "waiting")
    if is_held_back or not as_json:
        echo(summary["message"], err=is_held_back)
    if as_json:
        echo(json.dumps(summary))
        return
    if not summary["report"]:
        return
    names = {"accuracy": "new", "previous_accuracy": "before", "base_accuracy": "base"}
    shares = [
        f"{summary[key]:.1%} {name}" for key, name in names.items() if summary[key] is not None
    ]
    lines = {
        "reviews": f"{summary['count_reviews']:,}, of which {summary['count_pos']:,} positive and "
        f"{summary['count_neg']:,} negative; tagged {summary['count_tagged']:,}",
        "accuracy": shares and f"{', '.join(shares)}, on {summary['count_held_out']:,} held out",
        "lexicon": summary["lexicon"],
        "report": summary["report"],
    }
    for name, line in lines.items():
        if line:
            echo(f"{name:<9} {line}")
    if summary["alerts"]:
        from lexadapt.store.reporting.wording import describe_alerts

        echo("\n".join(["", "New alerts:", *describe_alerts(summary["alerts"])]))
