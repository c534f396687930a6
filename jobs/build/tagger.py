"""Train the built-in tagger of one language, and write data/<language>/tagger.arrow.

python -m jobs.build.tagger TREEBANKS en
"""

import random
from collections import Counter
from pathlib import Path

import numpy as np
import polars as pl
import typer
from scipy import sparse
from sklearn.svm import LinearSVC

from jobs.build.tagger_examples import gold_examples, review_examples
from jobs.build.treebanks import Sentence, Word, read_muchocine, read_training
from lexadapt.languages.morphology import Morphology, load_morphology
from lexadapt.runtime.resources import DATA
from lexadapt.text.tagging.features import REACH, form_features
from lexadapt.text.tagging.model import AMBIGUOUS, LABEL_SLOTS, LABELS, WINDOW

REGULARISATION = 0.03
FEWEST_SIGHTINGS = 3
VOTES_PER_UNIT = 40


def main(treebanks: Path, language: str) -> None:
    morphology = load_morphology(language)
    rng = random.Random(0)
    gold = read_training(treebanks, language)
    sentences = list(gold_examples(gold, morphology, language, rng))
    if language == "es":
        sentences += review_examples(read_muchocine(treebanks), gold, morphology, rng)
    weights = train(sentences, morphology, has_moods=language == "es")
    weights.write_ipc(DATA / language / "tagger.arrow", compression="zstd")
    print(f"{len(weights):,} features from {len(sentences):,} sentences")


def train(sentences: list[Sentence], morphology: Morphology, has_moods: bool) -> pl.DataFrame:
    words = [word for sentence in sentences for word in sentence]
    targets = np.flatnonzero([bool(word.tag) for word in words])
    labels = [label_index(words[target], has_moods) for target in targets]
    features, feature_ids = number_features([word.form for word in words], targets, morphology)
    numbers = np.repeat(np.arange(len(sentences)), [len(sentence) for sentence in sentences])
    machine = LinearSVC(
        C=REGULARISATION, multi_class="crammer_singer", fit_intercept=False, tol=0.3, random_state=0
    )
    machine.fit(window_matrix(feature_ids, numbers, targets), labels)

    votes = np.zeros((len(features), WINDOW, LABEL_SLOTS))
    votes[:, :, machine.classes_] = machine.coef_.T.reshape(len(features), WINDOW, -1)
    votes = np.clip(np.round(votes * VOTES_PER_UNIT), -127, 127).astype(np.int8)
    for number, feature in enumerate(features):
        # Every form has one such feature. It vetoes impossible moods and labels never learnt.
        if feature.startswith("m "):
            for label, (_, mood) in enumerate(LABELS):
                if label not in machine.classes_ or mood not in (None, "Ind", *feature.split()):
                    votes[number, WINDOW // 2, label] = -127
    only = only_labels(feature_ids[targets, 0], np.array(labels), len(features))
    is_used = votes.any(axis=(1, 2)) | (only != AMBIGUOUS)
    is_used[0] = True
    table = pl.DataFrame(
        {"feature": features, "votes": votes.reshape(len(features), -1), "only_label": only}
    )
    return table.filter(is_used)


def only_labels(words: np.ndarray, labels: np.ndarray, size: int) -> np.ndarray:
    """For each word that was seen often and nearly always with one label, that label."""
    counts = np.zeros((size, LABEL_SLOTS), int)
    np.add.at(counts, (words, labels), 1)
    is_sure = counts.max(axis=1) > 0.985 * (counts.sum(axis=1) + 1)
    is_sure[0] = False
    return np.where(is_sure, counts.argmax(axis=1), AMBIGUOUS).astype(np.int8)


def label_index(word: Word, has_moods: bool) -> int:
    mood = word.mood if has_moods else None
    return LABELS.index(("VERB" if mood == "Imp" else word.tag, mood))


def number_features(
    forms: list[str], targets: np.ndarray, morphology: Morphology
) -> tuple[list[str], np.ndarray]:
    """The features worth a weight, and each token's feature numbers, where 0 stands for none."""
    described = {form: form_features(form, morphology) for form in dict.fromkeys(forms)}
    sightings: Counter[str] = Counter()
    for form, count in Counter(forms[target] for target in targets).items():
        sightings.update(dict.fromkeys(described[form], count))
    features = ["", *sorted(name for name, count in sightings.items() if count >= FEWEST_SIGHTINGS)]
    ids = {name: number for number, name in enumerate(features)}
    by_form = np.array([[ids.get(name, 0) for name in row] for row in described.values()], np.int32)
    form_ids = {form: number for number, form in enumerate(described)}
    return features, by_form[[form_ids[form] for form in forms]]


def window_matrix(
    feature_ids: np.ndarray, sentences: np.ndarray, targets: np.ndarray
) -> sparse.csr_matrix:
    """A row per target token, and a column per feature and place in the window."""
    blocks = []
    for place in range(WINDOW):
        offset = place - WINDOW // 2
        neighbours = np.clip(targets + offset, 0, len(sentences) - 1)
        is_inside = (neighbours == targets + offset) & (sentences[neighbours] == sentences[targets])
        ids = feature_ids[neighbours][:, np.array(REACH) >= abs(offset)] * is_inside[:, None]
        blocks.append(np.where(ids > 0, ids * WINDOW + place, 0))
    columns = np.hstack(blocks)
    starts = np.append(0, np.count_nonzero(columns, axis=1).cumsum())
    shape = (len(targets), (feature_ids.max() + 1) * WINDOW)
    return sparse.csr_matrix((np.ones(starts[-1]), columns[columns > 0], starts), shape)


if __name__ == "__main__":
    typer.run(main)
