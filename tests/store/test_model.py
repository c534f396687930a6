"""Any order of dumps, edits, drops, forgets, rollbacks and kills ends as a plain model predicts."""

import shutil
import tempfile
from contextlib import suppress
from itertools import count
from pathlib import Path
from unittest.mock import patch

import polars as pl
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

import lexadapt
from lexadapt.store import journal
from tests.store.made_up import BASE, ask, reviews

pytestmark = pytest.mark.usefixtures("no_reports")

# The shops share their ids, and one of them rates out of 10.
SCALES = {"north": 1, "south": 2}
SHOPS = st.sampled_from(sorted(SCALES))


class Model(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.store, self.serials = self.folder / "store", count()
        self.shops = {shop: [] for shop in SCALES}  # What each shop's site shows today.
        self.dumps, self.dropped, self.forgotten = {}, set(), set()

    def expected(self):
        latest = {
            (shop, row["id"]): (row["text"], row["rating"])
            for name, (shop, rows) in self.dumps.items()
            if name not in self.dropped
            for row in rows
        }
        return {(*key, *value) for key, value in latest.items() if key not in self.forgotten}

    def check(self):
        rows = ask(self.store, "select source, id, text, rating, version from scores")
        assert sorted(row[:-1] for row in rows) == sorted(self.expected())
        assert len({row[-1] for row in rows}) <= 1

    def export(self, shop, count_new, count_old=0, edits=()):
        site = self.shops[shop]
        for place in {edit % len(site) for edit in edits}:
            site[place] = site[place] | {
                "text": f"{site[place]['text']} Edit {next(self.serials)}."
            }
        rows = [site[edit % len(site)] for edit in edits] + site[len(site) - count_old :]
        for row in reviews(count_new, 100 * next(self.serials)).to_dicts():
            site.append(row | {"id": str(len(site) + 1)})
            rows.append(site[-1])
        name = f"{shop}-{next(self.serials)}.csv"
        frame = pl.DataFrame(rows).with_columns(
            pl.col("rating") * SCALES[shop], export=pl.lit(name)
        )
        frame.write_csv(self.folder / name)
        self.dumps[name] = shop, rows

    def attempt(self, verb, kill_at):
        """A kill leaves the folder as it is just then, so go on from a copy taken then."""
        steps, note_files, left = count(), journal.note_files, self.folder / ".left"

        def note_and_copy(root, names):
            note_files(root, names)
            if next(steps) == kill_at:
                with suppress(shutil.Error):  # Other threads are at work.
                    shutil.copytree(root, left)
                raise KeyboardInterrupt

        with patch.object(journal, "note_files", note_and_copy), suppress(KeyboardInterrupt):
            verb()
        if left.exists():
            shutil.rmtree(self.store)
            left.rename(self.store)
            verb()
        self.check()

    @initialize()
    def start(self):
        for shop in SCALES:
            self.export(shop, 16)
        # The method makes no difference to the model, and this one is quicker than the fit.
        summary = lexadapt.run(self.folder, self.store, base=BASE, method="shift")
        assert summary["status"] == "published"

    @rule(
        shop=SHOPS,
        count_new=st.integers(1, 5),
        count_old=st.integers(0, 16),
        edits=st.lists(st.integers(0, 40), max_size=3),
        kill_at=st.integers(0, 20),
    )
    def night(self, shop, count_new, count_old, edits, kill_at):
        self.export(shop, count_new, count_old, edits)
        self.attempt(lambda: lexadapt.run(self.folder, self.store), kill_at)

    @rule(place=st.integers(0, 20), kill_at=st.integers(0, 12))
    def drop_or_take_back(self, place, kill_at):
        name = list(self.dumps)[place % len(self.dumps)]
        undo = name in self.dropped
        self.dropped ^= {name}
        self.attempt(lambda: lexadapt.drop(name, self.store, undo=undo), kill_at)

    @precondition(lambda self: self.expected())
    @rule(place=st.integers(0, 40), kill_at=st.integers(0, 12))
    def forget(self, place, kill_at):
        shop, review, *_ = sorted(self.expected())[place % len(self.expected())]
        self.forgotten.add((shop, review))
        self.attempt(lambda: lexadapt.forget(review, self.store, source=shop), kill_at)

    @precondition(lambda self: (self.store / "lexicon.parquet").exists())
    @rule(kill_at=st.integers(0, 6))
    def rollback(self, kill_at):
        ((first,),) = ask(self.store, "select min(version) from versions where is_published")
        self.attempt(lambda: lexadapt.rollback(self.store, first), kill_at)

    def teardown(self):
        shutil.rmtree(self.folder)


TestModel = Model.TestCase
TestModel.settings = settings(max_examples=3, stateful_step_count=6)
