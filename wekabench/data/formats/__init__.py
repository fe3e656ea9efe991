"""The table of file formats. A new format is one module here and one line in ``FORMATS``.

A reader takes a path and ``Options`` and returns a frame. A writer takes a frame and ``Writing`` and returns the
file's bytes, piece by piece. Both raise ``Fault``, and both are imported only when first needed.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from wekabench.data.faults import Fault, option

if TYPE_CHECKING:
    import pandas as pd

    from wekabench.data.options import Options, Writing


@dataclass(frozen=True)
class Format:
    name: str
    #: What is looked for in folders. Only ``.name`` is written.
    endings: tuple[str, ...]
    #: Each is ``module:function`` in this package.
    reader: str
    writer: str | None = None
    #: True in ``format_of``'s answer where nothing shows that a file is a table at all.
    assumed: bool = False

    def read(self, path: Path, options: "Options") -> "pd.DataFrame":
        frame: pd.DataFrame = resolve_name(f"{__name__}.{self.reader}")(path, options)
        if self.assumed and frame.shape[1] == 1 and frame.dtypes.iloc[0].kind not in "fiM":
            raise Fault(
                f"the file is in none of the formats ({', '.join(READ_FORMATS)}); "
                f"if it is a table of one column, pass {option('format', 'csv')}"
            )
        return frame

    def chunks(self, frame: "pd.DataFrame", writing: "Writing") -> Iterable[Any]:
        chunks: Iterable[Any] = resolve_name(f"{__name__}.{self.writer}")(frame, writing)
        return chunks


FORMATS = {
    each.name: each
    for each in (
        Format("arff", (".arff",), "basic:read_arff", "basic:write_arff"),
        Format("csv", (".csv",), "basic:read_csv", "basic:write_csv"),
        Format("tsv", (".tsv", ".tab"), "basic:read_tsv", "basic:write_tsv"),
        Format("xlsx", (".xlsx", ".xlsm"), "basic:read_xlsx", "basic:write_xlsx"),
        Format("parquet", (".parquet", ".pq"), "basic:read_parquet", "basic:write_parquet"),
        Format("data", (".data", ".test", ".dat", ".trn", ".tst", ".all-data"), "basic:read_data"),
        Format("libsvm", (".libsvm", ".svm"), "libsvm:read", "libsvm:write"),
        Format("svmlight", (".svmlight",), "libsvm:read_svmlight", "libsvm:write_svmlight"),
        Format("xrff", (".xrff",), "xrff:read", "xrff:write"),
        Format("json", (".json",), "weka_json:read", "weka_json:write"),
        Format("keel", (), "keel:read"),
        Format("orange", (), "orange:read"),
        Format("folder", (), "folder:read"),
    )
}
BY_ENDING = {ending: each for each in FORMATS.values() for ending in each.endings}
READ_FORMATS = tuple(FORMATS)
WRITTEN_FORMATS = tuple(name for name, each in FORMATS.items() if each.writer)


def ending(path: Path) -> str:
    """The ending that names a file's format, in lower case: ``.arff`` for ``IRIS.ARFF.gz``."""
    return (path.with_suffix("") if path.suffix.lower() == ".gz" else path).suffix.lower()


def stem(path: str | PathLike[str]) -> str:
    """A file's name without its format and ``.gz`` endings: ``iris`` for ``data/iris.arff.gz``."""
    path = Path(path)
    return Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem
