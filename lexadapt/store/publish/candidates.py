"""A new lexicon for each language whose reviews have changed, and what its gate says of it."""

from dataclasses import dataclass, field

import polars as pl

from lexadapt.adapting import Settings, TooFewLabels, plan_adapting
from lexadapt.lexicon.file import Lexicon, load_lexicon
from lexadapt.runtime.memory import release_memory
from lexadapt.store.folder import Store
from lexadapt.store.publish import gate
from lexadapt.store.publish.evidence import Evidence, choose_checks, load_evidence
from lexadapt.store.publish.summaries import refresh_summaries, total_summary
from lexadapt.store.records import LanguageResult
from lexadapt.text.tagging.texts import Tagging


@dataclass
class Candidate:
    """One language's. With too few labels it has no `lexicon`, and `fault` says so."""

    result: LanguageResult
    lexicon: Lexicon | None = None
    fault: str | None = None
    suspects: list[str] = field(default_factory=list)
    is_worse_than_base: bool = False


def propose(
    store: Store, results: list[LanguageResult], settings: Settings, tagging: Tagging
) -> list[Candidate]:
    """Fills in the figures of each of the `results`."""
    refresh_summaries(store, settings, tagging)
    total, current = total_summary(store), store.manifest.current
    candidates, plans, checks = [Candidate(result) for result in results], {}, {}
    for candidate in candidates:
        language = candidate.result.language
        try:
            plans[language] = plan_adapting(total, settings, language)
        except TooFewLabels as error:
            candidate.fault = str(error)
            continue
        part = current.parts.get(language) if current else None
        checks[language] = choose_checks(store, language, part.checked_run if part else 0)
    if not plans:
        return candidates

    sampled = (plan.reviews for plan in plans.values())
    wanted = pl.concat([*sampled, *checks.values()], how="diagonal")
    evidence = load_evidence(store, tagging, wanted, total, [each.language for each in results])
    del total
    release_memory()
    published = load_lexicon(store.root / current.fitted) if current else None
    for candidate in candidates:
        if plan := plans.get(language := candidate.result.language):
            is_known = published is not None and language in published.languages
            rival = published.part(language) if published and is_known else None
            hashes = evidence.texts["text_hash"]
            candidate.lexicon = plan.adapt(hashes, evidence.tokens, tagging.tagger, rival)
            _judge(candidate, evidence, checks[language], settings.base_for(language), rival)
    return candidates


def _judge(
    candidate: Candidate,
    evidence: Evidence,
    checks: pl.DataFrame,
    base: Lexicon,
    published: Lexicon | None,
) -> None:
    """Pins play no part in it."""
    result = candidate.result
    assert candidate.lexicon
    judged = evidence.judged_by([candidate.lexicon, base, published or base], checks)
    # Only real labels make an accuracy.
    by_candidate, by_base, by_rival = (each.drop_nulls("label") for each in judged)
    checks = checks.drop_nulls("label")
    result.count_held_out = int(checks["is_held_out"].sum())
    result.accuracy, result.base_accuracy = gate.accuracy(by_candidate), gate.accuracy(by_base)
    result.previous_accuracy = gate.accuracy(by_rival) if published else None
    # The second test holds however many bad reviews have come.
    result.p_value = min(
        gate.p_worse(by_candidate, by_rival, among) for among in ("is_held_out", "is_trusted")
    )
    if result.p_value < gate.SIGNIFICANCE:
        shares = gate.agreements(by_rival)
        candidate.suspects = sorted(shares, key=shares.__getitem__)[:1]
        candidate.is_worse_than_base = not published
        candidate.fault = (
            f"it is worse than the {'published' if published else 'base'} lexicon on held-out "
            f"reviews (p = {result.p_value:.2g})."
        )
    elif any(gate.has_drifted(judged[0], other) for other in judged[1:]):
        candidate.is_worse_than_base = not published
        candidate.fault = (
            "it has drifted: on held-out reviews with no rating, it reverses too many of the "
            "surest verdicts of the base or the published lexicon."
        )
