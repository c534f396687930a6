"""How the jobs that users schedule end."""

import logging
from collections.abc import Callable

from lexadapt.runtime.errors import LexadaptError, report_failure


def exit_with(main: Callable[[], int]) -> int:
    """A job's exit code, with messages and errors as the command line gives them."""
    logging.basicConfig(format="%(message)s")
    logging.getLogger("lexadapt").setLevel(logging.INFO)
    try:
        return main()
    except (LexadaptError, OSError) as error:
        return report_failure(error)
