"""`score`, `evaluate` and `explain`."""

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from click import argument, command, echo, option
from click.exceptions import Exit

import lexadapt
from lexadapt.cli import checks, options
from lexadapt.cli.typed import text_of

if TYPE_CHECKING:
    from lexadapt.api.evaluating import EvaluateOptions
    from lexadapt.pipeline.scoring import ScoreOptions
    from lexadapt.scoring.plan import RuleOptions

_translate = option(
    "--translate",
    is_flag=True,
    help="Put reviews through Apertium into another language, or into a lexicon file's.",
)


@command()
@options.inputs
@options.output(
    default="-",
    metavar="FILE|DIR/",
    help=f"A {options.FORMATS} file, or a folder (ending in /) whose scoring can be resumed. "
    "Default: CSV on stdout.",
)
@option("--by", default="review", metavar="review|sentence|term", help="What a row is.")
@options.scoring
@options.keep
@option(
    "--neutral", default=0.0, help="Call a review neutral this close to an even chance (0-0.5)."
)
@_translate
@options.cluster
@options.columns
def score(
    inputs: tuple[str, ...], output: str, lexicon: str, **keywords: "Unpack[ScoreOptions]"
) -> None:
    """Score reviews: one row for each, in input order.

    INPUT is files, folders, globs, s3:// URLs, or - for stdin. A row holds id, score (above 0 is
    positive), sentiment, probability, matches, language and stars. Example:

    lexadapt score reviews.csv -o scores.parquet --lexicon store/lexicon.parquet
    """
    from lexadapt.io.output.tables import plan_output
    from lexadapt.io.output.writing import write_frames
    from lexadapt.runtime.kernels import start_without_blas

    if output.endswith(("/", os.sep)) or Path(output).is_dir():
        from lexadapt.store.bulk import score_archive

        raise Exit(2 if score_archive(inputs, output, lexicon, **keywords) else 0)
    checks.protect(output, named=[lexicon])
    keywords["table"], written = plan_output(inputs, output, keywords["table"])
    start_without_blas()
    write_frames(lexadapt.score_batches(inputs, lexicon, **keywords), output, written)


@command()
@options.inputs
@options.scoring
@_translate
@option("--svm", is_flag=True, help="Also cross-validate a unigram SVM on the reviews, to compare.")
@options.as_json
@options.columns
def evaluate(
    inputs: tuple[str, ...], lexicon: str, as_json: bool, **keywords: "Unpack[EvaluateOptions]"
) -> None:
    """Compare a lexicon's verdicts with the reviews' ratings.

    Prints accuracy, balanced accuracy, coverage, the error in stars and the confusion table.
    A review with no sentiment is a miss. 3-star reviews count toward the error in stars alone.
    """
    from lexadapt.cli.display import show_evaluation

    report = lexadapt.evaluate(inputs, lexicon, **keywords)
    if as_json:
        echo(json.dumps(report))
    else:
        show_evaluation(report)


# A review may well start with a dash.
@command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@argument("text")
@options.scoring
@options.as_json
def explain(text: str, lexicon: str, as_json: bool, **keywords: "Unpack[RuleOptions]") -> None:
    """Show how a review's score comes about, term by term.

    TEXT is the review, or - to read it from stdin. Example:

    lexadapt explain "The bed wasn't comfortable, but the staff were very kind!"
    """
    from lexadapt.cli.display import show_explanation, show_json
    from lexadapt.runtime.kernels import start_without_blas

    start_without_blas()
    rows = lexadapt.explain(text_of(text), lexicon, **keywords)
    (show_json if as_json else show_explanation)(rows)
