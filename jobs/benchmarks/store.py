"""What a store costs, and how its gate treats sound and broken dumps.

    python -m jobs.benchmarks.store --archive DIR --extra DIR --nights FILE --gate FILE

`--extra` holds about 1% as many other reviews as `--archive`. `--nights` and `--gate` take a
Parquet file with `id`, `date`, `rating` and `text`, such as a hotel archive.
Each part can be run alone.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

import lexadapt
from jobs.benchmarks.measuring import measure

_NIGHTS, _NIGHT_SIZE = 100, 35
_HISTORY, _DUMP_SIZES, _DUMPS_OF_A_SIZE = 5_000, (35, 100, 450), 10
_RATING = pl.col("rating")
_BREAKAGES = {
    "sound": _RATING,
    "all 5": pl.lit(5).alias("rating"),
    "all 1": pl.lit(1).alias("rating"),
    "shuffled": _RATING.shuffle(1),
    "off by a row": _RATING.shift(1),
    "inverted": (6 - _RATING).alias("rating"),
    "placeholder": pl.lit("[removed]").alias("text"),
}


def growth(archive: Path, extra: Path, store: Path) -> pl.DataFrame:
    costs = {
        "first run": measure("run", archive, "--store", store),
        "1% more": measure("run", archive, extra, "--store", store),
        "nothing new": measure("run", archive, extra, "--store", store),
    }
    rows = [{"run": name, **cost._asdict()} for name, cost in costs.items()]
    return pl.DataFrame(rows).with_columns(share=pl.col("seconds") / pl.col("seconds").first())


def small_nights(reviews: pl.DataFrame, work: Path) -> pl.DataFrame:
    """The tenth and the last night are whole processes, and the others run in this one."""
    dumps, store, rows, statuses = work / "nights", work / "nightly", [], []
    dumps.mkdir()
    latest = reviews.tail(_NIGHTS * _NIGHT_SIZE)
    for night, frame in enumerate(latest.iter_slices(_NIGHT_SIZE), 1):
        frame.write_csv(dumps / f"night-{night}.csv")
        if night not in (10, _NIGHTS):
            statuses.append(lexadapt.run(dumps, store)["status"])
            continue
        cost = measure("run", dumps, "--store", store)
        size = sum(path.stat().st_size for path in store.rglob("*") if path.is_file())
        rows.append({"night": night, **cost._asdict(), "store_megabytes": size / 1e6})
    print(dict(pl.Series(statuses).value_counts().rows()))
    return pl.DataFrame(rows)


def gate(reviews: pl.DataFrame, work: Path) -> pl.DataFrame:
    """The share of dumps of each kind and size that are held back. No review is in two."""
    dumps, store = work / "gated", work / "gate"
    dumps.mkdir()
    lexadapt.run(reviews.head(_HISTORY), store)
    is_for_outage = (_RATING == 1) & (pl.int_range(pl.len()) % 2 == 0)
    rest, rows = reviews[_HISTORY:], []
    outages, rest = rest.filter(is_for_outage), rest.remove(is_for_outage)
    for size in _DUMP_SIZES:
        for number in range(_DUMPS_OF_A_SIZE):
            frames = {"outage": outages.head(size)} if number < 3 else {}
            outages = outages[size:] if frames else outages
            for kind, breakage in _BREAKAGES.items():
                frames[kind], rest = rest.head(size).with_columns(breakage), rest[size:]
            for kind, frame in frames.items():
                frame.write_parquet(path := dumps / f"{kind}-{size}-{number}.parquet")
                rows.append({"kind": kind, "size": size, "name": str(path)})
    lexadapt.run(dumps, store)
    held = lexadapt.query("select name, status = 'held' as is_held from dumps", store)
    results = pl.DataFrame(rows).join(held, on="name", maintain_order="left")
    return results.pivot("size", index="kind", values="is_held", aggregate_function="mean")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("archive", "extra", "nights", "gate"):
        parser.add_argument(f"--{name}", type=Path)
    parser.add_argument("--work", type=Path, help="Where to put the stores meanwhile.")
    args = parser.parse_args()
    if bool(args.archive) != bool(args.extra) or not (args.archive or args.nights or args.gate):
        parser.error("Give --archive with --extra, or --nights, or --gate.")
    with TemporaryDirectory(dir=args.work) as work, pl.Config(tbl_rows=-1, float_precision=3):
        if args.archive:
            print(growth(args.archive, args.extra, Path(work, "archive")))
        for measured, file in ((small_nights, args.nights), (gate, args.gate)):
            if file:
                # A label would overrule the ratings.
                reviews = pl.read_parquet(file).drop("label", strict=False).drop_nulls("date")
                print(measured(reviews.sort("date"), Path(work)))


if __name__ == "__main__":
    main()
