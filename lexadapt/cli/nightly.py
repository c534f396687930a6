"""`run`, and the commands that put a store right: `rollback`, `drop` and `forget`."""

import json
from typing import Annotated, Any

from typer import Argument, Context, Exit, Option, Typer, echo

import lexadapt
from lexadapt.cli import options as flags

app = Typer()


@app.command()
def run(
    context: Context,
    inputs: Annotated[
        list[str],
        Argument(
            metavar="INPUT...", help="Review files, folders, globs, s3:// URLs, or - for stdin."
        ),
    ],
    store: flags.StoreFolder,
    base: Annotated[
        str | None,
        Option(metavar="NAME|FILE", help="Start from general (default), sentiwordnet or a file."),
    ] = None,
    method: Annotated[
        str | None, Option(metavar="NAME", help="As for adapt. Default: fit.")
    ] = None,
    select: Annotated[str | None, Option(metavar="WORDS", help="As for adapt.")] = None,
    pins: Annotated[
        str | None, Option(metavar="FILE", help="A CSV of terms and values that always stand.")
    ] = None,
    window: Annotated[
        str | None,
        Option(metavar="SPAN", help="Learn from recent reviews only: 90d, 6m, 2y. Default: all."),
    ] = None,
    force: Annotated[bool, Option("--force", help="Publish even if the gate objects.")] = False,
    as_json: flags.AsJson = False,
    tagger: flags.Tagger = None,
    lang: flags.Lang = None,
    cluster: flags.Cluster = None,
    text: flags.TextColumn = None,
    id: flags.IdColumn = None,
    rating: flags.RatingColumn = None,
    label: flags.LabelColumn = None,
    date: flags.DateColumn = None,
    item: flags.ItemColumn = None,
    scale: flags.Scale = None,
    date_order: flags.DateOrder = None,
    table: flags.Table = None,
) -> None:
    """Take in new dumps, adapt, check, and publish DIR/lexicon.parquet.

    The store remembers settings; "" returns one to its default. Exits with 1 if the new lexicon
    is rejected, and with 2 if a dump was left for next time. Example:

    lexadapt run dumps/ --store store
    """
    summary = lexadapt.run(
        inputs,
        store,
        base=base,
        method=method,
        select=select,
        pins=pins,
        window=window,
        force=force,
        tagger=tagger,
        lang=lang,
        cluster=cluster,
        **flags.column_options(context),
    )
    _show(summary, as_json)
    raise Exit(summary["exit_code"])


@app.command()
def rollback(
    store: flags.StoreFolder,
    version: Annotated[
        int | None, Argument(help="Default: the version before the current one.")
    ] = None,
    as_json: flags.AsJson = False,
) -> None:
    """Publish an earlier version again. It stays until reviews or settings change."""
    _show(lexadapt.rollback(store, version), as_json)


@app.command()
def drop(
    dumps: Annotated[list[str], Argument(metavar="DUMP...", help="Ids, paths or file names.")],
    store: flags.StoreFolder,
    undo: Annotated[bool, Option("--undo", help="Take dropped dumps back in.")] = False,
    as_json: flags.AsJson = False,
) -> None:
    """Leave bad dumps out from now on, and adapt without them."""
    summary = lexadapt.drop(dumps, store, undo=undo)
    _show(summary, as_json)
    raise Exit(1 if summary["status"] == "rejected" else 0)


@app.command()
def forget(
    reviews: Annotated[
        list[str],
        Argument(metavar="REVIEW...", help="Review ids, or keys from the view `reviews`."),
    ],
    store: flags.StoreFolder,
    as_json: flags.AsJson = False,
) -> None:
    """Erase reviews from the store for good, and adapt without them."""
    _show(lexadapt.forget(reviews, store), as_json)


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
