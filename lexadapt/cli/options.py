"""Arguments and options that several commands share. Each is named as its keyword in Python."""

from collections.abc import Callable
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any, TypeVar

from typer import Argument, Option

Command = TypeVar("Command", bound=Callable[..., None])

FORMATS = ".parquet, .csv, .tsv, .jsonl, .xlsx, .duckdb or .sqlite"


def flag(metavar: str, help: str, *, repeats: bool = False) -> Any:
    """The type of an option that is None unless it is given."""
    return Annotated[(list[str] if repeats else str) | None, Option(metavar=metavar, help=help)]


def output(help: str, metavar: str = "FILE") -> Any:
    return Option("--output", "-o", metavar=metavar, help=help, show_default=False)


def passing(**flags: Any) -> Callable[[Command], Command]:
    """Give a command these flags, which it takes as `**keywords` and hands on to its verb."""

    def add(command: Any) -> Any:
        *own, _keywords = signature(command).parameters.values()
        added = [
            Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=alias)
            for name, alias in flags.items()
        ]
        command.__signature__ = signature(command).replace(parameters=[*own, *added])
        return command

    return add


Inputs = Annotated[list[str], Argument(metavar="INPUT")]
Store = Annotated[Path, Option(metavar="DIR", help="The folder of the store.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Lexicon = Annotated[str, Option(metavar="NAME|FILE", help="general, sentiwordnet, or a file.")]
LexiconOutput = Annotated[str, output("The lexicon to write.", "FILE.parquet")]
RowsOutput = Annotated[str, output(f"A {FORMATS} file. Default: CSV on stdout.")]
LexiconLang = flag("CODE", "The language of a built-in lexicon, or one of a file's several.")
Tagger = flag("builtin|nltk|stanza", "Default: the lexicon's tagger, or builtin.")
Lang = flag("CODE", "Take every review as this language, such as en. Default: found per review.")
Keep = flag("COLUMN", "Copy this column to the output. Repeatable.", repeats=True)
Cluster = flag("ADDRESS", "Do the work on a Dask scheduler's workers.")

TAGGING = {"tagger": Tagger, "lang": Lang}
COLUMNS = {
    "text": flag("COLUMN", "The text column. Repeat it to join several.", repeats=True),
    "id": flag("COLUMN", "The review id column."),
    "rating": flag("COLUMN", "The star rating column."),
    "label": flag("COLUMN", "The pos/neg label column."),
    "date": flag("COLUMN", "The date column."),
    "item": flag("COLUMN", "The column of the hotel, product or app reviewed."),
    "scale": flag("LOW-HIGH", "The rating scale, such as 1-5 or 1-10."),
    "date_order": flag("dmy|mdy", "How to read a date such as 02/03/2026."),
    "table": flag("NAME", "The table of a database, or the sheet of a workbook."),
    "encoding": flag("NAME", "The encoding of text files, such as utf-8 or windows-1252."),
}
