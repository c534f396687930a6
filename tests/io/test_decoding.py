import polars as pl
import pytest

import lexadapt

SAMPLES = [
    ("cp1251", ["Очень плохой банк, никому не советую", "Отличное обслуживание"]),
    ("cp932", ["とても面白い本でした。", "内容が薄くてがっかりしました。"]),
    ("gbk", ["房间很干净，服务态度很好。", "质量太差了，不推荐购买"]),
    ("cp1254", ["Ürün çok güzel, teşekkürler", "Kargo çok yavaştı, beğenmedim"]),
    ("cp1250", ["Bardzo dobra jakość, polecam", "Słaba obsługa i długi czas"]),
    ("cp1252", ["El niño"]),
    ("cp1252", ["It’s fine"]),
    ("cp1252", ["It cost £5"]),
    ("cp1252", ["Très déçu"]),
    ("cp1252", ["Schön groß"]),
    ("cp1252", ["Não é bom"]),
    ("cp1252", ["Il prodotto è arrivato rotto e non funziona più", "Qualità davvero ottima"]),
    ("utf-8", ["ok 👍"]),
    ("utf-16", ["上手い ਊ", "Niño"]),
]


@pytest.mark.parametrize("ascii_rows", [0, 30_000])
@pytest.mark.parametrize(("encoding", "texts"), SAMPLES, ids=str)
def test_encodings_wherever_they_first_show(read, save, encoding, texts, ascii_rows):
    texts = ["Plain words"] * ascii_rows + texts
    content = "text;rating\n" + "".join(f"{text};5\n" for text in texts)
    assert read(save(content.encode(encoding)), labels=False)["text"].to_list() == texts


def test_a_stray_byte_late_in_a_file_spoils_only_itself(read, save, caplog, small_blocks):
    content = ("text\n" + "Niño\n" * 99).encode() + b"Caf\xc3\n" + "Niña\n".encode()
    assert read(save(content))["text"].to_list()[-3:] == ["Niño", "Caf\ufffd", "Niña"]
    assert "is utf-8, but some bytes are not" in caplog.text


@pytest.mark.parametrize("first", ["café", "The café had a très bon menu, déjà vu, voilà"])
def test_early_letters_that_fit_many_code_pages_do_not_settle_one(read, save, small_blocks, first):
    texts = [first, *["Plain words"] * 50, *["It’s 5 € – el niño dormía, qué buena mañana"] * 3]
    content = "text;rating\n" + "".join(f"{text};5\n" for text in texts)
    assert read(save(content.encode("cp1252")))["text"].to_list() == texts


@pytest.mark.parametrize("count", [1, 2, 3, 4])
def test_a_short_italian_file(read, save, count):
    texts = ["La camera è sporca.", "Non ci tornerò più.", "Ottima qualità, però è caro."]
    texts = [*texts, "Il caffè è buono."][:count]
    content = "text\n" + "".join(f'"{text}"\n' for text in texts)
    assert read(save(content.encode("cp1252")))["text"].to_list() == texts


@pytest.mark.parametrize("text", ["Очень плохой банк", "とても面白い本でした", "Très déçu 😞"])
@pytest.mark.parametrize("place", [0, 2])
def test_a_cut_character_spoils_only_itself(read, save, caplog, text, place):
    cells = [text.encode()[: -1 if row == place else None] for row in range(3)]
    path = save(b"text,stars\n" + b"".join(cell + b",1\n" for cell in cells))
    assert read(path)["text"].to_list() == [cell.decode(errors="replace") for cell in cells]
    assert "is utf-8, but some bytes are not" in caplog.text


@pytest.mark.parametrize("count_utf8", [1, 2, 3])
def test_a_short_file_of_utf8_and_windows_1252_is_refused(save, caplog, count_utf8):
    texts = ["Qué hotel más pésimo", "Muy cómodo", "Un baño pésimo", "Habitación fantástica"]
    parts = ["\n".join(["text", *texts[:count_utf8], ""]), "\n".join(texts[count_utf8:])]
    path = save(parts[0].encode() + parts[1].encode("cp1252"))
    with pytest.raises(lexadapt.InputError, match=r"mixes encodings.*--encoding"):
        lexadapt.score(path)
    assert lexadapt.score(path, encoding="cp1252").equals(lexadapt.score(pl.Series(texts)))
    assert "some bytes are not" in caplog.text


def test_a_named_encoding(read, save):
    path = save("text\nПлохо\n".encode("koi8-r"))
    assert read(path, encoding="KOI8-R")["text"].to_list() == ["Плохо"]
    with pytest.raises(lexadapt.InputError, match="--encoding takes"):
        read(path, encoding="base64")


@pytest.mark.parametrize(
    ("encoding", "text"), [("cp1252", "Pésimo baño, añejo"), ("cp1251", "Плохо, очень")]
)
def test_a_late_change_of_encoding_is_refused(read, save, small_blocks, encoding, text):
    content = ("text;id\n" + "Niño;1\n" * 99).encode() + f"{text};2\n".encode(encoding) * 20
    with pytest.raises(lexadapt.InputError, match="mixes encodings"):
        read(save(content))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be"])
def test_replacement_marks_that_a_file_holds_are_no_strays(
    read, save, small_blocks, caplog, encoding
):
    assert read(save(("text\n" + "p\ufffdsimo\n" * 99).encode(encoding))).height == 99
    assert "U+FFFD" not in caplog.text


def test_one_review_that_was_garbled_before_it_was_saved_is_only_reported(read, save, caplog):
    texts = ["Très déçu, à éviter"] * 99 + ["TrÃ¨s bon"]
    content = "text;id\n" + "".join(f"{text};1\n" for text in texts)
    assert read(save(content.encode("cp1252")))["text"].to_list() == texts
    assert "is cp1252, but some bytes are not" in caplog.text
