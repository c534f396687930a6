import polars as pl

import lexadapt
from lexadapt.store.deriving import derive
from lexadapt.store.locking import writing
from lexadapt.text.tagging.texts import Tagging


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
