"""Places in reviews, turned into quotations."""

from collections.abc import Sequence

import polars as pl

from lexadapt.runtime import database
from lexadapt.runtime.database import Connection

EXAMPLES = pl.List(pl.Struct({"review": pl.UInt64, "id": pl.String, "quote": pl.String}))
_MOST = 3


def with_examples(connection: Connection, tables: Sequence[pl.DataFrame]) -> list[pl.DataFrame]:
    """Each table with `examples` for its `places`, from one pass over the texts."""
    places = pl.concat(table["places"].explode().drop_nulls() for table in tables).struct.unnest()
    rows = database.run("report/quotes", connection, places=places).rows() if len(places) else []
    quotes = {
        (review, start): {"review": review, "id": id, "quote": quote}
        for review, start, id, quote in rows
    }

    def examples(table: pl.DataFrame) -> pl.Series:
        lists = table["places"].to_list()
        found = ([quotes[each["review"], each["start"]] for each in own or ()] for own in lists)
        distinct = ({each["quote"]: each for each in own}.values() for own in found)
        return pl.Series("examples", [[*own][:_MOST] for own in distinct], EXAMPLES)

    return [table.with_columns(examples(table)).drop("places") for table in tables]
