import polars as pl
from polars.testing import assert_frame_equal

import lexadapt
from lexadapt.store.deriving import derive
from lexadapt.store.folder import Store
from lexadapt.store.locking import writing
from lexadapt.store.publish.summaries import total_summary
from lexadapt.text.tagging.texts import Tagging
from tests.store.made_up import BASE, edited, reviews


def test_a_step_runs_again_only_for_other_inputs_or_other_reviews(tmp_path, no_lexicons):
    reviews = pl.DataFrame({"id": ["a", "b"], "text": ["Fine.", "Not so fine."], "app": [1, 2]})
    lexadapt.run(reviews, tmp_path, watch="app")
    calls = []

    def work(shard):
        calls.append([len(chunk.rows) for chunk in shard.tokens(Tagging(language="en"))])
        return {"apps": shard.kept("app").to_frame()}

    def apps(made_from):
        with writing(tmp_path) as store:
            derive(store, "apps", made_from, work)
            store.commit()
            return store.scan_shards("apps").collect()["app"].to_list()

    assert apps("one") == apps("one") == apps("two") == ["1", "2"]
    lexadapt.forget("a", tmp_path)
    assert apps("two") == ["2"]
    assert calls == [[2], [2], [1]]


def test_the_total_follows_the_shards_that_come_and_go(tmp_path, no_lexicons, monkeypatch):
    monkeypatch.setattr("lexadapt.store.shards.SHARD_BYTES", 2)
    monkeypatch.setattr("lexadapt.store.shards._MAX_SMALL_SHARDS", 99)
    whole = reviews(4)
    for frame in (whole[:3], whole[3:], edited(whole[0]).with_columns(rating=4)):
        lexadapt.run(frame, tmp_path / "nightly", base=BASE, source="shop", id="id")
    lexadapt.forget("r1", tmp_path / "nightly")
    lexadapt.run(lexadapt.query("from reviews", tmp_path / "nightly"), tmp_path / "once", base=BASE)
    totals = (total_summary(Store(tmp_path / name)) for name in ("nightly", "once"))
    for nightly, once in zip(*totals, strict=True):
        assert_frame_equal(nightly, once, check_row_order=False)
