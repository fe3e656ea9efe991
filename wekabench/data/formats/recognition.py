"""Which format a file is in. Its ending decides, unless its first lines are unmistakably another format's."""

import re
from collections.abc import Iterator
from dataclasses import replace
from os import walk
from pathlib import Path

from wekabench.data.faults import Fault, option
from wekabench.data.formats import BY_ENDING, FORMATS, READ_FORMATS, Format, ending
from wekabench.data.formats.folder import texts_by_class
from wekabench.data.formats.orange_header import looks_like_orange
from wekabench.data.options import Options
from wekabench.data.source import is_hidden, load_start, without_lines

_ENDING = re.compile(rf"({'|'.join(map(re.escape, BY_ENDING))})(\.gz)?$", re.IGNORECASE)
_ARFF = re.compile(rb"(?:\s|%.*)*+@relation\s", re.IGNORECASE)
_KEEL = re.compile(rb"\n[ \t]*@(?:(?:in|out)puts?\s|(data))", re.IGNORECASE)
_XRFF = re.compile(rb"\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)?<(?:!DOCTYPE\s+)?dataset\b", re.DOTALL)
_WEKA_JSON = re.compile(
    rb'\s*\{\s*"(?:header"\s*:\s*\{(?=.*?"attributes")|data"\s*:\s*\[\s*\{[^{}]*"values")', re.DOTALL
)
#: Comments and rows of zeros, then a class and its pairs. Pairs that could all be times of day prove nothing.
_LIBSVM = re.compile(
    rb"(?:[ \t]*(?:[-+.\deE]+[ \t]*)?(?:#.*)?\n)*+"
    rb"[ \t]*[-+]?[\d.][-+.,\deE]*(?!(?:[ \t]+[012]?\d:[0-5]\d)+[ \t]*\n)"
    rb"(?:[ \t]+(?:\d+|qid):[-+]?[\w.][-+.\w]*)+[ \t]*(?:#|\n|\Z)"
)
_FOREIGN = {
    "JSON": re.compile(rb'\s*(?:\{\s*"[^"\n]*"\s*:|\[\s*[\[{])'),
    "XML or HTML": re.compile(rb"\s*<(?:\?xml|!doctype|html|table|(\w+)\b[^<>]*>.*</\1>)", re.IGNORECASE | re.DOTALL),
    "PDF": re.compile(rb"%PDF-"),
    "a zip archive": re.compile(rb"PK\x03\x04"),
    "a Matrix Market file": re.compile(rb"%%MatrixMarket"),
}
_FOREIGN_ENDINGS = re.compile(
    r"\.(xls|xlsb|ods|names|zip|7z|rar|tar|tgz|bz2|xz|zst|jsonl|ndjson|ya?ml|toml|sql|md|docx?|rtf|py|ipynb"
    r"|mat|sav|dta|sas7bdat|rds|rdata|h5|hdf5|np[yz]|pkl|pickle|feather|arrow|bsi|model)"
)


def format_of(path: Path, options: Options) -> Format:
    if path.is_dir():
        if options.format != "folder" and any(data_files(path)):
            advice = f"name one of them, or pass {option('format', 'folder')} if they are texts"
            raise Fault(f"a folder of data files cannot be read as one table; {advice}")
        return FORMATS["folder"]
    if options.format is not None:
        return FORMATS[options.format]
    named = BY_ENDING.get(ending(path))
    if named and named.name not in ("arff", "csv", "tsv", "data"):
        return named
    known = f"the formats are {', '.join(READ_FORMATS)}"
    if _FOREIGN_ENDINGS.fullmatch(ending(path)):
        raise Fault(f"{ending(path)} files are not read; {known}")
    # Browsers and editors add .txt to a name, and .dat, .tab and no ending at all serve several formats each.
    start = without_lines(load_start(path), options.ignore_lines)
    if name := _by_content(start, ending(path)):
        return FORMATS[name]
    if found := next((what for what, mark in _FOREIGN.items() if mark.match(start)), None):
        raise Fault(f"the file is {found}, which is not read; {known}")
    return named if named and named.name != "data" else replace(named or FORMATS["csv"], assumed=True)


def _by_content(start: bytes, suffix: str) -> str | None:
    if suffix == ".arff" or _ARFF.match(start):
        return "keel" if suffix == ".dat" or ((found := _KEEL.search(start)) and not found[1]) else "arff"
    if _XRFF.match(start):
        return "xrff"
    if _WEKA_JSON.match(start):
        return "json"
    if _LIBSVM.match(start):
        return "svmlight" if suffix == ".dat" else "libsvm"
    return "orange" if looks_like_orange(start, by_ending=suffix == ".tab") else None


def data_files(folder: Path) -> Iterator[Path]:
    """The files in and below a folder that have a format's ending. Most JSON is not data, so its start must show it."""
    for parent, folders, names in walk(folder):
        folders[:] = [name for name in folders if not is_hidden(name)]
        for path in (Path(parent, name) for name in names if not is_hidden(name) and _ENDING.search(name)):
            if ending(path) != ".json" or _is_wekas_json(path):
                yield path


def _is_wekas_json(path: Path) -> bool:
    try:
        return bool(_WEKA_JSON.match(load_start(path)))
    except (Fault, OSError):
        # Reading it will say what is wrong.
        return True


def holds_texts(folder: Path) -> bool:
    """Whether a folder without data files looks like texts in classes."""
    return sum(map(bool, texts_by_class(folder).values())) > 1
