"""A store's topics. Each night starts from the last one's, so names last."""

from dataclasses import replace
from functools import partial

import polars as pl

from lexadapt.grouping.edits import Edits, load_edits
from lexadapt.grouping.finding import worded_mentions
from lexadapt.grouping.learning import learn_topics, with_new_topics
from lexadapt.grouping.sample import draw_sample, with_lots
from lexadapt.grouping.summary import TopicSums, by_topic, in_order
from lexadapt.grouping.table import MENTION_COLUMNS, Topics
from lexadapt.scoring.plan import Scoring
from lexadapt.store.deriving import OpenShard, derive, open_shard
from lexadapt.store.digests import digest
from lexadapt.store.folder import Store
from lexadapt.store.records import StoredShard

# A change to the topics is worked into every shard. So a larger store than this learns them again
# only when it is scored again, and otherwise adds those that arise in its latest reviews.
SMALL_STORE = 50_000
_LATEST_REVIEWS = 3_000
_SAMPLED_SHARDS = 8


def refresh_topics(store: Store, scoring: Scoring, cluster: str | None = None) -> None:
    """Comes after the step `scores`, which leaves each shard's `worded` mentions and `words`."""
    manifest = store.manifest
    if not manifest.shards:
        return
    edits = load_edits(manifest.settings.topics)
    found = _found_topics(store, scoring, edits)
    store.write_table("topic_senses", found.senses)
    store.write_table("topic_terms", found.terms)
    made_from = digest([manifest.digests["topics_found"], edits.rows])
    work = partial(_assign, edits.apply(found), scoring)
    derive(store, "topics", made_from, work, cluster, after="scores")

    # Last night's sums stand for the shards that they were made of.
    files = store.shard_files("topic_sums")
    if count := _count_unchanged(store, "topics"):
        files[:count] = [manifest.tables["topic_sums"]]
    sums = TopicSums.total(TopicSums.unpack(store.read(file).collect()) for file in files)
    store.write_table("topic_sums", sums.pack())
    store.write_table("topics", in_order(by_topic(sums)).drop("group"))
    for step in ("scores", "topics"):
        done = [shard.made_from[step] for shard in manifest.shards]
        manifest.digests[f"topics_after_{step}"] = f"{len(done)} {digest(done)}"
    # They take as much room as the texts, and can be found again.
    if sums.totals["count_reviews"].sum() > SMALL_STORE:
        for shard in manifest.shards[: -len(_latest_shards(store))]:
            shard.derived.pop("worded", None)


def with_reviews(mentions: pl.DataFrame, reviews: pl.DataFrame) -> pl.DataFrame:
    """Mentions beside what their views tell of each review, so that those need no join."""
    return mentions.hstack(reviews["review", "id", "date", "item", "source"][mentions["row"]])


def _found_topics(store: Store, scoring: Scoring, edits: Edits) -> Topics:
    shards, digests = store.manifest.shards, store.manifest.digests
    senses, terms = store.read_table("topic_senses"), store.read_table("topic_terms")
    before = None if senses is None or terms is None else Topics(senses, terms)
    count_unchanged = _count_unchanged(store, "scores")
    is_edited = digests.get("topics_edits") != digest(edits.rows)
    if before and count_unchanged == len(shards) and not is_edited:
        return before

    def sample(records: list[StoredShard]) -> pl.DataFrame:
        return draw_sample(_worded(open_shard(store, each), scoring) for each in records)

    found = before or Topics.none()
    if before and not count_unchanged:  # Reviews may have been forgotten.
        found = found.within(store.scan_shards("words").unique().collect())
    unlearned = found
    if all("worded" in shard.derived for shard in shards):
        found = learn_topics(sample(shards), edits, found)
    elif is_edited or not before:
        found = learn_topics(sample(shards[:: len(shards) // _SAMPLED_SHARDS + 1]), edits, found)
    if before:
        found = with_new_topics(found, sample(_latest_shards(store)), edits)
    # To lose a word that no review has any more changes no shard.
    if not before or found is not unlearned or found.names() != before.names():
        digests["topics_found"] = digest([found.senses.rows(), found.terms.rows()])
    digests["topics_edits"] = digest(edits.rows)
    return found


def _count_unchanged(store: Store, step: str) -> int:
    """How many shards the last run had, if a step has changed none of them since. Otherwise 0."""
    count, _, before = store.manifest.digests.get(f"topics_after_{step}", "0").partition(" ")
    now = digest([shard.made_from[step] for shard in store.manifest.shards[: int(count)]])
    return int(count) if now == before and "topic_sums" in store.manifest.tables else 0


def _latest_shards(store: Store) -> list[StoredShard]:
    latest, wanted = [], _LATEST_REVIEWS
    for record in reversed(store.manifest.shards):
        latest.append(record)
        if (wanted := wanted - len(open_shard(store, record).columns("review"))) <= 0:
            break
    return latest


def _worded(shard: OpenShard, scoring: Scoring) -> pl.DataFrame:
    if "worded" in shard.record.derived:
        return shard.read("worded")
    chunks = shard.tokens(replace(scoring.tagging, any_language=True))
    found = [worded_mentions(tokens, shard.reviews, scoring) for tokens in chunks]
    return with_lots(found, shard.reviews["text"])


def _assign(topics: Topics, scoring: Scoring, shard: OpenShard) -> dict[str, pl.DataFrame]:
    assigned, reviews = topics.assign(_worded(shard, scoring)), shard.reviews
    sums = TopicSums.of(assigned, reviews.with_columns(group=0))
    mentions = with_reviews(
        assigned.select("row", *MENTION_COLUMNS).cast({"kind": pl.String}), reviews
    )
    days = mentions.drop_nulls("topic").group_by("item", "topic", "kind", day="date")
    return {
        "topic_mentions": mentions.with_columns(reviews["kept"].gather(mentions["row"])),
        "topic_days": days.agg(count_reviews=pl.col("row").n_unique()).sort(
            "topic", "kind", "day", "item"
        ),
        "topic_sums": sums.pack(),
    }
