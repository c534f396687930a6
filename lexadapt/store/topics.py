"""A store's topics. Each night starts from the last one's, so names last."""

from functools import partial

import polars as pl

from lexadapt.grouping.edits import Edits, load_edits
from lexadapt.grouping.learning import learn_topics, with_new_topics
from lexadapt.grouping.sample import draw_sample
from lexadapt.grouping.summary import TopicSums, by_topic, in_order
from lexadapt.grouping.table import MENTION_COLUMNS, Topics
from lexadapt.store.deriving import OpenShard, derive, open_shard
from lexadapt.store.digests import digest
from lexadapt.store.folder import Store

# Any change to the topics is worked into every shard, so a large store changes them seldom.
_ALWAYS_CURRENT_REVIEWS = 50_000
_MAX_GROWTH = 0.1
_LATEST_REVIEWS = 3_000  # Those in which a new topic is looked for.


def refresh_topics(store: Store, scored_from: str, cluster: str | None = None) -> None:
    """Needs each shard's `worded` mentions and their `words`, made as `scored_from` says."""
    if not store.manifest.shards:
        return
    edits, digests = load_edits(store.manifest.settings.topics), store.manifest.digests
    found = _found_topics(store, edits)
    store.write_table("topic_senses", found.senses)
    store.write_table("topic_terms", found.terms)
    kept = tuple(store.manifest.kept_types)
    made_from = digest([scored_from, digests["topics_found"], edits.rows, kept])
    derive(store, "topics", made_from, partial(_assign, edits.apply(found), kept), cluster)

    # Last night's sums stand for the shards that they were made of.
    count = _count_unchanged(store, "topics")
    tables = [store.read_table("topic_sums")] if count else []
    files = store.shard_files("topic_sums")[count:]
    shards = (*tables, *map(store.read, files))
    sums = TopicSums.total(
        TopicSums.unpack(each.lazy().collect()) for each in shards if each is not None
    )
    store.write_table("topic_sums", sums.pack())
    store.write_table("topics", in_order(by_topic(sums)).drop("group"))
    for step in ("scores", "topics"):
        shards_done = [shard.made_from[step] for shard in store.manifest.shards]
        digests[f"topics_after_{step}"] = f"{len(shards_done)} {digest(shards_done)}"


def with_reviews(mentions: pl.DataFrame, reviews: pl.DataFrame) -> pl.DataFrame:
    """Mentions beside what their views tell of each review, so that those need no join."""
    reviews = reviews.rename({"given_id": "id"}, strict=False)
    return mentions.hstack(reviews["review", "id", "date", "item", "source"][mentions["row"]])


def _found_topics(store: Store, edits: Edits) -> Topics:
    shards, digests = store.manifest.shards, store.manifest.digests
    senses, terms = store.read_table("topic_senses"), store.read_table("topic_terms")
    earlier = found = Topics.none() if senses is None or terms is None else Topics(senses, terms)
    count_unchanged = _count_unchanged(store, "scores")
    is_edited = digests.get("topics_edits") != digest(edits.rows)
    if count_unchanged == len(shards) and not is_edited:
        return found
    if not count_unchanged and terms is not None:  # Reviews may have been forgotten.
        earlier = found = found.within(store.scan_shards("words").unique().collect())

    count = store.scan_shards("scores").select(pl.len()).collect().item()
    is_grown = count > (1 + _MAX_GROWTH) * int(digests.get("topics_reviews", 0))
    if count <= _ALWAYS_CURRENT_REVIEWS or is_grown or is_edited or terms is None:
        mentions = (store.read(file).collect() for file in store.shard_files("worded"))
        found = learn_topics(draw_sample(mentions), edits, found)
        digests |= {"topics_reviews": str(count), "topics_edits": digest(edits.rows)}
    if terms is not None:
        found = with_new_topics(found, _latest_mentions(store), edits)
    if (
        found is not earlier
        or terms is None
        or found.names() != Topics(found.senses, terms).names()
    ):
        digests["topics_found"] = digest([found.senses.rows(), found.terms.rows()])
    return found


def _count_unchanged(store: Store, step: str) -> int:
    """How many shards the last run had, if a step has changed none of them since. Otherwise 0."""
    count, _, before = store.manifest.digests.get(f"topics_after_{step}", "0").partition(" ")
    now = digest([shard.made_from[step] for shard in store.manifest.shards[: int(count)]])
    return int(count) if now == before and "topic_sums" in store.manifest.tables else 0


def _latest_mentions(store: Store) -> pl.DataFrame:
    parts, wanted = [], _LATEST_REVIEWS
    for record in reversed(store.manifest.shards):
        shard = open_shard(store, record)
        parts.append(shard.read("worded"))
        if (wanted := wanted - len(shard.read("scores"))) <= 0:
            break
    return draw_sample(parts)


def _assign(topics: Topics, kept: tuple[str, ...], shard: OpenShard) -> dict[str, pl.DataFrame]:
    assigned, reviews = topics.assign(shard.read("worded")), shard.reviews
    sums = TopicSums.of(assigned, reviews.with_columns(group=0))
    mentions = with_reviews(
        assigned.select("row", *MENTION_COLUMNS).cast({"kind": pl.String}), reviews
    )
    days = mentions.drop_nulls("topic").group_by("item", "topic", "kind", day="date")
    cells = (shard.kept(name).gather(mentions["row"]) for name in kept if name not in mentions)
    return {
        "topic_mentions": mentions.with_columns(cells),
        "topic_days": days.agg(count_reviews=pl.col("row").n_unique()).sort(
            "topic", "kind", "day", "item"
        ),
        "topic_sums": sums.pack(),
    }
