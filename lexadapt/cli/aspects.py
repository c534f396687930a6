"""`aspects`."""

from typing import Annotated, Any

from typer import Option

import lexadapt
from lexadapt.cli import arguments
from lexadapt.cli.options import (
    COLUMNS,
    TAGGING,
    Cluster,
    Inputs,
    Keep,
    Lexicon,
    RowsOutput,
    flag,
    passing,
)

_TABLE = "mentions"


@passing(
    aspects=flag(
        "NAME|FILE",
        "hotels, restaurants, products, apps, or your own table of aspect and term. "
        "Default: whatever the reviews judge.",
    ),
    keep=Keep,
    cluster=Cluster,
    **TAGGING,
    **COLUMNS,
)
def aspects(
    inputs: Inputs,
    output: RowsOutput = "-",
    by: Annotated[str, Option(metavar="mention|review|aspect", help="What a row is.")] = "mention",
    lexicon: Lexicon = "general",
    **keywords: Any,
) -> None:
    """Find what reviews praise and complain about.

    A row is one mention of a thing: id, sentence, aspect, target, start, end, opinion, score and
    sentiment. With --by aspect, the thing with most complaints comes first. Example:

    lexadapt aspects reviews.csv --aspects hotels --by aspect
    """
    from lexadapt.io.output.tables import plan_output
    from lexadapt.io.output.writing import write_frames
    from lexadapt.runtime.memory import reuse_memory

    arguments.protect(output, named=[lexicon, keywords["aspects"]])
    keywords["table"], table = plan_output(inputs, output, keywords["table"], _TABLE)
    reuse_memory()
    keywords["by"] = by
    frames = lexadapt.aspect_batches(inputs, lexicon, **keywords)
    write_frames(frames, output, table, _TABLE)
