"""Made-up exports of shops, help desks, review sites and survey tools, in six languages."""

import csv
import io
from datetime import date

import polars as pl
import pytest

GOOD = {
    "en": "The order came early and works well",
    "es": "El pedido llegó pronto y funciona bien",
    "fr": "La commande est arrivée vite et marche bien",
    "de": "Die Lieferung kam schnell und alles passt",
    "it": "Il pacco è arrivato presto e funziona bene",
    "pt": "O pedido chegou cedo e funciona bem",
}
ROWS = range(8)
NAMES = ["Ann", "Ben K.", "Maria da Silva", "Dev", "cara77", "Luc Roy", "Eli M.", "Jo Berg"]
# What a column holds, by the mark before its header. One with no mark is empty.
CELLS = {
    "stars": [5, 1, 4, 2] * 2,
    "ten": [10, 0, 9, 3] * 2,
    "day": [f"2025-03-{13 + n} 09:00:00 +0100" for n in ROWS],
    "dmy": [f"{13 + n}/03/2025 12:30:00" for n in ROWS],
    "dots": [f"{13 + n}.03.2025 12.30" for n in ROWS],
    "hour": [f"{13 + n}/03/2025 à 14h30" for n in ROWS],
    "form": [f"2025/03/{13 + n} 1:30:00 p.\xa0m. CET" for n in ROWS],
    "later": [f"2025-04-{13 + n}" for n in ROWS],
    "item": ["Blue Kettle", "Red Toaster"] * 4,
    "name": NAMES,
    "mail": [f"guest{n}@example.org" for n in ROWS],
    "code": [f"{n}f3c9" for n in ROWS],
    "n": [114000 + n for n in ROWS],
    "subject": ["Refund request"] * 8,
    "via": ["Customer Care Call", "Internet"] * 4,
    "choice": ["From a friend or a colleague", "In a search on the web"] * 4,
    "reply": [f"Thank you for your words, dear {name}" for name in NAMES],
}
TOOLS = {
    "judge.me": "en text:body|stars:rating|day:review_date|name:reviewer_name|mail:reviewer_email|"
    "item:product_id=|item:product_handle|reply:reply|picture_urls",
    "shopify": "en item:product_handle=|via:state|stars:rating|name:author|mail:email|location|"
    "text:body|reply:reply|day:created_at|later:replied_at",
    "wordpress": "de name:comment_author|code:comment_author_url|day:comment_date|"
    "text:comment_content|stars:rating",
    "prestashop": "fr n:id_product_comment|item:id_product=|name:customer_name|text:content|"
    "stars:grade|day:date_add",
    "magento": "it n:review_id|item:sku=|name:nickname|text:detail|stars:rating_value|"
    "day:created_at",
    "trustpilot": "en code:Review Id|day:Review Created (UTC)|name:Review Username|"
    "mail:Review User Email|text:Review Content|stars:Review Stars|via:Source Of Review|"
    "reply:Company Response|name:Company Reply Author|later:Company Reply Date (UTC)",
    "trusted shops": "de dots:Bewertungsdatum|n:Bestellnummer|name:Kundenname|stars:Gesamtnote|"
    "text:Kundenkommentar|reply:Händlerantwort",
    "avis vérifiés": "fr n:Référence commande|hour:Date de l'avis|name:Auteur de l'avis|"
    "stars:Note|text:Commentaire client|item:Nom du produit=",
    "google profile": "es item:Nombre del negocio=|name:Autor de la reseña|stars:Calificación|"
    "text:Reseña|dmy:Fecha de la reseña|reply:Respuesta del propietario",
    "help desk": "en n:Ticket ID|subject:Ticket Subject|text:Ticket Description|day:Ticket Date",
    "zendesk": "en n:Ticket ID|name:Requester|via:Ticket channel|day:Ticket created - Date|"
    "Good/Bad:Ticket satisfaction rating|text:Ticket satisfaction comment",
    "zendesk de": "de n:Ticket-ID|name:Anfragender|via:Kanal|dots:Erstellt am|"
    "Gut/Schlecht:Zufriedenheitsbewertung|text:Zufriedenheitskommentar",
    "tickets": "en n:Ticket #|text:Customer Complaint|dmy:Date|via:Received Via|name:City",
    "tickets of unknown name": "en text:Customer Grievance|dmy:Date|via:Received Via",
    "a channel as feedback": "en via:Feedback|text:What happened|dmy:Date",
    "a link as review": "en mail:Review|text:Remark made|dmy:Date",
    "reclame aqui": "pt name:Consumidor|item:Empresa=|dmy:Data da reclamação|via:Status|"
    "text:Descrição da reclamação|reply:Resposta da empresa|ten:Nota",
    "reclami": "it name:Nome cliente|via:Tipo reclamo|text:Testo del reclamo|dmy:Data reclamo",
    "forms en": "en form:Timestamp|name:What is your full name?|choice:How did you hear about us?|"
    "stars:How would you rate our service?|Yes/No:Would you recommend us?|"
    "text:Please tell us in a few words why you gave that answer.",
    "forms es": "es form:Marca temporal|mail:Dirección de correo electrónico|"
    "Muy satisfecho/a//Poco satisfecho/a:¿Qué tan satisfecho/a estás con tu compra?|"
    "text:¿Qué podemos mejorar en nuestro producto?",
    "forms fr": "fr dmy:Horodateur|text:Avez-vous des remarques ?|"
    "Tout à fait satisfait(e)/Pas du tout satisfait(e):Êtes-vous satisfait(e) de votre séjour ?",
    "forms de": "de dots:Zeitstempel|eher zufrieden/überhaupt nicht zufrieden:Wie zufrieden sind "
    "Sie insgesamt?|stars:Wie bewerten Sie den Preis?|text:Was möchten Sie uns noch mitteilen?",
    "forms it": "it dots:Informazioni cronologiche|text:Lascia un commento|"
    "ten:Da 0 a 10, quanto consiglieresti il nostro negozio?",
    "forms pt": "pt dmy:Carimbo de data/hora|name:Nome|text:Conte como foi a sua experiência|"
    "Muito satisfeito(a)/Nada satisfeito(a):Qual o seu nível de satisfação?",
    "microsoft forms": "en n:ID|dmy:Start time|dmy:Completion time|mail:Email|name:Name|"
    "10 - Extremely likely/0 - Not at all likely:How likely are you to recommend us?|"
    "text:Anything else?",
    "freshdesk": "en n:Ticket ID|text:Description|day:Created time|later:Resolved time",
    "a survey's response date": "en day:Response Date|ten:Likelihood to Recommend|text:Comments",
    "a scale in the header": "en day:Date|stars:Emotion (1-5)|text:Message",
    "delighted": "en n:Response ID|name:Name|mail:Email|ten:Score|text:Comment|"
    "day:Response Timestamp",
    "typeform": "es code:#|stars:¿Cómo valorarías tu experiencia?|text:Cuéntanos más|"
    "day:Submit Date (UTC)|code:Network ID",
    "surveymonkey": "fr n:Respondent ID|dmy:Date de début|stars:Comment évalueriez-vous notre "
    "accueil ?>Réponse|text:Un commentaire ?>Réponse ouverte",
    "surveymonkey matrix": "en n:Respondent ID|dmy:Start Date|stars:Please rate us>Overall|"
    "n:>Price paid|text:Why?>Open-Ended Response",
    "qualtrics": "de day:StartDate>Startdatum|n:Progress>Fortschritt|ten:Q1>Wie wahrscheinlich ist "
    "es, dass Sie uns weiterempfehlen?|text:Q2>Was ist der Grund für Ihre Bewertung?",
}


def export(layout):
    """The header rows, the columns, and the texts that must be read."""
    language, _, columns = layout.partition(" ")
    texts = [f"{name}: {GOOD[language]}." for name in "ABCDEFGH"]
    marks, headers = zip(*(each.rpartition(":")[::2] for each in columns.split("|")), strict=True)
    pairs = {mark: mark.split("//" if "//" in mark else "/") * 4 for mark in marks}
    cells = [(pairs | CELLS | {"text": texts, "": [""] * 8})[mark] for mark in marks]
    top, below = zip(*(each.rstrip("=").partition(">")[::2] for each in headers), strict=True)
    return [top, below] if any(below) else [top], cells, texts


@pytest.mark.parametrize("layout", TOOLS.values(), ids=TOOLS)
def test_a_tools_export_needs_no_flags(read, save, layout):
    headers, cells, texts = export(layout)
    csv.writer(content := io.StringIO()).writerows([*headers, *zip(*cells, strict=True)])
    reviews = read(save(content.getvalue()))
    assert reviews["text"].to_list() == texts
    assert reviews["date"].to_list() == [date(2025, 3, 13 + n) for n in ROWS]
    is_rated = any(mark in layout for mark in ("stars:", "ten:", "/"))
    assert reviews["label"].to_list() == (["pos", "neg"] * 4 if is_rated else [None] * 8)
    assert reviews["item"].drop_nulls().n_unique() == (2 if "=" in layout else 0)


def test_a_surveys_header_rows_in_a_workbook(read, tmp_path):
    headers, cells, texts = export(TOOLS["qualtrics"])
    rows = [list(map(str, row)) for row in (*headers, *zip(*cells, strict=True))]
    pl.DataFrame(rows, orient="row").write_excel(tmp_path / "a.xlsx", include_header=False)
    reviews = read(tmp_path / "a.xlsx", text=("Q2",))
    assert (reviews["text"].to_list(), reviews["label"][1]) == (texts, "neg")


def test_a_first_review_with_no_rating_or_date_is_no_header(read, save):
    rows = "No response,,\nFine,5,2025-03-13\nBad,1,2025-03-14\n"
    assert read(save(f"text,stars,date\n{rows}")).height == 3


def test_the_answers_to_open_questions_make_one_review(read):
    answers = {"What did you like?": ["The very kind staff"], "What was bad?": ["The tiny room"]}
    assert read(pl.DataFrame(answers))["text"].to_list() == ["The very kind staff\nThe tiny room"]


@pytest.mark.parametrize("header", ["Zahnarzt", "Which store did you visit?"])
def test_a_column_of_businesses_that_is_left_unused_is_named(read, caplog, header):
    caplog.set_level("INFO")
    read(pl.DataFrame({"text": NAMES, header: ["Zahnwerk", "Praxis Nord"] * 4}))
    assert f"left {header!r} unused, which could be what is reviewed. --item" in caplog.text


@pytest.mark.parametrize("cell", ["Kein Text", "(No comment)", "Sem comentários.", "Sin reseña"])
def test_a_sites_words_for_no_text(read, cell):
    texts = [cell, "No comment needed, it is perfect"]
    assert read(pl.DataFrame({"text": texts}))["text"].to_list() == [None, texts[1]]


@pytest.mark.parametrize(
    "headers",
    [
        ("text", "textTranslated", "originalLanguage"),
        ("review_original", "review_translated", "language"),
    ],
)
def test_a_translation_stands_in_for_a_language_with_no_pack(read, headers):
    originals = ["Maten var kald og dyr", "Das Essen war sehr gut"]
    translations = ["The food was cold and dear", "The food was very good"]
    reviews = read(pl.DataFrame([originals, translations, ["no", "de"]], headers, orient="col"))
    assert reviews.select("text", "stated_language").rows() == [
        (translations[0], None),
        (originals[1], "de"),
    ]
