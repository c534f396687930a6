"""What a manifest lists. Paths are relative to the store, and their files never change."""

from dataclasses import dataclass, field
from typing import Any, Literal

from lexadapt.store.settings import Reading

DumpStatus = Literal["accepted", "held", "dropped"]


@dataclass
class Dump:
    """The content of one input. Its `listing` is a file of the reviews that it holds."""

    id: str
    name: str
    location: str
    size: int
    modified: int
    run: int
    arrived: str  # The day. A review dated after it has a mistyped date.
    listing: str = ""
    count_rows: int = 0
    status: DumpStatus = "accepted"
    reason: str | None = None  # Why it is held.
    # Whose reviews these are.
    series: list[str] = field(default_factory=list)  # Each path it had, less numbers and dates.
    source: str = ""
    linked_sources: list[str] = field(default_factory=list)  # Others whose ids it shares.
    has_row_numbers: bool = False
    continues_numbering: bool = False  # Its ids count on from those of earlier dumps.
    # How it was read.
    reading: Reading = field(default_factory=Reading)
    layout: list[str] = field(default_factory=list)
    scale: str | None = None
    date_order: str | None = None
    is_scale_doubtful: bool = False  # Read as stars, it may be a night of low scores out of 10.
    has_unordered_dates: bool = False
    is_outdated: bool = False  # It is to be read again, wherever it is still found.


@dataclass
class Location:
    """What a path held when it was last looked at."""

    stamp: str
    dump: str


@dataclass
class StoredShard:
    """Reviews, and what is derived from them. Each digest says what its files were made from."""

    reviews: str
    tokens: str
    tagging_digest: str
    text_bytes: int
    summary: list[str] = field(default_factory=list)
    summary_digest: str = ""
    scores: str = ""
    mentions: str = ""
    scores_digest: str = ""
    derived: dict[str, str] = field(default_factory=dict)  # Files by the names of their tables.
    made_from: dict[str, str] = field(default_factory=dict)  # A digest for each step of `derive`.

    def files(self) -> list[str]:
        own = [self.reviews, self.tokens, *self.summary, self.scores, self.mentions]
        return [*own, *self.derived.values()]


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
