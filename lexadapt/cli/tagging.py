"""`tag`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option, Typer

import lexadapt
from lexadapt.cli.options import Cluster, Inputs, Keep, Lang, Tagger, with_column_options

app = Typer()


@app.command()
@with_column_options
def tag(
    inputs: Inputs,
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder to write.")],
    tagger: Tagger = None,
    lang: Lang = None,
    keep: Keep = None,
    cluster: Cluster = None,
    **columns: Any,
) -> None:
    """Tag reviews into a folder of Parquet token tables.

    A row holds review, sentence, position, form, lemma, tag and mood. The folder is valid INPUT for
    adapt, score and evaluate, which saves running a slow tagger twice.
    """
    lexadapt.tag(inputs, output, tagger=tagger, lang=lang, keep=keep, cluster=cluster, **columns)
