"""What a caller can say about its input, and the limits on any input."""

from dataclasses import dataclass

SHARD_BYTES = 8 << 20
SAMPLE_ROWS = 200
MAX_REVIEW_BYTES = 10_000_000
MAX_ROW_BYTES = 32_000_000
MAX_DOCUMENT_BYTES = 256_000_000
MAX_WORKBOOK_BYTES = 2_000_000_000
MAX_NESTING = 64


@dataclass(frozen=True)
class ReadOptions:
    """Columns to use in place of those that would be found; each field is the flag of its name.

    `scale` is LOW-HIGH, such as "1-10", and `date_order` is "dmy" or "mdy". Without `labels`,
    ratings, labels and dates are never looked at.
    """

    text: tuple[str, ...] = ()
    rating: str | None = None
    label: str | None = None
    id: str | None = None
    date: str | None = None
    scale: str | None = None
    date_order: str | None = None
    keep: tuple[str, ...] = ()
    labels: bool = False
