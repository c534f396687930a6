"""The `lexicon` commands."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from click import argument, echo, group, option

import lexadapt
from lexadapt.cli import options
from lexadapt.runtime.errors import InputError

if TYPE_CHECKING:
    from lexadapt.io.options import ColumnOptions

_output = options.output(required=True, help="The .parquet file to write.")
_format = option(
    "--format",
    metavar="csv|tsv|vader|afinn|socal",
    help="The format, where the file does not show it.",
)
_skipped = option(
    "--skipped", metavar="FILE", help="List every entry that was left out in this .csv file."
)
_lang = option(
    "--lang", metavar="CODE", help="The language of a built-in lexicon, or one of a file's several."
)


@group()
def lexicon() -> None:
    """Import, export, build and compare lexicons.

    Name a lexicon as general, sentiwordnet, or by its file.
    """


@lexicon.command("import")
@argument("files", metavar="FILE...", nargs=-1, required=True)
@_output
@_format
@option("--lang", metavar="CODE", help="The language. Default: found from the words.")
@option("--like", metavar="NAME|FILE", help="Take this lexicon's scorer and settings.")
@option(
    "--scale",
    type=float,
    help="The value of the strongest word. Default: found from the format or values.",
)
@option("--scorer", metavar="socal|average", help="The scorer. Default: socal.")
@_skipped
def import_(
    files: tuple[str, ...],
    output: str,
    format: str | None,
    lang: str | None,
    like: str | None,
    scale: float | None,
    scorer: str | None,
    skipped: str | None,
) -> None:
    """Make a lexicon of a CSV, TSV, Excel, Parquet, VADER, AFINN or SO-CAL list.

    Example: lexadapt lexicon import my-words.csv -o mine.parquet
    """
    _check_outputs(files, output, skipped)
    lexadapt.import_lexicon(
        files, format=format, lang=lang, like=like, scale=scale, scorer=scorer, skipped=skipped
    ).write(output)


@lexicon.command()
@argument("lexicon")
@options.output(
    default="-",
    help="A .csv, .tsv, .xlsx or .parquet file; any file with --format; socal's folder.",
)
@_format
@_lang
@_skipped
def export(
    lexicon: str, output: str, format: str | None, lang: str | None, skipped: str | None
) -> None:
    """Write a lexicon as a table, or in VADER's, AFINN's or SO-CAL's format.

    Example: lexadapt lexicon export general --lang es -o general-es.csv
    """
    _refuse_overwriting([lexicon], output, skipped)
    lexadapt.export_lexicon(lexicon, output, format=format, lang=lang, skipped=skipped)


@lexicon.command()
@argument("lexicon")
@_output
@option("--to", required=True, metavar="CODE", help="The new language, such as es or fr.")
@option("--words", metavar="FILE", help="A bilingual list: word, translation and perhaps pos.")
@option(
    "--wordnets",
    nargs=2,
    metavar="FROM TO",
    help="Two wordnets: .tab files, or English WordNet's folder.",
)
@_lang
def translate(
    lexicon: str,
    output: str,
    to: str,
    words: str | None,
    wordnets: tuple[str, str] | None,
    lang: str | None,
) -> None:
    """Translate a lexicon through a bilingual list, two wordnets, or else Apertium.

    Example: lexadapt lexicon translate mine.parquet --to es --words en-es.tsv -o mine-es.parquet
    """
    _check_outputs([lexicon, words], output)
    lexadapt.translate_lexicon(lexicon, to, words=words, wordnets=wordnets, lang=lang).write(output)


@lexicon.command()
@options.inputs
@options.output(default="-", help="A .csv, .tsv or .xlsx file. Default: CSV on stdout.")
@option(
    "--lexicon",
    default="general",
    metavar="NAME|FILE|none",
    help="Leave out the words that this lexicon rates. Default: general.",
)
@option("--top", default=5000, show_default=True, help="How many words to list.")
@options.tagger
@option("--lang", metavar="CODE", help="The language. Default: that of most reviews.")
@options.columns
def candidates(
    inputs: tuple[str, ...],
    output: str,
    lexicon: str,
    top: int,
    tagger: str | None,
    lang: str | None,
    **columns: "Unpack[ColumnOptions]",
) -> None:
    """List the reviews' unrated words by frequency, as a sheet to rate and import.

    Example: lexadapt lexicon candidates reviews.csv -o to-rate.csv
    """
    from lexadapt.tools.formats.exporting import write_sheet

    _refuse_overwriting([*inputs, lexicon], output)
    rated = None if lexicon == "none" else lexicon
    sheet = lexadapt.find_candidates(inputs, rated, top=top, tagger=tagger, lang=lang, **columns)
    write_sheet(sheet, output)


@lexicon.command()
@argument("first")
@argument("second")
@_output
@option(
    "--prefer", default="first", metavar="first|second", help="Whose values, scale and scorer stay."
)
@_lang
def merge(first: str, second: str, output: str, prefer: str, lang: str | None) -> None:
    """Join two lexicons of one language.

    Example: lexadapt lexicon merge mine.parquet general -o merged.parquet
    """
    _check_outputs([first, second], output)
    lexadapt.merge_lexicons(first, second, prefer=prefer, lang=lang).write(output)


@lexicon.command()
@argument("first")
@argument("second")
@_lang
@options.as_json
def compare(first: str, second: str, lang: str | None, as_json: bool) -> None:
    """Show two lexicons' overlap and the variance of their differences, by word class."""
    from lexadapt.cli.display import show_json, show_table

    rows = lexadapt.compare_lexicons(first, second, lang=lang)
    if as_json:
        show_json(rows)
        return
    layouts = ["", ",", ",", ",", ".1%", ".1%", "+.3f", ".3f"]
    show_table(
        [name.replace("_", " ") for name in rows.columns],
        [
            [
                "-" if cell is None else f"{cell:{how}}"
                for cell, how in zip(row, layouts, strict=True)
            ]
            for row in rows.rows()
        ],
    )


@lexicon.command()
@argument("before")
@argument("after")
@argument("inputs", metavar="[INPUT]...", nargs=-1)
@option("--top", default=20, show_default=True, help="How many terms to show.")
@_lang
@options.as_json
@options.columns
def diff(
    before: str,
    after: str,
    inputs: tuple[str, ...],
    top: int,
    lang: str | None,
    as_json: bool,
    **columns: "Unpack[ColumnOptions]",
) -> None:
    """Show the terms that changed most, with their counts and example reviews.

    Example: lexadapt lexicon diff general hotels.parquet reviews.csv
    """
    from lexadapt.cli.display import show_changes, show_json

    rows = lexadapt.diff_lexicons(before, after, inputs or None, top=top, lang=lang, **columns)
    if as_json:
        show_json(rows)
    elif rows.is_empty():
        echo("No polarity differs.")
    else:
        show_changes(rows, with_examples=bool(inputs))
        if not inputs:
            echo("For examples, name review files after the two lexicons.", err=True)


def _check_outputs(inputs: Sequence[str | None], lexicon: str, report: str | None = None) -> None:
    if Path(lexicon).suffix.lower() != ".parquet" or Path(lexicon).is_dir():
        raise InputError(
            f"A lexicon is a .parquet file, so not {lexicon}. `lexicon export` writes the others."
        )
    _refuse_overwriting(inputs, lexicon, report)


def _refuse_overwriting(inputs: Sequence[str | None], *outputs: str | None) -> None:
    from lexadapt.io.output.writing import refuse_overwriting

    files = [name for name in inputs if name and name not in ("general", "sentiwordnet", "none")]
    for output in filter(None, outputs):
        refuse_overwriting(files, output)
