"""`adapt`."""

from typing import Annotated, Any

from typer import Option

import lexadapt
from lexadapt.cli import arguments
from lexadapt.cli.options import COLUMNS, TAGGING, Inputs, LexiconOutput, flag, passing


@passing(
    method=flag(
        "NAME",
        "fit (the default, and the most accurate), or one of the paper's updates: "
        "flip, objective-flip, shift or delta-score.",
    ),
    select=flag(
        "WORDS",
        "Which words the paper's update changes: top:10, threshold:5 (the default), "
        "threshold:-8,5 or iterative. Add +middle:5 or +middle:-1,2 to make undecided words "
        "objective. Without --method it means delta-score.",
    ),
    half_life=flag("TIME", "The age at which a review weighs half: 90d, 6m, 2y (default) or none."),
    **TAGGING,
    **COLUMNS,
)
def adapt(
    inputs: Inputs,
    output: LexiconOutput,
    base: Annotated[
        str, Option(metavar="NAME|FILE", help="Start from general, sentiwordnet or a file.")
    ] = "general",
    **keywords: Any,
) -> None:
    """Learn a lexicon for your domain from rated reviews.

    Ratings of 1-2 stars are negative and 4-5 positive. Example:

    lexadapt adapt reviews.csv -o hotels.parquet
    """
    arguments.check_lexicon_name(output)
    arguments.protect(output, inputs=inputs, named=[base])
    lexadapt.adapt(inputs, base, **keywords).write(output)
