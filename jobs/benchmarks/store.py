"""What a store costs as it grows, and how its gate treats sound and broken dumps.

    python -m jobs.benchmarks.store --archive DIR --size 500000 --size 5000000 --against CHECKOUT
    python -m jobs.benchmarks.store --nights FILE --gate FILE

`--archive` holds Parquet files with `id`, `rating` and `text`, and 10,000 reviews more than the
largest size. `--against` also measures another checkout at the first size, and `--cluster` a local
cluster. `--nights` and `--gate` take a Parquet file with `id`, `date`, `rating` and `text`.
"""

import math
import os
import resource
import shutil
from collections.abc import Iterator, Sequence
from datetime import date
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import polars as pl
import typer

import lexadapt
from jobs.benchmarks.measuring import measure
from lexadapt.store.views import VIEWS

_DUMP_ROWS, _NIGHT_ROWS, _EDITS, _ITEMS = 100_000, 5_000, 10, 2_000
_TRIES = 3
_FIRST_DAY, _DAYS = date(2023, 1, 1), 3 * 365
_NIGHTS, _NIGHT_SIZE = 100, 35
_HISTORY, _DUMP_SIZES, _DUMPS_OF_A_SIZE = 5_000, (35, 100, 450), 10
_TABLES: dict[str, Any] = {
    "tbl_rows": -1,
    "tbl_cols": -1,
    "fmt_str_lengths": 50,
    "float_precision": 2,
}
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


def write_dumps(archive: Path, size: int, work: Path) -> None:
    """Random dates and items. So has the first night, and the second is of the next day."""
    number = pl.int_range(pl.len()).hash
    reviews = pl.scan_parquet(archive / "*.parquet").select("id", "rating", "text")
    spans = {f"dumps/part-{n}": (n, min(_DUMP_ROWS, size - n)) for n in range(0, size, _DUMP_ROWS)}
    spans |= {f"night-{n}": (size + n * _NIGHT_ROWS, _NIGHT_ROWS) for n in range(2)}
    (work / "dumps").mkdir()
    for name, (first, count) in spans.items():
        days = pl.lit(_DAYS) if name == "night-1" else number(first) % _DAYS
        dump = (
            reviews.slice(first, count)
            .collect()
            .with_columns(
                date=pl.lit(_FIRST_DAY) + pl.duration(days=days),
                item=pl.format("Hotel {}", number(first + 1) % _ITEMS),
            )
        )
        dump.write_parquet(work / f"{name}.parquet", row_group_size=20_000)
    edits = pl.scan_parquet(work / "dumps" / "*.parquet").gather_every(size // _EDITS, offset=1)
    edits.with_columns(pl.col("text") + " Refunded.").sink_parquet(work / "edits.parquet")


def costs(work: Path, checkout: Path | None, with_cluster: bool) -> Iterator[dict[str, Any]]:
    """Of `score`, a first run, two nights, each view, `forget` and edits, as whole processes."""
    dumps, store = work / "dumps", work / "store"
    nights = sorted(work.glob("night-*.parquet"))
    prefix = ["env", "-C", str(checkout), f"PYTHONPATH={checkout}"] if checkout else []
    first_id = pl.read_parquet(dumps / "part-0.parquet", n_rows=1)["id"][0]

    def cost(name: str, *arguments: object) -> dict[str, Any]:
        before = _cpu_seconds()
        try:
            measured = measure(*arguments, prefix=prefix)._asdict()
        except SystemExit as failure:  # The other figures may have taken an hour.
            typer.echo(failure, err=True)
            measured = {"seconds": math.inf, "mebibytes": math.inf}
        return {"what": name, **measured, "cpu_seconds": _cpu_seconds() - before}

    def night(name: str, *new: Path) -> dict[str, Any]:
        """The quickest of a few, each on the same store. Its files never change, so links do."""
        tries, before = [], store.rename(work / "before")
        for _ in range(_TRIES):
            shutil.rmtree(store, ignore_errors=True)
            shutil.copytree(before, store, copy_function=os.link)
            tries.append(cost(name, "run", dumps, *new, "--store", store))
        shutil.rmtree(before)
        return min(tries, key=itemgetter("seconds"))

    measure("run", nights[0], "--store", store, prefix=prefix)  # It compiles the kernels.
    shutil.rmtree(store)
    yield cost("score", "score", dumps, "-o", work / "scores.parquet")
    first_run = cost("first run", "run", dumps, "--store", store)
    yield first_run | {"times_dumps": _bytes(store) / _bytes(dumps)}
    yield night("night, any dates", nights[0])
    yield night("night, one day", *nights)
    yield cost("nothing new", "run", dumps, *nights, "--store", store)
    for view in () if checkout else VIEWS:
        every_cell = f"select count(*), max(hash(columns(*))) from {view}"
        yield cost(f"view {view}", "query", every_cell, "--store", store)
    yield cost("forget", "forget", first_id, "--store", store)
    yield cost(f"{_EDITS} scattered edits", "run", work / "edits.parquet", "--store", store)
    shutil.rmtree(store)
    if with_cluster:
        from distributed import LocalCluster

        with LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster:
            address = cluster.scheduler_address
            own = cost(
                "first run, less workers", "run", dumps, "--store", store, "--cluster", address
            )
        yield own | {"serial_share": own["cpu_seconds"] / first_run["cpu_seconds"]}


def growth(
    archive: Path, sizes: Sequence[int], against: Path | None, with_cluster: bool, folder: Path
) -> pl.DataFrame:
    rows = []
    for size in sizes:
        with TemporaryDirectory(dir=folder) as work:
            write_dumps(archive, size, Path(work))
            for checkout in [against, None] if against and size == sizes[0] else [None]:
                for row in costs(
                    Path(work), checkout, with_cluster and size == sizes[0] and not checkout
                ):
                    rows.append({"reviews": size, "tree": "other" if checkout else "this", **row})
                    typer.echo(rows[-1], err=True)
    return pl.DataFrame(rows, infer_schema_length=None)


def against_targets(costs: pl.DataFrame) -> pl.DataFrame:
    """Each target with what was measured for it. Times are wall times."""

    def worst(size: int, what: str, column: str = "seconds", tree: str = "this") -> float:
        own = costs.filter(pl.col("what").str.contains(f"^{what}$"), reviews=size, tree=tree)
        return own.select(pl.col(column).max()).item() or math.nan

    sizes = costs["reviews"].unique().sort().to_list()
    small, large, rows = sizes[0], sizes[-1], []
    for night in ("night, any dates", "night, one day"):
        rise = worst(large, night) / worst(small, night)
        gain = worst(small, night) / worst(small, night, tree="other")
        rows += [(large, f"{night} / at {small:,}", rise, 1.5)]
        rows += [(small, f"{night} / other tree", gain, 0.5)]
    for size in sizes:
        rows += [
            (size, "first run / score", worst(size, "first run") / worst(size, "score"), 7),
            (size, "first run, MiB", worst(size, "first run", "mebibytes"), 2048),
            (size, "store / dumps", worst(size, "first run", "times_dumps"), 3),
            (size, "forget / night", worst(size, "forget") / worst(size, "night, any dates"), 2),
            (size, "largest view, MiB", worst(size, "view .*", "mebibytes"), 1024),
        ]
    schema = {"reviews": int, "what": str, "measured": float, "at_most": float}
    targets = pl.DataFrame(rows, schema, orient="row").drop_nans("measured")
    return targets.with_columns(is_met=pl.col("measured") <= pl.col("at_most"))


def _cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _bytes(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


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
        rows.append({"night": night, **cost._asdict(), "store_megabytes": _bytes(store) / 1e6})
    print(dict(pl.Series(statuses).value_counts().rows()))
    return pl.DataFrame(rows)


def held_back(reviews: pl.DataFrame, work: Path) -> pl.DataFrame:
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


def main(
    archive: Path | None = None,
    size: list[int] | None = None,
    against: Path | None = None,
    cluster: Annotated[bool, typer.Option(help="Also measure what stays serial.")] = False,
    nights: Path | None = None,
    gate: Path | None = None,
    work: Annotated[Path | None, typer.Option(help="Where to put the stores meanwhile.")] = None,
) -> None:
    if not (archive or nights or gate):
        raise typer.BadParameter("Give --archive, --nights or --gate.")
    with TemporaryDirectory(dir=work) as name, pl.Config(**_TABLES):
        folder = Path(name).absolute()
        if archive:
            sizes = sorted(size or [500_000])
            table = growth(archive, sizes, against and against.absolute(), cluster, folder)
            print(table, against_targets(table), sep="\n")
        for measured, file in ((small_nights, nights), (held_back, gate)):
            if file:
                # A label would overrule the ratings.
                reviews = pl.read_parquet(file).drop("label", strict=False).drop_nulls("date")
                print(measured(reviews.sort("date"), folder))


if __name__ == "__main__":
    typer.run(main)
