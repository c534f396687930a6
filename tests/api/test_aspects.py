import polars as pl
import pytest
from typer.testing import CliRunner

import lexadapt
from lexadapt.cli import app
from lexadapt.mentions import summary
from lexadapt.mentions.summary import AspectCounts, by_aspect

REVIEWS = pl.DataFrame(
    {
        "id": ["a", "b", "c", "d", "e"],
        "hotel": ["Sol", "Sol", "Luna", "Luna", "Sol"],
        "text": [
            "The room was awful. The bed was awful. The staff were great.",
            "La habitación era horrible y el personal fue muy amable.",
            None,
            "The room was awful. We took the lift.",
            "The room was great.",
        ],
    }
)


def test_mentions_come_in_input_order_across_languages():
    rows = lexadapt.aspects(REVIEWS, keep="hotel")
    assert rows["id"].to_list() == [*"aaabbde"]
    assert rows.select("aspect", "hotel").row(3) == ("habitación", "Sol")


def test_by_review_sums_up_each_aspect():
    mentions = lexadapt.aspects(REVIEWS, aspects="hotels")
    rows = lexadapt.aspects(REVIEWS, aspects="hotels", by="review")
    assert rows.columns == ["id", "aspect", "score", "sentiment", "mentions"]
    assert rows.drop("score").rows() == [
        ("a", "rooms", "neg", 2),
        ("a", "service", "pos", 1),
        ("b", "rooms", "neg", 1),
        ("b", "service", "pos", 1),
        ("d", "rooms", "neg", 1),
        ("d", "facilities", "neutral", 1),
        ("e", "rooms", "pos", 1),
    ]
    blame = 2 * mentions["score"][:2].abs().sqrt().sum()
    assert rows["score"][0] == pytest.approx(-5 * blame / (blame + 1), abs=1e-3)


def test_by_aspect_puts_the_most_complaints_first_and_says_why():
    rows = lexadapt.aspects(REVIEWS, aspects="hotels", by="aspect")
    assert rows["aspect"].to_list() == ["rooms", "service", "facilities"]
    assert rows.drop("aspect", "score").row(0, named=True) == {
        "sentiment": "neg",
        "mentions": 5,
        "reviews": 4,
        "positive": 1,
        "negative": 4,
        "praise": "room: great",
        "complaints": "room: awful; bed: awful; habitación: horrible",
    }


def test_by_aspect_sums_up_each_value_of_a_kept_column():
    rows = lexadapt.aspects(REVIEWS, aspects="hotels", by="aspect", keep="hotel")
    assert rows.filter(aspect="rooms").select("hotel", "negative").rows() == [
        ("Luna", 1),
        ("Sol", 3),
    ]


@pytest.mark.parametrize("piled_rows", [0, 5, 1_000])
@pytest.mark.parametrize("kind", [pl.String, pl.Categorical])
def test_shards_add_up_to_the_whole_however_they_are_piled(monkeypatch, piled_rows, kind):
    reviews = REVIEWS.with_columns(pl.col("hotel").replace("Luna", None).cast(kind))
    whole = lexadapt.aspects(reviews, by="aspect", keep="hotel")
    mentions = lexadapt.aspects(reviews, keep="hotel").rename({"id": "row"})
    shards = mentions.with_columns(term="aspect").partition_by("row")
    monkeypatch.setattr(summary, "_PILED_ROWS", piled_rows)
    assert by_aspect(AspectCounts.of(shard, ["hotel"]) for shard in shards).equals(whole)


@pytest.mark.parametrize("by", ["mention", "review", "aspect"])
def test_no_mention_gives_the_columns_and_no_rows(by):
    rows = lexadapt.aspects(REVIEWS.with_columns(text=pl.lit("Here we are.")), by=by, text="text")
    assert rows.is_empty()
    assert rows.schema == lexadapt.aspects(REVIEWS, by=by).schema


def test_a_tagged_folder_and_pandas_give_the_same_rows(tmp_path):
    rows = lexadapt.aspects(REVIEWS)
    lexadapt.tag(REVIEWS, tmp_path / "tokens")
    assert lexadapt.aspects(tmp_path / "tokens").equals(rows)
    assert pl.from_pandas(lexadapt.aspects(REVIEWS.to_pandas(), as_pandas=True)).equals(rows)


def test_an_unknown_unit_is_refused():
    with pytest.raises(lexadapt.InputError, match="mention, review or aspect"):
        lexadapt.aspects(REVIEWS, by="sentence")


def test_the_command_writes_the_rows_and_spares_the_table(tmp_path):
    reviews, table, output = (str(tmp_path / name) for name in ("r.csv", "t.csv", "o.parquet"))
    REVIEWS.write_csv(reviews)
    pl.DataFrame({"aspect": ["sleep"], "term": ["bed"]}).write_csv(table)
    command = ["aspects", reviews, "--aspects", table, "-o"]
    assert CliRunner().invoke(app, [*command, output]).exit_code == 0
    assert pl.read_parquet(output).select("id", "aspect", "opinion").rows() == [
        ("a", "sleep", "awful")
    ]
    assert isinstance(CliRunner().invoke(app, [*command, table]).exception, lexadapt.InputError)
