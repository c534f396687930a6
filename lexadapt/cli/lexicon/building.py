"""`lexicon translate`, `lexicon candidates` and `lexicon merge`."""

from typing import TYPE_CHECKING, Unpack

from click import argument, command, option

import lexadapt
from lexadapt.cli import checks, options

if TYPE_CHECKING:
    from lexadapt.io.options import ColumnOptions


@command()
@argument("lexicon")
@options.lexicon_output
@option("--to", required=True, metavar="CODE", help="The new language, such as es or fr.")
@option("--words", metavar="FILE", help="A bilingual list: word, translation and perhaps pos.")
@option(
    "--wordnets",
    nargs=2,
    metavar="FROM TO",
    help="Two wordnets: .tab files, or English WordNet's folder.",
)
@options.lexicon_lang
def translate(
    lexicon: str,
    output: str,
    to: str,
    words: str | None,
    wordnets: tuple[str, str] | None,
    lang: str | None,
) -> None:
    """Translate a lexicon into another language.

    It uses a bilingual list, two wordnets, or else Apertium.

    Example: lexadapt lexicon translate mine.parquet --to es --words en-es.tsv -o mine-es.parquet
    """
    checks.check_lexicon_name(output)
    checks.protect(output, named=[lexicon, words])
    lexadapt.translate_lexicon(lexicon, to, words=words, wordnets=wordnets, lang=lang).write(output)


@command()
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
    """List the reviews' unrated words, as a sheet to rate.

    Example: lexadapt lexicon candidates reviews.csv -o to-rate.csv
    """
    from lexadapt.io.output.writing import write_frames

    checks.protect(output, inputs=inputs, named=[lexicon])
    rated = None if lexicon == "none" else lexicon
    sheet = lexadapt.find_candidates(inputs, rated, top=top, tagger=tagger, lang=lang, **columns)
    write_frames([sheet], output)


@command()
@argument("first")
@argument("second")
@options.lexicon_output
@option(
    "--prefer", default="first", metavar="first|second", help="Whose values, scale and scorer stay."
)
@options.lexicon_lang
def merge(first: str, second: str, output: str, prefer: str, lang: str | None) -> None:
    """Join two lexicons.

    Example: lexadapt lexicon merge mine.parquet general -o merged.parquet
    """
    checks.check_lexicon_name(output)
    checks.protect(output, named=[first, second])
    lexadapt.merge_lexicons(first, second, prefer=prefer, lang=lang).write(output)
