"""`adapt`."""

from typing import TYPE_CHECKING, Unpack

from click import command, option

import lexadapt
from lexadapt.cli import checks, options

if TYPE_CHECKING:
    from lexadapt.io.options import ColumnOptions


@command()
@options.inputs
@options.lexicon_output
@option(
    "--base",
    default="general",
    metavar="NAME|FILE",
    help="Start from general (the default), sentiwordnet or a file.",
)
@option(
    "--method",
    metavar="NAME",
    help="fit (the default, and the most accurate), or one of the paper's updates: "
    "flip, objective-flip, shift or delta-score.",
)
@option(
    "--select",
    metavar="WORDS",
    help="Which words the paper's update changes: top:10, threshold:5 (the default), "
    "threshold:-8,5 or iterative. Add +middle:5 or +middle:-1,2 to make undecided words "
    "objective. Without --method it means delta-score.",
)
@option(
    "--half-life",
    metavar="TIME",
    help="The age at which a review weighs half: 90d, 6m, 2y (the default) or none.",
)
@options.tagger
@options.lang
@options.columns
def adapt(
    inputs: tuple[str, ...],
    output: str,
    base: str,
    method: str | None,
    select: str | None,
    half_life: str | None,
    tagger: str | None,
    lang: str | None,
    **columns: "Unpack[ColumnOptions]",
) -> None:
    """Learn a lexicon for your domain from rated reviews.

    Ratings of 1-2 stars are negative and 4-5 positive. Example:

    lexadapt adapt reviews.csv -o hotels.parquet
    """
    checks.check_lexicon_name(output)
    checks.protect(output, inputs=inputs, named=[base])
    lexicon = lexadapt.adapt(
        inputs, base, method, select, half_life=half_life, tagger=tagger, lang=lang, **columns
    )
    lexicon.write(output)
