"""Install the project as users do, and use it from another folder with no Java on PATH.

    python scripts/check_install.py wheel sdist git [--python PYTHON] [--colab] [--keep FOLDER]

Each kind takes the place of the one before, in one environment whose path has spaces and accents and which is
read-only. The first runs the default study. With ``--colab`` the environment starts with Colab's versions, which must
not change, and the example notebook runs too.
"""

import argparse
import csv
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def requirement(kind, folder):
    if kind == "git":
        return f"git+{ROOT.as_uri()}"
    subprocess.run([sys.executable, "-m", "build", f"--{kind}", "-o", folder, ROOT], check=True, capture_output=True)
    return next(folder.iterdir())


def statuses(path):
    with path.open(encoding="utf-8") as file:
        return [row["status"] for row in csv.DictReader(file)]


def files_of(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


def check(kinds, python, colab, slides, scratch):
    install, work = scratch / "mön install é", scratch / "travail à faire"
    work.mkdir(parents=True)
    subprocess.run([python, "-m", "venv", install], check=True)
    programs = install / ("Scripts" if os.name == "nt" else "bin")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("JAVA", "WEKA", "LC_", "PYTHON"))}

    def pip(*arguments):
        words = [programs / "python", "-m", "pip", "--disable-pip-version-check", *arguments]
        return subprocess.run(words, env=kept, check=True, stdout=subprocess.PIPE, text=True).stdout

    def run(locale, program, *arguments):
        environment = {**kept, "PATH": str(programs), "LC_ALL": locale, "WEKABENCH_CACHE": str(scratch / "cache")}
        subprocess.run([programs / program, *arguments], cwd=work, env=environment, check=True, stdout=sys.stderr)

    if colab:
        pip("install", "--quiet", "--requirement", ROOT / "scripts" / "colab.txt", "nbclient", "ipykernel")
    before, problems = set(pip("freeze").splitlines()), {}
    for number, kind in enumerate(kinds):
        pip("install", "--quiet", *["--force-reinstall", "--no-deps"] * bool(number), requirement(kind, scratch / kind))
        installed = files_of(install)
        for path in installed:
            if not path.is_symlink():
                path.chmod(path.stat().st_mode & ~0o222)
        out = work / f"Ergebnisse für {kind}"
        run("de_DE.UTF-8", "wekabench", "run", "--out", out, *["--classifier", "NaiveBayes"] * bool(number))
        run("C", "wekabench", "reproduce", "slides", "--offline", "--out", slides or "slides")
        if colab and not number:
            run("C.UTF-8", "jupyter-execute", shutil.copy(ROOT / "docs" / "example.ipynb", work))
        cells = statuses(out / "scores.csv")
        matches = sum(status.startswith("match") for status in statuses(work / (slides or "slides") / "comparison.csv"))
        print(f"{kind}: {cells.count('ok')} of {len(cells)} cells ran, and {matches} published values match offline.")
        problems |= {
            f"{kind}: a cell failed": set(cells) != {"ok"},
            f"{kind}: the report is missing": not (out / "report.html").is_file(),
            f"{kind}: 60 values should match": matches != 60,
            f"{kind}: the install was written to": files_of(install) != installed,  # Permissions do not stop root.
        }
    changed = before - set(pip("freeze").splitlines())
    problems[f"installing changed {', '.join(changed)}"] = bool(changed)
    return "; ".join(problem for problem, found in problems.items() if found) or None


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="+", choices=["wheel", "sdist", "git"])
    parser.add_argument("--python", default=sys.executable)
    parser.add_argument("--colab", action="store_true")
    parser.add_argument("--keep", type=Path, help="a new, absolute folder in which to leave the environment")
    parser.add_argument(
        "--slides", type=Path, help="an absolute folder for the reproduction, to keep or reuse its folds"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(check(options.kinds, options.python, options.colab, options.slides, options.keep or Path(folder)))
