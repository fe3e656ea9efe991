"""Java objects to bytes and back. Reading goes through an allow-list of classes.

Importing this module also lets fitted classifiers and filters be pickled.
"""

import copyreg
import re
from collections.abc import Iterator
from typing import Any

from wekabench.errors import DataError
from wekabench.spec import Spec
from wekabench.weka.classifiers import FittedClassifier
from wekabench.weka.filters import FittedFilter
from wekabench.weka.handles import function, handles, method
from wekabench.weka.instances import read_header
from wekabench.weka.jvm import java
from wekabench.weka.objects import schemes_in
from wekabench.weka.specs import dump
from wekabench.weka.threads import interruptible

#: Plain values and containers, by package. An entry also covers the classes nested in it.
_JDK = {
    "java.io": "File",
    "java.lang": "AbstractStringBuilder Boolean Byte Character Double Enum Float Integer Long Number Object Short "
    "String StringBuffer StringBuilder",
    "java.math": "BigDecimal BigInteger RoundingMode",
    "java.text": "DateFormat DateFormatSymbols DecimalFormat DecimalFormatSymbols Format NumberFormat SimpleDateFormat",
    "java.util": "ArrayDeque ArrayList Arrays BitSet Calendar Collections Date GregorianCalendar HashMap HashSet "
    "Hashtable LinkedHashMap LinkedHashSet LinkedList Locale Map Properties Random SimpleTimeZone Stack TimeZone "
    "TreeMap TreeSet Vector",
    "java.util.concurrent": "ConcurrentHashMap",
    "java.util.concurrent.atomic": "AtomicBoolean AtomicInteger AtomicLong",
    "java.util.concurrent.locks": "AbstractOwnableSynchronizer AbstractQueuedSynchronizer ReentrantLock",
    "java.util.regex": "Pattern",
    "sun.util.calendar": "ZoneInfo",
}
_JDK_CLASSES = {f"{package}.{name}" for package, names in _JDK.items() for name in names.split()}
_MODEL_CLASSES = re.compile(
    r"weka\.(associations|attributeSelection|classifiers|clusterers|estimators|filters)\."
    r"|weka\.core\.([A-Z]|(expressionlanguage|matrix|neighboursearch|pmml|stemmers|stopwords|tokenizers)\.)"
    r"|weka\.experiment\.Stats$|no\.uib\.cipr\.matrix\."
)
#: These unpack a stream of their own later on, which no list would see.
_UNPACKERS = {"weka.core.SerializedObject", "weka.classifiers.misc.SerializedClassifier"}
MAPPED = "weka.classifiers.misc.InputMappedClassifier"


def load(data: bytes, source: str) -> list[Any]:
    """Every object in a stream. ``source`` names the stream in errors."""

    def work() -> list[Any]:
        verdicts: dict[str, bool] = {}
        try:
            objects = list(_read(data, _guard(verdicts)))
        except java("java.lang.ClassNotFoundException") as missing:
            name = str(missing.getMessage()).split()[-1].lstrip("[").removeprefix("L").removesuffix(";")
            problem = f"needs the class {name}, which is not in Weka; if an add-on has it, load that with --packages"
        except java("java.lang.Exception") as thrown:
            problem = f"is damaged, or comes from a Weka that stores it differently ({thrown.toString()})"
        else:
            problem = ""
        if refused := [name for name, allowed in verdicts.items() if not allowed]:
            problem = f"holds the class {refused[0]}, which is not on the list of classes that a model may hold"
        if not problem and MAPPED in verdicts and (path := _other_model(objects)):
            problem = f"holds a {MAPPED} that would read {path} unchecked; load that model itself"
        if problem:
            raise DataError(f"{source} {problem}.")
        return objects

    return interruptible(work)


def _read(data: bytes, guard: Any) -> Iterator[Any]:
    rest = java("java.io.BufferedInputStream")(java("java.io.ByteArrayInputStream")(data))
    stream = java("weka.core.SerializationHelper").getObjectInputStream(rest)  # It finds add-ons' classes too.
    stream.setObjectInputFilter(guard)
    while rest.available():
        yield stream.readObject()


def _guard(verdicts: dict[str, bool]) -> Any:
    """A stream filter that notes its verdict on each class. Java asks about every array, so Java caches the answers."""
    import jpype

    def judge(kind: Any) -> Any:
        while kind.isArray():
            kind = kind.getComponentType()
        allowed = verdicts[str(kind.getName())] = _is_allowed(kind)
        return java("java.lang.Boolean")(allowed)

    function_type = "java.util.function.Function"
    cached = method("java.util.HashMap", "computeIfAbsent", "java.lang.Object", function_type)
    ask = jpype.JObject(jpype.JProxy(function_type, {"apply": judge}), java(function_type))
    test = handles().insertArguments(cached.bindTo(java("java.util.HashMap")()), 1, ask)
    rejected = java("java.io.ObjectInputFilter$Status").REJECTED
    return java("java.io.ObjectInputFilter").allowFilter(function("Predicate", test), rejected)


def _is_allowed(kind: Any) -> bool:
    name = str(kind.getName())
    # An interface is only ever the type of an array, whose elements are judged one by one.
    if kind.isPrimitive() or kind.isInterface() or name.partition("$")[0] in _JDK_CLASSES:
        return True
    from_addon = isinstance(kind.getClassLoader(), java("weka.core.WekaPackageLibIsolatingClassLoader"))
    return from_addon or (_MODEL_CLASSES.match(name) is not None and name not in _UNPACKERS)


def _other_model(objects: list[Any]) -> str | None:
    """The file from which an InputMappedClassifier, at any depth, reads its model each time that it is used."""
    paths = (one.getModelPath() for one in schemes_in(objects) if isinstance(one, java(MAPPED)))
    return next((str(path) for path in paths if path), None)


def bytes_of(fitted: FittedClassifier | FittedFilter) -> bytes:
    with fitted._lock:
        return dump(fitted.model if isinstance(fitted, FittedClassifier) else fitted.filter)


def classifier_from(data: bytes, source: str = "The pickled classifier") -> FittedClassifier:
    return FittedClassifier(load(data, source)[0])


def filter_from(spec: Spec, data: bytes, source: str = "The pickled filter") -> FittedFilter:
    fitted = load(data, source)[0]
    return FittedFilter(spec, fitted, True, read_header(fitted.getOutputFormat().stringFreeStructure()))


copyreg.pickle(FittedClassifier, lambda fitted: (classifier_from, (bytes_of(fitted),)))
copyreg.pickle(FittedFilter, lambda fitted: (filter_from, (fitted.spec, bytes_of(fitted))))
