"""Which words of another language a word stands for. Each bridge gives a table of `PAIRS`."""

import re
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from lexadapt.io.lists import Row
from lexadapt.languages.packs import Pack
from lexadapt.pipeline.apertium import look_up
from lexadapt.runtime.errors import InputError
from lexadapt.tools.formats.entries import standard_term
from lexadapt.tools.formats.reading import read_list_rows
from lexadapt.tools.formats.sheet import meaning, number, word_class

# `word` is in lower case, and folded by its language's pack.
PAIRS = pl.Schema({"word": pl.String(), "link_pos": pl.String(), "translation": pl.String()})

_SYNSET = re.compile(r"(\d{8})-([nvasr])")


def word_list_pairs(path: str | Path, words: set[str], pack: Pack) -> pl.DataFrame:
    """From two columns of words, and perhaps one of word classes. `words` show which is which."""
    rows = [row for row in read_list_rows(path, _is_pair) if _is_pair(row)]
    columns = [[row[at] if at < len(row) else "" for row in rows] for at in range(3)]
    known = [sum(bool(meaning("word class", cell)) for cell in column) for column in columns]
    # The word classes are the third column, unless another plainly holds them.
    has_three = sum(map(bool, columns[2])) > len(rows) / 2
    classes = columns.pop(known.index(max(known)) if has_three and max(known) else 2)
    sides = [[_options(cell) for cell in column] for column in columns]
    shared = [len(words & {pack.fold(word) for cell in side for word in cell}) for side in sides]
    if not any(shared):
        raise InputError(f"{path} has no word of the lexicon beside a translation.")
    sources, targets = sides if shared[0] >= shared[1] else sides[::-1]
    pairs = [
        (pack.fold(word), word_class(pos) or "any", translation)
        for source, target, pos in zip(sources, targets, classes, strict=True)
        for word in source
        for translation in target
    ]
    return pl.DataFrame(pairs, PAIRS, orient="row").unique(maintain_order=True)


def wordnet_pairs(
    source: str | Path, target: str | Path, words: set[str], pack: Pack
) -> pl.DataFrame:
    """A pair for each synset that two words share.

    A translation is kept only if `words` reach at least half of its senses. Otherwise a common
    neutral word would take the value of its one rare sense.
    """
    ours = _senses(source).with_columns(pl.col("word").map_elements(pack.fold, pl.String))
    ours = ours.filter(pl.col("word").is_in(words))
    if ours.is_empty():
        raise InputError(f"{source} has no word of the lexicon. Its language's wordnet goes first.")
    is_reached = pl.col("synset").is_in(ours["synset"].implode())
    theirs = _senses(target).filter(is_reached.mean().over("word", "link_pos") >= 0.5)
    pairs = ours.join(theirs.select("synset", translation="word"), on="synset")
    return pairs.select(PAIRS.names())


def apertium_pairs(words: list[str], pack: Pack, target: str) -> pl.DataFrame:
    """From the bilingual dictionary of an Apertium pair."""
    pairs = [
        (pack.fold(word), pos, found.lower())
        for word, pos, found in look_up(words, pack.code, target)
    ]
    return pl.DataFrame(pairs, PAIRS, orient="row").unique(maintain_order=True)


def _is_pair(row: Row) -> bool:
    return sum(map(bool, row[:3])) >= 2 and not row[0].startswith("#")


def _options(cell: str) -> list[str]:
    """The words in a cell such as "bueno, majo (colloquial)"."""
    options = re.split("[,;|/]", re.sub(r"\([^()]*\)|\[[^\[\]]*\]", "", cell).lower())
    return [word for option in options if (word := standard_term(option)) and number(word) is None]


def _senses(path: str | Path) -> pl.DataFrame:
    folder = Path(path).expanduser()
    senses = _princeton_senses(folder) if folder.is_dir() else _tab_senses(path)
    rows = [
        (f"{offset}-{word_class(kind)}", word_class(kind), word.replace("_", " ").lower())
        for offset, kind, word in senses
    ]
    if not rows:
        raise InputError(f"{path} is neither a wordnet .tab file nor a folder with index.adj.")
    columns = dict.fromkeys(["synset", "link_pos", "word"], pl.String)
    return pl.DataFrame(rows, columns, orient="row").unique(maintain_order=True)


def _tab_senses(path: str | Path) -> Iterator[tuple[str, str, str]]:
    """Open Multilingual Wordnet rows: `00001740-a`, `lemma` or `spa:lemma`, and the word."""
    for row in read_list_rows(path, lambda row: len(row) > 2 and bool(_SYNSET.fullmatch(row[0]))):
        if len(row) > 2 and row[1].endswith("lemma") and (synset := _SYNSET.fullmatch(row[0])):
            yield synset[1], synset[2], row[2]


def _princeton_senses(folder: Path) -> Iterator[tuple[str, str, str]]:
    """English WordNet's index rows: a word, its class, some counts, and its synsets' offsets."""
    for path in sorted(folder.glob("index.*")):
        for line in path.read_text(encoding="utf-8", errors="replace").splitlines():
            if entry := re.match(r"(\S+) ([nvar]) (.*)", line):
                for offset in re.findall(r"\d{8}", entry[3]):
                    yield offset, entry[2], entry[1]
