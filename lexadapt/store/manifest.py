"""All that a store knows, kept as one JSON file. Paths in it are relative to the store."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from lexadapt.runtime.errors import InputError, LexadaptError

FORMAT_VERSION = 1


@dataclass
class Dump:
    """The content of one input. Its `sightings` file lists the reviews that it holds."""

    id: str
    name: str
    location: str
    size: int
    modified: int
    run: int
    sightings: str = ""
    count_rows: int = 0
    is_dropped: bool = False
    # Whether its ids are small integers with few gaps, and whether those start near 0.
    is_dense: bool = False
    starts_low: bool = False
    # How it was read. The last three are rating scales and date orders, as the reader keeps them.
    columns: dict[str, Any] = field(default_factory=dict)
    layout: str = ""
    offered: dict[str, str] = field(default_factory=dict)
    settled: dict[str, str] = field(default_factory=dict)
    taught: dict[str, str] = field(default_factory=dict)


@dataclass
class Shard:
    """Files that never change. `counted` is the digest of the reviews that `counts` covers."""

    reviews: str
    tokens: str
    tagging: str
    counts: str = ""
    counted: str = ""


@dataclass
class Version:
    """A lexicon: `fitted` before the pins, `file` with them."""

    number: int
    run: int
    file: str
    fitted: str
    is_published: bool
    checked_run: int  # Reviews that have counted since this run or earlier passed its gate.
    accuracy: float | None
    base_accuracy: float | None


@dataclass
class Run:
    """One change to the store. `status` is published, rejected, waiting or unchanged."""

    number: int
    action: str
    started_at: str
    status: str = "unchanged"
    message: str = ""
    seconds: float = 0.0
    settings: dict[str, Any] = field(default_factory=dict)
    inputs: dict[str, str] = field(default_factory=dict)  # The names of dumps, by their ids.
    skipped: list[dict[str, str]] = field(default_factory=list)
    suspects: list[dict[str, str]] = field(default_factory=list)
    count_tagged: int = 0
    count_reviews: int = 0
    count_pos: int = 0
    count_neg: int = 0
    count_held_out: int = 0
    candidate: int | None = None
    version: int | None = None
    previous_version: int | None = None
    accuracy: float | None = None
    previous_accuracy: float | None = None
    base_accuracy: float | None = None
    p_value: float | None = None
    report: str | None = None
    quoted: list[int] = field(default_factory=list)


@dataclass
class Manifest:
    format_version: int = FORMAT_VERSION
    count_commits: int = 0
    settings: dict[str, Any] = field(default_factory=dict)
    version: int | None = None
    held_back: int | None = None  # The run whose rejection or lack of reviews still stands.
    # What the published lexicon and the last candidate were made from.
    digests: dict[str, str] = field(default_factory=dict)
    base: str | None = None  # Version 0: the base lexicon that the first published one came from.
    ledger: str | None = None
    tombstones: str | None = None
    sample: Shard | None = None
    shards: list[Shard] = field(default_factory=list)
    dumps: list[Dump] = field(default_factory=list)
    versions: list[Version] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)
    locations: dict[str, dict[str, str]] = field(default_factory=dict)
    retired: list[str] = field(default_factory=list)  # Kept for readers of the state before.

    @property
    def current(self) -> Version | None:
        return self.versions[self.version - 1] if self.version else None

    def files(self) -> set[str]:
        """The files that make up this state."""
        shards = [*self.shards, *filter(None, [self.sample])]
        files = [
            self.base,
            self.ledger,
            self.tombstones,
            *(file for shard in shards for file in (shard.reviews, shard.tokens, shard.counts)),
            *(dump.sightings for dump in self.dumps),
            *(file for version in self.versions for file in (version.file, version.fitted)),
            *(run.report for run in self.runs),
        ]
        return set(filter(None, files))

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=1)

    @classmethod
    def read(cls, path: Path) -> "Manifest":
        try:
            fields = json.loads(path.read_bytes())
            is_newer = fields["format_version"] > FORMAT_VERSION
            manifest = None if is_newer else cls._of(fields)
        except (ValueError, KeyError, TypeError) as error:
            raise LexadaptError(
                f"{path} is damaged ({error}). Restore the whole store from a backup."
            ) from error
        if manifest is None:
            raise InputError(f"{path.parent} was written by a newer lexadapt. Upgrade to use it.")
        return manifest

    @classmethod
    def _of(cls, fields: dict[str, Any]) -> "Manifest":
        kinds = {"shards": Shard, "dumps": Dump, "versions": Version, "runs": Run}
        for name, kind in kinds.items():
            fields[name] = [kind(**record) for record in fields[name]]
        fields["sample"] = fields["sample"] and Shard(**fields["sample"])
        return cls(**fields)
