import pytest

import lexadapt
from lexadapt.runtime.resources import DATA


@pytest.fixture(scope="session")
def sample_store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    lexadapt.run(DATA / "sample" / "reviews.csv", folder)
    return folder
