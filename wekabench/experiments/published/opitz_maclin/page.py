"""The sections of the page on Opitz and Maclin's study."""

from collections.abc import Mapping

import pandas as pd

from wekabench.experiments.curve.chart import plot_curves
from wekabench.experiments.curve.tables import curve_summary
from wekabench.experiments.curve.words import curve_listings
from wekabench.experiments.listing import Column, Listing, blocks_of
from wekabench.experiments.means import overall
from wekabench.experiments.noise.chart import plot_noise
from wekabench.experiments.noise.words import noise_listings
from wekabench.experiments.panels import charts_of
from wekabench.experiments.published.opitz_maclin.chart import plot_against_published
from wekabench.experiments.published.opitz_maclin.conclusions import RULES, sign_tests
from wekabench.experiments.published.opitz_maclin.design import uncatalogued
from wekabench.experiments.published.opitz_maclin.tables import CLOSE, design_of, gaps
from wekabench.experiments.published.study import Run
from wekabench.measures.names import NONE
from wekabench.report.page import Block, Chart, HtmlTable, Section
from wekabench.spec import Spec
from wekabench.study.records import Manifest

_NAMES = {name: Column(name.capitalize()) for name in ("conclusion", "dataset", "learner", "method")}
_METHOD = (
    'The figures are from Table 2 of D. Opitz and R. Maclin, "Popular Ensemble Methods: An Empirical Study", JAIR 11 '
    "(1999), as S. Wespi's talk on it (2007) gives them for 13 of the 23 datasets. They are means of 5 × 10 folds.",
    "The errors cannot match exactly. J48 stands in for C4.5, and MultilayerPerceptron for the authors' networks, "
    "with their learning rate and momentum, the fewest hidden units that their rule allows and the middle of their "
    "range of epochs. Weka starts from smaller weights and encodes inputs its own way. All our methods share one set "
    "of stratified folds, where the paper drew folds afresh for each. A supplied file loses any column that names "
    "its rows.",
)
_TESTS = (
    "It takes evidence for a conclusion to hold, and evidence for it to fail; otherwise it is undecided. Tests are "
    "two-sided at the 5% level. A sign test counts the datasets on which a method wins, as in the paper, and cannot "
    "decide on fewer than six."
)


def sections(run: Run, comparison: pd.DataFrame, tables: Mapping[str, pd.DataFrame]) -> list[Section]:
    values = {
        "published": Column("Paper (%)", ".1f"),
        "reproduced": Column("Ours (%)", ".1f"),
        "gap": Column("Gap", "+z.1f", "our error minus the paper's, in points."),
        "status": Column("Status", meaning=f"close within {CLOSE:g} point; not-run outside the quick subset."),
    }
    return [
        Section("The gaps", _gaps(comparison)),
        Section("The paper's conclusions", _conclusions(comparison, tables["conclusions"])),
        Section("Number of members", _curves(tables["curve"])),
        Section("Noise", _noise(tables["noise"])),
        *_scaling(tables["scaling"]),
        Section("Method", [*_METHOD, _scope(comparison, run.results.evidence.manifest), *_networks(run)]),
        Section("Every value", _table(comparison, values), folded=True),
    ]


def _table(rows: pd.DataFrame, columns: Mapping[str, Column]) -> list[Block]:
    if "learner" in rows:
        rows = rows.assign(learner=rows["learner"].map(lambda name: name.replace("_", " ")))
    return Listing(rows, {**_NAMES, **columns}).blocks()


def _gaps(comparison: pd.DataFrame) -> list[Block]:
    measured = comparison.dropna(subset="gap")
    if measured.empty:
        return []
    columns = {
        "datasets": Column("Datasets", ".0f"),
        "median": Column("Median gap", ".1f", "a gap is the distance between our error and the paper's, in points."),
        "mean": Column("Mean gap", ".1f"),
        "largest": Column("Largest gap", ".1f"),
        "mean_signed": Column("Ours minus theirs", "+z.1f", "the mean difference; above zero, ours are the higher."),
    }
    return [
        Chart(plot_against_published(measured, band=CLOSE), f"The band reaches {CLOSE:g} point to either side"),
        *_table(gaps(comparison, ["learner", "method"]), columns),
    ]


def _conclusions(comparison: pd.DataFrame, verdicts: pd.DataFrame) -> list[Block]:
    rules = pd.DataFrame(
        [(name, *rule) for name, rule in RULES.items()], columns=["Conclusion", "Holds if", "Fails if"]
    )
    counts = {name: Column(name.capitalize(), ".0f") for name in ("wins", "ties", "losses")}
    tests = _table(sign_tests(comparison), {"against": Column("Against"), **counts, "p": Column("p", ".3f")})
    return [
        _TESTS,
        *_table(verdicts, {"verdict": Column("Verdict"), "measured": Column("What was measured")}),
        Section("How each is checked", [HtmlTable(rules)], folded=True),
        Section("Every sign test", tests, folded=True),
    ]


def _curves(curve: pd.DataFrame) -> list[Block]:
    means = overall(curve)
    return [
        "Each curve is the mean over the datasets that its classifier ran on. We have no figures for the paper's.",
        *charts_of(plot_curves, means, "test"),
        *blocks_of(curve_listings(curve_summary(means).drop(columns="overfits"))),
    ]


def _noise(noise: pd.DataFrame) -> list[Block]:
    if noise.empty:
        return ["None of this experiment's datasets could be had."]
    return [
        "X% noise gives each training value, the class included, an X% chance of becoming another. A gain is one "
        "network's error minus the ensemble's at the same level. We have no figures for the paper's experiment.",
        *charts_of(plot_noise, noise, "reduction"),
        *blocks_of(noise_listings(overall(noise))),
    ]


def _scaling(scaling: pd.DataFrame) -> list[Section]:
    text = (
        "The paper's account of its method does not say how inputs were scaled. All the errors above are with Weka's "
        "own range, from −1 to 1. This is the error of one network with that range and with 0 to 1, on the same folds."
    )
    headings = {"published": "Paper (%)", "reproduced": "From −1 to 1 (%)", "zero_to_one": "From 0 to 1 (%)"}
    table = _table(scaling, {name: Column(heading, ".1f") for name, heading in headings.items()})
    return [Section("The scaling of inputs", [text, *table])] if table else []


def _scope(table: pd.DataFrame, manifest: Manifest) -> str:
    text = f"This run has {design_of(manifest)}, and {table['reproduced'].count()} of {len(table)} published errors."
    if (table["status"] == "not-run").any():
        text += " It is the quick subset; --full runs the whole design."
    if wanted := [name for name in uncatalogued() if name not in {info.name for info in manifest.datasets}]:
        text += f" The catalogue lacks {', '.join(wanted)}; --data takes your own copies."
    return text


def _networks(run: Run) -> list[Block]:
    if "networks" not in run.parts:
        return []
    specs = {cell.dataset: cell.spec for cell in run.parts["networks"].evidence.manifest.cells if cell.ensemble == NONE}
    rows = [(name, *(int(str(Spec.parse(spec).get(flag))) for flag in "HN")) for name, spec in specs.items()]
    return [HtmlTable(pd.DataFrame(rows, columns=["Dataset", "Hidden units", "Epochs"]), "The networks")]
