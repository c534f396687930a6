"""What a dump's ids have in common with a source's: the same reviews, edits, or other reviews."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from difflib import SequenceMatcher
from statistics import median

import polars as pl

from lexadapt.store.ingest.copies import SHORT_BYTES

Texts = Callable[[pl.DataFrame], pl.DataFrame]

_SAMPLE_PAIRS = 40
_COMPARED_CHARACTERS = 300
_MIN_BLANKED = 10
# No two sources hit on the same id if it switches this often between letters and digits.
_RANDOM_ID = re.compile(r"(\d+[^\W\d_]+.*){3}")


@dataclass(frozen=True)
class Overlap:
    """Counts of the dump's rows whose ids the source has. A contested id has another text there."""

    count_same: int = 0
    count_contested: int = 0
    count_edited: float = 0  # Contested, but the two texts are plainly one review's.
    count_swapped: int = 0  # Contested, and one of the two texts is there under another id.
    count_renumbered: int = 0  # Any rows whose text is there under another id.
    count_blanked: int = 0  # Different texts that would all become the same one.
    count_forgotten: int = 0
    most_contested_dump: str | None = None
    keeps_dates: bool = False  # Nearly all the contested keep their date and rating.
    has_later_dates: bool = False

    @property
    def count_different(self) -> float:
        return self.count_contested - self.count_edited

    @property
    def agrees(self) -> bool:
        return self.count_same + self.count_edited > self.count_different

    @property
    def differs(self) -> bool:
        return self.count_different > 0 and not self.agrees


def compare(
    rows: pl.DataFrame, known: pl.DataFrame, texts: tuple[Texts, Texts] | None = None
) -> Overlap:
    """`texts` fetch those of `rows` and of `known`. Without them, no edit is recognised."""
    new, old = (
        each.drop_nulls("id_hash").unique(["id_hash", "key"], keep="last", maintain_order=True)
        for each in (rows, known)
    )
    forgotten, old = old.filter(pl.col("shard").is_null()), old.drop_nulls("shard")
    is_telling = pl.col("text_bytes") >= SHORT_BYTES
    same = new.join(old.select("id_hash", "key", old="content"), on=["id_hash", "key"])
    changed = new.join(old, on=["id_hash", "key"], how="anti", maintain_order="left")
    latest = old.unique("id_hash", keep="last").select(pl.all().name.prefix("old_"))
    pairs = changed.join(latest, left_on="id_hash", right_on="old_id_hash", maintain_order="left")

    is_blanked = pl.col("old_key").n_unique().over("key") >= _MIN_BLANKED
    count_blanked, pairs = len(pairs.filter(is_blanked)), pairs.remove(is_blanked)
    old_once, new_once = (each.filter(pl.col("key").is_unique())["key"] for each in (old, new))
    is_moved = is_telling & pl.col("key").is_in(old_once.implode()) & pl.col("key").is_unique()
    is_displaced = is_telling & pl.col("old_key").is_in(new_once.implode())
    date, old_date = pl.col("date"), pl.col("old_date")
    keeps_date = (date == old_date) & pl.col("rating").eq_missing(pl.col("old_rating"))
    return Overlap(
        count_same=len(same.filter(is_telling | (pl.col("content") == pl.col("old")))),
        count_contested=len(pairs),
        count_edited=len(pairs) * _share_edited(pairs, *texts) if texts and len(pairs) else 0,
        count_swapped=len(pairs.filter(is_moved | is_displaced)),
        count_renumbered=len(changed.filter(is_moved)),
        count_blanked=count_blanked,
        count_forgotten=len(new.join(forgotten, on="id_hash", how="semi")),
        most_contested_dump=next(iter(pairs["old_dump"].drop_nulls().mode().sort()), None),
        # One date for all says nothing.
        keeps_dates=len(pairs.filter(keeps_date)) > 0.8 * len(pairs)
        and pairs["date"].n_unique() > 1,
        has_later_dates=len(pairs.filter(date > old_date)) > 0.9 * len(pairs),
    )


def _share_edited(pairs: pl.DataFrame, new_texts: Texts, old_texts: Texts) -> float:
    sample = pairs.sort("id_hash").head(_SAMPLE_PAIRS)
    olds = old_texts(sample.select(key="old_key", shard="old_shard"))
    sample = (
        sample.select("key", "old_key")
        .join(new_texts(sample), on="key", maintain_order="left")
        .join(olds, left_on="old_key", right_on="key", suffix="_old", maintain_order="left")
    )
    new, old = ([_letters(text) for text in sample[name]] for name in ("text", "text_old"))
    # Texts from one template are all alike, so an edit must be far closer than other reviews are.
    unrelated = median(map(_distance, new[1:], old)) if len(new) > 1 else 0.2
    edits = [
        _RANDOM_ID.search(name[:64])
        or _extends(a, b)
        or _distance(a, b) <= min(unrelated / 2, 0.25)
        for name, a, b in zip(sample["given_id"].fill_null(""), new, old, strict=True)
    ]
    return sum(map(bool, edits)) / len(edits)


def _letters(text: str | None) -> str:
    return re.sub(r"\W+", " ", (text or "").casefold()).strip()


def _extends(first: str, second: str) -> bool:
    short, long = sorted([first, second], key=len)
    return bool(short) and (long.startswith(short) or long.endswith(short))


def _distance(first: str, second: str) -> float:
    first, second = first[:_COMPARED_CHARACTERS], second[:_COMPARED_CHARACTERS]
    return 1 - SequenceMatcher(None, first, second, autojunk=False).ratio()
