"""What the report says of the run, and of how well the reviews' text is read."""

from dataclasses import dataclass, field
from datetime import date
from typing import Any

from lexadapt.runtime import database
from lexadapt.runtime.database import Connection
from lexadapt.store.folder import Store
from lexadapt.store.records import Run, Version
from lexadapt.store.runs import describe_held, held_dumps

_MOST_WORDS = 12


@dataclass
class About:
    written: date
    left_out: list[str] = field(default_factory=list)  # A sentence for each dump.
    rejection: str | None = None  # Why what this run learned is not in use.
    version: Version | None = None
    count_checked: int = 0  # The reviews behind the version's accuracy.
    learned: list[dict[str, Any]] = field(default_factory=list)


def describe_run(connection: Connection, store: Store, run: Run) -> About:
    version, held = store.manifest.current, describe_held(held_dumps(store))
    skipped = [f"Left out {each['name']}: {each['reason']}" for each in run.skipped]
    said = "\n".join(line for line in run.message.splitlines() if line not in held)
    is_rejected = store.manifest.held_back == run.number and run.status == "rejected"
    about = About(
        date.fromisoformat(run.started_at[:10]), held + skipped, said if is_rejected else None
    )
    if version:
        about.version = version
        about.count_checked = store.manifest.runs[version.run - 1].count_held_out
        about.learned = database.run("report/learned", connection, most=_MOST_WORDS).to_dicts()
    return about
