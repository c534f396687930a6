"""Files, folders and frames in; shards of reviews with the same few columns out.

`finding` lists the files, `formats` opens each as a table, `columns` chooses what to read,
`survey` and `planning` settle types, scales and date orders, and `reader` cuts the rows into
`shards`. `writing` takes frames back to a file.
"""

from lexadapt.io.finding import InputFile, find_files, source_name
from lexadapt.io.options import ReadOptions
from lexadapt.io.planning import Conventions
from lexadapt.io.reader import Reader, read_shards
from lexadapt.io.shards import Shard
from lexadapt.io.storage import read_bytes, write_bytes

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
