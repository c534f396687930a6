"""The data files of formats 1 and 2, written anew. The old ones stay whole until the commit.

Those formats kept each version of a review in a shard under a key, and for each dump a listing of
its keys. The listings become rows, and the next update finds their reviews by today's rules.
"""

import uuid
from dataclasses import replace

import polars as pl

from lexadapt.io.meanings.words import language_code
from lexadapt.lexicon.file import load_lexicon
from lexadapt.runtime import database
from lexadapt.store.folder import Store
from lexadapt.store.ingest.dumps import oldest_first, source_by_path
from lexadapt.store.ingest.identity import with_hashes
from lexadapt.store.manifest import FORMAT_VERSION
from lexadapt.store.migration.records import LEDGER
from lexadapt.store.records import Dump, StoredShard
from lexadapt.store.rows import UNPLACED, write_rows
from lexadapt.store.settings import Reading
from lexadapt.store.shards import save_shard
from lexadapt.text.tagging.folder import TaggedShard
from lexadapt.text.tagging.texts import Tagging

_NO_TEXT = pl.lit(None, pl.String)
_ORIGINS = pl.Schema({"review": pl.UInt64(), "since": pl.Int32()})
_MANY_EDITS = 10
_CELLS = ("id", "item", "kept", "stated_language", "rating", "label", "date")
_HASHES = ("text_bytes", "text_hash", "wording", "start", "is_cut", "given_id_hash", "item_hash")


def upgrade_files(store: Store) -> None:
    manifest = store.manifest
    is_first_format = manifest.format_version == 1
    ledger = manifest.tables.pop(LEDGER, None)
    since = store.read(ledger).select(_ORIGINS.names()) if ledger else _ORIGINS.to_frame().lazy()
    store.spill.mkdir(exist_ok=True)
    upgraded = [_upgrade_shard(store, each, since.collect()) for each in manifest.shards]
    manifest.shards = [shard for shard, _ in upgraded]
    versions = [store.read(file) for _, file in upgraded] + _upgrade_tombstones(store)
    manifest.dumps = oldest_first(each for each in manifest.dumps if versions)
    seen = pl.Series(dtype=pl.UInt64)
    for dump in manifest.dumps:
        seen = _upgrade_listing(store, dump, pl.concat(versions, how="diagonal"), seen)
    if is_first_format:
        _upgrade_lexicons(store)
        _find_sources(store)
    manifest.format_version = FORMAT_VERSION


def has_old_mark(rows: pl.DataFrame, marks: pl.Series) -> pl.Series:
    """Whether a forgotten review had each row's id or very text, or its text, rating and date."""
    described = rows.select("text_hash", "rating", "label", "date")
    content = pl.lit(database.run("store/migration/content", rows=described)["content"])
    is_telling = pl.col("date").is_not_null() | (pl.col("text_bytes") >= 20)
    text = pl.col("text_hash")
    hashes = (text, pl.col("given_id_hash"), text.xor(pl.col("given_id_hash")))
    is_marked = pl.any_horizontal(each.is_in(marks.implode()) for each in hashes).fill_null(False)
    return rows.select(is_marked | (is_telling & content.is_in(marks.implode()))).to_series()


def _upgrade_shard(store: Store, old: StoredShard, since: pl.DataFrame) -> tuple[StoredShard, str]:
    """A shard of all its versions, as if they counted, and a temporary file of their cells."""
    stored = store.read(old.reviews).collect()
    absent = {name: _NO_TEXT for name in ("item", "kept", "stated_language") if name not in stored}
    names = {"id": "review", "given_id" if "given_id" in stored else "source_id": "id"}
    reviews = with_hashes(stored.rename(names).with_columns(**absent))
    codes = {code: language_code(code) for code in reviews["stated_language"].drop_nulls().unique()}
    reviews = reviews.join(since, on="review", how="left", maintain_order="left").with_columns(
        pl.col("stated_language").replace(codes),
        since_run=pl.col("since").fill_null(1).cast(pl.Int32),
        dump=_NO_TEXT,
        source=_NO_TEXT,
    )
    cells = store.spill / f"{uuid.uuid4().hex}.parquet"
    reviews.select("review", *_CELLS, *_HASHES).write_parquet(cells)
    tokens, digest = [], ""
    if old.tagging_digest and store.manifest.settings.tagger not in (
        None,
        "builtin",
    ):  # It is slow.
        tagged = TaggedShard(store.root / old.tokens, store.root / old.reviews, old.tagging_digest)
        tokens, digest = list(tagged.tokens(stored, Tagging())), old.tagging_digest
    return save_shard(store.root, reviews, tokens, digest), str(cells)


def _upgrade_tombstones(store: Store) -> list[pl.LazyFrame]:
    """Format 1 had marks of any kind. Format 2 had each version's hashes, which are returned."""
    if not (file := store.manifest.tombstones):
        return []
    old, versions = store.read(file), []
    if store.manifest.format_version == 2:
        is_from_format_1 = pl.col("source").is_null()
        known = old.remove(is_from_format_1).unique("review")
        size = pl.when("is_personal").then(64).otherwise(20).cast(pl.UInt32)
        hashes = {"text_hash": "key", "wording": "key", "start": "key", "given_id_hash": "id_hash"}
        versions = [known.select("review", **hashes, text_bytes=size, is_forgotten=True)]
        old = old.select("content", "id_with_text", pl.when("is_personal").then("key"))
        old = old.unpivot(value_name="mark")
    marks = old.select("mark", is_old=True).drop_nulls().unique()
    store.manifest.tombstones = store.write("state", marks.collect())
    return versions


def _upgrade_listing(
    store: Store, dump: Dump, versions: pl.LazyFrame, seen: pl.Series
) -> pl.Series:
    """A key stays with the first row that had it. Returns the keys that are `seen` after this."""
    listing = store.read(dump.rows).select("review", row="place").sort("row").collect()
    own = versions.filter(pl.col("review").is_in(listing["review"].implode())).collect()
    key, is_gone = pl.col("review"), pl.col("text_hash").is_null()
    rows = listing.join(own.unique("review"), on="review", how="left", maintain_order="left")
    was_forgotten = pl.col("is_forgotten").fill_null(False) if "is_forgotten" in rows else False
    rows = rows.select(
        "row",
        "review",
        *_CELLS,
        "given_id_hash",
        "item_hash",
        pl.col("text_hash", "wording", "start").fill_null(key),
        pl.col("is_cut").fill_null(False),
        pl.col("text_bytes").fill_null(0),
        **dict.fromkeys(["rating_cell", "label_cell", "date_cell"], _NO_TEXT),
        old_key=pl.when(key.is_first_distinct(), ~key.is_in(seen.implode())).then(key),
        is_forgotten=is_gone | was_forgotten,
        fate=UNPLACED["fate"],
    )
    dump.count_rows = len(rows)
    write_rows(store, dump, rows)
    return pl.concat([seen, rows["old_key"].drop_nulls()])


def _upgrade_lexicons(store: Store) -> None:
    """Those of format 1 gain the column `language`."""
    manifest, new, languages = store.manifest, {}, {}
    files = {file for version in manifest.versions for file in (version.file, version.fitted)}
    for file in filter(None, {manifest.base, *files}):
        lexicon = load_lexicon(store.root / file)
        new[file], languages[file] = store.write_lexicon(lexicon), lexicon.language
    manifest.base = new.get(manifest.base or "")
    for version in manifest.versions:
        version.parts = {languages[version.file]: version.parts[""]}
        version.file, version.fitted = new[version.file], new[version.fitted]


def _find_sources(store: Store) -> None:
    """Format 1 had none, and took any shared id for an edit. That stands where they were few."""
    manifest = store.manifest
    earlier: list[Dump] = []
    ids: list[pl.DataFrame] = []
    for dump in sorted(manifest.dumps, key=lambda each: each.run):
        dump.named = source_by_path(replace(manifest, dumps=earlier), dump)
        own = store.read(dump.rows).select("id", "text_hash", named=pl.lit(dump.named)).collect()
        others = pl.concat([own.clear(), *ids])
        edits = own.join(others, on=["id", "text_hash"], how="anti").join(others, on="id")
        if 0 < edits["id"].n_unique() < _MANY_EDITS and not {"0", "1"} & set(edits["id"]):
            dump.named, dump.is_vouched_for = edits["named_right"].mode().min(), True  # type: ignore[assignment]
        dump.source = dump.named
        earlier.append(dump)
        ids.append(own.with_columns(named=pl.lit(dump.named)))
    flags = Reading(scale=manifest.settings.scale, date_order=manifest.settings.date_order)
    manifest.source_flags = {dump.named: flags for dump in manifest.dumps if flags.given()}
