"""Score an archive into partitioned Parquet, carrying on where an earlier run stopped.

    python -m jobs.bulk_score ARCHIVE... -o DIR [--lexicon FILE] [--keep COLUMN]

It does what `lexadapt score ARCHIVE... -o DIR/` does.
"""

from typing import Annotated, Any

from typer import Exit, Typer

from lexadapt.cli import main, options
from lexadapt.cli.options import COLUMNS, Cluster, Inputs, Keep, Lexicon, passing
from lexadapt.store.bulk import score_archive

app = Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.command(help=__doc__)
@passing(keep=Keep, cluster=Cluster, **COLUMNS)
def bulk_score(
    archive: Inputs,
    output: Annotated[str, options.output("The folder to write.", "DIR")],
    lexicon: Lexicon = "general",
    **keywords: Any,
) -> None:
    raise Exit(2 if score_archive(archive, output, lexicon, **keywords) else 0)


if __name__ == "__main__":
    main(app)
