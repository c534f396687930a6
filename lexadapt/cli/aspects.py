"""`aspects`."""

from typing import TYPE_CHECKING, Unpack

from click import command, option

import lexadapt
from lexadapt.cli import checks, options

if TYPE_CHECKING:
    from lexadapt.api.aspects import AspectOptions

_TABLE = "mentions"


@command()
@options.inputs
@options.output(default="-", help=f"A {options.FORMATS} file. Default: CSV on stdout.")
@option(
    "--aspects",
    metavar="NAME|FILE",
    help="hotels, restaurants, products, apps, or your own table of aspect and term. "
    "Default: whatever the reviews judge.",
)
@option("--by", default="mention", metavar="mention|review|aspect", help="What a row is.")
@options.lexicon
@options.tagger
@options.lang
@options.keep
@options.cluster
@options.columns
def aspects(
    inputs: tuple[str, ...], output: str, lexicon: str, **keywords: "Unpack[AspectOptions]"
) -> None:
    """Find what reviews praise and complain about.

    A row is one mention of a thing: id, sentence, aspect, target, start, end, opinion, score and
    sentiment. With --by aspect, the thing with most complaints comes first. Example:

    lexadapt aspects reviews.csv --aspects hotels --by aspect
    """
    from lexadapt.io.output.tables import plan_output
    from lexadapt.io.output.writing import write_frames

    checks.protect(output, named=[lexicon, keywords["aspects"]])
    keywords["table"], table = plan_output(inputs, output, keywords["table"], _TABLE)
    write_frames(lexadapt.aspect_batches(inputs, lexicon, **keywords), output, table, _TABLE)
