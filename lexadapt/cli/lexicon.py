"""The `lexicon` commands."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option, Typer, echo

import lexadapt
from lexadapt.cli import options as flags
from lexadapt.runtime.errors import InputError

app = Typer(help="Import, export, build and compare lexicons.", no_args_is_help=True)

Output = Annotated[
    str, Option("--output", "-o", metavar="FILE", help="The .parquet file to write.")
]
Format = Annotated[
    str | None,
    Option(
        metavar="csv|tsv|vader|afinn|socal", help="The format, where the file does not show it."
    ),
]
SkippedFile = Annotated[
    str | None, Option(metavar="FILE", help="List every entry that was left out in this .csv file.")
]
Name = Annotated[
    str, Argument(show_default=False, help="general, sentiwordnet, or a lexicon file.")
]
BuiltInLang = Annotated[
    str | None,
    Option(metavar="CODE", help="The language of a built-in lexicon. Default: a file's, or en."),
]


@app.command("import")
def import_(
    files: Annotated[
        list[str],
        Argument(metavar="FILE...", help="Word lists, or a folder of SO-CAL dictionaries."),
    ],
    output: Output,
    format: Format = None,
    lang: Annotated[
        str | None, Option(metavar="CODE", help="The language. Default: found from the words.")
    ] = None,
    like: Annotated[
        str | None, Option(metavar="NAME|FILE", help="Take this lexicon's scorer and settings.")
    ] = None,
    scale: Annotated[
        float | None,
        Option(help="The value of the strongest word. Default: found from the format or values."),
    ] = None,
    scorer: Annotated[
        str | None, Option(metavar="socal|average", help="The scorer. Default: socal.")
    ] = None,
    skipped: SkippedFile = None,
) -> None:
    """Make a lexicon of a CSV, TSV, Excel, Parquet, VADER, AFINN or SO-CAL list.

    Example: lexadapt lexicon import my-words.csv -o mine.parquet
    """
    _check_outputs(files, output, skipped)
    lexadapt.import_lexicon(
        files, format=format, lang=lang, like=like, scale=scale, scorer=scorer, skipped=skipped
    ).write(output)


@app.command()
def export(
    lexicon: Name,
    output: Annotated[
        str,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="A .csv, .tsv, .xlsx or .parquet file; any file with --format; socal's folder.",
        ),
    ] = "-",
    format: Format = None,
    lang: BuiltInLang = None,
    skipped: SkippedFile = None,
) -> None:
    """Write a lexicon as a table, or in VADER's, AFINN's or SO-CAL's format.

    Example: lexadapt lexicon export general --lang es -o general-es.csv
    """
    _refuse_overwriting([lexicon], output, skipped)
    lexadapt.export_lexicon(lexicon, output, format=format, lang=lang, skipped=skipped)


@app.command()
def translate(
    lexicon: Name,
    output: Output,
    to: Annotated[str, Option(metavar="CODE", help="The new language, such as es or fr.")],
    words: Annotated[
        str | None,
        Option(metavar="FILE", help="A bilingual list: word, translation and perhaps pos."),
    ] = None,
    wordnets: Annotated[
        tuple[str, str] | None,
        Option(metavar="FROM TO", help="Two wordnets: .tab files, or English WordNet's folder."),
    ] = None,
    lang: BuiltInLang = None,
) -> None:
    """Translate a lexicon through a bilingual list, two wordnets, or else Apertium.

    Example: lexadapt lexicon translate mine.parquet --to es --words en-es.tsv -o mine-es.parquet
    """
    _check_outputs([lexicon, words], output)
    lexadapt.translate_lexicon(lexicon, to, words=words, wordnets=wordnets, lang=lang).write(output)


@app.command()
def candidates(
    context: Context,
    inputs: flags.Inputs,
    output: Annotated[
        str,
        Option(
            "--output", "-o", metavar="FILE", help="A .csv, .tsv or .xlsx file, or - for stdout."
        ),
    ] = "-",
    lexicon: Annotated[
        str, Option(metavar="NAME|FILE|none", help="Leave out the words that this lexicon rates.")
    ] = "general",
    top: Annotated[int, Option(help="How many words to list.")] = 5000,
    tagger: flags.Tagger = None,
    lang: Annotated[
        str | None, Option(metavar="CODE", help="The language. Default: that of most reviews.")
    ] = None,
    text: flags.TextColumn = None,
    id: flags.IdColumn = None,
    rating: flags.RatingColumn = None,
    label: flags.LabelColumn = None,
    date: flags.DateColumn = None,
    item: flags.ItemColumn = None,
    scale: flags.Scale = None,
    date_order: flags.DateOrder = None,
    table: flags.Table = None,
) -> None:
    """List the reviews' unrated words by frequency, as a sheet to rate and import.

    Example: lexadapt lexicon candidates reviews.csv -o to-rate.csv
    """
    from lexadapt.tools.formats.exporting import write_sheet

    _refuse_overwriting([*inputs, lexicon], output)
    rated = None if lexicon == "none" else lexicon
    sheet = lexadapt.find_candidates(
        inputs, rated, top=top, tagger=tagger, lang=lang, **flags.column_options(context)
    )
    write_sheet(sheet, output)


@app.command()
def merge(
    first: Name,
    second: Name,
    output: Output,
    prefer: Annotated[
        str, Option(metavar="first|second", help="Whose values, scale and scorer stay.")
    ] = "first",
    lang: BuiltInLang = None,
) -> None:
    """Join two lexicons of one language.

    Example: lexadapt lexicon merge mine.parquet general -o merged.parquet
    """
    _check_outputs([first, second], output)
    lexadapt.merge_lexicons(first, second, prefer=prefer, lang=lang).write(output)


@app.command()
def compare(
    first: Name, second: Name, lang: BuiltInLang = None, as_json: flags.AsJson = False
) -> None:
    """Show two lexicons' overlap and the variance of their differences, by word class."""
    from lexadapt.cli.display import show_table

    rows = lexadapt.compare_lexicons(first, second, lang=lang)
    if as_json:
        echo(rows.write_json())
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


@app.command()
def diff(
    context: Context,
    before: Name,
    after: Name,
    inputs: Annotated[
        list[str] | None,
        Argument(metavar="[INPUT...]", show_default=False, help="Reviews to take examples from."),
    ] = None,
    top: Annotated[int, Option(help="How many terms to show.")] = 20,
    lang: BuiltInLang = None,
    as_json: flags.AsJson = False,
    text: flags.TextColumn = None,
    id: flags.IdColumn = None,
    rating: flags.RatingColumn = None,
    label: flags.LabelColumn = None,
    date: flags.DateColumn = None,
    item: flags.ItemColumn = None,
    scale: flags.Scale = None,
    date_order: flags.DateOrder = None,
    table: flags.Table = None,
) -> None:
    """Show the terms that changed most, with their counts and example reviews.

    Example: lexadapt lexicon diff general hotels.parquet reviews.csv
    """
    from lexadapt.cli.display import show_changes

    rows = lexadapt.diff_lexicons(
        before, after, inputs or None, top=top, lang=lang, **flags.column_options(context)
    )
    if as_json:
        echo(rows.write_json())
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
    from lexadapt.io.writing import refuse_overwriting

    files = [name for name in inputs if name and name not in ("general", "sentiwordnet", "none")]
    for output in filter(None, outputs):
        refuse_overwriting(files, output)
