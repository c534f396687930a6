"""Build `data/<language>/vectors.parquet` for every pack, from a multilingual sentence encoder.

    python -m jobs.build.vectors [--cache FOLDER]

Each word is embedded alone. The vectors are centred and cut to their main directions, which are
found over all the languages together, so build them all again after adding a pack.
"""

from collections import defaultdict
from itertools import groupby
from pathlib import Path

import numpy as np
import polars as pl
import typer
import wordfreq

from jobs.build.writing import pack_path, write_table
from lexadapt.languages.dictionary import ROW, WORD
from lexadapt.languages.packs import Pack, load_pack, pack_codes
from lexadapt.languages.vectors import DIMENSIONS, VECTORS_SCHEMA

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WORDS_OF_DEFAULT_PACK, WORDS_OF_OTHER_PACKS = 32_000, 22_000
FORMS_READ = 120_000
# The main directions are those of the common words, which the encoder knows best.
COMMON_WORDS = 8_000
# A vector's length before rounding. It costs about three bits a dimension, and 0.02 of a cosine.
LENGTH = 24
BATCH = 512


def main(cache: Path | None = None) -> None:
    packs = [load_pack(code) for code in pack_codes()]
    tables = [common_lemmas(pack) for pack in packs]
    embedded = [embed(as_written(p, t), cache) for p, t in zip(packs, tables, strict=True)]
    common = np.concatenate([vectors[:COMMON_WORDS] for vectors in embedded])
    centre = common.mean(axis=0)
    directions = np.linalg.svd(common - centre, full_matrices=False).Vh[:DIMENSIONS]
    for pack, table, vectors in zip(packs, tables, embedded, strict=True):
        cut = (vectors - centre) @ directions.T
        rounded = np.rint(LENGTH * cut / np.linalg.norm(cut, axis=1, keepdims=True))
        packed = pl.Series("vector", [row.tobytes() for row in rounded.astype(np.int8)])
        path = pack_path(pack, "vectors.parquet")
        write_table(table.with_columns(packed).cast(VECTORS_SCHEMA), path)
        print(f"{pack.code}: {len(table):,} words, {path.stat().st_size:,} bytes")


def common_lemmas(pack: Pack) -> pl.DataFrame:
    """`word` and `zipf`. A form counts for each lemma it may have, or else for itself."""
    frequencies = wordfreq.get_frequency_dict(pack.code)
    forms = [form for form in wordfreq.top_n_list(pack.code, FORMS_READ) if form.isalpha()]
    spellings = pack.morphology.spellings(forms)
    dictionary = pack.morphology.dictionary
    readings = dictionary.read_simple(pack.settings.fold_each(spellings))
    lemmas = defaultdict(set)
    for at, lemma in zip(readings[:, WORD], dictionary.lemmas_at(readings[:, ROW]), strict=True):
        lemmas[at].add(lemma)
    shares: dict[str, float] = defaultdict(float)
    for at, form in enumerate(forms):
        for lemma in lemmas[at] or {spellings[at]}:
            shares[lemma] += frequencies[form]
    table = pl.DataFrame({"word": [*shares], "share": [*shares.values()]})
    count = WORDS_OF_DEFAULT_PACK if pack.settings.is_default else WORDS_OF_OTHER_PACKS
    commonest = table.sort("share", "word", descending=[True, False]).head(count)
    return commonest.select("word", zipf=(10 * pl.col("share").log10() + 90).round())


def as_written(pack: Pack, table: pl.DataFrame) -> list[str]:
    """The encoder minds case, and German writes its nouns with a capital."""
    words = table["word"].to_list()
    if pack.code != "de":
        return words
    folded, rows_of = pack.settings.fold_each(words), pack.morphology.dictionary.rows_of
    rows = np.max([rows_of(folded, [entry] * len(words)) for entry in ("verb", "adj", "adv")], 0)
    return [word if row >= 0 else word.title() for word, row in zip(words, rows, strict=True)]


def embed(words: list[str], cache: Path | None) -> np.ndarray:
    """A vector of length 1 for each word. `cache` keeps them for the next build."""
    known: dict[str, np.ndarray] = {}
    if cache and (cache / "embedded.npz").exists():
        with np.load(cache / "embedded.npz") as saved:
            known = dict(zip(saved["words"].tolist(), saved["vectors"], strict=True))
    if missing := [word for word in words if word not in known]:
        known |= encode(missing)
        if cache:
            np.savez(cache / "embedded.npz", words=[*known], vectors=[*known.values()])
    vectors = np.stack([known[word] for word in words])
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def encode(words: list[str]) -> dict[str, np.ndarray]:
    import torch
    from transformers import AutoModel, AutoTokenizer

    model = AutoModel.from_pretrained(MODEL, dtype=torch.bfloat16).eval()
    pieces = dict(zip(words, AutoTokenizer.from_pretrained(MODEL)(words)["input_ids"], strict=True))
    vectors: dict[str, np.ndarray] = {}
    # Words of one length need no padding.
    for _, group in groupby(sorted(words, key=lambda w: len(pieces[w])), lambda w: len(pieces[w])):
        alike = list(group)
        for start in range(0, len(alike), BATCH):
            batch = alike[start : start + BATCH]
            with torch.inference_mode():
                states = model(torch.tensor([pieces[word] for word in batch])).last_hidden_state
            vectors |= zip(batch, states.float().mean(dim=1).numpy(), strict=True)
    return vectors


if __name__ == "__main__":
    typer.run(main)
