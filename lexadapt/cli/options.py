"""Arguments and options that several commands share."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

Command = Callable[..., None]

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
        metavar="en|es",
        callback=lambda code: code and code.lower(),
        help="Take every review as this language. Default: found per review.",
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

_COLUMN_OPTIONS = {
    "text": Annotated[
        list[str] | None,
        Option(metavar="COLUMN", help="The text column. Repeat it to join several."),
    ],
    "id": Annotated[str | None, Option(metavar="COLUMN", help="The review id column.")],
    "rating": Annotated[str | None, Option(metavar="COLUMN", help="The star rating column.")],
    "label": Annotated[str | None, Option(metavar="COLUMN", help="The pos/neg label column.")],
    "scale": Annotated[
        str | None, Option(metavar="LOW-HIGH", help="The rating scale, such as 1-5 or 1-10.")
    ],
    "date": Annotated[str | None, Option(metavar="COLUMN", help="The date column.")],
    "date_order": Annotated[
        str | None, Option(metavar="dmy|mdy", help="How to read a date such as 02/03/2026.")
    ],
}


def with_column_options(command: Command) -> Command:
    """Give a command the options that name input columns; it takes them as `**columns`."""
    signature = inspect.signature(command)
    own = [each for each in signature.parameters.values() if each.kind != each.VAR_KEYWORD]
    shared = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=option)
        for name, option in _COLUMN_OPTIONS.items()
    ]
    described: Any = command
    described.__signature__ = signature.replace(parameters=[*own, *shared])
    described.__annotations__ |= _COLUMN_OPTIONS
    return command
