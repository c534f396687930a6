"""Files, folders and frames in; shards of reviews with the same few columns out.

`finding` lists the files, `formats` opens each as a table, `columns` chooses what to read,
`planning` settles types, scales and date orders, and `reader` cuts the rows into `shards`.
"""

from lexadapt.io.finding import InputFile, find_files
from lexadapt.io.options import ReadOptions
from lexadapt.io.reader import Reader, read_shards
from lexadapt.io.shards import Shard

__all__ = ["InputFile", "ReadOptions", "Reader", "Shard", "find_files", "read_shards"]
