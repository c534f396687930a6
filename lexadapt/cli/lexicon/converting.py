"""`lexicon import` and `lexicon export`."""

from click import argument, command, option

import lexadapt
from lexadapt.cli import checks, options

_format = option(
    "--format",
    metavar="csv|tsv|vader|afinn|socal",
    help="The format, where the file does not show it.",
)
_skipped = option(
    "--skipped", metavar="FILE", help="List every entry that was left out in this .csv file."
)


@command("import")
@argument("files", metavar="FILE...", nargs=-1, required=True)
@options.lexicon_output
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
    """Make a lexicon of a table or another tool's word list.

    Example: lexadapt lexicon import my-words.csv -o mine.parquet
    """
    checks.check_lexicon_name(output)
    checks.protect(output, skipped, inputs=files)
    lexadapt.import_lexicon(
        files, format=format, lang=lang, like=like, scale=scale, scorer=scorer, skipped=skipped
    ).write(output)


@command()
@argument("lexicon")
@options.output(
    default="-",
    help="A .csv, .tsv, .xlsx or .parquet file; any file with --format; socal's folder.",
)
@_format
@options.lexicon_lang
@_skipped
def export(
    lexicon: str, output: str, format: str | None, lang: str | None, skipped: str | None
) -> None:
    """Write a lexicon as a table or in another tool's format.

    Example: lexadapt lexicon export general --lang es -o general-es.csv
    """
    checks.protect(output, skipped, named=[lexicon])
    lexadapt.export_lexicon(lexicon, output, format=format, lang=lang, skipped=skipped)
