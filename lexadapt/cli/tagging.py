"""`tag`."""

from typing import TYPE_CHECKING, Unpack

from click import command

import lexadapt
from lexadapt.cli import options

if TYPE_CHECKING:
    from lexadapt.io.options import ColumnOptions


@command()
@options.inputs
@options.output(metavar="DIR", required=True, help="The folder to write.")
@options.tagger
@options.lang
@options.keep
@options.cluster
@options.columns
def tag(
    inputs: tuple[str, ...],
    output: str,
    tagger: str | None,
    lang: str | None,
    keep: tuple[str, ...] | None,
    cluster: str | None,
    **columns: "Unpack[ColumnOptions]",
) -> None:
    """Tag reviews into a folder of Parquet token tables.

    A row holds review, sentence, position, form, lemma, tag and mood. The folder is valid INPUT for
    the other commands, which saves running a slow tagger twice.
    """
    lexadapt.tag(inputs, output, tagger=tagger, lang=lang, keep=keep, cluster=cluster, **columns)
