"""The `lexicon` commands."""

from typer import Typer

app = Typer(help="Import, export, build and compare lexicons.", no_args_is_help=True)
