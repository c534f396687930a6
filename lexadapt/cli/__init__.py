"""The command line. Engines are imported inside the commands, so that `--help` is quick."""

import gc
import logging
import os
import sys

import typer

from lexadapt.cli import adapting, lexicon, nightly, querying, scoring, tagging
from lexadapt.runtime.errors import InputError, LexadaptError

app = typer.Typer(
    help="Score reviews, learn a lexicon from their ratings, and find what changed and why.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
app.add_typer(nightly.app)
app.add_typer(tagging.app)
app.add_typer(adapting.app)
app.add_typer(scoring.app)
app.add_typer(querying.app)
app.add_typer(lexicon.app, name="lexicon")


def _print_version(is_wanted: bool) -> None:
    if is_wanted:
        from importlib.metadata import version

        typer.echo(f"lexadapt {version('lexadapt')}")
        raise typer.Exit


@app.callback()
def _options(
    _version: bool = typer.Option(
        False, "--version", callback=_print_version, is_eager=True, help="Print the version."
    ),
) -> None:
    pass


def main() -> None:
    """Run a command. Exit with 0 when done, 1 on failure and 2 on bad usage or input."""
    # A run makes many long-lived objects and few cycles, and needs no threads for linear algebra.
    gc.set_threshold(200_000)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    messages = logging.getLogger("lexadapt")
    messages.setLevel(logging.INFO)
    messages.handlers = [logging.StreamHandler(sys.stderr)]
    try:
        app(prog_name="lexadapt")
    except (LexadaptError, OSError) as error:
        typer.echo(f"Error: {error}", err=True)
        sys.exit(2 if isinstance(error, InputError) else 1)
    finally:
        gc.freeze()  # Spares the interpreter a last search for cycles.
