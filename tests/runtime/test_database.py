import polars as pl
import pytest

from lexadapt import LexadaptError
from lexadapt.runtime import database


def test_a_failing_step_is_named():
    with pytest.raises(LexadaptError, match=r"sql/adapt/review_keys\.sql failed"):
        database.run("adapt/review_keys", texts=pl.DataFrame({"other": [1]}))


def test_tables_do_not_outlive_their_step():
    connection = database.connect()
    database.run("adapt/review_keys", connection, texts=pl.DataFrame({"text": ["a"]}), unused=1)
    with pytest.raises(LexadaptError, match="texts"):
        database.run("adapt/review_keys", connection)


def test_no_extension_is_downloaded():
    setting = "select current_setting('autoinstall_known_extensions')"
    assert database.connect().sql(setting).fetchall() == [(False,)]
