"""Build data/<language>/words.parquet, the dictionary behind spellings and lemmas.

python -m jobs.build.dictionary TREEBANKS LANGUAGE [--nltk-data FOLDER]
"""

from importlib import import_module
from pathlib import Path

import polars as pl
import typer

from jobs.build.recipe import Recipe, rated_words, read_recipe
from jobs.build.spellings import add_spellings
from jobs.build.treebanks import read_training
from jobs.build.word_table import TAGS, Findings, Forms, WordTable, count_forms, count_lemmas
from jobs.build.writing import pack_path, write_table
from lexadapt.languages.packs import Pack, load_pack

_LISTED_COUNT = 100  # What the pack lists itself is taken for a common word.


def main(treebanks: Path, language: str, nltk_data: Path = Path("nltk_data")) -> None:
    pack = load_pack(language)
    recipe, gold = read_recipe(pack), read_training(treebanks, pack)
    forms = count_forms(gold)
    findings = Findings(gold, forms, count_lemmas(forms))
    for name in recipe.word_sources:
        import_module(f"jobs.build.sources.{name}").add_words(findings, pack, treebanks, nltk_data)
    table = build(findings, pack, recipe).table()
    if findings.odbl_entries:  # Their licence and the treebanks' cannot cover the same rows.
        entries = table.select("word", "entry").iter_rows()
        table = table.with_columns(
            is_odbl=pl.Series([each in findings.odbl_entries for each in entries])
        )
    write_table(table, pack_path(pack, "words.parquet"))
    print(f"{len(table):,} entries")


def build(findings: Findings, pack: Pack, recipe: Recipe) -> WordTable:
    """The lemmas, then what the rules get wrong, the rated words still unknown, and spellings."""
    table = WordTable(pack)
    for row in pack.rows("irregular.tsv"):
        count = findings.lemmas[row["lemma"], row["entry"]] or _LISTED_COUNT
        table.add(row["word"], row["entry"], row["lemma"], count)
    for (lemma, entry), count in findings.lemmas.most_common():
        table.add(lemma, entry, lemma, count)
    for stem, entry, verb in findings.stems:
        table.add(stem, entry, verb, findings.lemmas[verb, "verb"])
    add_irregular_forms(table, findings.forms, recipe)

    morphology = table.morphology()
    for word, name in rated_words(pack):
        if (word, "spelling") in table.rows:
            continue
        if name not in TAGS or not morphology.knows(word, name, as_compound=False):
            table.add(word, name if name in TAGS else "spelling", word, 1)
    words = [pack.fold(word) for word, _, _ in findings.last_resorts]
    is_known = table.morphology().dictionary.knows(words)
    for (word, name, lemma), known in zip(findings.last_resorts, is_known, strict=True):
        if not known:
            table.add(word, f"{name} form", lemma, 0)
    add_spellings(table, findings, recipe)
    return table


def add_irregular_forms(table: WordTable, forms: Forms, recipe: Recipe) -> None:
    fold, morphology = table.pack.fold, table.morphology()
    has_moods = table.pack.settings.has_moods
    seen = forms.most_common()
    words = [word for (word, *_), _ in seen]
    regular = morphology.lemmas(words, [TAGS.get(name, name) for (_, name, *_), _ in seen])
    inflections = morphology.dictionary.inflections(list(map(fold, words)))
    likeliest: dict[tuple[str, str], str] = {}
    for place, ((word, name, lemma, verb_form), count) in enumerate(seen):
        if likeliest.setdefault((fold(word), name), lemma) != lemma:
            continue
        if name not in TAGS:
            if lemma != fold(word) and count >= 2:
                table.add(word, name, lemma, count)
            continue
        has_reading = morphology.knows(word, name, as_compound=False)
        is_regular = has_reading and fold(regular[place]) == fold(lemma)
        if has_moods and verb_form in ("Sub", "Cnd") and count > 4:
            is_regular = is_regular and verb_form in inflections[place]
        # A sighting or two does not outweigh a rule.
        is_sure = count > 2 or not has_reading or name in recipe.trusted_classes
        if (fold(lemma), name) in table.rows and is_sure and not is_regular:
            has_entry = has_moods and verb_form not in ("", "Inf", "Part")
            table.add(word, f"{name} {verb_form if has_entry else 'form'}", lemma, count)


if __name__ == "__main__":
    typer.run(main)
