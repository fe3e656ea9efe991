"""Reading, writing and converting files, beside Weka's loader and saver and liac-arff.

Both sides are timed inside a started process. Except in a first call, it is the best of five, so Weka's code is warm.
"""

import numpy as np
import pandas as pd
from harness import ARFF, Measure

import wekabench as wb

ROWS = 260_000
SMALL_FILES = 200

OURS = "import wekabench as wb; wb.read; path = {!r}"
WEKA = """
from wekabench.weka.jvm import java
File, path = java("java.io.File"), {!r}

def load():
    loader = java("weka.core.converters.ArffLoader")()
    loader.setFile(File(path))
    return loader.getDataSet()

def save(data):
    saver = java("weka.core.converters.ArffSaver")()
    saver.setInstances(data)
    saver.setFile(File("saved.arff"))
    saver.writeBatch()
"""


def labels(chance, names, rows):
    return pd.Categorical.from_codes(chance.integers(len(names), size=rows), names)


def plain(chance, rows=ROWS):
    frame = pd.DataFrame(chance.normal(size=(rows, 20)).round(5)).add_prefix("x")
    frame = frame.mask(chance.random(frame.shape) < 0.01)
    return frame.assign(**{f"c{n}": labels(chance, ["red", "green", "blue", "yellow"], rows) for n in range(5)})


def quoted(chance):
    names = ["rye, seeded", "farmer's white", "100% spelt", "plain loaf", "'(2.5-7]'"]
    return pd.DataFrame({f"c{n}": labels(chance, names, 170_000) for n in range(20)})


def text_heavy(chance):
    words = np.array([f"word{n}" for n in range(5000)] + ["it's", "so,", '"well"', "50%", "end.\n"] * 40, object)
    # Weka compresses each string of over 200 characters, which would flatter us.
    texts = [" ".join(words[row]) for row in chance.integers(len(words), size=(300_000, 18))]
    return pd.DataFrame({"text": texts, "class": labels(chance, ["no", "yes"], len(texts))})


def sparse(chance, rows=50_000):
    def column():
        filled = np.unique(chance.integers(rows, size=rows // 50))
        return pd.arrays.SparseArray.from_indices(chance.random(len(filled)).round(3) + 1, filled, rows, 0.0)

    return pd.DataFrame({**{f"w{n}": column() for n in range(5000)}, "class": labels(chance, ["no", "yes"], rows)})


def wide(chance):
    frame = pd.DataFrame(chance.normal(size=(1200, 5000)).round(5)).add_prefix("gene")
    return frame.assign(**{"class": labels(chance, ["no", "yes"], len(frame))})


def run(bench):
    chance = np.random.default_rng(0)
    for make in (plain, quoted, text_heavy, sparse, wide):
        path = bench.scratch / f"{make.__name__}.arff"
        wb.write(make(chance), path)
        job = f"{path.stat().st_size / 1e6:.0f} MB of {make.__name__.replace('_', '-')} ARFF"
        ours, weka = OURS.format(str(path)), WEKA.format(str(path))
        if make is plain:
            liac = f"arff.load(open({str(path)!r}, encoding='utf-8'))", "import arff"
            first, loader, liac = bench.pythons(7, ("wb.read(path)", ours), ("load()", weka), liac)
            bench.compare(f"Read {job}, first call", first, "Weka's ArffLoader", loader, target=4)
            bench.compare(f"Read {job}, first call", first, "liac-arff", liac, target=15)
        reading = bench.python("wb.read(path)", setup=ours, repeat=5)
        loader = bench.python("load()", setup=weka, repeat=5)
        bench.compare(f"Read {job}", reading, "Weka's ArffLoader", loader, target=4 if make is plain else 1)
        if make in (plain, sparse):
            writing = bench.python("wb.write(frame, 'out.arff')", setup=f"{ours}; frame = wb.read(path)", repeat=5)
            saver = bench.python("save(data)", setup=f"{weka}\ndata = load()", repeat=5)
            bench.compare(f"Write {job}", writing, "Weka's ArffSaver", saver, target=3 if make is plain else 1)
    growth(bench, bench.scratch / "plain.arff")
    other_formats(bench, plain(chance))
    small_files(bench)
    bag_of_words(bench, chance)


def other_formats(bench, frame):
    """Beside pandas, which looks for no title, dialect or stray text, and verifies no checksum."""
    targets = {("Read", "csv"): 1, ("Read", "parquet"): 0.8}
    for ending, rows, reading, writing in (
        ("csv", ROWS, "read_csv(path)", "to_csv(out, index=False)"),
        ("xlsx", 20_000, "read_excel(path, engine='calamine')", "to_excel(out, index=False, engine='xlsxwriter')"),
        ("parquet", ROWS, "read_parquet(path)", "to_parquet(out)"),
    ):
        wb.write(frame.head(rows), bench.scratch / f"table.{ending}")
        setup = f"{OURS.format(f'table.{ending}')}; import pandas as pd; out = 'out.{ending}'"
        for verb, more, codes in (
            ("Read", "", ("wb.read(path)", f"pd.{reading}")),
            ("Write", "; frame = wb.read(path)", ("wb.write(frame, out)", f"frame.{writing}")),
        ):
            ours, theirs = (bench.python(code, setup=setup + more, repeat=3) for code in codes)
            bench.compare(
                f"{verb} {rows:,} rows × 25 of {ending}", ours, "pandas", theirs, target=targets.get((verb, ending))
            )


def growth(bench, path):
    header, mark, rows = path.read_bytes().partition(b"@data\n")
    with (bench.scratch / "tenfold.arff").open("wb") as tenfold:
        tenfold.writelines([header, mark, *[rows] * 10])
    small, large = (
        bench.python("wb.write(wb.read(path), 'out.arff')", setup=OURS.format(name), repeat=2)
        for name in (path.name, "tenfold.arff")
    )
    time, memory = large.seconds / small.seconds, large.megabytes / small.megabytes
    result = f"{time:.1f} × the time, {memory:.1f} × the memory"
    bench.row("Read and write ten times as much", large, "Ours, once", small, result, "≤ 12 ×", max(time, memory) <= 12)
    small, large = (
        bench.command([*bench.wekabench, "convert", name, "--to", "parquet", "--out", "blocks"])
        for name in (path.name, "tenfold.arff")
    )
    result = f"{large.seconds / small.seconds:.1f} × the time, {large.megabytes / small.megabytes:.1f} × the memory"
    bench.row("Convert ten times as much", large, "Ours, once", small, result, "< 1,000 MB", large.megabytes < 1000)


def bag_of_words(bench, chance, size=20_000):
    """Cross-validating ZeroR, which leaves only the cost of moving the data."""
    header = "".join(f"@attribute w{n} {{0,1}}\n" for n in range(size)) + "@attribute class {no,yes}\n"
    rows = (
        ",".join([*(f"{n} 1" for n in np.unique(chance.integers(size, size=30))), *[f"{size} yes"] * (row % 2)])
        for row in range(size)
    )
    path = bench.scratch / "words.arff"
    path.write_text(f"@relation words\n{header}@data\n" + "".join(f"{{{row}}}\n" for row in rows), "utf-8")
    ours, start, weka = bench.commands(
        2,
        *([*bench.wekabench, "evaluate", data, "--classifier", "ZeroR"] for data in (path, ARFF / "iris.arff")),
        [*bench.java, "weka.classifiers.rules.ZeroR", "-t", path, "-o", "-v"],
    )
    ratio = (ours.seconds - start.seconds) / weka.seconds
    job, result = f"Evaluate {size:,} × {size:,} sparse labels", f"{ratio:.1f} × Weka's time, start-up apart"
    bench.row(job, ours, "Weka's command line", weka, result, "≤ 2 ×, < 600 MB", ratio <= 2 and ours.megabytes < 600)


def small_files(bench, sampled=10):
    folder, frames = bench.scratch / "small", [wb.read(path) for path in sorted(ARFF.glob("*.arff"))]
    for number in range(SMALL_FILES):
        wb.write(frames[number % len(frames)], folder / f"{number}.csv")
    ours = bench.command([*bench.wekabench, "convert", folder, "--to", "arff", "--out", "converted"])
    calls = [
        bench.command([*bench.java, "weka.core.converters.CSVLoader", folder / f"{n}.csv"]) for n in range(sampled)
    ]
    weka = Measure(sum(call.seconds for call in calls) * SMALL_FILES / sampled, max(call.megabytes for call in calls))
    peer = f"A `java` call a file (from {sampled} calls)"
    bench.compare(f"Convert {SMALL_FILES} small CSV files to ARFF", ours, peer, weka, target=2)
