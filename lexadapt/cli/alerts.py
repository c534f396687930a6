"""`mute`."""

from typing import Annotated

from typer import Argument, Option, echo

import lexadapt
from lexadapt.cli.options import Store
from lexadapt.runtime.terminal import printable


def mute(
    names: Annotated[list[str], Argument(metavar="ALERT|TOPIC")],
    store: Store,
    undo: Annotated[bool, Option("--undo", help="Hear of them again.")] = False,
) -> None:
    """Silence an alert by its id, or every alert about a topic.

    They stay in the view `alerts`, with is_muted.
    """
    muted = lexadapt.mute(names, store, undo=undo)
    echo(printable(f"Muted now: {', '.join(muted) or 'nothing'}."))
