"""`adapt`."""

from pathlib import Path
from typing import Annotated

from typer import Context, Option, Typer

import lexadapt
from lexadapt.cli import options as flags
from lexadapt.runtime.errors import InputError

app = Typer()


@app.command()
def adapt(
    context: Context,
    inputs: flags.Inputs,
    output: Annotated[
        Path, Option("--output", "-o", metavar="FILE.parquet", help="The lexicon to write.")
    ],
    base: Annotated[
        str, Option(metavar="NAME|FILE", help="Start from general, sentiwordnet or a lexicon file.")
    ] = "general",
    method: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="fit (the default, and the most accurate), or one of the paper's updates: "
            "flip, objective-flip, shift or delta-score.",
        ),
    ] = None,
    select: Annotated[
        str | None,
        Option(
            metavar="WORDS",
            help="Which words the paper's update changes: top:10, threshold:5 (the default), "
            "threshold:-8,5 or iterative. Add +middle:5 or +middle:-1,2 to make undecided words "
            "objective. Without --method it means delta-score.",
        ),
    ] = None,
    tagger: flags.Tagger = None,
    lang: flags.Lang = None,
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
    """Learn a lexicon for your domain from rated reviews.

    Ratings of 1-2 stars are negative and 4-5 positive. Example:

    lexadapt adapt reviews.csv -o hotels.parquet
    """
    from lexadapt.io.writing import refuse_overwriting
    from lexadapt.lexicon.file import is_built_in

    refuse_overwriting(inputs if is_built_in(base) else [*inputs, base], output)
    if output.suffix.lower() not in (".parquet", ".pq") or output.is_dir():
        raise InputError(f"A lexicon is a file whose name ends in .parquet, so not {output}.")
    lexicon = lexadapt.adapt(
        inputs, base, method, select, tagger=tagger, lang=lang, **flags.column_options(context)
    )
    lexicon.write(output)
