"""Reading libsvm, SVMlight, XRFF, Weka's JSON, KEEL, Orange and folders of texts, beside Weka's loaders.

Weka's own savers write the inputs. Both sides are timed inside a started process, as the best of three, so Weka's code
is warm. Each side first prints its rows, its columns and the sum of its first column, which must agree.
"""

import numpy as np
from inputs import clusters

import wekabench as wb

OURS = """
import wekabench as wb
def answer(frame):
    first = frame.iloc[:, 0]
    print(*frame.shape, round(first.sum() if first.dtype.kind == "f" else first.str.len().sum()))
"""
WEKA = """
from wekabench.weka.jvm import java
File = java("java.io.File")

def load(kind, path):
    loader = java(f"weka.core.converters.{kind}Loader")()
    if kind == "CSV":
        loader.setFieldSeparator("\\t")
    loader.setSource(File(path))
    return loader.getDataSet()

def save(kind, source, path):
    data, saver = load("Arff", source), java(f"weka.core.converters.{kind}Saver")()
    data.setClassIndex(data.numAttributes() - 1)
    saver.setInstances(data)
    saver.setFile(File(path))
    saver.writeBatch()

def answer(data):
    first = data.attributeToDoubleArray(0)
    if data.attribute(0).isString():
        first = [len(row.stringValue(0)) for row in data]
    print(data.numInstances(), data.numAttributes(), round(sum(first)))
"""


def run(bench):
    write_inputs(bench)
    for title, path, loader, theirs in (
        ("libsvm", "sparse.libsvm", "LibSVM", None),
        ("SVMlight", "sparse.dat", "SVMLight", None),
        ("XRFF", "dense.xrff", "XRFF", None),
        ("Weka's JSON", "dense.json", "JSON", None),
        # Weka reads neither of these, so it gets the same rows in the nearest format that it has.
        ("KEEL", "keel.dat", "Arff", "long.arff"),
        ("Orange", "orange.tab", "CSV", "long.tsv"),
        ("texts in folders", "texts", "TextDirectory", None),
    ):
        ours = timed(bench, f"wb.read({path!r})", OURS)
        weka = timed(bench, f"load({loader!r}, {theirs or path!r})", WEKA)
        if ours.output != weka.output or not ours.output:
            raise AssertionError(f"{title}: we read {ours.output}, and Weka {weka.output}")
        place = bench.scratch / path
        size = sum(file.stat().st_size for file in (place.glob("*/*") if place.is_dir() else [place]))
        peer = f"Weka's {loader}Loader{' on the same rows' if theirs else ''}"
        bench.compare(f"Read {size / 1e6:.0f} MB of {title}", ours, peer, weka, target=1)


def timed(bench, call, setup):
    """The first call gives the answer, and is not timed."""
    return bench.python(call, setup=f"{setup}\nanswer({call})", repeat=3)


def write_inputs(bench):
    folder = bench.scratch
    wb.write(clusters(20_000, 2000, sparse=True), folder / "sparse.arff")
    wb.write(clusters(20_000, 20), folder / "dense.arff")
    saves = [("LibSVM", "sparse", "libsvm"), ("SVMLight", "sparse", "dat"), ("XRFF", "dense", "xrff")]
    calls = [f"save({kind!r}, '{name}.arff', '{name}.{to}')" for kind, name, to in [*saves, ("JSON", "dense", "json")]]
    bench.python("; ".join(calls), setup=WEKA)

    long = clusters(100_000, 20)
    for ending in ("arff", "tsv"):
        wb.write(long, folder / f"long.{ending}")
    roles = f"@inputs {', '.join(long.columns[:-1])}\n@outputs y\n@data"
    (folder / "keel.dat").write_text((folder / "long.arff").read_text("utf-8").replace("@data", roles), "utf-8")
    roles = "\n" + "continuous\t" * 20 + "discrete\n" + "\t" * 20 + "class\n"
    (folder / "orange.tab").write_text((folder / "long.tsv").read_text("utf-8").replace("\n", roles, 1), "utf-8")

    words = np.array([f"word{number}" for number in range(5000)], object)
    for number, row in enumerate(np.random.default_rng(0).integers(len(words), size=(5000, 150))):
        (path := folder / "texts" / f"class{number % 4}" / f"{number}.txt").parent.mkdir(parents=True, exist_ok=True)
        path.write_text(" ".join(words[row]), "utf-8")
