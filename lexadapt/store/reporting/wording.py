"""Alerts in words, for the terminal and the report."""

from collections.abc import Mapping, Sequence
from typing import Any

from lexadapt.runtime.terminal import printable

_SHOWN = 8


def describe_alert(alert: Mapping[str, Any]) -> str:
    """What changed, without the period and the item."""
    is_better = alert["kind"] == "better"
    what = f"complain about {alert['aspect']}" if alert["aspect"] else "are negative"
    sentence = (
        f"{alert['count_complaints']:,} of {alert['count_reviews']:,} reviews {what} "
        f"({alert['after']:.0%}, against {alert['before']:.0%} before)"
    )
    if alert["aspect"]:
        words = [f'"{each}"' for each in alert["reasons"]]
        return f"{sentence}, saying {', '.join(words)}" if words and not is_better else sentence
    lead = "They praise" if is_better else "They complain about"
    return f"{sentence}. {lead} {', '.join(alert['reasons'])}" if alert["reasons"] else sentence


def describe_alerts(alerts: Sequence[Mapping[str, Any]]) -> list[str]:
    """Lines for the first few."""
    lines = []
    for alert in alerts[:_SHOWN]:
        item = alert["item"] or "all items"
        lines.append(f"{alert['since']}  {item}: {alert['kind']}. {describe_alert(alert)}")
        lines += [f'    "{example["quote"]}"' for example in alert["examples"][:1]]
    if len(alerts) > _SHOWN:
        lines.append(f"{len(alerts) - _SHOWN:,} more are in the view `alerts`.")
    return list(map(printable, lines))
