"""All that a store knows, kept as one JSON file."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lexadapt.runtime.errors import InputError, LexadaptError
from lexadapt.store.migration.records import upgrade_records
from lexadapt.store.records import (
    Dump,
    LanguagePart,
    LanguageResult,
    Location,
    Run,
    Shown,
    StoredShard,
    Version,
)
from lexadapt.store.settings import Reading, StoreSettings

FORMAT_VERSION = 3


@dataclass
class Manifest:
    format_version: int = FORMAT_VERSION  # That of the data files, until they are migrated.
    count_commits: int = 0
    settings: StoreSettings = field(default_factory=StoreSettings)
    source_flags: dict[str, Reading] = field(default_factory=dict)
    kept_types: dict[str, str] = field(default_factory=dict)  # The SQL type of each kept column.
    version: int | None = None  # The published one.
    scored_version: int = 0  # The one behind the views `scores` and `mentions`.
    count_tagged_since: int = 0  # Reviews that came after that one was chosen.
    held_back: int | None = None  # The run whose rejection or lack of reviews still stands.
    digests: dict[str, str] = field(default_factory=dict)  # What the last run worked from.
    base: str | None = None  # Version 0: the base lexicon that the first published one came from.
    named_sources: list[str] = field(default_factory=list)  # Those that --source has named.
    window_start: str | None = None  # Reviews of this day or earlier are outside the window.
    tombstones: str | None = None  # Hashes that keep forgotten reviews out.
    spare_texts: list[str] = field(default_factory=list)  # Texts of rows that no shard has.
    tables: dict[str, str] = field(default_factory=dict)
    lasting_tables: list[str] = field(default_factory=list)  # Those that `forget` leaves alone.
    # Those to be given, and the outlets that have had each.
    recent_alerts: dict[str, list[str]] = field(default_factory=dict)
    shards: list[StoredShard] = field(default_factory=list)
    dumps: list[Dump] = field(default_factory=list)  # Oldest first.
    versions: list[Version] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)
    locations: dict[str, Location] = field(default_factory=dict)
    sizes: dict[str, int] = field(default_factory=dict)  # Of the data files, to notice damage.
    retired: list[str] = field(default_factory=list)  # Kept for readers of the state before.

    @property
    def current(self) -> Version | None:
        return self.find_version(self.version)

    @property
    def reports(self) -> list[str]:
        return [run.report for run in self.runs if run.report]

    def find_version(self, number: int | None) -> Version | None:
        return next((each for each in self.versions if each.number == number), None)

    def reading_of(self, source: str | None) -> Reading:
        return self.settings.reading(self.source_flags.get(source or "", Reading()))

    def data_files(self) -> set[str]:
        files = [
            self.base,
            *self.spare_texts,
            self.tombstones,
            *self.tables.values(),
            *(file for shard in self.shards for file in shard.files()),
            *(dump.rows for dump in self.dumps),
            *(file for version in self.versions for file in (version.file, version.fitted)),
        ]
        return set(filter(None, files))

    def files(self) -> set[str]:
        return self.data_files().union(self.reports)

    def to_json(self) -> str:
        return json.dumps(
            self, default=lambda each: each.given() if isinstance(each, Reading) else vars(each)
        )

    @classmethod
    def read(cls, path: Path) -> "Manifest":
        try:
            fields = json.loads(path.read_bytes())
            if fields["format_version"] <= FORMAT_VERSION:
                return cls._of(upgrade_records(fields))
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise LexadaptError(
                f"{path} is damaged ({error}). Restore the whole store from a backup."
            ) from error
        raise InputError(f"{path.parent} was written by a newer lexadapt. Upgrade to use it.")

    @classmethod
    def _of(cls, fields: dict[str, Any]) -> "Manifest":
        for dump in fields["dumps"]:
            dump["reading"] = Reading(**dump["reading"])
            dump["shown"] = dump.get("shown") and Shown(**dump["shown"])
        for version in fields["versions"]:
            version["parts"] = {key: LanguagePart(**each) for key, each in version["parts"].items()}
        for run in fields["runs"]:
            run["languages"] = [LanguageResult(**each) for each in run["languages"]]
        lists = {"shards": StoredShard, "dumps": Dump, "versions": Version, "runs": Run}
        for name, kind in lists.items():
            fields[name] = [kind(**record) for record in fields[name]]
        for name, kind in {"source_flags": Reading, "locations": Location}.items():
            fields[name] = {key: kind(**record) for key, record in fields[name].items()}
        fields["settings"] = StoreSettings(**fields["settings"])
        return cls(**fields)
