"""How the jobs that users schedule end."""

import logging
import sys
from collections.abc import Callable

from lexadapt import InputError, LexadaptError


def exit_with(main: Callable[[], int]) -> int:
    """A job's exit code, with messages and errors as the command line gives them."""
    logging.basicConfig(format="%(message)s")
    logging.getLogger("lexadapt").setLevel(logging.INFO)
    try:
        return main()
    except (LexadaptError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
