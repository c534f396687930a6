"""Feed the parsers made-up and damaged input: python -m jobs.fuzz [--cases N] [--seed N].

Any input must give rows or an `InputError`. A sound file must give back exactly its reviews,
wherever its blocks are cut.
"""

import csv
import faulthandler
import io
import json
import logging
import tempfile
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import product, zip_longest
from pathlib import Path
from random import Random
from unittest.mock import patch

import polars as pl
import typer

import lexadapt
from lexadapt.io import ReadOptions, read_shards
from lexadapt.languages.packs import load_pack, pack_codes
from lexadapt.lexicon.terms import TermParser, term_keys
from lexadapt.runtime.errors import InputError

_HANG_SECONDS = 300  # The first case may have to compile the kernels.
_WORDS = ["good", "bad", "room", "niño", "😀", "text", "5", "1,5", "Total", "N/A", "31/03/2026"]
_MARKS = [*'""\',;|\t\n\n\\:{}[]  ', "\r\n", '""', "\\n"]
_SYNTAX = [
    *"[]|?<>()_#*+-' ",
    "NOT ",
    "<adj>",
    "<any>",
    "[a|b]?",
    "#NP?#",
    "DT",
    "\ufffd",
    "\u0301",
]
_DAMAGE = [b"\0", b"\xff", b"\xc3", b"\xef\xbb\xbf", b"\r", b"\\u", b"1e999", b"9" * 30, b"null"]


def delimited(random: Random, folder: Path) -> None:
    texts = _texts(random)
    names = random.choice([["id", "text", "stars"], ["text", "stars"], ["stars", "date", "text"]])
    rows = [
        {"id": n, "text": t, "stars": 1 + n % 5, "date": "2026-03-01"} for n, t in enumerate(texts)
    ]
    writer = csv.DictWriter(
        content := io.StringIO(),
        names,
        extrasaction="ignore",
        delimiter=random.choice(",;\t|"),
        quoting=random.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    )
    writer.writeheader()
    writer.writerows(rows)
    encoding = random.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16"])
    _check_reviews(random, folder / "reviews.csv", content.getvalue().encode(encoding), texts)


def json_text(random: Random, folder: Path) -> None:
    texts = [f"a{text}" for text in _texts(random)]  # Cells that are lists would be joined.
    records = [{"text": text, "stars": 4, "user": {"tags": [text]}} for text in texts]
    content = random.choice(
        [
            "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records),
            json.dumps(records, indent=random.choice([None, 1])),
            json.dumps({"page": 1, "data": {"reviews": records}}, indent=random.choice([None, 1])),
        ]
    )
    _check_reviews(random, folder / "reviews.json", content.encode(), texts)


def terms(random: Random, _: Path) -> None:
    language, parsed = random.choice(pack_codes()), []
    for term in [_term(random) for _ in range(50)]:
        with suppress(InputError):
            TermParser(load_pack(language)).patterns(term)
            term_keys(pl.Series([term]), language)
            parsed.append(term)
    table = pl.DataFrame({"term": parsed, "pos": "any", "polarity": 1.0})
    with suppress(InputError):
        scores = lexadapt.score(table["term"], lexadapt.Lexicon(table, language), lang=language)
        assert len(scores) == len(parsed)


def word_lists(random: Random, folder: Path) -> None:
    name, header, layout = random.choice(
        [
            ("words.csv", "term,pos,polarity,language\n", "{},adj,{},\n"),
            ("words.csv", "", "{};{}\n"),
            ("afinn.txt", "", "{}\t{}\n"),
            ("vader.txt", "", "{}\t{}\t0.5\t[1, 2]\n"),
            ("verb_dictionary.txt", "", "{}\t{}\n"),
            ("int_dictionary.txt", "", "{}\t{}\n"),
        ]
    )
    lines = (
        layout.format(_term(random), random.randint(-5, 5)) for _ in range(random.randint(1, 9))
    )
    (folder / name).write_bytes(_damaged(random, (header + "".join(lines)).encode()))
    with suppress(InputError):
        lexicon = lexadapt.import_lexicon(folder / name, lang=random.choice(pack_codes()))
        format = random.choice(["socal", "vader", "afinn"])
        lexadapt.export_lexicon(lexicon, folder / format, format=format)


TARGETS: list[Callable[[Random, Path], None]] = [delimited, json_text, terms, word_lists]


def failures(target: Callable[[Random, Path], None], seeds: Iterable[int]) -> Iterator[str]:
    for seed in seeds:
        with tempfile.TemporaryDirectory() as folder:
            try:
                target(Random(seed), Path(folder))
            except (Exception, pl.exceptions.PanicException):
                files = [path.read_bytes() for path in Path(folder).iterdir() if path.is_file()]
                yield f"{target.__name__}, seed {seed}: {files}\n{traceback.format_exc(-3)}"


def _texts(random: Random) -> list[str]:
    def text() -> str:
        parts = random.choices([*_WORDS, *_MARKS], k=random.randint(0, 12))
        parts.insert(random.randint(0, len(parts)), "fine")
        return "".join(parts)

    return [text() for _ in range(random.randint(1, 30))]


def _term(random: Random) -> str:
    return "".join(random.choices([*_WORDS, *_SYNTAX], k=random.randint(1, 8)))


def _damaged(random: Random, content: bytes) -> bytes:
    for _ in range(random.randint(0, 4)):
        at = random.randrange(len(content) + 1)
        end = random.choice([at, at, at + 1, at + 9, len(content)])
        new = random.choice([b"", random.choice(_MARKS).encode(), random.choice(_DAMAGE)])
        content = content[:at] + new * random.choice([1, 1, 1, 200]) + content[end:]
    return content


def _check_reviews(random: Random, path: Path, content: bytes, texts: list[str]) -> None:
    path.write_bytes(content)
    block = random.randint(20, 200)
    for size in (None, block):
        wrong = [pair for pair in zip_longest(_read(path, size), texts) if pair[0] != pair[1]]
        assert not wrong, f"in blocks of {size}, {wrong[0][0]!r} should be {wrong[0][1]!r}"
    path.write_bytes(_damaged(random, content))
    with suppress(InputError):
        assert len(_read(path, None)) == len(_read(path, None, labels=True))
    with suppress(InputError):
        _read(path, block)


def _read(path: Path, block: int | None, labels: bool = False) -> list[str]:
    """`block` reads a small file in many parts, as a large one is read."""
    head = 400 if block else 1 << 18
    with patch.multiple("lexadapt.io.formats.text", _HEAD_BYTES=head, SHARD_BYTES=block or head):
        shards = read_shards(path, ReadOptions(labels=labels))
        return [text for shard in shards for text in shard.load()["text"]]


def main(cases: int = 2000, seed: int = 0, only: str | None = None) -> None:
    """Try each parser, or the one that --only names, on so many cases, counting from --seed."""
    logging.disable(logging.WARNING)
    if not (targets := [target for target in TARGETS if only in (None, target.__name__)]):
        raise typer.BadParameter(f"Choose from {[target.__name__ for target in TARGETS]}.")
    count = 0
    for target, case in product(targets, range(seed, seed + cases)):
        faulthandler.dump_traceback_later(_HANG_SECONDS, exit=True)
        for failure in failures(target, [case]):
            count += 1
            print(failure, flush=True)
    raise SystemExit(f"{count} cases failed." if count else 0)


if __name__ == "__main__":
    typer.run(main)
