"""What a manifest lists. Paths are relative to the store, and their files never change."""

from dataclasses import dataclass, field
from typing import Any, Literal

from lexadapt.store.settings import Reading

# Each fate of a row, and what a summary calls those rows.
FATES = {name: name for name in ("new", "known", "edit", "held", "forgotten", "unreadable")}
FATES["edit"] = "edits"
# A dump is "new" only within a run, until the gate has seen it.
DumpStatus = Literal["new", "accepted", "held", "dropped"]


@dataclass
class Shown:
    """What a dump's own cells say about how to read them."""

    rating_header: str | None = None
    is_label: bool = False
    ratings: dict[str, int] = field(default_factory=dict)  # The commonest cells.
    scale: str | None = None
    date_order: str | None = None
    is_praised: bool | None = None  # Whether its 4s and 5s read as praise, once that was asked.


@dataclass
class Dump:
    """The content of one input. `rows` is a file of its rows, less their texts."""

    id: str
    name: str
    location: str
    size: int
    modified: int
    run: int
    arrived: str  # The day. A review dated after it has a mistyped date.
    series: str  # Its path, less numbers and dates.
    named: str = ""  # The source that its path or --source gives it.
    rows: str = ""
    count_rows: int = 0
    cut_row: int | None = None  # The file was still being written, and ended within this row.
    # How it is read.
    reading: Reading = field(default_factory=Reading)
    shown: Shown | None = None  # None if an older format has kept no cells.
    source: str = ""  # As `named`, unless its scale or date order is another's.
    scale: str | None = None
    date_order: str | None = None
    is_vouched_for: bool = False  # An older format took its ids for real ones.
    is_outdated: bool = False  # It is to be read again, wherever it is still found.
    placed_as: str = ""  # A digest of all that the reviews of its rows were found with.
    # What the gate and the user made of it.
    status: DumpStatus = "new"
    reason: str | None = None  # Why it is held.
    number: int = 0  # The gate saw the dumps in this order.
    bars_after: int | None = None  # Dumps with a higher number cannot bring its rows back.
    is_forced: bool = False
    count_fresh: int = 0  # Rows that add or change something.
    count_rated: int = 0
    count_fives: int = 0

    def hold(self, reason: str) -> None:
        self.status, self.reason, self.bars_after = "held", reason, self.number

    def take_in(self) -> None:
        """On the user's word."""
        self.status, self.reason, self.bars_after, self.is_forced = "accepted", None, None, True


@dataclass
class Location:
    """What a path held when it was last looked at."""

    stamp: str
    dump: str


@dataclass
class StoredShard:
    """Some reviews that count, their tokens, and what `derive` has made of them."""

    reviews: str
    tokens: str
    tagging_digest: str
    text_bytes: int
    derived: dict[str, str] = field(default_factory=dict)  # Files by the names of their tables.
    made_from: dict[str, str] = field(default_factory=dict)  # A digest for each step of `derive`.
    # By language: how many reviews, positive ones and negative ones, and a hash of them all.
    totals: dict[str, list[int]] = field(default_factory=dict)

    def files(self) -> list[str]:
        return [self.reviews, self.tokens, *self.derived.values()]


@dataclass
class LanguagePart:
    """One language of a version."""

    made_from: str  # A digest of its reviews and settings.
    checked_run: int  # Reviews that have counted since this run or earlier passed its gate.


@dataclass
class Version:
    """A lexicon: `fitted` before the pins, `file` with them."""

    number: int
    run: int
    file: str
    fitted: str
    pins_digest: str
    parts: dict[str, LanguagePart]
    accuracy: float | None
    base_accuracy: float | None
    is_published: bool = False
    restores: int | None = None  # The version that a rollback gave today's pins.


@dataclass
class LanguageResult:
    """How one language fared in a run. `status` is as a run's."""

    language: str
    status: str = "unchanged"
    count_pos: int = 0
    count_neg: int = 0
    count_held_out: int = 0
    accuracy: float | None = None
    previous_accuracy: float | None = None
    base_accuracy: float | None = None
    p_value: float | None = None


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
    languages: list[LanguageResult] = field(default_factory=list)
    # How many rows were read, and how many of those met each fate.
    rows: dict[str, int] = field(
        default_factory=lambda: dict.fromkeys(["read", *FATES.values()], 0)
    )
    doubts: list[dict[str, Any]] = field(default_factory=list)
