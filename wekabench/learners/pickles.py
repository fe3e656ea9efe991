"""A user's fitted estimator in a model file. Unpickling can run any code, so it goes through an allow-list."""

import io
import pickle
import re
from typing import Any

from wekabench.errors import DataError

_ESTIMATORS = re.compile(
    r"(sklearn|imblearn)\.(?!externals|datasets|utils\.(?!_bunch|_metadata_requests))"
    r"|wekabench\.(ports|api\.adapters|learners|spec$|data\.table$)"
)
#: What estimators keep their numbers in, and the functions that rebuild it.
_VALUES = re.compile(
    r"numpy[\w.]* (ndarray|dtype|scalar|_reconstruct|_frombuffer|(float|u?int|bool|str|object)_?\d*"
    r"|MaskedArray|_mareconstruct|__\w+_ctor|MT19937|PCG64|SeedSequence|__pyx_unpickle_SeedSequence)"
    r"|scipy\.sparse[\w.]* (csr|csc|coo|dia)_(matrix|array)"
    r"|_loss (Cy\w+|__pyx_unpickle_Cy\w+)"
    r"|sklearn[\w.]* (newObj|__pyx_unpickle_\w+|f_classif|f_regression|chi2)"
    r"|pandas[\w.]* (\w*Index|_new_Index|\w+Dtype|\w*StringArray)|builtins (set|frozenset|slice|int|float|bytearray)"
    r"|collections (OrderedDict|defaultdict)|wekabench\.weka\.serialisation (classifier|filter)_from"
)


def dumps(estimator: Any) -> bytes:
    import cloudpickle

    return bytes(cloudpickle.dumps(estimator))


def loads(content: bytes, source: str, *, trust: bool) -> Any:
    class Guarded(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> Any:
            if trust or _VALUES.fullmatch(f"{module} {name}"):
                return super().find_class(module, name)
            found = super().find_class(module, name) if _ESTIMATORS.match(module) and "." not in name else None
            if isinstance(found, type) and _ESTIMATORS.match(found.__module__):
                return found
            raise DataError(
                f"{source} holds {module}.{name}, which could run any code as it loads; "
                "if you trust the file's source, pass --trust (trust=True in Python)."
            )

    return Guarded(io.BytesIO(content)).load()
