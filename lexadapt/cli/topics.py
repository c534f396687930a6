"""`topics`."""

from typing import Annotated, Any

from typer import Option

import lexadapt
from lexadapt.cli import arguments
from lexadapt.cli.options import (
    COLUMNS,
    TAGGING,
    Cluster,
    Inputs,
    Lexicon,
    RowsOutput,
    flag,
    passing,
)

_TABLES = {"mention": "topic_mentions", "term": "topic_terms"}


@passing(
    topics=flag("FILE", "A table of topic and term that merges, renames or hides topics."),
    keep=flag(
        "COLUMN", "Set each value of this column against the rest. Repeatable.", repeats=True
    ),
    cluster=Cluster,
    **TAGGING,
    **COLUMNS,
)
def topics(
    inputs: Inputs,
    output: RowsOutput = "-",
    by: Annotated[str, Option(metavar="topic|mention|term", help="What a row is.")] = "topic",
    lexicon: Lexicon = "general",
    **keywords: Any,
) -> None:
    """Group what reviews complain about, ask for and praise into topics.

    A row is a topic and kind, with its reviews, the stars at stake, phrases and examples. The
    commonest complaint comes first. --by term gives a table to edit for --topics. Example:

    lexadapt topics reviews.csv --keep version -o topics.xlsx
    """
    from lexadapt.io.output.tables import plan_output
    from lexadapt.io.output.writing import write_frames
    from lexadapt.runtime.memory import reuse_memory

    arguments.protect(output, named=[lexicon, keywords["topics"]])
    name = _TABLES.get(by, "topics")
    keywords["table"], table = plan_output(inputs, output, keywords["table"], name)
    reuse_memory()
    keywords["by"] = by
    write_frames(lexadapt.topic_batches(inputs, lexicon, **keywords), output, table, name)
