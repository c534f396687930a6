"""The report's charts, as SVG."""

import base64
import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import polars as pl
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from lexadapt.lexicon.file import Lexicon
from lexadapt.store.manifest import Version

POSITIVE, NEGATIVE, PLAIN = "#1f6fb2", "#c8501e", "#8a8f98"
_TERMS_PER_BAND = 60


@contextmanager
def style() -> Iterator[None]:
    """Terms are drawn as the text they are, by the browser and in its fonts."""
    settings: Any = {
        "svg.fonttype": "none",
        "text.parse_math": False,
        "font.size": 9,
        "axes.spines.top": False,
        "axes.spines.right": False,
    }
    with rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def accuracy_by_version(versions: Sequence[Version]) -> str:
    axes = _axes("Version", "Held-out accuracy")
    measured = [each for each in versions if each.accuracy is not None]
    published = [each for each in measured if each.is_published]
    rejected = [each for each in measured if not each.is_published]
    for chosen, field, marks, colour, label in (
        (published, "accuracy", "o-", POSITIVE, "published"),
        (rejected, "accuracy", "x", NEGATIVE, "rejected"),
        (published, "base_accuracy", ".--", PLAIN, "base lexicon"),
    ):
        if chosen:
            values = [getattr(each, field) for each in chosen]
            axes.plot([each.number for each in chosen], values, marks, c=colour, ms=5, label=label)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    if measured:
        axes.set_ylim(top=min(axes.get_ylim()[1], 1.004))
        axes.legend(frameon=False)
    return _image(axes)


def base_against_adapted(lexicon: Lexicon) -> str:
    """The most used words at each strength, since most of all terms are 0 in the base."""
    terms = (
        lexicon.table.filter(pl.col("df") > 0, ~pl.col("term").str.contains(" "))
        .with_columns(band=(pl.col("base_polarity") * 5 / lexicon.scale).round().clip(-5, 5))
        .drop_nulls("band")
        .sort(-pl.col("df"), "term")
        .filter(pl.int_range(pl.len()).over("band") < _TERMS_PER_BAND)
    )
    axes = _axes("Base polarity", "Adapted polarity")
    axes.axhline(0, c=PLAIN, lw=0.5)
    axes.axvline(0, c=PLAIN, lw=0.5)
    colours = [POSITIVE if value > 0 else NEGATIVE for value in terms["polarity"]]
    axes.scatter(terms["base_polarity"], terms["polarity"], 9, colours, alpha=0.4, linewidths=0)
    # One name for every other band, so that names do not cover each other.
    moved = (pl.col("polarity") - pl.col("base_polarity")).abs()
    named = terms.sort(moved, descending=True).filter(
        pl.col("band").is_first_distinct(), pl.col("band") % 2 == 0
    )
    for term, base, adapted in named.select("term", "base_polarity", "polarity").rows():
        offset = (0, 4 if adapted >= base else -10)
        axes.annotate(
            _short(term), (base, adapted), offset, textcoords="offset points", ha="center", size=8
        )
    axes.margins(0.12, 0.08)
    axes.locator_params(nbins=6)
    return _image(axes)


def largest_changes(changes: pl.DataFrame) -> str:
    """`changes` has `term`, `before` and `after`."""
    axes = _axes("Polarity, from the ring to the dot", "")
    rows = range(len(changes))
    colours = [
        POSITIVE if value > 0 else NEGATIVE for value in changes["after"] - changes["before"]
    ]
    axes.axvline(0, c=PLAIN, lw=0.5)
    axes.hlines(rows, changes["before"], changes["after"], colours, lw=1.5)
    axes.scatter(changes["before"], rows, 20, "white", edgecolors=PLAIN, zorder=2)
    axes.scatter(changes["after"], rows, 24, colours, zorder=3)
    axes.set_yticks(rows, [_short(term) for term in changes["term"]])
    axes.invert_yaxis()
    return _image(axes)


def _axes(across: str, up: str) -> Axes:
    return Figure((4.2, 3.6), layout="constrained").add_subplot(xlabel=across, ylabel=up)


def _short(term: str) -> str:
    printable = "".join(filter(str.isprintable, term))
    return printable if len(printable) <= 24 else f"{printable[:23]}…"


def _image(axes: Axes) -> str:
    """A data URL. As an image, an SVG can run no script and load nothing."""
    svg = io.BytesIO()
    figure = axes.get_figure(root=True)
    assert figure is not None
    figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"
