"""Tagged reviews on disk: `part-N.parquet` holds tokens, `reviews/part-N.parquet` their reviews."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from lexadapt.io.options import ReadOptions
from lexadapt.runtime.errors import InputError
from lexadapt.text.tagging.texts import Tagging, tag_texts
from lexadapt.text.tagging.tokens import Tokens

FORMAT_VERSION = 1
MANIFEST = "_tagged.json"


@dataclass(frozen=True)
class TaggedShard:
    """A shard's tokens, and its reviews in the same order with `language` and `count_tokens`."""

    tokens_path: Path
    reviews_path: Path
    tagger: str
    has_text_ids: bool = False
    loads_text: bool = True

    def write(self, reviews: pl.DataFrame, chunks: Iterable[Tokens]) -> pl.DataFrame:
        """Write both files, and return the reviews as they are stored."""
        from lexadapt.text.tagging.table import write_tokens

        reviews = reviews.with_columns(write_tokens(chunks, reviews["id"], self.tokens_path))
        reviews.write_parquet(self.reviews_path, compression="lz4")
        return reviews

    def load(self) -> pl.DataFrame:
        unused = [] if self.loads_text else ["text"]
        reviews = pl.scan_parquet(self.reviews_path, glob=False).drop(unused).collect()
        return reviews.cast({"id": pl.String}) if self.has_text_ids else reviews

    def tokens(self, reviews: pl.DataFrame, tagging: Tagging) -> Iterator[Tokens]:
        """The stored tokens of the loaded `reviews`, as `tag_texts` would give them."""
        from lexadapt.text.tagging.table_reading import from_tables, read_tables

        def texts() -> pl.Series:
            if "text" in reviews.columns:
                return reviews["text"]
            return pl.read_parquet(self.reviews_path, columns=["text"], glob=False)["text"]

        languages, others = split_by_wanted_language(reviews, tagging, texts)
        lengths, tables = reviews["count_tokens"].to_numpy(), read_tables(self.tokens_path)
        yield from from_tables(tables, lengths, languages, np.arange(len(reviews)))
        yield from others


def split_by_wanted_language(
    reviews: pl.DataFrame, tagging: Tagging, texts: Callable[[], pl.Series]
) -> tuple[pl.Series, Iterator[Tokens]]:
    """A review of unclear or unknown language may be stored otherwise than is wanted now.

    Gives the stored languages, which are null for those reviews, and their new tokens.
    """
    wanted = [tagging.language] if tagging.language else list(tagging.expected)
    stored = reviews["language"]
    languages = stored.set(~stored.is_in(wanted).fill_null(False), None) if wanted else stored

    def tag_others() -> Iterator[Tokens]:
        if len(others := languages.is_null().arg_true().to_numpy()):
            stated = reviews.get_column("stated_language", default=None)
            stated = None if stated is None else stated.gather(others)
            for tokens in tag_texts(texts().gather(others), tagging, stated):
                yield replace(tokens, rows=others[tokens.rows])

    return languages, tag_others()


def folder_shard(folder: Path, number: int, tagger: str) -> TaggedShard:
    name = f"part-{number:06}.parquet"
    return TaggedShard(folder.absolute() / name, folder.absolute() / "reviews" / name, tagger)


def write_manifest(folder: Path, tagger: str, sizes: Sequence[int]) -> None:
    manifest = {"format_version": FORMAT_VERSION, "tagger": tagger, "reviews_per_part": sizes}
    (folder / MANIFEST).write_text(json.dumps(manifest))


def is_tagged_folder(path: object) -> bool:
    # Unlike `Path.is_file`, this does not raise for a name that is too long.
    return isinstance(path, str | Path) and os.path.isfile(Path(path, MANIFEST))  # noqa: PTH113


def refuse_other_content(folder: Path) -> None:
    """`tag` replaces its output folder, so that may hold nothing but an earlier output."""
    own: set[Path] = set()
    if is_tagged_folder(folder):
        own = {folder / MANIFEST, folder / "reviews", *folder.rglob("part-??????.parquet")}
    if folder.is_file() or not own.issuperset(folder.rglob("*")):
        raise InputError(f"{folder} already holds something else. Name a new or empty folder.")


def tagged_shards(folders: Sequence[Path], options: ReadOptions) -> tuple[list[TaggedShard], int]:
    """The shards of folders that `tag` wrote, and how many reviews they hold."""
    shards, total, id_types = [], 0, set()
    for folder in folders:
        manifest = json.loads((folder / MANIFEST).read_text())
        if manifest["format_version"] > FORMAT_VERSION:
            raise InputError(f"{folder} was written by a newer lexadapt. Upgrade to read it.")
        sizes = manifest["reviews_per_part"]
        own = [folder_shard(folder, number, manifest["tagger"]) for number in range(len(sizes))]
        if not all(shard.tokens_path.is_file() and shard.reviews_path.is_file() for shard in own):
            raise InputError(f"Some parts of {folder} are missing. Tag the reviews again.")
        columns = pl.read_parquet_schema(own[0].reviews_path)
        if absent := [name for name in options.keep if name not in columns]:
            raise InputError(f"{folder} has no column {absent[0]!r}. Tag with --keep to store it.")
        shards += own
        total += sum(sizes)
        id_types.add(columns["id"])
    is_mixed, loads_text = len(id_types) > 1, options.needs_text or "text" in options.keep
    return [replace(each, has_text_ids=is_mixed, loads_text=loads_text) for each in shards], total
