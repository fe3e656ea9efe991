"""A checksum of a Python object that is the same in every process.

Installed libraries count by name and version. The user's own classes and functions count by their bytecode and by
everything that it refers to, so a script or a notebook needs no source file, and comments and blank lines are free.
"""

import dis
import hashlib
import importlib.util
import site
import sys
import sysconfig
from collections.abc import Iterator
from functools import cache, cached_property
from importlib.metadata import packages_distributions, version
from pathlib import Path
from types import CellType, CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any

import numpy as np

#: What Python adds to a class, sometimes only once it has been copied, and what cannot change a prediction.
_INERT = {"__dict__", "__weakref__", "__slotnames__", "_abc_impl", "__module__", "__doc__", "__firstlineno__"}
_EMPTY = CellType()
_PLAIN = (type(None), bool, int, float, complex, str, bytes, type(...))


def fingerprint(thing: object) -> str:
    return _Walk().digest(thing)


@cache
def _library(package: str) -> str | None:
    """A top-level package with its version, or None if it is the user's own code."""
    module = sys.modules.get(package)
    if package in sys.stdlib_module_names:
        return package
    if package == "wekabench":
        # A checkout changes between releases.
        sources = sorted(Path(__file__).parents[1].rglob("*.py"))
        ours = (path for path in sources if path.parent.name == "ports" or path.stem == "estimator")
        return version(package) + hashlib.sha256(b"".join(path.read_bytes() for path in ours)).hexdigest()
    folders = [*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("purelib")]
    file = getattr(module, "__file__", None)
    if package == "__main__" or not file or not any(Path(file).is_relative_to(folder) for folder in folders):
        return None
    found = getattr(module, "__version__", None) or sorted(map(version, packages_distributions().get(package, [])))
    return f"{package} {found}" if found else None


def _library_name(thing: Any) -> str | None:
    """The name under which a library offers a class or a function. One that it made on the fly has none."""
    module, name = getattr(thing, "__module__", None), getattr(thing, "__qualname__", None)
    if not (isinstance(module, str) and isinstance(name, str)) or "<" in name:
        return None
    library = _library(module.partition(".")[0])
    return library and f"{library}: {module}.{name}"


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


class _Walk:
    def __init__(self) -> None:
        #: Each object is held, so that its id is not used again.
        self._seen: dict[int, tuple[object, str]] = {}

    def digest(self, thing: Any) -> str:
        if type(thing) in _PLAIN:
            return hashlib.sha256(thing if isinstance(thing, bytes) else ascii(thing).encode()).hexdigest()
        if id(thing) not in self._seen:
            self._seen[id(thing)] = thing, f"cycle to {getattr(thing, '__qualname__', type(thing).__name__)}"
            parts = [type(thing).__name__, *map(self.digest, self._parts(thing))]
            self._seen[id(thing)] = thing, hashlib.sha256(" ".join(parts).encode()).hexdigest()
        return self._seen[id(thing)][1]

    def _parts(self, thing: Any) -> list[Any]:
        if type(thing) in (list, tuple):
            return list(thing)
        if type(thing) in (dict, MappingProxyType):
            return list(thing.items())
        if isinstance(thing, set | frozenset):
            return sorted(map(self.digest, thing))
        if type(thing) is np.ndarray:
            # Objects are addresses, and records have padding.
            return [str(thing.dtype), thing.shape, thing.tolist() if thing.dtype.kind in "OVT" else thing.tobytes()]
        if isinstance(thing, ModuleType):
            return [_library(thing.__name__.partition(".")[0]), thing.__name__]
        if isinstance(thing, CodeType):
            return [thing.co_code, thing.co_consts, thing.co_names, thing.co_varnames, thing.co_exceptiontable]
        if isinstance(thing, MethodType):
            return [thing.__func__, thing.__self__]
        if isinstance(thing, type | FunctionType) and (name := _library_name(thing)):
            return [name]
        if isinstance(thing, type):
            own = sorted((name, value) for name, value in vars(thing).items() if name not in _INERT)
            return [thing.__qualname__, thing.__bases__, own]
        if isinstance(thing, FunctionType):
            return self._function(thing)
        return self._instance(thing)

    def _function(self, function: FunctionType) -> list[Any]:
        code = function.__code__
        steps = list(_instructions(code))
        read = dict.fromkeys(step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"))
        used = [function.__globals__[name] for name in read if name in function.__globals__]
        used += [cell.cell_contents for cell in function.__closure__ or () if cell != _EMPTY]
        imported = (step.argval for step in steps if step.opname == "IMPORT_NAME" and step.argval)
        used += [importlib.import_module(name) for name in imported if importlib.util.find_spec(name.split(".")[0])]
        # Of the user's modules, whatever this code could reach by the names that it mentions.
        names = dict.fromkeys(step.argval for step in steps if step.opcode in dis.hasname)
        for module in used:
            if isinstance(module, ModuleType) and not _library(module.__name__.partition(".")[0]):
                reached = (vars(module)[name] for name in names if name in vars(module))
                used += [found for found in reached if not any(found is known for known in used)]
        return [code, function.__defaults__, function.__kwdefaults__, used]

    def _instance(self, thing: Any) -> list[Any]:
        if type(thing).__module__.startswith("scipy.stats") and hasattr(thing, "_random_state"):
            # A distribution holds a copy of NumPy's global generator, though a search draws with its own.
            return [type(thing), {**thing.__getstate__(), "_random_state": None}]
        if isinstance(thing, property):
            return [thing.fget, thing.fset]
        if isinstance(thing, cached_property):
            return [thing.func]
        if wrapped := getattr(thing, "__wrapped__", None):  # Static, class and cached functions.
            return [wrapped]
        try:
            recipe = thing.__reduce_ex__(4)
        except Exception:  # A lock or an open file has no value.
            return [type(thing)]
        if isinstance(recipe, str):
            return [_library_name(thing), recipe]
        return [list(part) if isinstance(part, Iterator) else part for part in recipe]
