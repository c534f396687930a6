import logging
from datetime import date

import polars as pl
import pytest

from lexadapt.io import ReadOptions, read_shards
from lexadapt.io.meanings.words import language_code, long_code
from lexadapt.runtime.errors import InputError

# Headers of real exports. A mark says what the column must be read as: T title, B body,
# R rating, I id, D date. Of the others, "=" holds sentences and the rest hold numbers.
HEADERS = {
    "amazon tsv": "=marketplace,customer_id,I:review_id,product_id,=product_title,R:star_rating,"
    "helpful_votes,T:review_headline,B:review_body,D:review_date",
    "amazon 2023": "R:rating,T:title,B:text,asin,user_id,D:timestamp,helpful_vote",
    "fine foods": "I:Id,ProductId,UserId,=ProfileName,HelpfulnessNumerator,R:Score,D:Time,"
    "T:Summary,B:Text",
    "datafiniti": "id,=name,D:reviews.date,I:reviews.id,R:reviews.rating,B:reviews.text,"
    "T:reviews.title,=reviews.username",
    "yelp": "I:review_id,user_id,business_id,R:stars,useful,funny,B:text,D:date",
    "google play": "I:reviewId,=userName,B:content,R:score,thumbsUpCount,D:at,=replyContent",
    "play console": "=Package Name,D:Review Submit Date and Time,R:Star Rating,T:Review Title,"
    "B:Review Text,=Developer Reply Text",
    "app store": "D:date,B:review,R:rating,T:title,=userName,=developerResponse",
    "trustpilot": "I:Review Id,D:Review Created (UTC),Review Consumer User Id,T:Review Title,"
    "B:Review Content,R:Review Stars,=Company Response",
    "judge.me": "T:title,B:body,R:rating,D:review_date,=reviewer_name,product_id,=reply",
    "yotpo": "I:ID,T:Review Title,B:Review Content,R:Review Score,=Product Title,"
    "=Product Description,=Comment Content",
    "tripadvisor": "R:ratings.overall,ratings.service,T:title,B:text,author.id,I:id,D:date",
    "clothing": ",Clothing ID,Age,T:Title,B:Review Text,R:Rating,Recommended IND",
    "pandas index": "Unnamed: 0,B:Review,R:Rating",
    "spanish": "I:ID Reseña,D:Fecha de publicación,T:TÍTULO,B:Texto de la opinión,R:Estrellas,"
    "=Respuesta del propietario",
    "words of other languages": "I:id,B:data,R:stars",
    "a note": "B:note,R:score",
    "form": "D:Timestamp,R:How would you rate your stay?,B:What did you think of us?",
    "counts": "reviews,B:comment,average_rating,R:user_rating,rating",
    "cleaned": "=hotel_name,B:cleaned_review,R:ReviewRating",
}
CELLS = {"T": "Nice", "B": "We liked it a lot", "R": "4", "I": "r7", "D": "2024-03-09"}


@pytest.mark.parametrize("header", HEADERS.values(), ids=HEADERS)
def test_real_headers(read, save, header):
    marked = [
        name.rpartition(":") if name[1:2] == ":" else ("", "", name) for name in header.split(",")
    ]
    names = [name.lstrip("=") for _, _, name in marked]
    cells = [
        CELLS.get(m, "Thank you for your words" if n[:1] == "=" else "1") for m, _, n in marked
    ]
    row = read(save(f"{','.join(names)}\n{','.join(cells)}\n")).row(0, named=True)
    assert row["text"] == ("Nice\n" if "T:" in header else "") + CELLS["B"]
    assert row["rating"] == 4
    assert row["id"] == ("r7" if "I:" in header else 0)
    assert str(row["date"]) == (CELLS["D"] if "D:" in header else "None")


def test_liked_and_disliked_are_joined_without_placeholders(read, save):
    path = save(
        "Hotel_Address,Average_Score,Negative_Review,Review_Total_Negative_Word_Counts,"
        "Positive_Review,Reviewer_Score\n"
        "1 High Street in London,7.7,No Negative,0, Lovely park,9.6\n"
        "1 High Street in London,7.7,Tiny room,2,No Positive,2.9\n"
        "1 High Street in London,7.7,Noisy at night,3,Kind staff,6.3\n"
    )
    assert read(path).select("text", "label").rows() == [
        (" Lovely park", "pos"),
        ("Tiny room", "neg"),
        ("Kind staff\nNoisy at night", None),
    ]


def test_liked_may_be_the_label(read, save):
    reviews = read(save("Review\tLiked\nLoved it.\t1\nNot tasty.\t0\n", "r.tsv"))
    assert reviews.select("text", "label").rows() == [("Loved it.", "pos"), ("Not tasty.", "neg")]


def test_a_products_title_and_id_are_not_the_reviews(read):
    texts = [f"review number {n}" for n in range(20)]
    reviews = read(pl.DataFrame({"id": "B01", "title": "The Awful Truth", "text": texts}))
    assert reviews["text"].to_list() == texts
    assert reviews["id"].to_list() == list(range(20))


def test_an_empty_text_column_is_not_swapped_for_a_description(read, save):
    assert read(save("review_text,description\n,A fine steel kettle\n"))["text"].to_list() == [None]


def test_a_short_text_is_not_taken_for_a_rating(read):
    assert read(pl.DataFrame({"shop": ["The Corner Shop"], "text": ["good"]}))["text"][0] == "good"


@pytest.mark.parametrize(
    ("columns", "labels"),
    [
        ({"rating": [5, 3], "label": ["pos", None]}, ["pos", None]),
        ({"rating": [5, 1], "label": ["neg", "pos"]}, ["neg", "pos"]),
        ({"rating": [5, 1], "label": [0, 1]}, ["pos", "neg"]),
        ({"rating": [5, 1], "sentiment": ["neg", "pos"]}, ["pos", "neg"]),
        ({"rating": [None, None], "label": [0, 1]}, ["neg", "pos"]),
        ({"score": [0.93, 0.71], "sentiment": ["neg", "pos"]}, ["neg", "pos"]),
        ({"airline_sentiment": ["positive", "negative"]}, ["pos", "neg"]),
        ({"How satisfied are you?": ["Very satisfied", "Somewhat dissatisfied"]}, ["pos", "neg"]),
        ({"voted_up": [True, False]}, ["pos", "neg"]),
        ({"price": [5, 1]}, [None, None]),
    ],
)
def test_rating_or_label(read, columns, labels):
    assert read(pl.DataFrame({"text": ["a", "b"]} | columns))["label"].to_list() == labels


def test_rival_ratings_matter_only_for_labels(read, save):
    path = save("text,food rating,room rating\nFine,4,2\n")
    with pytest.raises(InputError, match=r"'food rating', 'room rating'.*--rating"):
        read(path)
    assert read(path, rating="Room_Rating")["rating"].to_list() == [2]
    assert read(path, labels=False).rows() == [(0, "Fine")]


@pytest.mark.parametrize("options", [{"text": ("nope",)}, {"id": "nope"}, {"keep": ("nope",)}])
def test_an_unknown_column_lists_the_real_ones(read, save, options):
    with pytest.raises(InputError, match=r"no column 'nope'.*'text', 'stars'"):
        read(save("text,stars\nFine,4\n"), **options)


def test_no_text_column(read, save):
    with pytest.raises(InputError, match="--text"):
        read(save("product,price\nBlue steel kettle,20\n"))


def test_one_line_for_each_choice(read, save, caplog):
    paths = [save("text,stars\nFine,4\n", f"{n}.csv") for n in range(5)]
    with caplog.at_level(logging.INFO):
        read([*paths, save("opinión\nBien\n", "es.csv")])
    assert len(caplog.messages) == 2
    assert "and 4 more: text from 'text', rating from 'stars', scale 1-5" in caplog.messages[0]


@pytest.mark.parametrize(
    "header",
    [
        "Identifiant,Date de publication,Titre de l'avis,Avis,Note,Nom du produit,Langue",
        "ID,Bewertungsdatum,Überschrift,Kommentar,Bewertung,Produktname,Sprache",
        "ID,Datum,Titel,Bewertung,Sterne,Hotel,Sprache",
        "ID,Data da avaliação,Título,Avaliação,Nota geral,Produto,Idioma",
        "ID recensione,Data,Titolo,Testo della recensione,Voto,Nome prodotto,Lingua",
    ],
)
def test_headers_in_other_languages(read, save, header):
    row = read(save(f"{header}\nr7,2024-03-09,Nice,We liked it,4,Kettle,EN\n")).row(0)
    assert row == ("r7", "Nice\nWe liked it", True, 4, "pos", date(2024, 3, 9), "Kettle", "en")


@pytest.mark.parametrize(
    ("header", "item"),
    [
        ("user_id,ASIN", "b"),
        ("product_id,Product Name", "b"),
        ("brand,productid", "b"),
        ("hotel_address,hotel", "b"),
        ("appVersion,appId", "b"),
        ("user_location,place.name", "b"),
        ("name,location", None),
        ("product_category,customer_company", None),
    ],
)
def test_the_item(read, save, header, item):
    assert read(save(f"text,{header}\nFine,a,b\n"))["item"].to_list() == [item]


def test_a_named_item_and_columns_that_may_be_absent(read, save):
    path = save("text,branch code,hotel\nFine,7,Inn\n")
    assert read(path, item="branch code")["item"].to_list() == ["7"]
    with pytest.raises(InputError, match="no column 'town' for --item"):
        read(path, item="town")
    options = ReadOptions(item="town", keep=("hotel", "price"), labels=True, is_lenient=True)
    assert read_shards(path, options).absent == {"town", "price"}


def test_a_stated_language_is_read_for_scoring_too(read):
    cells = ["en", "en-US", "deu", "French", "Español", "pt_BR", "日本語", "ZH-Hans", "und", None]
    reviews = read(pl.DataFrame({"text": "Fine", "lang": cells}), labels=False)
    codes = ["en", "en", "de", "fr", "es", "pt", "ja", "zh", None, None]
    assert reviews["stated_language"].to_list() == codes


@pytest.mark.parametrize(
    "columns",
    [
        {"country": "de"},
        {"locale": "de-DE"},
        {"Reviewer Language": "de"},
        {"original_language": "de"},
        {"product_language": "de"},
        {"language": "de", "isbn": "1"},
        {"language": "Python"},
        {"language": ["US", "GB", "MX", "DE"] * 2},
        {"language": ["de", "fr"] * 4, "film": ["Lola", "Amélie"] * 4},
    ],
    ids=str,
)
def test_another_language_is_not_the_reviews(read, columns):
    frame = pl.DataFrame({"text": [f"Fine {n}" for n in range(8)]} | columns)
    assert "stated_language" not in read(frame).columns


@pytest.mark.parametrize(
    ("columns", "flag"),
    [
        ({"why": ["We came for a long weekend", "It was near to the fair", None]}, "--text"),
        ({"q7": [5, 1, 4]}, "--rating"),
        ({"arrived": "2024-03-01", "left": "2024-03-09"}, "--date"),
    ],
)
def test_a_likely_column_that_is_left_unused_is_named(read, caplog, columns, flag):
    read(pl.DataFrame({"review": ["Fine", "Bad", "Good"]} | columns))
    (message,) = caplog.messages
    assert flag in message
    assert all(repr(name) in message for name in columns)


@pytest.mark.parametrize("name", ["nb", "no", "fil", "tl", "iw", "hun", "pt-BR", "Deutsch"])
def test_a_flag_and_a_column_name_a_language_alike(read, name):
    reviews = read(pl.DataFrame({"text": ["Fine"], "language": [name]}))
    assert reviews["stated_language"].to_list() == [language_code(name)]


def test_the_long_code_of_a_language():
    assert [long_code(code) for code in ("nb", "de", "xx")] == ["nob", "deu", "xx"]


@pytest.mark.parametrize(
    ("header", "is_kept"),
    [
        *[(name, True) for name in ("reviewCreatedVersion", "App Version Name", "im:version")],
        *[(name, True) for name in ("Versão do app", "app_version", "Versión")],
        *[(name, False) for name in ("os_version", "Android Version", "schema version")],
    ],
)
def test_an_apps_version_is_kept_as_text(read, save, header, is_kept):
    reviews = read(save(f"text,{header}\nFine,4.10\n"), labels=False, finds_version=True)
    assert reviews.row(0, named=True).get(header) == ("4.10" if is_kept else None)
