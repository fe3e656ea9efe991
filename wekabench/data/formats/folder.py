"""A folder of texts, with a sub-folder for each class, as Weka's ``TextDirectoryLoader`` takes it."""

import os
from pathlib import Path

import numpy as np
import pandas as pd

from wekabench.data.faults import Fault, caution, collecting, option, shown
from wekabench.data.frames import DECLARED, RELATION, STRINGS, nominal_dtype
from wekabench.data.options import Options
from wekabench.data.source import check_unpacked, decoded, is_binary, is_hidden, load_bytes

#: Weka's name, which no word of a text can clash with.
CLASS = "@@class@@"


def texts_by_class(folder: Path) -> dict[str, list[str]]:
    """The paths in each sub-folder, all in order of name. Files beside the sub-folders are about the texts."""
    classes = [entry for entry in _entries(folder) if entry.is_dir()]
    return {each.name: [entry.path for entry in _entries(each.path)] for each in classes}


def _entries(folder: str | Path) -> "list[os.DirEntry[str]]":
    with os.scandir(folder) as entries:
        return sorted((entry for entry in entries if not is_hidden(entry.name)), key=lambda entry: entry.name)


def read(folder: Path, options: Options) -> pd.DataFrame:
    classes = texts_by_class(folder)
    texts, size = [], 0
    with collecting() as guesses:
        for path in (path for paths in classes.values() for path in paths):
            texts.append(_text(path, options.encoding))
            check_unpacked(size := size + len(texts[-1]))
    if not texts:
        raise Fault("the folder cannot be read as texts, which lie in a sub-folder for each class")
    if guesses:
        advice = f"if letters look wrong, name their encoding, as in {option('encoding', 'cp1252')}"
        caution(f"the encoding of {len(guesses):,} of the texts was guessed, as they are not UTF-8; {advice}")
    codes = np.arange(len(classes)).repeat(list(map(len, classes.values())))
    labels = pd.Categorical.from_codes(codes, dtype=nominal_dtype(tuple(classes)))
    frame = pd.DataFrame({"text": pd.array(texts, dtype=STRINGS), CLASS: labels})
    frame.attrs = {DECLARED: True, RELATION: folder.resolve().name}
    return frame


def _text(path: str, encoding: str | None) -> str:
    try:
        if not os.path.isfile(path):  # noqa: PTH113 (a Path for each of many small files would double the time)
            raise Fault("it is no file; name the folder whose own sub-folders hold the texts")
        text = decoded(load_bytes(path, may_be_empty=True), encoding)
        if is_binary(text):
            raise Fault("it is not plain text")
    except (Fault, OSError) as error:
        cause = error.cause if isinstance(error, Fault) else error.strerror
        raise Fault(f"{shown(Path(*Path(path).parts[-2:]).as_posix())} cannot be read, as {cause}") from error
    return text
