"""How fast other tools score reviews, with a process on every core.

Only their scoring is timed: no start-up, fitting, reading or writing.
"""

import multiprocessing
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from threading import Barrier
from typing import Any

import polars as pl
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

Score = Callable[[list[str]], Any]


def vader(_train: pl.DataFrame) -> Score:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    analyser = SentimentIntensityAnalyzer()
    return lambda texts: [analyser.polarity_scores(text)["compound"] for text in texts]


def textblob(_train: pl.DataFrame) -> Score:
    from textblob import TextBlob

    return lambda texts: [TextBlob(text).sentiment.polarity for text in texts]


def unigram_tfidf(train: pl.DataFrame) -> Score:
    return TfidfVectorizer().fit(train["text"].to_list()).transform


def bigram_svm(train: pl.DataFrame, min_df: int = 2) -> Score:
    vectoriser = TfidfVectorizer(ngram_range=(1, 2), min_df=min_df, sublinear_tf=True)
    pipeline = make_pipeline(vectoriser, LinearSVC(random_state=0))
    return pipeline.fit(train["text"].to_list(), train["label"].to_list()).predict


def fasttext(train: pl.DataFrame) -> Score:
    """Bigrams in 10 dimensions. Its lower-casing and splitting count as scoring."""
    import fasttext

    words = pl.col("text").str.to_lowercase().str.replace_all(r"([^\w\s'])", " $1 ")
    line = words.str.replace_all(r"\s+", " ")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "train.txt"
        lines = train.drop_nulls("label").select(pl.format("__label__{} {}", "label", line))
        path.write_text("\n".join(lines.to_series()), encoding="utf-8")
        # With fewer threads, training stops with "Encountered NaN".
        model = fasttext.train_supervised(str(path), dim=10, wordNgrams=2, thread=10, verbose=0)
    return lambda texts: model.predict(pl.DataFrame({"text": texts}).select(line)["text"].to_list())


def reviews_per_second(
    peer: Callable[[pl.DataFrame], Score], train: pl.DataFrame, texts: pl.Series
) -> float:
    cores = pl.thread_pool_size()
    context = multiprocessing.get_context("spawn")
    with context.Manager() as manager, ProcessPoolExecutor(cores, context) as pool:
        ready = manager.Barrier(cores)
        shares = [texts.gather_every(cores, core).to_list() for core in range(cores)]
        runs = [pool.submit(_rate, peer, train, share, ready) for share in shares]
        return sum(run.result() for run in runs)


def _rate(
    peer: Callable[[pl.DataFrame], Score], train: pl.DataFrame, texts: list[str], ready: Barrier
) -> float:
    score = peer(train)
    score(texts[:10])
    ready.wait()
    start = time.perf_counter()
    score(texts)
    return len(texts) / (time.perf_counter() - start)
