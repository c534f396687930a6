"""The lexicon that mentions are read with: its opinions, and the lists of words and events."""

from collections.abc import Iterator
from itertools import product

import polars as pl

from lexadapt.languages.packs import load_pack
from lexadapt.lexicon.file import Lexicon

SCALE = 5.0  # Of the lists' values.
PLAIN_VALUE = 2.5  # Of an opinion that nobody has rated, such as an event or a request.
ADDED = "aspects"  # The source of the lists' rows.
USERS_OWN = pl.col("source").is_in(["pin", "edit"]).fill_null(False)

_EVENTS = {"sure": -PLAIN_VALUE, "doubtful": -2.0, "verdict": -3.0}
_LEAST_LEARNED = 1.5
_TERM, _POS, _POLARITY = pl.col("term"), pl.col("pos"), pl.col("polarity")


def listed_words(lexicon: Lexicon) -> pl.DataFrame:
    """A row for each event, and for each word and the `thing` that it is said of, if any.

    Of two rows for one word and thing the last wins: a pin, then the list, then what was learned.
    """
    pack = load_pack(lexicon.language)

    def read(name: str, *columns: str) -> pl.DataFrame:
        rows = pl.DataFrame(pack.rows(f"aspects/{name}.tsv"), dict.fromkeys(columns, pl.String))
        rows = rows.with_columns(pl.all().replace("", None), term=pl.col("terms").str.split(", "))
        return rows.drop("terms").explode("term")

    events = read("events", "event", "pos", "terms").with_columns(
        polarity=pl.col("event").replace_strict(_EVENTS, return_dtype=pl.Float64)
    )
    opinions = read("opinions", "polarity", "pos", "terms", "things").rename({"things": "thing"})
    opinions = opinions.with_columns(_POLARITY.cast(pl.Float64), pl.col("thing").str.split(", "))
    listed = pl.concat([events, opinions.explode("thing")], how="diagonal").with_columns(
        _POLARITY * lexicon.scale / SCALE,
        pl.col("thing").map_elements(pack.fold, pl.String),
        source=pl.lit(ADDED),
    )
    own = lexicon.by_target().rename({"word": "term", "target": "thing"})
    own = own.with_columns(pos=pl.lit("any"))
    return pl.concat([own.remove(USERS_OWN), listed, own.filter(USERS_OWN)], how="diagonal")


def unproven(lexicon: Lexicon) -> pl.Expr:
    """A fit that tells no cues from opinions has learned much that judges nothing: "museum"."""
    is_learned = (pl.col("source") == "fit") & (pl.col("base_polarity") == 0)
    return is_learned.fill_null(False) & (not lexicon.has_kinds)


def with_words(lexicon: Lexicon, words: pl.DataFrame) -> pl.DataFrame:
    """The lexicon's opinions, and `words` where it rates them less strongly or not at all.

    An event, and a word that is listed as no opinion, take the place of any row but a pin.
    """
    is_faint = _POLARITY.abs() < _LEAST_LEARNED * lexicon.scale / SCALE
    table = lexicon.opinions().table.remove(unproven(lexicon) & is_faint)
    is_usual = pl.col("thing").is_null()
    words = (
        words.sort(~is_usual, maintain_order=True)
        .unique("term", keep="first", maintain_order=True)
        .with_columns(
            is_usual=is_usual,
            overrules=pl.col("event").is_not_null() | (is_usual & (_POLARITY == 0)),
        )
    )
    is_weaker = pl.col("is_usual") & (_POLARITY / pl.col("polarity_right")).is_between(0, 1, "left")
    gives_way = ((_POLARITY == 0) | is_weaker | pl.col("overrules")) & ~USERS_OWN
    kept = table.join(words, on="term").remove(gives_way)
    added = words.join(kept, on="term", how="anti", maintain_order="left")

    is_phrase = _TERM.str.contains("[", literal=True)
    spelt_out = [phrase for term in added.filter(is_phrase)["term"] for phrase in _spelt_out(term)]
    is_replaced = (
        _TERM.is_in([*spelt_out, *added.filter("overrules", pos="any")["term"]])
        | pl.struct(_TERM, _POS).is_in(added.select(_TERM, _POS).to_struct().implode())
        # Its row as a noun or a verb stays: "light" is no praise as a noun.
        | (_TERM.is_in(added["term"].implode()) & _POS.is_in(["adj", "adv", "any"]))
    )
    added = added.select(_TERM, _POS, _POLARITY, source=pl.lit(ADDED))
    # Of equal matches the first row wins. "My only complaint" praises a review, but not its thing.
    parts = added.filter(is_phrase), table.remove(is_replaced & ~USERS_OWN), added.remove(is_phrase)
    return pl.concat(parts, how="diagonal")


def _spelt_out(term: str) -> Iterator[str]:
    """The plain phrases that a term with choices stands for. A lexicon's own would outrank it."""
    slots = [part.replace("]?", "|").strip("[]").split("|") for part in term.split()]
    return (" ".join(filter(None, words)).replace("-", " ") for words in product(*slots))
