"""`lexicon compare` and `lexicon diff`."""

from typing import TYPE_CHECKING, Unpack

from click import argument, command, echo, option

import lexadapt
from lexadapt.cli import options

if TYPE_CHECKING:
    from lexadapt.io.options import ColumnOptions


@command()
@argument("first")
@argument("second")
@options.lexicon_lang
@options.as_json
def compare(first: str, second: str, lang: str | None, as_json: bool) -> None:
    """Show how far two lexicons overlap and agree."""
    from lexadapt.cli.display import show_comparison, show_json

    rows = lexadapt.compare_lexicons(first, second, lang=lang)
    (show_json if as_json else show_comparison)(rows)


@command()
@argument("before")
@argument("after")
@argument("inputs", metavar="[INPUT]...", nargs=-1)
@option("--top", default=20, show_default=True, help="How many terms to show.")
@options.lexicon_lang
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
    """Show the terms that changed most, with example reviews.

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
