"""The command line. Engines are imported inside the commands, so that `--help` is quick."""

import gc
import io
import logging
import os
import sys

import click

from lexadapt.cli import adapting, aspects, lexicon, nightly, querying, scoring, tagging
from lexadapt.runtime.errors import LexadaptError, report_failure

_INTERRUPTED = 130


@click.group(
    commands=[
        nightly.run,
        nightly.rollback,
        nightly.drop,
        nightly.forget,
        querying.query,
        querying.history,
        scoring.score,
        scoring.evaluate,
        scoring.explain,
        aspects.aspects,
        adapting.adapt,
        tagging.tag,
        lexicon.lexicon,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="lexadapt", message="lexadapt %(version)s")
def app() -> None:
    """Score reviews, learn a lexicon from their ratings, and find what changed and why."""


def main() -> None:
    """Run a command. Exit with 0 when done, 1 on failure and 2 on bad usage or input."""
    # A run makes many long-lived objects and few cycles, and needs no threads for linear algebra.
    gc.set_threshold(200_000)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    sys.setswitchinterval(0.0005)  # A thread between two kernels needs the lock only briefly.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A legacy Windows console has no emoji.
    messages = logging.getLogger("lexadapt")
    messages.setLevel(logging.INFO)
    messages.handlers = [logging.StreamHandler(sys.stderr)]
    try:
        sys.exit(app(prog_name="lexadapt", standalone_mode=False))
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except click.Abort:
        click.echo("Interrupted. Nothing was left half-written.", err=True)
        sys.exit(_INTERRUPTED)
    except (LexadaptError, OSError) as error:
        sys.exit(report_failure(error))
    finally:
        gc.freeze()  # Spares the interpreter a last search for cycles.
