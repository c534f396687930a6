"""Against a real S3-compatible server on loopback."""

import gzip
import os
import pickle

import polars as pl
import pytest
from moto.server import ThreadedMotoServer

from lexadapt.io import ReadOptions, find_files, read_shards
from lexadapt.io.writing import refuse_overwriting, write_frames
from lexadapt.runtime.errors import InputError

FRAME = pl.DataFrame({"text": ["Fine", "Bad"], "rating": [5, 1]})


@pytest.fixture(scope="module", autouse=True)
def bucket():
    server = ThreadedMotoServer("127.0.0.1", port=0, verbose=False)
    server.start()
    endpoint = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    settings = {
        "AWS_ENDPOINT_URL": endpoint,
        "AWS_ACCESS_KEY_ID": "dummy",
        "AWS_SECRET_ACCESS_KEY": "dummy",
        "AWS_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    }
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            patch.delenv(name)
        for name, value in settings.items():
            patch.setenv(name, value)
        from pyarrow.fs import S3FileSystem

        store = S3FileSystem(
            endpoint_override=endpoint, region="us-east-1", allow_bucket_creation=True
        )
        store.create_dir("shop")
        for name in ["a.parquet", "b.csv", "deep/c.jsonl"]:
            write_frames([FRAME], f"s3://shop/dumps/{name}")
        with store.open_output_stream("shop/dumps/d.csv.gz", compression=None) as stream:
            stream.write(gzip.compress(FRAME.write_csv().encode()))
        yield
    server.stop()


def test_a_prefix_reads_as_a_folder():
    shards = read_shards("s3://shop/dumps/", ReadOptions(labels=True))
    reviews = pl.concat(pickle.loads(pickle.dumps(shard)).load() for shard in shards)
    assert reviews.select("text", "rating").rows() == FRAME.rows() * 4


def test_globs():
    assert [file.name for file in find_files(["s3://shop/dumps/*.csv"])] == [
        "s3://shop/dumps/b.csv"
    ]
    assert [file.name for file in find_files(["s3://shop/**/*.jsonl"])] == [
        "s3://shop/dumps/deep/c.jsonl"
    ]


@pytest.mark.parametrize(
    "url", ["s3://shop/no.csv", "s3://shop/*.csv", "s3://nobody/a.csv", "s3://", "s3://shop//a"]
)
def test_missing_objects(url):
    with pytest.raises(InputError):
        find_files([url])


def test_a_failed_write_leaves_the_old_object(read):
    def frames():
        yield FRAME.head(1)
        raise InputError("broken")

    with pytest.raises(InputError, match="broken"):
        write_frames(frames(), "s3://shop/dumps/b.csv")
    assert read("s3://shop/dumps/b.csv").height == 2


def test_bad_targets_are_refused():
    with pytest.raises(InputError, match="also an input"):
        refuse_overwriting(["s3://shop/dumps"], "s3://shop/dumps/b.csv")
    with pytest.raises(InputError, match="no such bucket"):
        write_frames([FRAME], "s3://nobody/a.csv")
