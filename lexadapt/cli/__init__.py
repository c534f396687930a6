"""The command line. Engines are imported inside the commands, so that `--help` is quick."""

import gc
import io
import logging
import os
import sys
from typing import Annotated

from typer import Exit, Option, Typer, echo

from lexadapt.cli import adapting, aspects, lexicon, nightly, querying, scoring, topics
from lexadapt.runtime.errors import InputError, LexadaptError
from lexadapt.runtime.terminal import printable

_INTERRUPTED = 130

app = Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,  # They would print the reviews in each frame's variables.
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for command in (
    nightly.run,
    nightly.rollback,
    nightly.drop,
    nightly.forget,
    nightly.mute,
    querying.query,
    querying.history,
    topics.topics,
    aspects.aspects,
    adapting.adapt,
    scoring.score,
    scoring.evaluate,
    scoring.tag,
):
    app.command()(command)
# A review may well start with a dash.
app.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})(
    scoring.explain
)
app.add_typer(lexicon.app, name="lexicon")


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        echo(f"lexadapt {version('lexadapt')}")
        raise Exit


@app.callback()
def _start(
    quiet: Annotated[bool, Option("--quiet", "-q", help="No progress bar or notices.")] = False,
    version: Annotated[
        bool, Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Score reviews, learn a lexicon from their ratings, and find what changed and why."""
    if quiet:
        logging.getLogger("lexadapt").setLevel(logging.WARNING)


class _Printable(logging.Formatter):
    """Messages quote file names, headers and cells, which must not command the terminal."""

    def format(self, record: logging.LogRecord) -> str:
        return "\n".join(map(printable, super().format(record).split("\n")))


def main(commands: Typer = app) -> None:
    """Run a command. Exit with 0 when done, 1 on failure and 2 on bad usage or input."""
    # A run makes many long-lived objects and few cycles, and needs no threads for linear algebra.
    gc.set_threshold(2_000_000)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Or else the pages that Polars has freed would count as in use for another second.
    os.environ.setdefault("_RJEM_MALLOC_CONF", "muzzy_decay_ms:0")
    sys.setswitchinterval(0.0005)  # A thread between two kernels needs the lock only briefly.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A legacy Windows console has no emoji.
    messages = logging.getLogger("lexadapt")
    messages.setLevel(logging.INFO)
    messages.handlers = [logging.StreamHandler(sys.stderr)]
    messages.handlers[0].setFormatter(_Printable())
    try:
        commands(prog_name="lexadapt" if commands is app else None)
    except SystemExit as ending:
        if ending.code == _INTERRUPTED:
            echo("Interrupted. Nothing was left half-written.", err=True)
        raise
    except (LexadaptError, OSError) as error:
        messages.error(f"Error: {error}")
        sys.exit(2 if isinstance(error, InputError) else 1)
    finally:
        gc.freeze()  # Spares the interpreter a last search for cycles.
