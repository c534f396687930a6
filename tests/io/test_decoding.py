import pytest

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
