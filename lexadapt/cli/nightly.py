"""`run`, and the commands that put a store right: `rollback`, `drop`, `forget` and `mute`."""

import json
from functools import partial
from typing import Annotated, Any

from typer import Argument, Exit, Option, echo

import lexadapt
from lexadapt.cli.options import COLUMNS, TAGGING, AsJson, Cluster, Inputs, Store, flag, passing
from lexadapt.runtime.terminal import printable


@passing(
    source=flag("NAME", "Whose dumps these are. Default: told by name and content."),
    base=flag("NAME|FILE", "Start from general (default), sentiwordnet or a file."),
    method=flag("NAME", "As for adapt. Default: fit."),
    select=flag("WORDS", "As for adapt."),
    pins=flag("FILE", "A CSV of terms and values that always stand."),
    window=flag("SPAN", "Count recent reviews only: 90d, 6m, 2y. Default: all."),
    half_life=flag("SPAN", "A review this old weighs half: 6m, 2y (default), none."),
    aspects=flag("NAME|FILE", "As for aspects. Default: found in the reviews."),
    period=flag("day|week|month|quarter", "Of trends. Default: month."),
    keep=flag("COLUMN", "Store this column too. Repeatable.", repeats=True),
    topics=flag("FILE", "Edits to the topics: a table of topic and term."),
    watch=flag("COLUMN", "Keep this column, and alert on its values. Repeatable.", repeats=True),
    cluster=Cluster,
    **TAGGING,
    **COLUMNS,
)
def run(
    inputs: Inputs,
    store: Store,
    force: Annotated[
        bool, Option("--force", help="Take in held dumps, and publish even if the gate objects.")
    ] = False,
    as_json: AsJson = False,
    **keywords: Any,
) -> None:
    """Take in new dumps, learn from them, and report what changed.

    It publishes DIR/lexicon.parquet. The store remembers settings; "" returns one to its default.
    Exits with 1 if a dump is held back or the new lexicon is rejected, and with 2 if a dump was
    left for next time. Example:

    lexadapt run dumps/ --store store
    """
    from lexadapt.runtime.memory import reuse_memory

    reuse_memory()
    summary = lexadapt.run(
        inputs, store, force=force, show=partial(_show, as_json=as_json), **keywords
    )
    raise Exit(summary["exit_code"])


def rollback(
    store: Store, version: Annotated[int | None, Argument()] = None, as_json: AsJson = False
) -> None:
    """Publish an earlier version again.

    By default it is the one before the current one. It stays until reviews or settings change.
    """
    _show(lexadapt.rollback(store, version), as_json)


def drop(
    dumps: Annotated[list[str], Argument(metavar="DUMP")],
    store: Store,
    undo: Annotated[
        bool, Option("--undo", help="Take in dumps that were dropped or held back.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Leave bad dumps out from now on, and adapt without them.

    Name each by its id, path or file name.
    """
    summary = lexadapt.drop(dumps, store, undo=undo)
    _show(summary, as_json)
    raise Exit(1 if summary["status"] == "rejected" else 0)


def forget(
    reviews: Annotated[list[str], Argument(metavar="REVIEW")],
    store: Store,
    source: Annotated[
        str | None, Option(metavar="NAME", help="Whose ids these are, where sources share ids.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Erase reviews from the store for good, and adapt without them.

    Name each by its id, or by its key in the view `reviews`.
    """
    _show(lexadapt.forget(reviews, store, source=source), as_json)


def mute(
    names: Annotated[list[str], Argument(metavar="ALERT|TOPIC")],
    store: Store,
    undo: Annotated[bool, Option("--undo", help="Hear of them again.")] = False,
) -> None:
    """Silence an alert by its id, or every alert about a topic.

    They stay in the view `alerts`, with is_muted.
    """
    muted = lexadapt.mute(names, store, undo=undo)
    echo(printable(f"Muted now: {', '.join(muted) or 'nothing'}."))


def _show(summary: dict[str, Any], as_json: bool) -> None:
    is_held_back = summary["status"] in ("rejected", "waiting")
    if is_held_back or not as_json:
        echo(summary["message"], err=is_held_back)
    if as_json:
        echo(json.dumps(summary))
        return
    if summary["report"]:
        _show_figures(summary)
    if summary["alerts"]:
        from lexadapt.alerts.wording import describe_alerts

        echo("\n".join(["", "New alerts:", *describe_alerts(summary["alerts"])]))


def _show_figures(summary: dict[str, Any]) -> None:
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
