"""Tables 2 and 3 of Brooke, Tofiloski and Taboada 2009: python -m jobs.papers.spanish CORPORA

CORPORA holds NAME-test.parquet files with `text` and `label`. 400 hotel reviews in each language
stand in for the paper's second pair of corpora, Apertium for Google Translate, and FreeDict for
Spanishdict.com. Nothing here is like the paper's hand-fixed dictionary, so the merges use FreeDict.
"""

import gzip
import re
import tempfile
from pathlib import Path

import polars as pl
import typer

import lexadapt
from jobs.benchmarks.corpora import read_corpus
from jobs.build.sources.mcr import SPANISH_WORDNET
from jobs.papers.tables import accuracy_cells
from lexadapt import Lexicon
from lexadapt.cli.display import show_table
from lexadapt.evaluation.svm import chi_square_p
from lexadapt.pipeline.apertium import translate

CORPORA = ["en-epinions", "en-hotels", "es-ciao", "es-hotels"]
SIZE = 400
FREEDICT = Path("/usr/share/dictd/freedict-eng-spa.dict.dz")
OTHER = {"en": "es", "es": "en"}
# The paper's figures for Epinions, Epinions 2, Ciao, Dooyoo and all four.
TABLE_2 = {
    "English general": "80.25 79.75 72.50 73.50 76.50",
    "Spanish, by Apertium": "66.00 68.50 66.75 66.50 66.50",
    "Spanish, by FreeDict": "68.75 68.00 67.25 67.25 67.94",
    "Spanish general": "66.00 67.50 74.50 72.00 70.00",
    "Merged, general preferred": "68.75 72.50 74.25 72.25 71.93",
    "Merged, FreeDict preferred": "69.50 68.75 73.50 70.75 70.87",
    "SVM, en": "76.50 71.50 72.00 64.75 71.25",
    "SVM, es": "71.50 68.75 72.25 69.75 70.56",
}
TABLE_3 = {"SO calculation": ("76.62", "71.81"), "SVM": ("72.56", "69.25")}

Counts = dict[str, list[int]]  # For each method, the reviews that it gets right in each corpus.


def both_versions(corpora: Path, name: str) -> dict[str, pl.DataFrame]:
    """A balanced sample of a corpus, in its own language and translated into the other."""
    reviews = read_corpus(corpora, f"{name}-test").select("text", "label")
    sample = pl.concat(
        reviews.filter(label=label).sample(SIZE // 2, seed=0) for label in ("pos", "neg")
    )
    own = name[:2]
    return {
        own: sample,
        OTHER[own]: sample.with_columns(translate(sample["text"], own, OTHER[own])),
    }


def through_freedict(path: Path) -> Lexicon:
    """The English lexicon through a dictd file: `word /sound/`, then a line for each sense."""
    text = gzip.decompress(path.read_bytes()).decode()
    # The paper takes a word's first definition.
    pairs = re.findall(r"^(.+) /.+/\n(?:1\. )?([^,\n]+)", text, re.MULTILINE)
    with tempfile.TemporaryDirectory() as folder:
        words = Path(folder) / "words.tsv"
        pl.DataFrame(pairs, orient="row").write_csv(words, separator="\t", include_header=False)
        return lexadapt.translate_lexicon("general", "es", words=words)


def build_dictionaries(freedict: Path, nltk_data: Path | None) -> dict[str, Lexicon]:
    listed = through_freedict(freedict)
    dictionaries = {
        "English general": lexadapt.load_lexicon("general", "en"),
        "Spanish, by Apertium": lexadapt.translate_lexicon("general", "es"),
        "Spanish, by FreeDict": listed,
    }
    if nltk_data:
        wordnets = [nltk_data / "corpora" / "wordnet", nltk_data / SPANISH_WORDNET]
        dictionaries["Spanish, by WordNet"] = lexadapt.translate_lexicon(
            "general", "es", wordnets=wordnets
        )
    return dictionaries | {
        "Spanish general": lexadapt.load_lexicon("general", "es"),
        "Merged, general preferred": lexadapt.merge_lexicons("general", listed),
        "Merged, FreeDict preferred": lexadapt.merge_lexicons(listed, "general"),
    }


def count_right(reviews: pl.DataFrame, lexicon: Lexicon, svm: bool = False) -> int:
    report = lexadapt.evaluate(
        reviews, lexicon, lang=lexicon.language, svm=svm, without=["extensions"]
    )
    return round((report["svm"] if svm else report)["accuracy"] * len(reviews))


def show_table_2(right: Counts) -> None:
    totals = {name: [*counts, sum(counts)] for name, counts in right.items()}
    sizes = [SIZE] * len(CORPORA) + [SIZE * len(CORPORA)]
    bests = [max(column) for column in zip(*totals.values(), strict=True)]
    rows = [
        [name, *accuracy_cells(counts, bests, sizes, TABLE_2.get(name, ""), 2)]
        for name, counts in totals.items()
    ]
    print("Table 2. Percent correct, with the paper's figure in brackets.")
    print("A corpus is translated where the method is for the other language.")
    show_table(["", *CORPORA, "overall"], rows)
    print("* is below the best of its column at p < 0.05 (chi-square).")


def show_table_3(right: Counts, best_spanish: str) -> None:
    methods = {
        "SO calculation": {"en": "English general", "es": best_spanish},
        "SVM": {"en": "SVM, en", "es": "SVM, es"},
    }
    size, rows = SIZE * len(CORPORA), []
    for name, method in methods.items():
        original = sum(right[method[corpus[:2]]][at] for at, corpus in enumerate(CORPORA))
        translated = sum(sum(right[each]) for each in method.values()) - original
        cells = [
            f"{100 * count / size:.2f} ({figure})"
            for count, figure in zip((original, translated), TABLE_3[name], strict=True)
        ]
        rows.append([name, *cells, f"{chi_square_p(original, translated, size):.2g}"])
    print(f"\nTable 3. The cost of translation. The best Spanish dictionary is {best_spanish!r}.")
    show_table(["", "original", "translated", "chi-square p"], rows)


def main(corpora: Path, freedict: Path = FREEDICT, nltk_data: Path | None = None) -> None:
    """Needs Apertium and dict-freedict-eng-spa. An nltk_data folder adds a row for WordNet."""
    dictionaries = build_dictionaries(freedict, nltk_data)
    versions = [both_versions(corpora, name) for name in CORPORA]
    right = {
        name: [count_right(version[lexicon.language], lexicon) for version in versions]
        for name, lexicon in dictionaries.items()
    }
    for language in OTHER:
        lexicon = lexadapt.load_lexicon("general", language)
        right[f"SVM, {language}"] = [
            count_right(version[language], lexicon, svm=True) for version in versions
        ]
    spanish = [name for name, lexicon in dictionaries.items() if lexicon.language == "es"]
    show_table_2(right)
    show_table_3(right, max(spanish, key=lambda name: sum(right[name])))


if __name__ == "__main__":
    typer.run(main)
