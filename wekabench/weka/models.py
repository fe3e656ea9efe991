"""Weka's model files: a classifier, then the header of its training data.

Our notes go in the class attribute's metadata, since InputMappedClassifier refuses a file with a third object.
"""

import gzip
import json
import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from wekabench.data.atomic import replacing
from wekabench.data.table import Header
from wekabench.errors import DataError, UsageError
from wekabench.weka.classifiers import FittedClassifier
from wekabench.weka.filters import FittedFilter
from wekabench.weka.handles import field
from wekabench.weka.instances import java_header, read_header
from wekabench.weka.jvm import java, translated
from wekabench.weka.objects import schemes_in
from wekabench.weka.serialisation import MAPPED, load
from wekabench.weka.settings import weka_identity
from wekabench.weka.specs import dump, spec_of

_FORMAT = 1
_NOTES = "wekabench"
_STREAM_START = b"\xac\xed\x00\x05"
_FILTERED = "weka.classifiers.meta.FilteredClassifier"
#: The way from an object to the header of its training data, in the schemes that keep it as it was given.
#: Of several fields, the first that is set counts.
_KEPT_HEADERS = {
    "weka.classifiers.bayes.NaiveBayes": "m_Disc m_Instances",
    "weka.classifiers.lazy.IBk": "m_Train",
    "weka.classifiers.meta.Bagging": "m_data",
    _FILTERED: "m_Filter",
    "weka.filters.Filter": "m_InputFormat",
    MAPPED: "m_modelHeader",
    "weka.classifiers.trees.J48": "m_root",
    "weka.classifiers.trees.j48.ClassifierTree": "m_train",
    "weka.classifiers.trees.RandomTree": "m_Info",
}


def behind_filters(chain: Sequence[FittedFilter], classifier: FittedClassifier) -> FittedClassifier:
    """Fitted filters and a fitted classifier as one Weka classifier.

    The parts are put in ready-made: left to fit them, FilteredClassifier and MultiFilter would overwrite their seeds.
    """
    model = classifier.model
    with translated():
        for step in reversed(chain):
            inner, model = model, java(_FILTERED)()
            model.setFilter(step.filter)
            model.setClassifier(inner)
            field(_FILTERED, "m_FilteredInstances").set(model, step.filter.getOutputFormat().stringFreeStructure())
    return FittedClassifier(model)


def is_model(path: Path) -> bool:
    return _contents(path, len(_STREAM_START)) is not None


def write_model(path: Path, classifier: FittedClassifier, header: Header, notes: dict[str, Any]) -> None:
    typed = {
        a.name: a.given
        for a in header.attributes
        if a.kind == "nominal" and a.given and all(isinstance(label, str | int | float) for label in a.given)
    }
    notes = {
        "format": _FORMAT,
        "weka": weka_identity()["weka"],
        **notes,
        "classes": typed.pop(header.target_attribute.name, []),
        "labels": {name: given for name, given in typed.items() if not all(isinstance(one, str) for one in given)},
        "unused": [attribute.name for attribute in header.attributes if attribute.placeholder],
    }
    with classifier._lock, translated():
        structure, properties = java_header(header).stringFreeStructure(), java("java.util.Properties")()
        properties.setProperty(_NOTES, json.dumps(notes))
        target = structure.classAttribute()
        metadata = java("weka.core.AttributeMetaInfo")(java("weka.core.ProtectedProperties")(properties), target)
        field("weka.core.Attribute", "m_AttributeMetaInfo").set(target, metadata)
        data = dump(classifier.model, structure)
    with replacing(path) as scratch:
        scratch.write_bytes(gzip.compress(data, 6, mtime=0) if path.suffix == ".gz" else data)


def read_model(path: Path) -> tuple[FittedClassifier, Header | None, dict[str, Any]]:
    """The classifier, its training data's header if the file has it, and notes that include its ``spec``."""
    if not path.is_file():
        raise DataError(f"{path} {'is a folder' if path.is_dir() else 'does not exist'}.")
    if (data := _contents(path)) is None:
        raise DataError(f"{path} is not a model file as Weka or wekabench saves it.")
    objects: list[Any] = [*load(data, str(path)), None, None]
    model, structure = objects[:2]
    if not isinstance(model, java("weka.classifiers.Classifier")):
        held = model.getClass().getName() if hasattr(model, "getClass") else "text or nothing"
        raise DataError(f"{path} holds {held}, not a Weka classifier.")
    with translated(f"{path}: "):
        # A model from before Weka had a batch size has none, and then cannot report its options.
        if isinstance(model, batched := java("weka.classifiers.AbstractClassifier")) and model.getBatchSize() is None:
            for scheme in (one for one in schemes_in([model]) if isinstance(one, batched)):
                scheme.setBatchSize("100")
        structure = structure if _is_header(structure) else None
        notes = _notes(structure, path) or {"spec": str(spec_of(model)), "classes": [], "unused": []}
        # InputMappedClassifier answers in its own model's label order, whatever header was saved beside it.
        if structure is None or isinstance(model, java(MAPPED)):
            structure = _kept_header(model)
        header = _annotated(read_header(structure.stringFreeStructure()), notes) if _is_header(structure) else None
    return FittedClassifier(model), header, notes


def _contents(path: Path, size: int = -1) -> bytes | None:
    """The object stream in a file, or None if it holds something else."""
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            start = file.read(len(_STREAM_START))
            file.seek(0)
            return file.read(size) if start == _STREAM_START else None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        return None


def _is_header(structure: Any) -> bool:
    return isinstance(structure, java("weka.core.Instances")) and structure.classIndex() >= 0


def _notes(structure: Any, path: Path) -> dict[str, Any] | None:
    metadata = None if structure is None else structure.classAttribute().getMetadata()
    if metadata is None or (text := metadata.getProperty(_NOTES)) is None:
        return None
    try:
        notes = json.loads(text)
        if notes["format"] > _FORMAT:
            raise UsageError(f"{path} was saved in format {notes['format']}; a newer wekabench is needed to read it.")
        return {**notes, **{name: notes[name] for name in ("spec", "classes", "unused")}}
    except (json.JSONDecodeError, KeyError, TypeError):
        raise DataError(f"{path} is damaged: the notes in its header cannot be read.") from None


def _kept_header(holder: Any) -> Any:
    for owner, names in _KEPT_HEADERS.items():
        if isinstance(holder, java(owner)):
            values = (field(owner, name).get(holder) for name in names.split())
            return _kept_header(next((value for value in values if value is not None), None))
    return holder


def _annotated(header: Header, notes: dict[str, Any]) -> Header:
    attributes = tuple(
        replace(a, given=tuple(notes["classes"]))
        if a is header.target_attribute
        else replace(a, placeholder=a.name in notes["unused"], given=tuple(notes.get("labels", {}).get(a.name, ())))
        for a in header.attributes
    )
    return Header(attributes, header.target)
