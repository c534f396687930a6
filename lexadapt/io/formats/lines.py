"""Text that is no table: fastText's labelled lines, tagged records, and a file to each review."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, groupby

import polars as pl

from lexadapt.io.files.finding import InputFile
from lexadapt.io.files.storage import open_bytes
from lexadapt.io.formats.decoding import decode
from lexadapt.io.formats.delimited import delimited_table
from lexadapt.io.formats.dialect import find_dialect
from lexadapt.io.formats.header_row import known_roles
from lexadapt.io.formats.table import Table, blaming
from lexadapt.io.formats.text import TextFile
from lexadapt.io.options import MAX_REVIEW_BYTES, SHARD_BYTES, ReadOptions
from lexadapt.runtime.errors import InputError

_LABEL = r"__label__[^\s,]+"
_LABELS = rf"^(\s*{_LABEL}( ?,)?)+\s*|(\s+{_LABEL})+\s*$"
_MARKUP = re.compile(r"(?i)\s*<(\?xml|!doctype|html)\b")
_FIELD = re.compile(r"\s*(?:- )?(?:<([\w:. -]{1,40})>|([^\W\d][\w/. -]{0,40}):(?: |$))")
_SEEN_LINES = 100
_MAX_UNLABELLED_BYTES = 20_000
_MAX_PARAGRAPHS = 20
_DOCUMENT = dict.fromkeys(["id", "text", "label"], pl.String())


def lines_table(text: TextFile, expects_header: bool) -> Table:
    """The table in a text file that is not JSON."""
    head = text.head[: 1 << 18].decode(errors="ignore")
    lines = [line for line in head.split("\n", 4 * _SEEN_LINES) if line.strip()][:_SEEN_LINES]
    if are_labelled(lines):
        blocks = text.whole_lines
        return text.table(_split(text.head), lambda names: (_split(x)[names] for x, _ in blocks()))
    dialect = find_dialect(text.head, expects_header)
    has_columns = dialect.width > 1 and known_roles(dialect.header or ())
    if not has_columns and (_MARKUP.match(head) or _are_records(lines)):
        raise InputError(
            f"{text.file.name} holds XML, HTML or records with a field on each line, which cannot "
            "be read. Save the reviews as CSV, JSON Lines or Parquet."
        )
    return delimited_table(text, dialect)


def are_labelled(lines: list[str]) -> bool:
    ends = [line[:200] + line[200:][-200:] for line in lines[:5]]
    return bool(ends) and all(re.search(_LABELS, each) for each in ends)


def _are_records(lines: list[str]) -> bool:
    """Whether many lines open a field, as "<rating>" and "review/text:" do, that reviews have."""
    fields = Counter(found[1] or found[2] for line in lines if (found := _FIELD.match(line)))
    is_nested = bool(lines) and re.match(r"\s*(<[\w:]+( [^<>]*)?>\s*){3}", lines[0]) is not None
    names = re.findall(r"<(\w+)>", lines[0][:2000]) if is_nested else list(fields)
    is_frequent = is_nested or fields.total() > len(lines) / 4
    return is_frequent and len(known_roles(names) - {"liked", "disliked"}) > 1


def _split(block: bytes) -> pl.DataFrame:
    """A review on each line, with `__label__X` before or after it."""
    lines = pl.Series([block]).cast(pl.String).str.split("\n").explode().str.strip_chars()
    lines = lines.filter(lines != "")
    label = lines.str.extract(_LABEL, 0).str.strip_prefix("__label__")
    return pl.DataFrame({"label": label, "text": lines.str.replace_all(_LABELS, "")})


def is_document(file: InputFile, options: ReadOptions) -> bool:
    """A labelled text file is. So is a short one in a folder, unless it is a table or a list."""
    if file.label:
        return True
    if not (file.is_text and file.in_folder) or file.size > _MAX_UNLABELLED_BYTES:
        return False
    text = _read(file, replace(options, is_quiet=True))
    dialect = find_dialect(text.encode(), expects_header=False)
    is_table = known_roles(dialect.header or ()) or dialect.separator == "\t"
    return not (is_table or text.startswith(("{", "[{")) or _is_list(text.splitlines()))


def _is_list(lines: list[str]) -> bool:
    """Whether each line is a review. One review has fewer, or blank or wrapped ones among them."""
    is_wrapped = sum(line[:1].islower() for line in lines) > len(lines) / 2
    return are_labelled(lines) or (len(lines) > _MAX_PARAGRAPHS and all(lines) and not is_wrapped)


def documents_table(files: list[InputFile], options: ReadOptions) -> Table:
    """Text files that are one review each, as in folders named pos/ and neg/."""

    def read(columns: list[str], files: list[InputFile] = files) -> Iterator[pl.DataFrame]:
        shards = accumulate(file.size / SHARD_BYTES for file in files)
        for _, group in groupby(files, lambda _: int(next(shards))):
            rows = [
                (x.name, _read(x, options) if "text" in columns else "", x.label) for x in group
            ]
            yield pl.DataFrame(rows, _DOCUMENT, orient="row")[columns]

    name = files[0].name + (f" and {len(files) - 1:,} more" if files[1:] else "")
    table = Table(name, next(read(list(_DOCUMENT), files[:1])), read)
    # Another night's folder may use the same file names.
    table.is_typed, table.has_own_ids, table.rows = True, False, len(files)
    return table


def _read(file: InputFile, options: ReadOptions) -> str:
    if file.size > MAX_REVIEW_BYTES:
        raise InputError(
            f"{file.name} is over the limit of {MAX_REVIEW_BYTES // 10**6} MB for one review."
        )
    with blaming(file.name), open_bytes(file.location) as stream:
        return decode(stream.read(), file.name, options).strip()
