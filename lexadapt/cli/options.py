"""Arguments and options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

from typer import Argument, Context, Option

if TYPE_CHECKING:
    from lexadapt.io.options import ColumnOptions

Inputs = Annotated[
    list[str],
    Argument(
        metavar="INPUT...",
        show_default=False,
        help="Review files, folders, globs, s3:// URLs, a folder made by `tag`, or - for stdin.",
    ),
]
LexiconName = Annotated[
    str, Option(metavar="NAME|FILE", help="general, sentiwordnet, or a lexicon file.")
]
Scorer = Annotated[
    str | None, Option(metavar="socal|average", help="The scorer. Default: the lexicon's own.")
]
Without = Annotated[
    list[str] | None,
    Option(
        metavar="RULE",
        help="Switch off a rule: negation, intensifiers, irrealis, questions, quotations, capitals,"
        " exclamation, contrast, negative-weight, repeats or phrases. Repeatable.",
    ),
]
Tagger = Annotated[
    str | None,
    Option(metavar="builtin|nltk|stanza", help="The tagger. Default: the lexicon's, or builtin."),
]
Lang = Annotated[
    str | None,
    Option(
        metavar="CODE",
        help="Take every review as this language, such as en or nl. Default: found per review.",
    ),
]
Cluster = Annotated[
    str | None, Option(metavar="ADDRESS", help="Do the work on this Dask scheduler's workers.")
]
StoreFolder = Annotated[Path, Option("--store", metavar="DIR", help="The folder of the store.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Keep = Annotated[
    list[str] | None, Option(metavar="COLUMN", help="Copy this column to the output. Repeatable.")
]

TextColumn = Annotated[
    list[str] | None, Option(metavar="COLUMN", help="The text column. Repeat it to join several.")
]
IdColumn = Annotated[str | None, Option(metavar="COLUMN", help="The review id column.")]
RatingColumn = Annotated[str | None, Option(metavar="COLUMN", help="The star rating column.")]
LabelColumn = Annotated[str | None, Option(metavar="COLUMN", help="The pos/neg label column.")]
DateColumn = Annotated[str | None, Option(metavar="COLUMN", help="The date column.")]
ItemColumn = Annotated[
    str | None, Option(metavar="COLUMN", help="The column of the hotel, product or app reviewed.")
]
Scale = Annotated[
    str | None, Option(metavar="LOW-HIGH", help="The rating scale, such as 1-5 or 1-10.")
]
DateOrder = Annotated[
    str | None, Option(metavar="dmy|mdy", help="How to read a date such as 02/03/2026.")
]
Table = Annotated[str | None, Option(metavar="NAME", help="The table of a DuckDB or SQLite file.")]


def column_options(context: Context) -> "ColumnOptions":
    """The command's options that describe its input, as the keywords of its verb."""
    from lexadapt.io.options import ColumnOptions

    given = {name: context.params[name] for name in ColumnOptions.__annotations__}
    return cast(ColumnOptions, given)
