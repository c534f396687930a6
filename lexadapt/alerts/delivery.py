"""Alerts sent to Slack, Teams, email or a webhook, through Apprise.

An address holds a password or a token. It is read from the environment and never written anywhere.
"""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.util import find_spec

from lexadapt.alerts.wording import Alert, describe_alerts, headline
from lexadapt.runtime.errors import LexadaptError
from lexadapt.runtime.terminal import printable

VARIABLE = "LEXADAPT_NOTIFY"
_SECONDS = 60
# In a chat, a review must not call "@everyone" or hide a link.
_HARMLESS = str.maketrans("@<>[]", "＠‹›()")
# Both libraries log parts of an address.
_LOGGERS = ("apprise", "urllib3")


class Undelivered(LexadaptError):
    pass


@dataclass(frozen=True)
class Outlet:
    name: str  # Its place among the addresses.
    address: str = field(repr=False)

    def send(self, alerts: Sequence[Alert], report: str | None) -> None:
        """One message for them all. With no alerts, the address is only checked."""
        if not find_spec("apprise"):
            raise Undelivered(f"{VARIABLE} is set, but it needs: pip install 'lexadapt[notify]'")
        from apprise import Apprise, NotifyFormat, NotifyType, OverflowMode

        with _unlogged():
            if not (services := Apprise()).add(self.address):
                raise Undelivered(f"Apprise cannot read {self.name} of {VARIABLE}.")
            if services[0].overflow_mode == OverflowMode.UPSTREAM:
                services[0].overflow_mode = OverflowMode.SPLIT  # Or a long message is never taken.
            if alerts and not services.notify(
                *message(alerts, report), NotifyType.WARNING, NotifyFormat.TEXT, timeout=_SECONDS
            ):
                raise Undelivered(
                    f"Could not send to {self.name} of {VARIABLE} ({services[0].service_name}). "
                    "The next run will try again."
                )


def outlets() -> list[Outlet]:
    """The addresses are parted by white space."""
    addresses = enumerate(os.environ.get(VARIABLE, "").split(), 1)
    return [Outlet(f"address {place}", address.rstrip(",")) for place, address in addresses]


def message(alerts: Sequence[Alert], report: str | None) -> tuple[str, str]:
    """A body and a title."""
    body = "\n\n".join(describe_alerts(alerts, count_quotes=3)).translate(_HARMLESS)
    more = f" (and {len(alerts) - 1} more)" if len(alerts) > 1 else ""
    title = printable(headline(alerts[0])).translate(_HARMLESS) + more
    return body + (f"\n\nReport: {report}" if report else ""), title


@contextmanager
def _unlogged() -> Iterator[None]:
    loggers = [logging.getLogger(name) for name in _LOGGERS]
    before = [(logger.handlers, logger.propagate) for logger in loggers]
    for logger in loggers:
        logger.handlers, logger.propagate = [logging.NullHandler()], False
    try:
        yield
    finally:
        for logger, (handlers, propagate) in zip(loggers, before, strict=True):
            logger.handlers, logger.propagate = handlers, propagate
