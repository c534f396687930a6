"""`tag`."""

from typing import Annotated

from typer import Context, Option, Typer

import lexadapt
from lexadapt.cli import options as flags

app = Typer()


@app.command()
def tag(
    context: Context,
    inputs: flags.Inputs,
    output: Annotated[str, Option("--output", "-o", metavar="DIR", help="The folder to write.")],
    tagger: flags.Tagger = None,
    lang: flags.Lang = None,
    keep: flags.Keep = None,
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
    """Tag reviews into a folder of Parquet token tables.

    A row holds review, sentence, position, form, lemma, tag and mood. The folder is valid INPUT for
    adapt, score and evaluate, which saves running a slow tagger twice.
    """
    lexadapt.tag(
        inputs,
        output,
        tagger=tagger,
        lang=lang,
        keep=keep,
        cluster=cluster,
        **flags.column_options(context),
    )
