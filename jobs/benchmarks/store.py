"""What a store costs: a first run, one with 1% more, one with nothing new, and a monthly replay.

    python -m jobs.benchmarks.store --archive DIR --extra DIR --dated FILE --work DIR

`--extra` holds about 1% as many other reviews as `--archive`. `--dated` is a Parquet file with a
`date` column, which is fed to a second store month by month.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

import lexadapt
from jobs.benchmarks.measuring import measure


def growth(archive: Path, extra: Path, store: Path) -> pl.DataFrame:
    costs = {
        "first run": measure("run", archive, "--store", store),
        "1% more": measure("run", archive, extra, "--store", store),
        "nothing new": measure("run", archive, extra, "--store", store),
    }
    rows = [{"run": name, **cost._asdict()} for name, cost in costs.items()]
    return pl.DataFrame(rows).with_columns(share=pl.col("seconds") / pl.col("seconds").first())


def replay(dated: Path, work: Path) -> pl.DataFrame:
    """The run of each year's last month, in a store that is fed month by month."""
    dumps, rows = work / "dumps", []
    dumps.mkdir()
    reviews = pl.read_parquet(dated).drop_nulls("date").sort("date")
    months = reviews.group_by(pl.col("date").dt.strftime("%Y-%m"), maintain_order=True)
    for (month,), frame in months:
        frame.write_parquet(dumps / f"{month}.parquet")
        summary = lexadapt.run(dumps, work / "monthly")
        rows.append({"month": month, "new": len(frame)} | summary)
    replayed = pl.DataFrame(rows, infer_schema_length=None)
    once = lexadapt.run(dated, work / "once")
    print(f"One run over all {once['count_reviews']:,} reviews: {once['seconds']} s")
    print(dict(replayed["status"].value_counts().rows()))
    last_of_year = pl.col("month").str.head(4).is_last_distinct()
    return replayed.filter(last_of_year).select(
        "month", "new", "count_reviews", "count_tagged", "seconds", "accuracy"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("archive", "extra", "dated"):
        parser.add_argument(f"--{name}", type=Path)
    parser.add_argument("--work", type=Path, help="Where to put the stores meanwhile.")
    args = parser.parse_args()
    if bool(args.archive) != bool(args.extra) or not (args.archive or args.dated):
        parser.error("Give --archive with --extra, or --dated, or all three.")
    with TemporaryDirectory(dir=args.work) as work, pl.Config(tbl_rows=-1, float_precision=3):
        if args.archive:
            print(growth(args.archive, args.extra, Path(work, "archive")))
        if args.dated:
            print(replay(args.dated, Path(work)))


if __name__ == "__main__":
    main()
