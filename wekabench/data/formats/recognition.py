"""Which format a file is in. Its ending decides, unless its first lines are unmistakably another's."""

import re
from pathlib import Path

from wekabench.data.faults import Fault
from wekabench.data.formats import BY_ENDING, FORMATS, READ_FORMATS, Format, ending
from wekabench.data.options import Options
from wekabench.data.source import load_start

_STARTS_AS_ARFF = re.compile(r"(?:\s|%.*)*+@relation\s", re.IGNORECASE)


def format_of(path: Path, options: Options) -> Format:
    if options.format is not None:
        return FORMATS[options.format]
    named = BY_ENDING.get(ending(path))
    if named and named.name in ("arff", "xlsx", "parquet"):
        return named
    if ending(path) in (".xls", ".ods", ".json", ".xrff", ".names", ".zip"):
        raise Fault(f"{ending(path)} files are not read; the formats are {', '.join(READ_FORMATS)}")
    # Browsers and editors add .txt to the name, and Weka's users save ARFF under any ending.
    if _STARTS_AS_ARFF.match(load_start(path)):
        return FORMATS["arff"]
    return named or FORMATS["csv"]
