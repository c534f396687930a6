import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from lexadapt.runtime.growing import GrowingTable
from lexadapt.runtime.memo import DenseMap, IntMap, made_once


@pytest.mark.parametrize(("memo", "lowest"), [(IntMap, -20_000), (DenseMap, 0)])
def test_threads_work_each_key_out_once(memo, lowest):
    table, worked_out = memo(), []

    def look_up(seed):
        keys = np.random.default_rng(seed).integers(lowest, 300 * (seed + 1), 5_000)

        def work_out(new):
            worked_out.extend(keys[new].tolist())
            return (keys[new] ** 2).tolist()

        return np.array_equal(table.get(keys, work_out), keys**2)

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(look_up, range(60)))
    assert len(worked_out) == len(set(worked_out))


@pytest.mark.parametrize("dtype", [int, object])
def test_rows_follow_a_growing_list(dtype):
    items = []
    described = GrowingTable(items, lambda new: np.array([len(item) for item in new], dtype))
    for length in range(20):
        assert described.rows().tolist() == list(range(length))
        items.append("x" * length)


def test_threads_wait_for_what_one_of_them_is_making():
    made = []

    @made_once(2)
    def make(name):
        time.sleep(0.01)
        made.append(name)
        return [name]

    with ThreadPoolExecutor(4) as threads:
        things = list(threads.map(make, "abab"))
    assert sorted(made) == ["a", "b"]
    assert things[0] is things[2]
