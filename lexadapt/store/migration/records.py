"""The JSON of an older manifest, in today's shape."""

from typing import Any

from lexadapt.io import source_name

_Fields = dict[str, Any]
LEDGER = "ledger"  # The table that says since when each review has counted.


def upgrade_records(fields: _Fields) -> _Fields:
    """`format_version` stays as it is, since the data files are still the old ones."""
    if fields["format_version"] < 2:
        fields = _from_format_1(fields)
    return _from_format_2(fields) if fields["format_version"] < 3 else fields


def _from_format_2(fields: _Fields) -> _Fields:
    shards, ledger = fields["shards"], fields.pop("ledger")
    unused = [file for each in shards for file in each.get("summary", ())]
    unused += [each.get(name) for each in shards for name in ("scores", "mentions")]
    kept = ("reviews", "tokens", "tagging_digest", "text_bytes")
    by_run = sorted(fields["dumps"], key=lambda each: each["run"])
    return fields | {
        "digests": {},
        "tables": fields.get("tables", {}) | ({LEDGER: ledger} if ledger else {}),
        "retired": [*fields["retired"], *filter(None, unused)],
        "shards": [{name: each[name] for name in kept} for each in shards],
        "dumps": [_dump_of_2(each, number, len(by_run)) for number, each in enumerate(by_run, 1)],
    }


def _dump_of_2(old: _Fields, number: int, count: int) -> _Fields:
    same = ("id", "name", "location", "size", "modified", "run", "arrived", "count_rows", "status")
    doubts = ("is_outdated", "is_scale_doubtful", "has_unordered_dates")
    return {name: old.get(name) for name in (*same, "reason", "reading", "scale", "date_order")} | {
        "series": source_name(old["location"] or old["name"]),
        "named": old.get("source", ""),
        "source": old.get("source", ""),
        "rows": old["listing"],
        "is_vouched_for": not old.get("has_row_numbers", True),
        "is_outdated": any(map(old.get, doubts)),
        "number": number,
        "bars_after": None if old["status"] == "accepted" else count,
    }


def _from_format_1(fields: _Fields) -> _Fields:
    shards, sample = fields["shards"], fields.pop("sample") or {}
    unused = [shard["counts"] for shard in shards] + [sample.get("reviews"), sample.get("tokens")]
    current = fields["version"] and fields["versions"][fields["version"] - 1]
    for run in fields["runs"]:
        del run["quoted"]
        run["languages"] = []
    return fields | {
        "digests": {},
        "source_flags": {},
        "retired": [*fields["retired"], *filter(None, unused)],
        "shards": list(map(_shard, shards)),
        "dumps": [_dump(each, fields["runs"]) for each in fields["dumps"]],
        "versions": [
            _version(each, fields["digests"].get("pins", "") if each is current else None)
            for each in fields["versions"]
        ],
    }


def _shard(old: _Fields) -> _Fields:
    return {
        "reviews": old["reviews"],
        "tokens": old["tokens"],
        "tagging_digest": old["tagging"],
        "text_bytes": 0,
    }


def _dump(old: _Fields, runs: list[_Fields]) -> _Fields:
    def convention(kind: str) -> str | None:
        """Format 1 also kept those of other dumps, so what this one showed comes first."""
        own = [value for key, value in old["taught"].items() if key.startswith(kind)]
        known = {value for key, value in old["settled"].items() if key.startswith(kind)}
        return own[0] if own else known.pop() if len(known) == 1 else None

    same = ("id", "name", "location", "size", "modified", "run", "count_rows")
    return {name: old[name] for name in same} | {
        "arrived": runs[min(old["run"], len(runs)) - 1]["started_at"][:10],
        "listing": old["sightings"],
        "status": "dropped" if old["is_dropped"] else "accepted",
        "reading": old["columns"],
        "scale": convention("scale"),
        "date_order": convention("date order"),
        "is_outdated": True,  # For its items, and for what format 1 merged or misread.
    }


def _version(old: _Fields, pins_digest: str | None) -> _Fields:
    checked_run = old.pop("checked_run")
    unknown = "" if old["file"] == old["fitted"] else "unknown"
    return old | {
        "pins_digest": unknown if pins_digest is None else pins_digest,
        "parts": {"": {"made_from": "", "checked_run": checked_run}},  # The file has the language.
    }
