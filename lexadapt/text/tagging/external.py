"""What NLTK and Stanza share: they tag our tokens, so the same lexicons match under any tagger."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
import polars as pl

from lexadapt.languages.dictionary import LONGEST_WORD
from lexadapt.runtime.errors import InputError
from lexadapt.text.tagging.cache import current_cache
from lexadapt.text.tokenising.pieces import cut_pieces

Tagged = tuple[str, str, str | None]  # lemma, Universal POS tag and mood

# A network pads each batch to its longest word and sentence, so one long link can take gigabytes.
_LONGEST_SENTENCE = 200
_SCHEMA = pl.Schema(dict.fromkeys(("lemma", "tag", "mood"), pl.String()))


class MissingModel(InputError):
    """The tagger is there, but not its model for this language."""


def tag_sentences(
    texts: list[str], language: str, tag: Callable[[list[list[str]]], list[Tagged]]
) -> pl.DataFrame:
    """The token table of `texts`, from one call of `tag` on the forms of all their sentences."""
    vocabulary = current_cache().vocabulary(language)
    stream = vocabulary.split(cut_pieces(pl.Series(texts, dtype=pl.String)))
    forms = [vocabulary.forms[form] for form in stream.ids.tolist()]
    sentences = [
        [form[:LONGEST_WORD] for form in forms[start : min(start + _LONGEST_SENTENCE, end)]]
        for first, end in pairwise([*stream.sentence_starts().tolist(), len(forms)])
        for start in range(first, end, _LONGEST_SENTENCE)
    ]
    tagged = pl.DataFrame(tag(sentences) if sentences else [], schema=_SCHEMA, orient="row")
    reviews = stream.reviews()
    firsts = stream.offsets[reviews]
    places = {
        "review": reviews,
        "sentence": stream.sentences - stream.sentences[firsts],
        "position": np.arange(len(forms)) - firsts,
    }
    table = (
        pl.DataFrame(places).cast(pl.UInt32).with_columns(form=pl.Series(forms, dtype=pl.String))
    )
    is_cut_short = pl.col("form").str.len_chars() > LONGEST_WORD
    return table.hstack(tagged).with_columns(
        lemma=pl.when(is_cut_short).then(pl.col("form").str.to_lowercase()).otherwise("lemma")
    )
