"""`score`, `evaluate` and `explain`."""

import json
import sys
from typing import TYPE_CHECKING, Annotated, cast

from typer import Argument, Context, Option, Typer, echo

import lexadapt
from lexadapt.cli import options as flags

if TYPE_CHECKING:
    from lexadapt.pipeline.scoring import Unit

app = Typer()

Translate = Annotated[
    bool,
    Option(
        "--translate",
        help="Put reviews through Apertium into the other language, or into a lexicon file's.",
    ),
]


@app.command()
def score(
    context: Context,
    inputs: flags.Inputs,
    output: Annotated[
        str,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="A .parquet, .csv, .tsv or .jsonl file, or - for CSV on stdout.",
        ),
    ] = "-",
    lexicon: flags.LexiconName = "general",
    scorer: flags.Scorer = None,
    by: Annotated[str, Option(metavar="review|sentence|term", help="What a row is.")] = "review",
    keep: flags.Keep = None,
    neutral: Annotated[
        float, Option(help="Call a review neutral when it is this close to an even chance (0-0.5).")
    ] = 0.0,
    without: flags.Without = None,
    translate: Translate = False,
    tagger: flags.Tagger = None,
    lang: flags.Lang = None,
    cluster: flags.Cluster = None,
    text: flags.TextColumn = None,
    id: flags.IdColumn = None,
    rating: flags.RatingColumn = None,
    label: flags.LabelColumn = None,
    date: flags.DateColumn = None,
    item: flags.ItemColumn = None,
    scale: flags.Scale = None,
    date_order: flags.DateOrder = None,
    table: flags.Table = None,
) -> None:
    """Score reviews: one row for each, in input order.

    A row holds id, score (above 0 is positive), sentiment, probability, matches, language and
    stars. Example:

    lexadapt score reviews.csv -o scores.parquet --lexicon store/lexicon.parquet
    """
    from lexadapt.io.writing import refuse_overwriting, write_frames

    refuse_overwriting(inputs, output, lexicon)
    frames = lexadapt.score_batches(
        inputs,
        lexicon,
        scorer=scorer,
        by=cast("Unit", by),
        keep=keep,
        neutral=neutral,
        translate=translate,
        without=without or (),
        tagger=tagger,
        lang=lang,
        cluster=cluster,
        **flags.column_options(context),
    )
    write_frames(frames, output)


@app.command()
def evaluate(
    context: Context,
    inputs: flags.Inputs,
    lexicon: flags.LexiconName = "general",
    scorer: flags.Scorer = None,
    as_json: flags.AsJson = False,
    without: flags.Without = None,
    translate: Translate = False,
    svm: Annotated[
        bool, Option("--svm", help="Also cross-validate a unigram SVM on the reviews, to compare.")
    ] = False,
    tagger: flags.Tagger = None,
    lang: flags.Lang = None,
    text: flags.TextColumn = None,
    id: flags.IdColumn = None,
    rating: flags.RatingColumn = None,
    label: flags.LabelColumn = None,
    date: flags.DateColumn = None,
    item: flags.ItemColumn = None,
    scale: flags.Scale = None,
    date_order: flags.DateOrder = None,
    table: flags.Table = None,
) -> None:
    """Compare a lexicon's sentiments with the reviews' own ratings.

    Prints accuracy, balanced accuracy, coverage, precision, recall and the confusion table.
    A review with no sentiment is a miss; 3-star reviews are left out.
    """
    from lexadapt.cli.display import show_evaluation

    report = lexadapt.evaluate(
        inputs,
        lexicon,
        scorer=scorer,
        without=without or (),
        translate=translate,
        svm=svm,
        tagger=tagger,
        lang=lang,
        **flags.column_options(context),
    )
    if as_json:
        echo(json.dumps(report))
    else:
        show_evaluation(report)


# A review may well start with a dash.
@app.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
def explain(
    text: Annotated[str, Argument(help="A review, or - to read it from stdin.")],
    lexicon: flags.LexiconName = "general",
    scorer: flags.Scorer = None,
    as_json: flags.AsJson = False,
    without: flags.Without = None,
    tagger: flags.Tagger = None,
    lang: flags.Lang = None,
) -> None:
    """Show how a review's score comes about, term by term.

    Example: lexadapt explain "The bed wasn't comfortable, but the staff were very kind!"
    """
    from lexadapt.cli.display import show_explanation

    rows = lexadapt.explain(
        sys.stdin.read() if text == "-" else text,
        lexicon,
        scorer=scorer,
        without=without or (),
        tagger=tagger,
        lang=lang,
    )
    if as_json:
        echo(rows.write_json())
    else:
        show_explanation(rows)
