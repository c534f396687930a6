"""One self-contained HTML page for a run."""

from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from jinja2 import Environment, FileSystemLoader

from lexadapt.lexicon.file import Lexicon, load_lexicon
from lexadapt.lexicon.terms import NEGATED
from lexadapt.scoring.explanation import explain_reviews
from lexadapt.scoring.plan import plan_scoring
from lexadapt.store import charts
from lexadapt.store.evidence import Evidence
from lexadapt.store.folder import Store, note_files
from lexadapt.store.manifest import Run
from lexadapt.tools.diff import changes

_CHANGES = 16
_EXAMPLES_PER_LABEL = 3
_EXAMPLE_TOKENS = 60
_EXAMPLE_CHARACTERS = 800


def write_report(store: Store, run: Run, evidence: Evidence) -> None:
    """Show the run's candidate or else the published lexicon, against the one before the run."""
    manifest = store.manifest
    shown, before = run.candidate or run.version, run.previous_version
    lexicon, earlier = (
        load_lexicon(
            store.root / (manifest.versions[number - 1].file if number else str(manifest.base))
        )
        for number in (shown, before if before != shown else None)
    )
    # An absent NOT row is not a 0, but the word's own value negated.
    is_artefact = pl.col("term").str.starts_with(NEGATED) & (
        pl.col("before") * pl.col("after") == 0
    )
    changed = changes(earlier, lexicon).remove(is_artefact).head(_CHANGES)
    with charts.style():
        figures = {
            "Accuracy by version": charts.accuracy_by_version(manifest.versions),
            "Base against adapted polarity": charts.base_against_adapted(lexicon),
        }
        if len(changed) and earlier.language == lexicon.language:
            since = f"version {before}" if before not in (None, shown) else "the base"
            figures[f"Largest changes since {since}"] = charts.largest_changes(changed)
    examples = _examples(evidence, lexicon) if lexicon.language == evidence.language else []
    templates = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True)
    page = templates.get_template("report.html").render(
        run=run,
        shown=shown,
        figures=figures,
        examples=examples,
        dumps=[dump for dump in manifest.dumps if dump.id in run.inputs],
        count_terms=len(lexicon.table),
    )
    run.report, run.quoted = f"reports/run-{run.number:05}.html", [each["key"] for each in examples]
    note_files(store.root, [run.report])
    (store.root / "reports").mkdir(exist_ok=True)
    (store.root / run.report).write_text(page, encoding="utf-8", errors="replace")


def _examples(evidence: Evidence, lexicon: Lexicon) -> list[dict[str, Any]]:
    """Some held-out reviews of a readable length, as pieces of text with their contributions."""
    if not evidence.tokens:
        return []
    chosen = (
        evidence.reviews.with_row_index("row")
        .sort(~pl.col("is_held_out"), (pl.col("count_tokens") - _EXAMPLE_TOKENS).abs() // 20, "key")
        .filter(pl.col("key").is_first_distinct())
        .group_by("label", maintain_order=True)
        .head(_EXAMPLES_PER_LABEL)
        .sort(pl.int_range(pl.len()).over("label"), "label", descending=[False, True])
    )
    examples = []
    for review in chosen.iter_rows(named=True):
        (tokens,) = evidence.tokens_of(pl.col("id") == review["id"])
        matches = explain_reviews([tokens], evidence.reviews["text"], plan_scoring(lexicon))
        shares = np.zeros(len(tokens.stream.ids))
        for start, length, value in matches.select("position", "length", "contribution").rows():
            shares[start : start + length] += value / length
        forms = [tokens.words.values[word].form for word in tokens.stream.ids.tolist()]
        pieces = _pieces(review["text"] or "", forms, shares)
        examples.append(review | {"score": shares.sum(), "pieces": pieces})
    return examples


def _pieces(text: str, forms: list[str], shares: np.ndarray) -> list[tuple[str, float, float]]:
    """The text as typed, cut at its tokens: each piece, its contribution and its strength to 1."""
    text = text if len(text) <= _EXAMPLE_CHARACTERS else f"{text[:_EXAMPLE_CHARACTERS]}…"
    plain = text.replace("’", "'")
    strengths = np.abs(shares) / (np.abs(shares).max(initial=0) or 1)
    pieces, end = [], 0
    for form, share, strength in zip(forms, shares, strengths, strict=True):
        # A form that was cleaned up is not found, and stays part of the text between tokens.
        if (start := plain.find(form, end, end + len(form) + 40)) >= 0:
            pieces += [
                (text[end:start], 0.0, 0.0),
                (text[start : start + len(form)], share, strength),
            ]
            end = start + len(form)
    return [*pieces, (text[end:], 0.0, 0.0)]
