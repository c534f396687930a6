"""The `lexicon` commands."""

from typing import Annotated, Any

from typer import Argument, Option, Typer, echo

import lexadapt
from lexadapt.cli import arguments, options
from lexadapt.cli.options import (
    COLUMNS,
    AsJson,
    Inputs,
    LexiconLang,
    LexiconOutput,
    Tagger,
    flag,
    passing,
)

app = Typer(
    no_args_is_help=True,
    help="Import, export, build and compare lexicons.\n\n"
    "Name a lexicon as general, sentiwordnet, or by its file.",
)
Format = flag("csv|tsv|vader|afinn|socal", "The format, where the file does not show it.")
Skipped = flag("FILE", "List every entry that was left out in this .csv file.")


@app.command("import")
@passing(
    format=Format,
    lang=flag("CODE", "The language. Default: found from the words."),
    like=flag("NAME|FILE", "Take this lexicon's scorer and settings."),
    scale=Annotated[
        float | None,
        Option(help="The value of the strongest word. Default: found from the format or values."),
    ],
    scorer=flag("socal|average", "The scorer. Default: socal."),
    skipped=Skipped,
)
def import_(
    files: Annotated[list[str], Argument(metavar="FILE")], output: LexiconOutput, **keywords: Any
) -> None:
    """Make a lexicon of a table or another tool's word list.

    Example: lexadapt lexicon import my-words.csv -o mine.parquet
    """
    arguments.check_lexicon_name(output)
    arguments.protect(output, keywords["skipped"], inputs=files)
    lexadapt.import_lexicon(files, **keywords).write(output)


@app.command()
@passing(format=Format, lang=LexiconLang, skipped=Skipped)
def export(
    lexicon: str,
    output: Annotated[
        str,
        options.output(
            "A .csv, .tsv, .xlsx or .parquet file; any file with --format; socal's folder."
        ),
    ] = "-",
    **keywords: Any,
) -> None:
    """Write a lexicon as a table or in another tool's format.

    Example: lexadapt lexicon export general --lang es -o general-es.csv
    """
    arguments.protect(output, keywords["skipped"], named=[lexicon])
    lexadapt.export_lexicon(lexicon, output, **keywords)


@app.command()
@passing(
    words=flag("FILE", "A bilingual list: word, translation and perhaps pos."),
    wordnets=Annotated[
        tuple[str, str] | None,
        Option(metavar="FROM TO", help="Two wordnets: .tab files, or English WordNet's folder."),
    ],
    lang=LexiconLang,
)
def translate(
    lexicon: str,
    output: LexiconOutput,
    to: Annotated[str, Option(metavar="CODE", help="The new language, such as es or fr.")],
    **keywords: Any,
) -> None:
    """Translate a lexicon into another language.

    It uses a bilingual list, two wordnets, or else Apertium.

    Example: lexadapt lexicon translate mine.parquet --to es --words en-es.tsv -o mine-es.parquet
    """
    arguments.check_lexicon_name(output)
    arguments.protect(output, named=[lexicon, keywords["words"]])
    lexadapt.translate_lexicon(lexicon, to, **keywords).write(output)


@app.command()
@passing(
    tagger=Tagger, lang=flag("CODE", "The language. Default: that of most reviews."), **COLUMNS
)
def candidates(
    inputs: Inputs,
    output: Annotated[
        str, options.output("A .csv, .tsv or .xlsx file. Default: CSV on stdout.")
    ] = "-",
    lexicon: Annotated[
        str, Option(metavar="NAME|FILE|none", help="Leave out the words that this lexicon rates.")
    ] = "general",
    top: Annotated[int, Option(help="How many words to list.")] = 5000,
    **keywords: Any,
) -> None:
    """List the reviews' unrated words, as a sheet to rate.

    Example: lexadapt lexicon candidates reviews.csv -o to-rate.csv
    """
    from lexadapt.io.output.writing import write_frames

    arguments.protect(output, inputs=inputs, named=[lexicon])
    rated = None if lexicon == "none" else lexicon
    sheet = lexadapt.find_candidates(inputs, rated, top=top, **keywords)
    write_frames([sheet], output)


@app.command()
@passing(lang=LexiconLang)
def merge(
    first: str,
    second: str,
    output: LexiconOutput,
    prefer: Annotated[
        str, Option(metavar="first|second", help="Whose values, scale and scorer stay.")
    ] = "first",
    **keywords: Any,
) -> None:
    """Join two lexicons.

    Example: lexadapt lexicon merge mine.parquet general -o merged.parquet
    """
    arguments.check_lexicon_name(output)
    arguments.protect(output, named=[first, second])
    lexadapt.merge_lexicons(first, second, prefer=prefer, **keywords).write(output)


@app.command()
@passing(lang=LexiconLang)
def compare(first: str, second: str, as_json: AsJson = False, **keywords: Any) -> None:
    """Show how far two lexicons overlap and agree."""
    from lexadapt.cli.display import show_comparison, show_json

    rows = lexadapt.compare_lexicons(first, second, **keywords)
    (show_json if as_json else show_comparison)(rows)


@app.command()
@passing(lang=LexiconLang, **COLUMNS)
def diff(
    before: str,
    after: str,
    inputs: Annotated[list[str] | None, Argument(metavar="INPUT")] = None,
    top: Annotated[int, Option(help="How many terms to show.")] = 20,
    as_json: AsJson = False,
    **keywords: Any,
) -> None:
    """Show the terms that changed most, with example reviews.

    Example: lexadapt lexicon diff general hotels.parquet reviews.csv
    """
    from lexadapt.cli.display import show_changes, show_json

    rows = lexadapt.diff_lexicons(before, after, inputs or None, top=top, **keywords)
    if as_json:
        show_json(rows)
    elif rows.is_empty():
        echo("No polarity differs.")
    else:
        show_changes(rows, with_examples=bool(inputs))
        if not inputs:
            echo("For examples, name review files after the two lexicons.", err=True)
