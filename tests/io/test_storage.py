"""Against a real S3-compatible server on loopback."""

import gzip
import os
import pickle
import threading
from pathlib import Path

import boto3
import polars as pl
import pytest
from moto.server import create_backend_app
from werkzeug.serving import make_server

import lexadapt
from lexadapt.io import ReadOptions, find_files, read_shards, write_bytes
from lexadapt.io.output.tables import refuse_overwriting
from lexadapt.io.output.writing import write_frames
from lexadapt.runtime.errors import InputError, LexadaptError

FRAME = pl.DataFrame({"text": ["Fine", "Bad"], "rating": [5, 1]})


@pytest.fixture(scope="module", autouse=True)
def bucket():
    moto = create_backend_app("s3")

    def serve(environ, respond):
        """As for a user with rights on objects only, and with one object that cannot be served."""
        method, path = environ["REQUEST_METHOD"], environ["PATH_INFO"].strip("/")
        if method == "HEAD" and "/" not in path:
            respond("403 Forbidden", [("Content-Length", "0")])
        elif method == "GET" and "busy" in path:
            respond("503 Service Unavailable", [("Content-Length", "0")])
        else:
            return moto(environ, respond)
        return []

    server = make_server("127.0.0.1", 0, serve, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    endpoint = f"http://127.0.0.1:{server.server_port}"
    settings = {
        "AWS_ENDPOINT_URL": endpoint,
        "AWS_ACCESS_KEY_ID": "dummy",
        "AWS_SECRET_ACCESS_KEY": "dummy",
        "AWS_MAX_ATTEMPTS": "1",
        "AWS_RETRY_MODE": "standard",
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
        boto3.client("s3", endpoint_url=endpoint).create_bucket(Bucket="shop")
        for name in ["a.parquet", "b.csv", "deep/c.jsonl"]:
            write_frames([FRAME], f"s3://shop/dumps/{name}")
        write_bytes("s3://shop/dumps/d.csv.gz", gzip.compress(FRAME.write_csv().encode()))
        yield
    server.shutdown()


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


def names(url):
    return [file.name.removeprefix("s3://shop/") for file in find_files([url])]


def test_a_glob_may_match_a_folder_and_a_key_may_hold_a_bracket():
    write_frames([FRAME], "s3://shop/[old]/a[1].csv")
    assert names("s3://shop/dumps/dee?") == names("s3://shop/d*/deep/") == ["dumps/deep/c.jsonl"]
    assert names("s3://shop/[old]/a[1].csv") == names("s3://shop/[old]") == ["[old]/a[1].csv"]
    assert "dumps/b.csv" in names("s3://shop")


def test_a_busy_server_is_no_damaged_file(read):
    write_frames([FRAME], "s3://shop/busy/a.csv")
    with pytest.raises(LexadaptError, match="Try again") as caught:
        read("s3://shop/busy/a.csv")
    assert not isinstance(caught.value, InputError)


@pytest.mark.parametrize("kind", [str, Path])
def test_a_lexicon_is_written_and_read_back(tmp_path, monkeypatch, kind):
    monkeypatch.chdir(tmp_path)
    lexicon = lexadapt.Lexicon(pl.DataFrame({"term": ["fine"], "pos": "any", "polarity": 2.0}))
    lexicon.write(kind("s3://shop/lexicons/a.parquet"))
    assert lexadapt.load_lexicon("s3://shop/lexicons/a.parquet").table.equals(lexicon.table)
    lexadapt.export_lexicon(lexicon, "s3://shop/lexicons/a.txt", format="afinn")
    assert lexadapt.import_lexicon("s3://shop/lexicons/a.txt", lang="en").table.height == 1
    assert not list(tmp_path.iterdir())
