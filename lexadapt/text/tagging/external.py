"""What NLTK and Stanza share: they tag our tokens, so the same lexicons match under any tagger."""

from collections.abc import Callable

import polars as pl

from lexadapt.text.tokenising import split_sentences

Tagged = tuple[str, str, str | None]  # lemma, Universal POS tag and mood

_SCHEMA = pl.Schema(
    dict.fromkeys(("review", "sentence", "position"), pl.UInt32())
    | dict.fromkeys(("form", "lemma", "tag", "mood"), pl.String())
)


def tag_sentences(
    texts: list[str], tag: Callable[[list[list[str]]], list[list[Tagged]]]
) -> pl.DataFrame:
    """The token table of `texts`, from one call of `tag` on the forms of all their sentences."""
    reviews = split_sentences(texts)
    sentences = [forms for review in reviews for forms in review]
    tagged = iter(tag(sentences) if sentences else [])
    rows = []
    for review, own_sentences in enumerate(reviews):
        tokens = (
            (sentence, form, word)
            for sentence, forms in enumerate(own_sentences)
            for form, word in zip(forms, next(tagged), strict=True)
        )
        for position, (sentence, form, word) in enumerate(tokens):
            rows.append((review, sentence, position, form, *word))
    return pl.DataFrame(rows, schema=_SCHEMA, orient="row")
