"""Arguments and options that several commands share. Each is named as its keyword in Python."""

from collections.abc import Callable
from functools import partial, reduce
from pathlib import Path
from typing import Any

import click
from click import argument, option

Decorator = Callable[[Any], Any]


def together(*decorators: Decorator) -> Decorator:
    return lambda command: reduce(lambda inner, each: each(inner), reversed(decorators), command)


def repeated(name: str, metavar: str, help: str) -> Decorator:
    """An option whose value is None where it is not given, as for any other."""
    return option(
        name,
        metavar=metavar,
        help=help,
        multiple=True,
        callback=lambda _c, _p, given: given or None,
    )


output = partial(option, "--output", "-o", metavar="FILE")
FORMATS = ".parquet, .csv, .tsv, .jsonl, .xlsx, .duckdb or .sqlite"
inputs = argument("inputs", metavar="INPUT...", nargs=-1, required=True)
lexicon = option(
    "--lexicon",
    default="general",
    metavar="NAME|FILE",
    help="general (the default), sentiwordnet, or a lexicon file.",
)
tagger = option(
    "--tagger", metavar="builtin|nltk|stanza", help="Default: the lexicon's tagger, or builtin."
)
lang = option(
    "--lang",
    metavar="CODE",
    help="Take every review as this language, such as en or nl. Default: found per review.",
)
lexicon_lang = option(
    "--lang", metavar="CODE", help="The language of a built-in lexicon, or one of a file's several."
)
lexicon_output = output(metavar="FILE.parquet", required=True, help="The lexicon to write.")
scoring = together(
    lexicon,
    option("--scorer", metavar="NAME", help="socal or average. Default: the lexicon's own."),
    option(
        "--without",
        metavar="RULE",
        multiple=True,
        help="Switch off a rule, such as negation, intensifiers or irrealis. Repeatable.",
    ),
    tagger,
    lang,
)
cluster = option("--cluster", metavar="ADDRESS", help="Do the work on a Dask scheduler's workers.")
store = option(
    "--store",
    required=True,
    metavar="DIR",
    type=click.Path(path_type=Path),
    help="The folder of the store.",
)
as_json = option("--json", "as_json", is_flag=True, help="Print JSON.")
keep = repeated("--keep", "COLUMN", "Copy this column to the output. Repeatable.")
columns = together(
    repeated("--text", "COLUMN", "The text column. Repeat it to join several."),
    option("--id", metavar="COLUMN", help="The review id column."),
    option("--rating", metavar="COLUMN", help="The star rating column."),
    option("--label", metavar="COLUMN", help="The pos/neg label column."),
    option("--date", metavar="COLUMN", help="The date column."),
    option("--item", metavar="COLUMN", help="The column of the hotel, product or app reviewed."),
    option("--scale", metavar="LOW-HIGH", help="The rating scale, such as 1-5 or 1-10."),
    option("--date-order", metavar="dmy|mdy", help="How to read a date such as 02/03/2026."),
    option("--table", metavar="NAME", help="The table of a database, or the sheet of a workbook."),
)
