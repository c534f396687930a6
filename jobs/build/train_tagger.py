"""Train the built-in tagger of one language, and write data/<language>/tagger.arrow.

python -m jobs.build.train_tagger TREEBANKS LANGUAGE
"""

import random
from importlib import import_module
from pathlib import Path

import numpy as np
import polars as pl
import typer

from jobs.build.recipe import read_recipe
from jobs.build.tagger_examples import gold_examples, own_examples
from jobs.build.treebanks import MOODS, Sentence, read_training
from jobs.build.writing import pack_path
from lexadapt.languages.morphology import Morphology
from lexadapt.languages.packs import load_pack
from lexadapt.runtime.kernels import kernel
from lexadapt.text.tagging.features import REACH, form_features
from lexadapt.text.tagging.model import AMBIGUOUS, LABEL_SLOTS, LABELS, WINDOW

LARGEST_STEP = 0.02
EPOCHS = 5
FEWEST_SIGHTINGS = 3
VOTES_PER_UNIT = 40


def main(treebanks: Path, language: str) -> None:
    pack, rng = load_pack(language), random.Random(0)
    gold = read_training(treebanks, pack)
    sentences = [*gold_examples(gold, pack, rng), *own_examples(pack, rng)]
    for name in read_recipe(pack).example_sources:
        source = import_module(f"jobs.build.sources.{name}")
        sentences += source.add_examples(gold, pack, treebanks, rng)
    weights = train(sentences, pack.morphology, pack.settings.has_moods)
    weights.write_ipc(pack_path(pack, "tagger.arrow"), compression="zstd")
    print(f"{len(weights):,} features from {len(sentences):,} sentences")


def train(sentences: list[Sentence], morphology: Morphology, has_moods: bool) -> pl.DataFrame:
    words = [word for sentence in sentences for word in sentence]
    targets = np.flatnonzero([bool(word.tag) for word in words])
    kinds = [(word.tag, word.verb_form if has_moods else "none") for word in words]
    bits = {kind: right_labels(*kind) for kind in set(kinds)}
    rights = np.array([bits[kind] for kind in kinds])
    features, feature_ids = number_features([word.form for word in words], targets, morphology)
    numbers = np.repeat(np.arange(len(sentences)), [len(sentence) for sentence in sentences])
    rng = np.random.default_rng(0)
    order = np.concatenate([rng.permutation(targets) for _ in range(EPOCHS)])
    weights = _fit(feature_ids, np.array(REACH), numbers, rights, order, len(features))

    votes = np.clip(np.round(weights * VOTES_PER_UNIT), -127, 127).astype(np.int8)
    learnt = np.bitwise_or.reduce(rights)
    for number, feature in enumerate(features):
        # Every form has one such feature. It vetoes impossible moods and labels never learnt.
        if feature.startswith("m "):
            votes[number, WINDOW // 2, len(LABELS) :] = -127
            for label, (_, mood) in enumerate(LABELS):
                if not learnt >> label & 1 or mood not in (None, "Ind", *feature.split()):
                    votes[number, WINDOW // 2, label] = -127
    only = only_labels(feature_ids[targets, 0], rights[targets], len(features))
    is_used = votes.any(axis=(1, 2)) | (only != AMBIGUOUS)
    is_used[0] = True
    table = pl.DataFrame(
        {"feature": features, "votes": votes.reshape(len(features), -1), "only_label": only}
    )
    return table.filter(is_used)


def right_labels(tag: str, verb_form: str) -> int:
    """A bit for each label that is right. Where a treebank gives no verb form, any mood is."""
    mood = verb_form if verb_form in MOODS else None
    wanted = ("VERB" if mood == "Imp" else tag, mood)
    return sum(
        1 << number
        for number, label in enumerate(LABELS)
        if label == wanted or (label[0] == tag and not verb_form)
    )


def only_labels(words: np.ndarray, rights: np.ndarray, size: int) -> np.ndarray:
    """For each word that was seen often and nearly always with one label, that label."""
    counts = np.column_stack(
        [np.bincount(words, rights >> label & 1, size) for label in range(LABEL_SLOTS)]
    )
    is_sure = counts > 0.985 * (np.bincount(words, minlength=size)[:, None] + 1)
    is_sure[0] = False
    return np.where(is_sure.sum(axis=1) == 1, counts.argmax(axis=1), AMBIGUOUS).astype(np.int8)


def number_features(
    forms: list[str], targets: np.ndarray, morphology: Morphology
) -> tuple[list[str], np.ndarray]:
    """The features worth a weight, and each token's feature numbers, where 0 stands for none."""
    numbers = {form: number for number, form in enumerate(dict.fromkeys(forms))}
    form_ids = np.array([numbers[form] for form in forms])
    columns = form_features([*numbers], morphology.spellings([*numbers]), morphology)
    uses = pl.DataFrame(
        {
            "feature": [f"{kind} {value}" for kind, values in columns.items() for value in values],
            "count": np.tile(np.bincount(form_ids[targets], minlength=len(numbers)), len(columns)),
        }
    )
    common = uses.filter(pl.col("count").sum().over("feature") >= FEWEST_SIGHTINGS)
    features = ["", *common["feature"].unique().sort()]
    ids = uses["feature"].replace_strict(features, range(len(features)), default=0)
    return features, ids.to_numpy().astype(np.int32).reshape(len(columns), -1).T[form_ids]


@kernel
def _fit(
    feature_ids: np.ndarray,
    reach: np.ndarray,
    sentences: np.ndarray,
    rights: np.ndarray,
    order: np.ndarray,
    size: int,
) -> np.ndarray:
    """Averaged passive-aggressive learning (Crammer et al. 2006), a token at a time."""
    weights = np.zeros((size * WINDOW, LABEL_SLOTS), np.float32)
    late = np.zeros_like(weights)  # Each step, times the share of training that came before it.
    active, scores = np.empty(WINDOW * len(reach), np.int64), np.empty(LABEL_SLOTS, np.float32)
    for time, token in enumerate(order):
        count, scores[:] = 0, 0
        for near in range(max(token - WINDOW // 2, 0), min(token + WINDOW // 2 + 1, len(rights))):
            for kind in range(len(reach) * (sentences[near] == sentences[token])):
                if feature_ids[near, kind] and reach[kind] >= abs(near - token):
                    active[count] = feature_ids[near, kind] * WINDOW + near - token + WINDOW // 2
                    count += 1
        for row in active[:count]:
            for label in range(LABEL_SLOTS):
                scores[label] += weights[row, label]
        right = rival = -1
        for label in range(LABEL_SLOTS):
            if rights[token] >> label & 1:
                right = label if right < 0 or scores[label] > scores[right] else right
            elif rival < 0 or scores[label] > scores[rival]:
                rival = label
        step = min(LARGEST_STEP, (1 - scores[right] + scores[rival]) / (2 * max(count, 1)))
        for row in active[: count * (step > 0)]:
            for label, change in ((right, step), (rival, -step)):
                weights[row, label] += change
                late[row, label] += change * time / len(order)
    return (weights - late).reshape(size, WINDOW, LABEL_SLOTS)


if __name__ == "__main__":
    typer.run(main)
