"""Lemmas and forms from the `spacy-lookups-data` package, as far as `wordfreq` has seen them."""

import gzip
import json
from collections import defaultdict
from importlib.resources import files
from pathlib import Path

import wordfreq
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from jobs.build.word_table import TAGS, Findings, Lemmas
from lexadapt.languages.cleaning import shared_ends
from lexadapt.languages.packs import Pack

Paradigms = dict[str, set[str]]  # The forms of each lemma.

# Shares of running text.
_RAREST_WORD, _RARE_LEMMA, _COMMON_LEMMA = 1e-7, 2e-8, 3e-6


def add_words(findings: Findings, pack: Pack, treebanks: Path, nltk_data: Path) -> None:
    shares = defaultdict(float, wordfreq.get_frequency_dict(pack.code))
    by_class = {name: _read(f"{pack.code}_lemma_lookup_{name}") for name in TAGS}
    is_odbl = not any(by_class.values())  # Only Morph-it's tables are split by word class.
    known = set(findings.lemmas)
    if is_odbl:
        by_class = _classified(_read(f"{pack.code}_lemma_lookup"), findings.lemmas, shares)
    for name, paradigms in by_class.items():
        for typed, forms in paradigms.items():
            lemma = typed.lower()
            used = [form for form in sorted(forms) if shares[form.casefold()] >= _RAREST_WORD]
            # The tables make up verbs for some adjectives, which nobody has ever typed.
            if used and shares[lemma.casefold()] >= _RARE_LEMMA and len(lemma) > 2:
                findings.lemmas.setdefault((lemma, name), int(shares[lemma] > _COMMON_LEMMA))
                findings.last_resorts += [(form.lower(), name, lemma) for form in used]
    if is_odbl:
        added = [*(findings.lemmas.keys() - known)]
        added += [(form, f"{name} form") for form, name, _ in findings.last_resorts]
        findings.odbl_entries |= {(pack.fold(word), entry) for word, entry in added}
    # The tables take some forms, such as comparatives, for lemmas.
    for row in pack.rows("irregular.tsv"):
        if row["entry"].endswith(" form"):
            del findings.lemmas[row["word"], row["entry"].removesuffix(" form")]
    findings.more_spellings.update(
        {word: round(share * 1e6) for word, share in shares.items() if share >= 1e-6}
    )


def _read(name: str) -> Paradigms:
    path = files("spacy_lookups_data") / "data" / f"{name}.json.gz"
    table = json.loads(gzip.decompress(path.read_bytes())) if path.is_file() else {}
    paradigms: Paradigms = {}
    for form, lemmas in table.items():
        for lemma in [lemmas] if isinstance(lemmas, str) else lemmas:
            if form.isalpha() and lemma.isalpha():
                paradigms.setdefault(lemma, {lemma}).add(form)
    return paradigms


def _classified(
    paradigms: Paradigms, known: Lemmas, shares: dict[str, float]
) -> dict[str, Paradigms]:
    """The lemmas by word class, learnt from how the treebanks' lemmas inflect."""
    lemmas = [lemma for lemma in paradigms if shares[lemma.casefold()] >= _RARE_LEMMA]
    vectoriser = CountVectorizer(analyzer=lambda lemma: _traits(lemma, paradigms[lemma]), min_df=5)
    traits = vectoriser.fit_transform(lemmas)
    examples = [
        (row, name)
        for row, lemma in enumerate(lemmas)
        for name in TAGS
        if known[lemma.lower(), name] > sum(known[lemma.lower(), other] for other in TAGS) / 4
    ]
    rows, names = zip(*examples, strict=True)
    model = LogisticRegression(max_iter=300).fit(traits[list(rows)], names)
    chances = model.predict_proba(traits)
    return {
        name: {
            lemma: paradigms[lemma]
            for lemma, chance in zip(lemmas, chances[:, column], strict=True)
            if chance > 0.35
        }
        for column, name in enumerate(model.classes_.tolist())
    }


def _traits(lemma: str, forms: set[str]) -> set[str]:
    """A lemma's ending and case, and the changes of ending that give its forms."""
    stems = ((form, shared_ends(form, lemma)[0]) for form in forms)
    changes = {f"{lemma[stem:]}>{form[stem:]}" for form, stem in stems}
    return changes | {lemma[-2:], lemma[-3:], lemma[-4:], f"title {lemma.istitle()}"}
