import random

import polars as pl
import pytest

NEUTRAL = ["We stayed in May.", "The room was on the third floor.", "I booked it online."]
SAID = {
    "pos": [
        "The garden was lovely.",
        "It has a fireplace.",
        "We will be back.",
        "It did not leak.",
    ],
    "neg": [
        "The room was dirty.",
        "It has a cellar.",
        "They said so sorry.",
        "The tap would leak.",
    ],
}


@pytest.fixture(scope="session")
def make_reviews():
    """Reviews in which one sentence in ten is typical of the other class."""

    def make(positive, negative, seed=0):
        draw = random.Random(seed)

        def text(label):
            sides = draw.choices(["pos", "neg"], [9, 1] if label == "pos" else [1, 9], k=3)
            sentences = [draw.choice(SAID[side]) for side in sides] + draw.sample(NEUTRAL, 2)
            draw.shuffle(sentences)
            return " ".join([*sentences, f"Our number was {draw.randrange(10**5, 10**6)}."])

        labels = ["pos"] * positive + ["neg"] * negative
        return pl.DataFrame({"text": [*map(text, labels)], "label": labels})

    return make
