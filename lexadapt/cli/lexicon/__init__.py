"""The `lexicon` commands."""

from click import group

from lexadapt.cli.lexicon.building import candidates, merge, translate
from lexadapt.cli.lexicon.comparing import compare, diff
from lexadapt.cli.lexicon.converting import export, import_


@group(commands=[import_, export, translate, candidates, merge, compare, diff])
def lexicon() -> None:
    """Import, export, build and compare lexicons.

    Name a lexicon as general, sentiwordnet, or by its file.
    """
