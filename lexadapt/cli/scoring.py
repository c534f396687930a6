"""`score`, `evaluate`, `explain` and `tag`."""

import json
import os
from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option, echo

import lexadapt
from lexadapt.cli import arguments, options
from lexadapt.cli.arguments import text_of
from lexadapt.cli.options import (
    COLUMNS,
    FORMATS,
    TAGGING,
    AsJson,
    Cluster,
    Inputs,
    Keep,
    Lexicon,
    flag,
    passing,
)

Translate = Annotated[
    bool,
    Option(
        "--translate",
        help="Put reviews through Apertium into another language, or into a lexicon file's.",
    ),
]
Without = Annotated[
    list[str],
    Option(
        default_factory=list,
        show_default=False,
        metavar="RULE",
        help="Switch off a rule, such as negation, intensifiers or irrealis. Repeatable.",
    ),
]
_RULES = {"scorer": flag("NAME", "socal or average. Default: the lexicon's own."), **TAGGING}


@passing(**_RULES, keep=Keep, cluster=Cluster, **COLUMNS)
def score(
    inputs: Inputs,
    without: Without,
    output: Annotated[
        str,
        options.output(
            f"A {FORMATS} file, or a folder (ending in /) whose scoring can be resumed. "
            "Default: CSV on stdout.",
            "FILE|DIR/",
        ),
    ] = "-",
    by: Annotated[str, Option(metavar="review|sentence|term", help="What a row is.")] = "review",
    lexicon: Lexicon = "general",
    neutral: Annotated[
        float, Option(help="Call a review neutral this close to an even chance (0-0.5).")
    ] = 0.0,
    translate: Translate = False,
    **keywords: Any,
) -> None:
    """Score reviews: one row for each, in input order.

    INPUT is files, folders, globs, s3:// URLs, or - for stdin. A row holds id, score (above 0 is
    positive), sentiment, probability, matches, language and stars. Example:

    lexadapt score reviews.csv -o scores.parquet --lexicon store/lexicon.parquet
    """
    from lexadapt.io.output.tables import plan_output
    from lexadapt.io.output.writing import write_frames
    from lexadapt.runtime.kernels import start_lean
    from lexadapt.runtime.memory import reuse_memory

    keywords |= {"by": by, "without": without, "neutral": neutral, "translate": translate}
    if by == "review":  # The other two need the memory for their many rows.
        reuse_memory()
    if output.endswith(("/", os.sep)) or Path(output).is_dir():
        from lexadapt.store.bulk import score_archive

        raise Exit(2 if score_archive(inputs, output, lexicon, **keywords) else 0)
    arguments.protect(output, named=[lexicon])
    keywords["table"], written = plan_output(inputs, output, keywords["table"])
    start_lean()
    write_frames(lexadapt.score_batches(inputs, lexicon, **keywords), output, written)


@passing(**_RULES, **COLUMNS)
def evaluate(
    inputs: Inputs,
    without: Without,
    lexicon: Lexicon = "general",
    translate: Translate = False,
    svm: Annotated[
        bool, Option("--svm", help="Also cross-validate a unigram SVM on the reviews, to compare.")
    ] = False,
    as_json: AsJson = False,
    **keywords: Any,
) -> None:
    """Compare a lexicon's verdicts with the reviews' ratings.

    Prints accuracy, balanced accuracy, coverage, the error in stars and the confusion table.
    A review with no sentiment is a miss. 3-star reviews count toward the error in stars alone.
    """
    from lexadapt.cli.display import show_evaluation

    report = lexadapt.evaluate(
        inputs, lexicon, without=without, translate=translate, svm=svm, **keywords
    )
    if as_json:
        echo(json.dumps(report))
    else:
        show_evaluation(report)


@passing(**_RULES)
def explain(
    text: str,
    without: Without,
    lexicon: Lexicon = "general",
    as_json: AsJson = False,
    **keywords: Any,
) -> None:
    """Show how a review's score comes about, term by term.

    TEXT is the review, or - to read it from stdin. Example:

    lexadapt explain "The bed wasn't comfortable, but the staff were very kind!"
    """
    from lexadapt.cli.display import show_explanation, show_json
    from lexadapt.runtime.kernels import start_lean

    start_lean()
    rows = lexadapt.explain(text_of(text), lexicon, without=without, **keywords)
    (show_json if as_json else show_explanation)(rows)


@passing(**TAGGING, keep=Keep, cluster=Cluster, **COLUMNS)
def tag(
    inputs: Inputs,
    output: Annotated[str, options.output("The folder to write.", "DIR")],
    **keywords: Any,
) -> None:
    """Tag reviews into a folder of Parquet token tables.

    A row holds review, sentence, position, form, lemma, tag and mood. The folder is valid INPUT for
    the other commands, which saves running a slow tagger twice.
    """
    lexadapt.tag(inputs, output, **keywords)
