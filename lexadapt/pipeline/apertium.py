"""Machine translation of reviews and of single words, through Apertium."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl

from lexadapt.languages.cleaning import clean
from lexadapt.pipeline.apertium_programs import PACKAGES, Stage, mode_file, pair_stages, run_stage
from lexadapt.runtime.errors import InputError
from lexadapt.text.tagging.texts import Tagging, tag_texts
from lexadapt.text.tagging.tokens import Tokens

_COUNTERPARTS = dict(PACKAGES.keys())
_BATCH_BYTES = 200_000
# One pool for all shards, so that there is at most one Apertium program at work for each core.
_POOL = ThreadPoolExecutor(pl.thread_pool_size())

# Apertium's stream format: NUL ends a text, and whatever is in [ ] passes through untouched.
_RESERVED = re.compile(r"[\[\]^$@/<>\\{}]")
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ufffe\uffff]")
_UNTRANSLATED = re.compile(r"(https?://\S+|\S{60,}|[~*#+]+|\n)")
_STOP = " .[]"  # Keeps a transfer rule from reordering words across the end of a line.
# The tagger's time grows with the square of a sentence's length, so endless ones get stops too.
_ENDLESS = re.compile(r"[^.!?]{2000}\S*")
_MARKUP = re.compile(r"\\(.)| ?\.\[\]|[\[\]]", re.DOTALL)
_WORD_CLASSES = {"adj": "adj", "adv": "adv", "preadv": "adv", "n": "noun", "vblex": "verb"}


def translate(texts: pl.Series, source: str, target: str) -> pl.Series:
    """`texts` in the `target` language, row for row. A null stays null."""
    stages = pair_stages(source, target)
    batch = texts.str.len_bytes().fill_null(0).cast(pl.Int64).cum_sum() // _BATCH_BYTES
    batches = texts.to_frame("text").with_columns(batch=batch).partition_by("batch")
    done = _POOL.map(partial(_translate_batch, stages), (each["text"] for each in batches))
    return pl.Series(texts.name, [text for each in done for text in each], pl.String)


def tag_translated(texts: pl.Series, tagging: Tagging) -> Iterator[Tokens]:
    """Like `tag_texts`, with each review put into `tagging.language` or else its counterpart.

    A review in a language that has no pair stays as it is.
    """
    original = Tagging(language=tagging.original, is_forced=bool(tagging.original))
    parts = defaultdict(list)
    for tokens in tag_texts(texts, original):
        parts[tokens.language].append(tokens.rows)
    for source, own_rows in parts.items():
        rows, target = np.concatenate(own_rows), tagging.language or _COUNTERPARTS.get(source)
        own = texts.gather(rows)
        if (
            target
            and target != source
            and ((source, target) in PACKAGES or mode_file(source, target))
        ):
            own = translate(own, source, target)
        else:
            target = source
        for tokens in tag_texts(own, Tagging(tagging.tagger, target, is_forced=True)):
            yield replace(tokens, rows=rows[tokens.rows])


def look_up(words: Sequence[str], source: str, target: str) -> list[tuple[str, str, str]]:
    """Word, word class and translation, for each of `words` that is a lemma in the dictionary."""
    stages = pair_stages(source, target)
    bilingual = [stage for stage in stages if stage[0] == "lt-proc" and "-b" in stage]
    if not bilingual:
        raise InputError(
            f"Apertium's {source}-{target} pair has no dictionary to look words up in."
        )
    plain = [word for word in words if re.fullmatch(r"[^\W\d_]+([ -][^\W\d_]+)*", word)]
    readings = [
        (word, _WORD_CLASSES.get(tag, "any"), reading)
        for word, analysis in zip(
            plain, run_stage(stages[0], [f"{w} " for w in plain]), strict=True
        )
        for reading, lemma, tag in re.findall(r"/(([^/<$]+)<(\w+)>(?:<\w+>)*)(?=[/$])", analysis)
        if lemma == word
    ]
    answers = run_stage(bilingual[0], [f"^{reading}$" for _, _, reading in readings])
    return [
        (word, word_class, translation.replace("#", ""))
        for (word, word_class, _), answer in zip(readings, answers, strict=True)
        for translation in re.findall(r"/([^/<@]+)<", answer)
    ]


def _translate_batch(stages: list[Stage], texts: pl.Series) -> list[str | None]:
    distinct = [text for text in texts.unique(maintain_order=True) if text and not text.isspace()]
    streams = [_to_stream(text) for text in distinct]
    for stage in stages:
        if stage[0] == "apertium-tagger":
            # What it meets in one text changes how it tags unknown words in all later ones.
            streams = [run_stage(stage, [stream])[0] for stream in streams]
        else:
            streams = run_stage(stage, streams)
    plain = (_MARKUP.sub(r"\1", stream).strip() for stream in streams)
    translations = dict(zip(distinct, plain, strict=True))
    return [translations.get(text, text) for text in texts]


def _to_stream(text: str) -> str:
    # Tabs are gone with the other unprintables, so one can stand for a stop until escaping is done.
    text = _ENDLESS.sub("\\g<0>\t", _UNPRINTABLE.sub(" ", clean(text)))
    parts = [_RESERVED.sub(r"\\\g<0>", part) for part in _UNTRANSLATED.split(text)]
    parts[1::2] = [_STOP * (part == "\n") + f"[{part}]" for part in parts[1::2]]
    return "".join(parts).replace("\t", _STOP) + _STOP
