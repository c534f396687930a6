"""What the header and the first rows of a column say about it."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property

import polars as pl

from lexadapt.io.cells import PRINTED_LIST, as_text, without_brackets
from lexadapt.io.formats.table import Table, listed
from lexadapt.io.meanings.dates import ORDERS, day_cells, parse_date
from lexadapt.io.meanings.headers import has_word, header_words, ranks
from lexadapt.io.meanings.ratings import Number, parse_rating
from lexadapt.runtime.errors import InputError

Test = Callable[["Column"], object]

PROSE_WORDS = 4
_STRINGS = (pl.String, pl.Categorical, pl.Enum, pl.Binary, pl.Null)
# A script without spaces has a word in about every two characters.
_WORD = r"(^|\s)[¡¿\"'(\[]*\p{L}|[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{2}"
_SPELLED_DATE = r"\d[-/]\d+[-/]\d|\d\.\d\d\.\d{4}|\p{L}\.?,? [\d, ]*\d{4}\b"


class Column:
    """`header` is its name, or the survey question that the name stands for."""

    def __init__(self, table: Table, name: str):
        self.name, self.header = name, table.questions.get(name, name)
        self.is_question = "?" in self.header or len(header_words(self.header)) > 4
        cells = as_text(table.sample[name]).str.strip_chars().fill_null("")
        # Its cells may be lists, as Python or JSON prints them.
        self.is_bracketed = _matching(cells.filter(cells != ""), PRINTED_LIST) > 0.8
        holds_objects = self.is_bracketed and cells.str.starts_with('[{"').any()
        self.cells = without_brackets(cells) if holds_objects else cells
        self.values = self.cells.filter(self.cells != "")
        self.counts = Counter(self.values.to_list())
        self.is_blank = len(cells) > 0 and not self.counts
        self.is_category = len(self.values) >= max(6, 2 * len(self.counts))
        # A list of objects under "comments" is not the review's text, whatever it is called.
        self.ranks = {} if holds_objects else ranks(self.header)
        self.role = min(self.ranks, key=self.ranks.__getitem__, default=None)

        dtype = table.schema[name]
        inner = dtype.inner if isinstance(dtype, pl.List) else dtype
        self.is_worded = holds_objects or inner in _STRINGS
        words = self.values.str.head(2000).str.count_matches(_WORD)
        self.mean_words = float(words.sum()) / max(len(words), 1)

        said = {cell: parse_rating(cell) for cell in self.counts}
        self.numbers = {cell: each for cell, each in said.items() if isinstance(each, Number)}
        self.rating_share = self.share(lambda cell: said[cell] is not None)
        self.only_ratings = bool(self.counts) and self.rating_share == 1
        self.only_labels = self.rating_share == 1 and not self.numbers  # Words such as "pos".

    def has_word(self, *kinds: str) -> bool:
        return has_word(self.header, *kinds)

    def share(self, test: Callable[[str], object]) -> float:
        """How much of it passes a test. An empty column may yet, so it gets 1."""
        passed = sum(count for cell, count in self.counts.items() if test(cell))
        return passed / len(self.values) if self.counts else 1

    def matching(self, pattern: str) -> float:
        return _matching(self.values, pattern)

    def repeats(self, text: "Column", times: float) -> bool:
        """Whether each value goes with this many different texts, or more."""
        pairs = {pair for pair in zip(self.cells, text.cells, strict=True) if pair[0]}
        return len(pairs) >= times * max(len(self.counts), 2)

    @property
    def looks_like_stars(self) -> bool:
        """Whether it has a few readable values, and does not just number the rows."""
        cells = self.values.to_list()
        counting = ([str(row + start) for row in range(len(cells))] for start in (0, 1))
        is_short = all(len(cell) < 4 or not cell.isdigit() for cell in self.counts)
        is_few = 0 < len(self.counts) <= 11 and (len(cells) < 3 or cells not in counting)
        return is_few and is_short and self.rating_share > 0.9

    @property
    def spans_a_scale(self) -> bool:
        values = {each.value for each in self.numbers.values()} if self.looks_like_stars else set()
        return len(values) > 2 and min(values) >= 0 and 4 <= max(values) <= 10

    @property
    def says_it_is_rating(self) -> bool:
        """Whether the cells are such as "4 of 5 bubbles", "4 stars" or "★★★★"."""
        tops = {each.top for each in self.numbers.values()}
        has_unit = tops == {None} and all(sum(map(str.isalpha, x)) > 3 for x in self.numbers)
        is_stars = self.looks_like_stars and len(self.numbers) > len(self.counts) / 2
        return is_stars and (has_unit or tops in ({5}, {10}))

    @cached_property
    def date_share(self) -> float:
        """How much of it reads as dates. An empty column may yet, so it gets 1."""
        cells = day_cells(self.values).drop_nulls()
        dates = sum(any(parse_date(cell, order) for order in ORDERS) for cell in cells)
        return dates / len(cells) if len(cells) else 1

    @property
    def looks_like_dates(self) -> bool:
        """Whether it holds dates that nothing else could pass for, as ids or versions can."""
        is_spelled = self.matching(_SPELLED_DATE) > 0.8
        return is_spelled and self.share(lambda x: len(x) < 80) > 0.8 and self.date_share > 0.8


def _matching(cells: pl.Series, pattern: str) -> float:
    return int(cells.str.contains(pattern).sum()) / max(len(cells), 1)


def preferring(columns: list[Column], *tests: Test) -> list[Column]:
    """Narrow the columns by each test in turn that any of them passes."""
    for test in tests:
        columns = (list(filter(test, columns)) if columns[1:] else []) or columns
    return columns


def best_named(columns: list[Column], role: str, fits: Test = bool) -> list[Column]:
    """The best-ranked columns of a role; of several, those that hold something."""
    found = [each for each in columns if role in each.ranks and fits(each)]
    best = min((each.ranks[role] for each in found), default=0)
    return preferring(found, lambda each: each.ranks[role] == best, lambda each: each.counts)


def only_one(table: Table, candidates: list[Column], what: str, flag: str) -> Column | None:
    """The only candidate. Copies of a column count as one."""
    if any(not each.values.equals(candidates[0].values) for each in candidates[1:]):
        names = listed(each.name for each in candidates)
        raise InputError(f"{table.name}: any of {names} could be {what}. Choose with {flag}.")
    return next(iter(candidates), None)
