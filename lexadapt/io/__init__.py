"""Files, folders and frames in; shards of reviews with the same few columns out.

    files -> formats, databases -> columns -> plans -> reader -> shards

`meanings` tells those steps what a header or a cell says. `lists` reads a small table whole, and
`output` takes frames back to a file.
"""

from lexadapt.io.files.finding import InputFile, find_files, source_name
from lexadapt.io.files.storage import read_bytes, write_bytes
from lexadapt.io.options import ReadOptions
from lexadapt.io.plans import Conventions
from lexadapt.io.reader import Reader, read_shards
from lexadapt.io.shards import Shard

__all__ = [
    "Conventions",
    "InputFile",
    "ReadOptions",
    "Reader",
    "Shard",
    "find_files",
    "read_bytes",
    "read_shards",
    "source_name",
    "write_bytes",
]
