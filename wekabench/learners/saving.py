"""Model files. A model that is Weka's throughout is a file that Weka opens; any other is a zip in our own format.

A name that ends in ``.py`` is an export, which is run and not opened.
"""

import dataclasses
import importlib
import io
import json
import re
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from wekabench.data.atomic import replacing
from wekabench.data.table import Attribute, Header, Table
from wekabench.errors import DataError, UsageError
from wekabench.learners import pickles
from wekabench.learners.base import Model
from wekabench.learners.insides import exported
from wekabench.learners.scheme import WekaModel
from wekabench.ports.portable import source
from wekabench.ports.portable.base import Predictor
from wekabench.ports.portable.plain import from_plain, to_plain
from wekabench.spec import Spec
from wekabench.weka import models, serialisation
from wekabench.weka.classifiers import FittedClassifier
from wekabench.weka.filters import FittedFilter

FORMAT = 2
_OTHER_FORMAT = re.compile(
    r"\.(xml|koml|pmml|onnx|ort|pb|xlsx|parquet|zip|json|ya?ml|pkl|pickle|joblib|skops|h5|pt|npz|py(?=\.gz)|txt|csv|arff)(\.gz)?$"
)
_INDEX = "wekabench-model.json"
#: The dataclasses that a file may hold, by their modules.
_PARTS = {
    "WekaModel": "learners.scheme",
    "FilteredModel": "learners.filtered",
    "CommitteeModel": "learners.committees",
    "BlendedModel": "learners.combiners",
    "TunedModel": "learners.tuning",
    "PortedModel": "learners.ported",
    "FittedEstimator": "learners.estimator",
    "Coding": "ports.columns",
    **dict.fromkeys([Attribute.__name__, Header.__name__, Table.__name__], "data.table"),
}


def check_destination(path: Path) -> None:
    """A model may only take the place of another model, so no slip of the hand can cost a data file."""
    kinds = (source.is_export,) if path.suffix.lower() == ".py" else (_is_ours, models.is_model)
    if path.is_dir() or (path.is_file() and path.stat().st_size and not any(is_kind(path) for is_kind in kinds)):
        raise UsageError(f"{path} exists and is not a model, so it will not be overwritten; choose another name.")
    if ending := _OTHER_FORMAT.search(path.name.lower()):
        raise UsageError(
            f"{path.name} would pass for a .{ending[1]} file, which a model is not; end the name in .model."
        )


def _is_ours(path: Path) -> bool:
    return path.is_file() and zipfile.is_zipfile(path) and zipfile.Path(path, _INDEX).exists()


def save_model(path: Path, model: Model, header: Header, notes: dict[str, Any]) -> None:
    """``notes`` are plain values, with the model's ``spec`` among them."""
    check_destination(path)
    if path.suffix.lower() == ".py":
        source.write_export(path, *exported(model, header), header, notes["spec"])
    elif classifier := model.as_weka():
        models.write_model(path, classifier, header, notes)
    else:
        with (
            replacing(path) as scratch,
            zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        ):
            parts = {"header": _packed(header, archive), "model": _packed(model, archive)}
            archive.writestr(_INDEX, json.dumps({"format": FORMAT, **notes, **parts}))


def open_model(path: Path, *, trust: bool = False) -> tuple[Model, Header | None, dict[str, Any]]:
    """The model, its training data's header if the file has it, and its notes."""
    if path.is_file() and source.is_export(path):
        raise DataError(f"{path} is an exported model, which Python imports; give the .model file that it came from.")
    if not _is_ours(path):
        classifier, header, notes = models.read_model(path)
        return WekaModel(classifier), header, notes
    try:
        with zipfile.ZipFile(path) as archive:
            index = json.loads(archive.read(_INDEX))
            if index["format"] > FORMAT:
                raise DataError(
                    f"{path} was saved in format {index['format']}; a newer wekabench is needed to read it."
                )
            model, header = (_unpacked(index.pop(name), archive, trust) for name in ("model", "header"))
            return model, header, {**index, "spec": str(index["spec"])}
    except DataError:
        raise
    except Exception as error:  # Damage may show as nearly anything.
        raise DataError(f"{path} is damaged ({type(error).__name__}: {error}).") from error


def _packed(thing: Any, archive: zipfile.ZipFile) -> Any:
    """A plain value, a list, or ``{kind: content}``. Bytes go in files of their own."""

    def filed(content: bytes) -> str:
        archive.writestr(name := str(len(archive.filelist)), content)
        return name

    if isinstance(thing, np.generic):
        thing = thing.item()
    if thing is None or isinstance(thing, str | int | float):
        return thing
    if isinstance(thing, list | tuple):
        return [_packed(one, archive) for one in thing]
    if isinstance(thing, dict):
        return {"dict": _packed(list(thing.items()), archive)}
    if isinstance(thing, np.ndarray):
        if thing.dtype == object:
            return {"objects": _packed(thing.tolist(), archive)}
        np.save(buffer := io.BytesIO(), thing)
        return {"array": filed(buffer.getvalue())}
    if isinstance(thing, FittedClassifier):
        return {"classifier": filed(serialisation.bytes_of(thing))}
    if isinstance(thing, FittedFilter):
        return {"filter": [str(thing.spec), filed(serialisation.bytes_of(thing))]}
    if isinstance(thing, Predictor):
        return {"portable": _packed(to_plain(thing), archive)}
    if type(thing).__name__ in _PARTS:
        return {
            type(thing).__name__: {f.name: _packed(getattr(thing, f.name), archive) for f in dataclasses.fields(thing)}
        }
    if isinstance(thing, Model):
        raise UsageError(f"A {type(thing).__name__} cannot be saved.")
    # What else a header holds is a label, such as an interval.
    return {"pickle": filed(pickles.dumps(thing))} if hasattr(thing, "fit") else str(thing)


def _unpacked(packed: Any, archive: zipfile.ZipFile, trust: bool) -> Any:
    if not isinstance(packed, dict):
        return tuple(_unpacked(one, archive, trust) for one in packed) if isinstance(packed, list) else packed
    ((kind, content),), file = packed.items(), str(archive.filename)
    if kind in _PARTS:
        part = getattr(importlib.import_module(f"wekabench.{_PARTS[kind]}"), kind)
        return part(**{name: _unpacked(value, archive, trust) for name, value in content.items()})
    readers: dict[str, Callable[[], Any]] = {
        "dict": lambda: dict(_unpacked(content, archive, trust)),
        "objects": lambda: np.array(_unpacked(content, archive, trust), dtype=object),
        "portable": lambda: from_plain(_unpacked(content, archive, trust)),
        "array": lambda: np.load(io.BytesIO(archive.read(content))),
        "classifier": lambda: serialisation.classifier_from(archive.read(content), file),
        "filter": lambda: serialisation.filter_from(Spec.parse(content[0]), archive.read(content[1]), file),
        "pickle": lambda: pickles.loads(archive.read(content), file, trust=trust),
    }
    return readers[kind]()
