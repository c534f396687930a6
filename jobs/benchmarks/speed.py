"""Time every command and Python verb, with the peers in the same run. Linux only.

    python -m jobs.benchmarks.speed CORPORA MAKE_ARCHIVE WORK [--rows 1000000] [--only scoring]

MAKE_ARCHIVE is a script that draws an archive of any size from a corpus's sentences. Inputs are
built once under WORK, which needs about 8 KB of disk for each of `--rows`.
"""

import os
import shutil
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import duckdb
import polars as pl
import typer

import lexadapt
from jobs.benchmarks import peers
from jobs.benchmarks.measuring import Cost, measure
from jobs.benchmarks.speed_inputs import Inputs

_TURNS = 3


def report(case: str, cost: Cost, source: Path | None = None, note: str = "") -> None:
    rates = ""
    if source:
        sizes = pl.scan_parquet(source).select(pl.col("text").str.len_bytes().cast(pl.Int64))
        rows, size = sizes.select(pl.len(), pl.sum("text")).collect().row(0)
        rates = f"{rows / cost.seconds:>10,.0f} reviews/s {size / cost.seconds / 1e6:>6.1f} MB/s"
    print(
        f"{case:<42}{cost.seconds:>7.2f} s {cost.mebibytes:>6.0f} MiB {rates}  {note}", flush=True
    )


def scoring(inputs: Inputs) -> None:
    """A shared machine's speed drifts, so all take turns, and each one's best counts."""
    archive = inputs.archive(inputs.rows)
    train = pl.read_parquet(inputs.corpus("en-hotels-train"))
    texts = pl.read_parquet(archive, n_rows=100_000)["text"]
    sizes: dict[Callable[..., peers.Score], int] = {peers.vader: 5_000, peers.bigram_svm: 30_000}
    sizes |= {peers.unigram_tfidf: 100_000, peers.fasttext: 100_000}
    fitted = inputs.fitted()
    lexicons = {"general": "general", "sentiwordnet": "sentiwordnet", "fitted": fitted}
    rates = {peer.__name__: 0.0 for peer in sizes}
    costs: dict[str, list[Cost]] = {name: [] for name in lexicons}
    for _ in range(_TURNS):
        for peer, count in sizes.items():
            rate = peers.reviews_per_second(peer, train, texts.head(count))
            rates[peer.__name__] = max(rates[peer.__name__], rate)
        for name, lexicon in lexicons.items():
            costs[name].append(inputs.score(archive, "--lexicon", lexicon))
    for name, rate in rates.items():
        print(f"{name:<63}{rate:>10,.0f} reviews/s")
    for name, cost in zip(costs, map(min, costs.values()), strict=True):
        ratios = (
            f"{inputs.rows / cost.seconds / rate:.1f}x {peer}" for peer, rate in rates.items()
        )
        report(f"score, {name}", cost, archive, ", ".join(ratios))


def scaling(inputs: Inputs) -> None:
    archive = inputs.archive(inputs.rows)
    usual = inputs.score(archive)
    report("score, every core", usual, archive)
    one_core = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    single = inputs.score(archive, prefix=one_core)
    report("score, one core", single, archive, f"{single.seconds / usual.seconds:.2f}x the time")
    for rows in (inputs.rows // 100, inputs.rows // 10, inputs.rows * 10):
        cost = inputs.score(inputs.archive(rows))
        note = f"{cost.seconds / usual.seconds:.2f}x the time"
        report(f"score, {rows:,} reviews", cost, inputs.archive(rows), note)
    single = inputs.score(inputs.archive(rows), prefix=one_core)
    note = f"{single.seconds / cost.seconds:.2f}x the time"
    report(f"score, {rows:,} reviews, one core", single, inputs.archive(rows), note)


def shapes(inputs: Inputs) -> None:
    archive = inputs.archive(inputs.rows)
    reviews = pl.scan_parquet(archive)

    def write_small_files(folder: Path) -> None:
        folder.mkdir()
        for number, part in enumerate(reviews.collect().iter_slices(inputs.rows // 5_000)):
            part.write_parquet(folder / f"{number:04}.parquet")

    report("score, Parquet files", inputs.score(archive), archive)
    writers: dict[str, Callable[[Path], object]] = {
        "one.parquet": lambda path: reviews.collect().write_parquet(path, row_group_size=10**6),
        "one.csv": reviews.sink_csv,
        "one.jsonl": reviews.sink_ndjson,
        "5000-files": write_small_files,
    }
    for name, write in writers.items():
        report(
            f"score, {name}", inputs.score(inputs.build(f"{inputs.rows}-{name}", write)), archive
        )

    one_line = reviews.with_columns(pl.col("text").str.slice(0, 60))
    link = pl.format("{} https://example.com/r/{}", pl.col("text").str.slice(0, 60), "id")
    links = reviews.with_columns(text=link)
    for case, source in {
        "one-line reviews": inputs.build(f"{inputs.rows}-lines.parquet", one_line.sink_parquet),
        "film reviews": inputs.archive(inputs.rows // 2, "en-imdb-train"),
        "a unique link in each": inputs.build(f"{inputs.rows}-links.parquet", links.sink_parquet),
    }.items():
        report(f"score, {case}", inputs.score(source), source)
    for size in (500_000, 5_000_000):
        text = reviews.head(10_000).select(pl.col("text").str.join(" ").str.slice(0, size))
        source = inputs.build(f"review-{size}.parquet", text.sink_parquet)
        report(f"score, one review of {size / 1e6} MB", inputs.score(source), source)


def languages(inputs: Inputs) -> None:
    """Half as many megabytes in each language as the main archive has."""
    corpora = ("en-hotels", "es-hotels", "fr-insurance", "de-dvd", "pt-books", "it-mixed")
    for name in corpora:
        texts = pl.read_parquet(inputs.corpus(f"{name}-train"))["text"]
        rows = 500 * inputs.rows * len(texts) // int(texts.str.len_bytes().sum())
        archive = inputs.archive(rows, f"{name}-train")
        report(f"score, {name}", inputs.score(archive), archive)


def commands(inputs: Inputs) -> None:
    archive, work = inputs.archive(inputs.rows), inputs.work
    small = inputs.build("100.csv", pl.read_parquet(archive, n_rows=100).write_csv)
    lexicon, tokens, store = inputs.fitted(), work / "tokens", work / "store"
    report("--help", measure("--help", repeats=5))
    report("explain", measure("explain", "The bed was not very good.", repeats=5))
    report("score, 100 reviews", inputs.score(small, repeats=5))
    report("score, 100 reviews, fitted", inputs.score(small, "--lexicon", lexicon, repeats=5))
    report("lexicon diff", measure("lexicon", "diff", "general", lexicon))
    report("aspects, 100 reviews", measure("aspects", small, repeats=5))
    report("score", inputs.score(archive), archive)
    report("score, to a folder", measure("score", archive, "-o", f"{_emptied(work / 'parts')}/"))
    for suffix in ("csv", "duckdb", "sqlite"):
        report(f"score, to {suffix}", measure("score", archive, "-o", work / f"scores.{suffix}"))
    report("score --by sentence", inputs.score(archive, "--by", "sentence"), archive)
    report("score --by term", inputs.score(archive, "--by", "term"), archive)
    for name, options in {"found": [], "hotels": ["--aspects", "hotels"]}.items():
        cost = measure("aspects", archive, "-o", work / "mentions.parquet", *options)
        report(f"aspects, {name}", cost, archive)
    report("evaluate", measure("evaluate", archive), archive)
    report("tag", measure("tag", archive, "-o", tokens), archive)
    report("score, tagged folder", inputs.score(tokens), archive)
    for method in ("fit", "delta-score"):
        cost = measure("adapt", archive, "-o", work / "adapted.parquet", "--method", method)
        report(f"adapt --method {method}", cost, archive)
    cost = measure("lexicon", "candidates", archive, "-o", work / "candidates.csv")
    report("lexicon candidates", cost, archive)
    report(
        "run, a tenth",
        measure("run", inputs.archive(inputs.rows // 10), "--store", _emptied(store)),
    )
    for view in ("lexicon", "scores", "trends"):
        report(f"query, {view}", measure("query", f"from {view} limit 9", "--store", store))
    report("history", measure("history", "--store", store))


def python(inputs: Inputs) -> None:
    reviews = pl.read_parquet(inputs.archive(inputs.rows // 10))
    fitted = inputs.fitted()
    connection = duckdb.connect()
    connection.register("reviews", reviews)
    lexadapt.register_duckdb(connection)
    for case, call in {
        "score, one review": lambda row: lexadapt.score(reviews[row]),
        "score, one review, fitted": lambda row: lexadapt.score(reviews[row], fitted),
        "explain": lambda row: lexadapt.explain(reviews["text"][row]),
    }.items():
        median = statistics.median(_seconds(call, row) for row in range(200))
        print(f"{'Python: ' + case:<42}{median * 1000:>7.2f} ms", flush=True)
    expression = lexadapt.sentiment("text")
    for case, call in {
        "score": lambda _: lexadapt.score(reviews),
        "aspects": lambda _: lexadapt.aspects(reviews),
        "evaluate": lambda _: lexadapt.evaluate(reviews),
        "tag": lambda _: lexadapt.tag(reviews, inputs.work / "tokens"),
        "adapt": lambda _: lexadapt.adapt(reviews),
        "Polars expression": lambda _: reviews.with_columns(expression),
        "Polars expression, lazy": lambda _: reviews.lazy().with_columns(expression).collect(),
        "DuckDB function": lambda _: connection.sql("select sentiment(text) from reviews").pl(),
    }.items():
        seconds = min(_seconds(call, attempt) for attempt in range(2))
        rate = f"{len(reviews) / seconds:>10,.0f} reviews/s"
        print(f"{'Python: ' + case:<42}{seconds:>7.2f} s {'':>10} {rate}", flush=True)


def _emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    return folder


def _seconds(call: Callable[[int], object], argument: int) -> float:
    start = time.perf_counter()
    call(argument)
    return time.perf_counter() - start


def main(
    corpora: Path,
    make_archive: Path,
    work: Path,
    rows: int = 1_000_000,
    corpus: str = "en-hotels-archive",
    only: list[str] | None = None,
) -> None:
    """--only takes scoring, scaling, shapes, languages, commands or python, and can be repeated."""
    parts = {
        part.__name__: part for part in (scoring, scaling, shapes, languages, commands, python)
    }
    if unknown := set(only or ()) - parts.keys():
        raise typer.BadParameter(f"There is no part {min(unknown)!r}.")
    work.mkdir(parents=True, exist_ok=True)
    measure("explain", "A first run compiles the inner loops.")
    for name in only or parts:
        print(f"\n{name}, on {pl.thread_pool_size()} cores")
        parts[name](Inputs(corpora, make_archive, work, rows, corpus))


if __name__ == "__main__":
    typer.run(main)
