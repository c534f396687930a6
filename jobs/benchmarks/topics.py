"""Topics: how well they group, what they say, how steady they are in a store, and their cost.

python -m jobs.benchmarks.topics grouping TOPICS_FOLDER
python -m jobs.benchmarks.topics top REVIEWS...
python -m jobs.benchmarks.topics steadiness DATED_REVIEWS.parquet...
python -m jobs.benchmarks.topics speed REVIEWS
"""

from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import polars as pl
import typer
from sklearn.metrics import adjusted_mutual_info_score

import lexadapt
from jobs.benchmarks.corpora import read_corpus
from jobs.benchmarks.measuring import measure

THREE_SETS = ("enfr-garmin", "en-airline-tweets", "en-app-issues")
UNSORTED = ("OTHER", "Can't Tell")
LEAST_IN_CATEGORY = 5
LARGEST = 20

app = typer.Typer()


@app.command()
def grouping(folder: Path) -> None:
    """100 times the adjusted mutual information of each text's main topic and its category."""
    figures = {name: agreement(read_corpus(folder, name)) for name in (*THREE_SETS, "en-banking77")}
    figures["mean of three"] = mean(figures[name] for name in THREE_SETS)
    for name, figure in figures.items():
        print(f"{name:20}{figure:5.1f}")


def agreement(texts: pl.DataFrame) -> float:
    mentions = lexadapt.topics(texts.select("text"), by="mention").filter(
        pl.col("kind") != "praise"
    )
    main = mentions.group_by("id").agg(pl.col("topic").get(pl.col("weight").arg_max()))
    texts = texts.drop("id", strict=False).with_row_index("id").cast({"id": main["id"].dtype})
    scored = texts.join(main, on="id", how="left").filter(~pl.col("category").is_in(UNSORTED))
    parts = [scored]
    if "kind" in scored:  # Problems and requests were sorted apart.
        parts = scored.filter(pl.len().over("category") >= LEAST_IN_CATEGORY).partition_by("kind")
    pairs = ((part["category"], part["topic"].fill_null("")) for part in parts)
    return 100 * mean(adjusted_mutual_info_score(*pair) for pair in pairs)


@app.command()
def top(inputs: list[Path]) -> None:
    """The ten commonest complaints, to be read."""
    for path in inputs:
        print(path.stem)
        for row in lexadapt.topics(path).filter(kind="complaint").head(10).to_dicts():
            print(f"{row['count_reviews']:7,}  {row['topic']}: {row['phrases']}")


@app.command()
def steadiness(inputs: list[Path]) -> None:
    """Feed a store by the month. A topic is steady if its name keeps most of its reviews."""
    for path in inputs:
        reviews = pl.read_parquet(path).drop_nulls("date").sort("date")
        months = reviews.group_by(pl.col("date").dt.truncate("1mo"), maintain_order=True)
        shares, before = [], None
        with TemporaryDirectory() as folder:
            for number, (_, month) in enumerate(months):
                month.write_parquet(dump := Path(folder, f"reviews-{number}.parquet"))
                lexadapt.run(dump, store := Path(folder, "store"))
                sql = "select distinct topic, review from topic_mentions where topic is not null"
                now = lexadapt.query(sql, store)
                if before is not None and len(before):
                    shares.append(steady_share(before, now))
                before = now
        print(f"{path.stem}: {mean(shares):.1%} over {len(shares)} nights, worst {min(shares):.0%}")


def steady_share(before: pl.DataFrame, now: pl.DataFrame) -> float:
    stayed = before.join(now.with_columns(stays=True), on=["topic", "review"], how="left")
    topics = stayed.group_by("topic").agg(pl.len(), pl.col("stays").sum())
    largest = topics.sort("len", "topic", descending=True).head(LARGEST)
    return float((2 * largest["stays"] > largest["len"]).sum()) / len(largest)


@app.command()
def speed(reviews: Path, repeats: int = 2) -> None:
    """Whole processes, beside `score`."""
    with TemporaryDirectory() as folder:
        output = Path(folder, "rows.parquet")
        score, topics = (
            measure(verb, reviews, "-o", output, repeats=repeats) for verb in ("score", "topics")
        )
    print(f"score {score.seconds:.1f} s, topics {topics.seconds:.1f} s")
    print(f"{topics.seconds / score.seconds:.1f} times as long, in {topics.mebibytes:,.0f} MiB")


if __name__ == "__main__":
    app()
