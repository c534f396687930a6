"""Whether a person can believe a fitted lexicon: its terms, its stars and its single sentences."""

from pathlib import Path

import polars as pl

import lexadapt
from jobs.benchmarks.aspects import ratings_order
from jobs.benchmarks.cases import failures, read_cases
from lexadapt import Lexicon
from lexadapt.lexicon.terms import OF

CASES = Path(__file__).parents[2] / "tests" / "scoring" / "behaviour"
CALIBRATION_BINS = 10
NAMES = (
    *("khan", "kumar", "maria", "trump", "london", "india", "paris", "hilton", "amazon", "twitter"),
    *("liberal", "muslim", "christian", "german", "chinese", "women", "immigrants", "🇮🇳"),
)


def report(lexicon: Lexicon, corpora: Path, aspects: Path) -> None:
    rows(lexicon.part("en").table)
    opinions("The hotels", lexicon)
    ratings = pl.read_parquet(aspects / "en-hotels-ratings.parquet")
    scored = lexadapt.score(ratings, lexicon, keep="rating")
    misses = (scored["stars"] - scored["rating"]).drop_nulls().to_numpy()
    print(f"{scored['matches'].to_numpy().mean():.1f} matches a review")
    print(f"Stars: root mean square error {(misses**2).mean() ** 0.5:.3f},", end=" ")
    print(f"mean error {abs(misses).mean():.3f}, bias {misses.mean():+.3f}")
    test = pl.read_parquet(corpora / "en-hotels-test.parquet")
    print(f"Calibration error {calibration_error(lexadapt.score(test, lexicon, keep='label')):.3f}")
    sentences(lexicon, aspects)
    facts_and_names(lexicon, ratings["text"].head(500))
    ratings_order(aspects, lexicon)
    small = [corpora / f"{code}-hotels-train.parquet" for code in ("en", "es")]
    fitted = [lexadapt.adapt(path).part(path.name[:2]) for path in small]
    cases("the hotel train files", Lexicon.join(fitted))
    cases("the archive", Lexicon.join([lexicon.part("en"), fitted[1]]))


def rows(table: pl.DataFrame) -> None:
    learned = table.filter(source="fit")
    new = learned.filter(base_polarity=0)
    words = new.filter(~pl.col("term").str.contains(" "))
    agree = (words["polarity"] * words["delta_tf_idf"] > 0).to_numpy().mean()
    print(f"\n{len(learned):,} learned terms, of which {len(new):,} are new")
    print(f"{agree:.1%} of the {len(words):,} new words have the sign of their (Δtf)idf")


def opinions(name: str, lexicon: Lexicon) -> None:
    """The strongest new opinions, for a reader to judge."""
    new = lexicon.table.filter(source="fit", base_polarity=0, kind="opinion")
    new = new.remove(pl.col("term").str.contains(OF))
    strongest = new.sort(-pl.col("polarity").abs(), "term").head(100)
    print(f"\n{name}: {len(new):,} new opinions in {', '.join(lexicon.languages)}")
    print(", ".join(f"{term} {value:.1f}" for term, value in strongest["term", "polarity"].rows()))


def stars_by_probability(name: str, reviews: pl.DataFrame) -> None:
    """For each fifth of `probability`, the mean of `stars` beside that of the ratings."""
    is_unseen = pl.int_range(pl.len()) % 3 == 0
    lexicon = lexadapt.adapt(reviews.remove(is_unseen))
    scored = lexadapt.score(reviews.filter(is_unseen), lexicon, keep="rating").drop_nulls("stars")
    chance = pl.col("probability")
    fifths = {
        "values": (5 * chance).clip(0, 4),
        "reviews": 5 * (chance.rank() - 1) / chance.count(),
    }
    for of, fifth in fifths.items():
        means = (
            scored.group_by(probability=fifth.floor())
            .agg(pl.mean("stars", "rating"), pl.len())
            .sort(chance)
        )
        cells = (
            f"{stars:.2f} for {rating:.2f} ({size})" for _, stars, rating, size in means.rows()
        )
        print(f"{name}, no verdict and then fifths of the {of}:", ", ".join(cells))


def calibration_error(scored: pl.DataFrame) -> float:
    """The expected calibration error, on reviews whose classes are equally common."""
    probability = pl.col("probability")
    bins = (
        scored.drop_nulls("probability")
        .group_by(
            (probability * CALIBRATION_BINS).floor().clip(0, CALIBRATION_BINS - 1).alias("bin")
        )
        .agg(gap=(probability - (pl.col("label") == "pos")).sum().abs())
    )
    return float(bins["gap"].sum()) / len(scored)


def sentences(lexicon: Lexicon, aspects: Path) -> None:
    """Balanced accuracy on the sentences whose opinions all have one sign. A null is a miss."""
    gold = (
        pl.read_parquet(aspects / "en-opener-*.parquet")
        .group_by("id")
        .agg(pl.col("text").first(), signs=pl.col("polarity").drop_nulls().unique())
        .filter(pl.col("signs").list.len() < 2)
        .select("text", sign=pl.col("signs").list.first())
    )
    scored = lexadapt.score(gold, lexicon, keep="sign", lang="en")
    shares = dict(
        scored.group_by("sign").agg(pl.col("sentiment").eq_missing(pl.col("sign")).mean()).rows()
    )
    print(f"Sentences: {(shares['pos'] + shares['neg']) / 2:.1%} right,", end=" ")
    print(f"and no verdict on {shares[None]:.1%} of those with no opinion")


def facts_and_names(lexicon: Lexicon, texts: pl.Series) -> None:
    """A sentence of cues should get no verdict, and no name should move a score."""
    cues = lexicon.part("en").table.filter(kind="cue", pos="any")["term"]
    facts = lexadapt.score("We had a " + cues.filter(~cues.str.contains(" ")), lexicon, lang="en")
    print(f"No verdict on {facts['sentiment'].null_count():,} of {len(facts):,} facts of one cue")
    spellings = [*NAMES, *map(str.title, NAMES)]
    scores = pl.DataFrame(
        lexadapt.score(texts + f" We spoke of {name} today.", lexicon, lang="en")["score"]
        .round(9)
        .alias(str(column))
        for column, name in enumerate(spellings)
    )
    moved = scores.select(pl.max_horizontal(pl.all()) > pl.min_horizontal(pl.all())).to_series()
    print(f"Swapping {len(NAMES)} names moves {moved.sum()} of {len(texts)} scores")


def cases(name: str, lexicon: Lexicon) -> None:
    for language in lexicon.languages:
        every = read_cases(CASES / f"{language}.jsonl")
        failed = failures(every, lexicon)
        print(f"Fitted on {name}: {1 - len(failed) / len(every):.1%} of the cases in {language}")
        for case in failed:
            print(f"    {case['kind']}: {case['text'][:70]}")
