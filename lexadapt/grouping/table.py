"""What is learned: the senses of words, and the topic of each term."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from lexadapt.grouping.senses import SENSES_SCHEMA
from lexadapt.grouping.terms import Terms, choose

MENTION_COLUMNS = ("topic", "kind", "phrase", "start", "end", "weight")
# A row for each way to spell a term. A topic's first row is the term that it is named after.
TERMS_SCHEMA = pl.Schema(
    {
        "topic": pl.String(),  # Null if it is hidden.
        "if_praised": pl.String(),  # What its praise is called, where `topic` states a fault.
        "named_after": pl.List(pl.String()),  # The words of the reviews in those two names.
        "term": pl.String(),
        "sense": pl.String(),
        "other": pl.String(),  # The same sense again, in a term of one word.
        "size": pl.Float32(),  # The topic's reviews in the sample, over the fewest that make one.
        "is_added": pl.Boolean(),  # Only the user lists it, so it goes before any that was found.
    }
)

_UNTOLD, _SECOND_SENSE = 0.025, 0.3
# Of two things that a review speaks of, the commoner is more often what it is about.
_LARGEST, _SIZE_POWER = 25, 0.5


@dataclass(frozen=True)
class Topics:
    senses: pl.DataFrame
    terms: pl.DataFrame

    @classmethod
    def none(cls) -> "Topics":
        return cls(SENSES_SCHEMA.to_frame(), TERMS_SCHEMA.to_frame())

    def names(self) -> set[str]:
        return set(self.terms["topic"].drop_nulls())

    def within(self, words: pl.DataFrame) -> "Topics":
        """Without any word that is not among `words`, and the topics that are named after one."""
        senses = self.senses.join(words, on=["language", "word"], how="semi", maintain_order="left")
        parts = words["word"].str.split(" ").explode().implode()
        used = pl.concat_list("term", "named_after").list.join(" ").str.split(" ")
        is_kept = used.list.eval(pl.element().is_in(parts)).list.all()
        is_kept &= pl.all_horizontal(pl.col("sense", "other").is_in(senses["sense"].implode()))
        return Topics(senses, self.terms.filter(is_kept, is_kept.first().over("topic")))

    def listed(self) -> pl.DataFrame:
        """`topic` and `term`, to be read and edited."""
        praised = self.terms.filter(pl.col("if_praised") != pl.col("topic"))
        praised = praised.select(topic="if_praised", term="if_praised")
        rows = pl.concat([self.terms["topic", "term"], praised.unique(maintain_order=True)])
        is_praised = pl.col("term").is_in(praised["term"].implode())
        return rows.filter(
            pl.when(is_praised)
            .then(pl.col("term").is_last_distinct())
            .otherwise(pl.col("term").is_first_distinct())
        )

    def assign(self, mentions: pl.DataFrame) -> pl.DataFrame:
        """Worded mentions with their `topic`, and a `weight` that grows with how specific it is.

        `fit` is how well a mention shows its topic. It is 0 if the phrase alone does not.
        """
        numbering, terms, numbers = self._index
        matrix = numbering.matrix(mentions)
        choices = numbering.choices(matrix)
        at = choose(choices, numbers)
        if count_added := int(terms["is_added"].sum()):
            added = choose(choices, numbers[:count_added])
            at = np.where(added >= 0, added, at)
        names = terms["topic", "if_praised"].select(pl.all().extend_constant(None, 1))
        is_praise = (mentions["kind"] == "praise").to_numpy()
        topics = pl.concat(names.iter_columns()).gather(at % len(names) + len(names) * is_praise)
        rows = np.flatnonzero(topics.is_not_null().to_numpy())
        told, fit = np.zeros((2, len(mentions)))
        if len(rows):
            own = terms[at[rows]]
            sense, other = numbering.parts(numbers[at[rows]])
            first, second = matrix[rows, sense], matrix[rows, other] * (sense != other)
            sizes = own["size"].to_numpy().clip(1, _LARGEST) ** _SIZE_POWER
            main, lesser = np.maximum(first, second), np.minimum(first, second)
            told[rows] = (main + _SECOND_SENSE * lesser) * sizes
            core = own["core"].to_numpy()
            core = np.where(matrix[rows, core] > 0, core, np.where(first > second, sense, other))
            is_quoted = numbering.is_quoted(matrix, rows, core)
            covered = (first + second) ** 2 / matrix.sum(axis=1)[rows]
            fit[rows] = is_quoted * covered * (1 + own["is_first"].to_numpy())
        weight = (mentions["weight"].cast(pl.Float64) * (_UNTOLD + told / 4)).round(3)
        assigned = mentions.with_columns(topic=topics, weight=weight, fit=fit)
        # "Tent leaked all night" need not be about a night as well, under the same topic.
        kind, told_of = pl.col("kind"), pl.col("topic").hash() + pl.col("row")
        judged = told_of.filter(
            kind.is_in(["complaint", "request"]) & pl.col("topic").is_not_null()
        )
        return assigned.filter((kind != "neutral") | ~told_of.is_in(judged.implode()))

    @cached_property
    def _index(self) -> tuple[Terms, pl.DataFrame, np.ndarray]:
        numbering = Terms(self.senses)
        terms = self.terms.unique(["sense", "other"], keep="first", maintain_order=True)
        terms = terms.sort("is_added", descending=True, maintain_order=True)
        numbers = numbering.numbers(terms["sense"], terms["other"])
        # A topic's core is the weightier sense of its first term.
        sense, other = numbering.parts(numbers)
        core = np.where(numbering.weights[sense] > numbering.weights[other], sense, other)
        terms = terms.with_columns(core=core, is_first=pl.col("topic").is_first_distinct())
        return numbering, terms.with_columns(pl.col("core").first().over("topic")), numbers


def by_topics(terms: pl.DataFrame) -> pl.DataFrame:
    """Each topic's rows together, in the order that they have."""
    numbered = terms.with_row_index("at")
    return numbered.sort(pl.col("at").min().over("topic"), "at").drop("at")
