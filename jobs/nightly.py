"""The nightly job: re-adapt on the dumps, then score whatever the published lexicon has not.

    python -m jobs.nightly DUMPS STORE [--scores DIR] [--keep COLUMN]

It prints the run's summary as JSON and exits as `lexadapt run` does. Settings are the store's own.
"""

import json
from typing import Any

from typer import Exit, Typer

import lexadapt
from lexadapt.cli import main
from lexadapt.cli.options import Cluster, Keep, flag, passing
from lexadapt.store.bulk import score_archive

app = Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
_READING = ("text", "id", "keep", "table", "encoding")


@app.command(help=__doc__)
@passing(scores=flag("DIR", "Keep the dumps' scores in this folder."), keep=Keep, cluster=Cluster)
def nightly(dumps: str, store: str, **keywords: Any) -> None:
    scores = keywords.pop("scores")
    summary = lexadapt.run(dumps, store, **keywords)
    print(json.dumps(summary), flush=True)
    count_failed = 0
    if scores and summary["lexicon"]:
        keywords |= {name: value for name, value in summary["settings"].items() if name in _READING}
        count_failed = score_archive(
            [dumps], scores, summary["lexicon"], is_lenient=True, **keywords
        )
    raise Exit(summary["exit_code"] or (2 if count_failed else 0))


if __name__ == "__main__":
    main(app)
