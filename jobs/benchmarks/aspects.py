"""How right and how fast `aspects` and the mentions of `topics` are, through the public interface.

    python -m jobs.benchmarks.aspects GOLD [--split train] [--lexicon FILE] [--kinds FOLDER]
        [--archive FOLDER]

GOLD holds files with a row for each gold opinion, and `en-hotels-ratings.parquet`. `--kinds` is the
folder of `enfr-kinds-test.parquet`. With an `--archive`, `aspects` is timed against `score` on it.
"""

import statistics
import tempfile
from collections.abc import Callable
from itertools import combinations
from pathlib import Path

import polars as pl
import typer

import lexadapt
from jobs.benchmarks.measuring import measure

CASES = Path(__file__).parents[2] / "tests" / "mentions"
MAIN = ("en-opener", "en-oats", "en-products", "en-apps", "en-mams", "es-opener")
_FURTHER = ("fr-opener", "de-opener", "it-opener")
_RATED = ("value", "rooms", "location", "cleanliness", "service")
_OVERLAP = pl.min_horizontal("end", "end_right") - pl.max_horizontal("start", "start_right")


def read_gold(path: Path) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The sentences, and their distinct targets with a place in the text and a `polarity`."""
    rows = pl.read_parquet(path).with_columns(pl.col("id").rank("dense").cast(pl.Int64) - 1)
    targets = (
        rows.drop_nulls(["start", "target"])
        .filter(pl.col("polarity").is_in(["pos", "neg", "neutral"]))
        .unique(["id", "start", "end", "polarity"], maintain_order=True)
        .select("id", "target", "start", "end", "polarity")
    )
    return rows.unique("id").sort("id").select("id", "text"), targets.with_row_index("gold")


def table_of(targets: pl.DataFrame) -> pl.DataFrame:
    return targets.select(aspect=pl.lit("target"), term="target")


def overlapping(targets: pl.DataFrame, mentions: pl.DataFrame) -> pl.DataFrame:
    """Each pair of a gold target and a numbered `mention` that overlap, the most first."""
    places = pl.col("id", "start", "end").cast(pl.Int64)
    mentions = mentions.with_columns(places).with_row_index("mention")
    pairs = targets.with_columns(places).join(mentions, on="id").filter(_OVERLAP > 0)
    return pairs.sort(-_OVERLAP, "gold", "mention")


def right_when_given(targets: pl.DataFrame, mentions: pl.DataFrame) -> float:
    best = overlapping(targets, mentions).unique("gold", keep="first")
    return len(best.filter(pl.col("polarity") == pl.col("sentiment"))) / len(targets)


def f1_when_found(targets: pl.DataFrame, mentions: pl.DataFrame) -> float:
    """Over positive and negative targets, matched one to one by overlap and sign."""
    targets = targets.filter(pl.col("polarity") != "neutral")
    pairs = overlapping(targets, mentions).filter(pl.col("polarity") == pl.col("sentiment"))
    matched = pairs.unique("gold", keep="first", maintain_order=True).unique("mention")
    return 2 * len(matched) / (len(targets) + len(mentions))


def targets_table(gold: Path, split: str, lexicon: str) -> None:
    print(f"{'':<14}{'given, % right':>16}{'found, F1':>12}")
    results = []
    for name in (*MAIN, *_FURTHER):
        sentences, targets = read_gold(gold / f"{name}-{split}.parquet")
        own, lang = lexicon if name.startswith("en") else "general", name[:2]
        given = lexadapt.aspects(sentences, own, aspects=table_of(targets), lang=lang)
        found = lexadapt.aspects(sentences, own, lang=lang)
        results.append((right_when_given(targets, given), f1_when_found(targets, found)))
        print(f"{name:<14}{100 * results[-1][0]:>16.1f}{100 * results[-1][1]:>12.1f}")
        if name == MAIN[-1]:
            right, f1 = map(statistics.mean, zip(*results, strict=True))
            print(f"{'mean of these':<14}{100 * right:>16.1f}{100 * f1:>12.1f}")


def missed(cases: pl.DataFrame, find: Callable[[pl.DataFrame, str], pl.DataFrame]) -> pl.DataFrame:
    """The cases of `events.jsonl` or `targets.jsonl` that are got wrong.

    `find` gives the mentions or the aspects of some texts in one language.
    """
    is_event = "about" in cases.columns
    words, wanted, got = ("about", "is", "kind") if is_event else ("target", "sign", "sentiment")
    before = pl.col("text").str.split(pl.col(words)).list.first().str.len_chars()
    cases = cases.with_row_index("id").with_columns(
        gold="id", start=before, end=before + pl.col(words).str.len_chars()
    )
    found = pl.concat(
        find(own.select("id", "text"), own["lang"][0]).select(
            "id", "start", "end", got=pl.col(got).cast(pl.String)
        )
        for own in cases.partition_by("lang")
    )
    verdicts = overlapping(cases, found.remove(pl.col("got").is_in(["praise", "neutral"])))
    rows = cases.join(
        verdicts.group_by(pl.col("gold").alias("id")).agg(pl.col("got").unique()), "id", "left"
    )
    is_right = pl.col("got").list.contains(pl.col(wanted)) & (
        is_event | (pl.col("got").list.len() == 1)
    )
    is_right = pl.when(pl.col(wanted) == "none").then(pl.col("got").is_null()).otherwise(is_right)
    return rows.filter(~is_right.fill_null(False)).select("lang", "text", words, wanted, "got")


def find_mentions(texts: pl.DataFrame, lang: str | None) -> pl.DataFrame:
    return lexadapt.topics(texts, by="mention", lang=lang)


def find_aspects(texts: pl.DataFrame, lang: str) -> pl.DataFrame:
    return lexadapt.aspects(texts, lang=lang)


def cases_table() -> None:
    for path in sorted(CASES.glob("*.jsonl")):
        cases = pl.read_ndjson(path)
        wrong = missed(cases, find_mentions if "about" in cases.columns else find_aspects)
        print(f"{path.name:<20}{len(cases) - len(wrong):>4} of {len(cases)}")


def kinds_f1(path: Path) -> None:
    """A review is taken for a problem or a request if it has a mention of that kind."""
    reviews = pl.read_parquet(path).drop("id").with_row_index("id")
    mentions = find_mentions(reviews.select("id", "text"), None)
    for name, kinds, is_one in (
        (
            "a problem or a request",
            ["complaint", "request"],
            pl.col("is_problem") | pl.col("is_request"),
        ),
        ("a request", ["request"], pl.col("is_request")),
    ):
        found = set(mentions.filter(pl.col("kind").cast(pl.String).is_in(kinds))["id"])
        wanted = set(reviews.filter(is_one)["id"])
        print(f"F1 for {name}: {200 * len(found & wanted) / (len(found) + len(wanted)):.1f}")


def ratings_order(gold: Path, lexicon: str | lexadapt.Lexicon) -> None:
    """Of two aspects that a reviewer rated two stars apart, the better should score higher."""
    reviews = pl.read_parquet(gold / "en-hotels-ratings.parquet").with_row_index("id")
    rows = lexadapt.aspects(reviews.select("id", "text"), lexicon, aspects="hotels", by="review")
    stars = reviews.unpivot(_RATED, index="id", variable_name="aspect", value_name="stars")
    stars = stars.filter(pl.col("stars") > 0)
    for name, kept in (("every row", rows), ("judged rows", rows.filter(pl.col("score") != 0))):
        covered = stars.join(kept.cast({"id": pl.UInt32}), on=["id", "aspect"])
        pairs = pl.concat(
            covered.filter(aspect=one).join(covered.filter(aspect=other), on="id")
            for one, other in combinations(_RATED, 2)
        )
        gap = pl.col("stars") - pl.col("stars_right")
        pairs = pairs.filter(gap.abs() >= 2)
        right = pairs.filter((pl.col("score") - pl.col("score_right")) * gap > 0)
        print(
            f"Ratings, {name}: {len(right) / len(pairs):.1%} of {len(pairs):,} pairs in order, "
            f"{len(covered) / len(stars):.1%} of ratings covered"
        )


def speed(archive: Path, lexicon: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        common = (archive, "-o", Path(folder) / "rows.parquet", "--lexicon", lexicon)
        usual = measure("score", *common, repeats=2)
        print(f"{'score':<42}{usual.seconds:>7.2f} s {usual.mebibytes:>6.0f} MiB")
        for options in ("", "--aspects hotels", "--aspects hotels --by review", "--by aspect"):
            cost = measure("aspects", *common, *options.split(), repeats=2)
            print(
                f"aspects {options:<34}{cost.seconds:>7.2f} s {cost.mebibytes:>6.0f} MiB "
                f"{cost.seconds / usual.seconds:.2f}x the time"
            )


def main(
    gold: Path,
    split: str = "test",
    lexicon: str = "general",
    kinds: Path | None = None,
    archive: Path | None = None,
) -> None:
    """`lexicon` is the one for English."""
    cases_table()
    if kinds:
        kinds_f1(kinds / f"enfr-kinds-{split}.parquet")
    targets_table(gold, split, lexicon)
    if split == "test":
        ratings_order(gold, lexicon)
    if archive:
        speed(archive, lexicon)


if __name__ == "__main__":
    typer.run(main)
