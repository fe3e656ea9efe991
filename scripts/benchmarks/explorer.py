"""The Explorer's calls beside the same jobs in python-weka-wrapper3. Both sides start from a frame, with Java warm."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
from inputs import clusters

_DATA = """
import json, numpy as np, pandas as pd
frame, baskets = pd.read_pickle("frame.pickle"), pd.read_pickle("baskets.pickle")
X, y = frame.iloc[:, :-1], frame.iloc[:, -1]
"""
_OURS = f"""{_DATA}
import wekabench as wb
from dataclasses import replace
evaluation = wb.evaluate("NaiveBayes", frame, folds=2)

def roc(found):
    found.plot_roc("c1").figure.savefig("ours.png")
    return round(found.per_class["auc"]["c1"], 9)
"""
_WRAPPER = f"""{_DATA}
import matplotlib, peers
matplotlib.use("Agg")
peers.start()
from weka.associations import Associator
from weka.attribute_selection import ASEvaluation, ASSearch, AttributeSelection
from weka.classifiers import Classifier
from weka.clusterers import Clusterer, ClusterEvaluation
from weka.core.dataset import create_instances_from_matrices
from weka.filters import Filter
from weka.plot import classifiers as plots
evaluation = peers.cross_validate(peers.scheme("bayes.NaiveBayes"), peers.instances(frame), 2)

def select(evaluator, search, folds=0):
    selection = AttributeSelection()
    selection.evaluator(ASEvaluation("weka.attributeSelection." + evaluator))
    selection.search(ASSearch("weka.attributeSelection." + search))
    if folds:
        selection.crossvalidation(True), selection.folds(folds), selection.seed(1)
    selection.select_attributes(peers.instances(frame))
    return [frame.columns[int(place)] for place in selection.selected_attributes[:-1]]

def cluster():
    data = create_instances_from_matrices(X.to_numpy())
    model = Clusterer("weka.clusterers.SimpleKMeans", options=["-N", "3"])
    model.build_clusterer(data)
    found = ClusterEvaluation()
    found.set_model(model), found.test_model(data)
    return [int(number) for number in found.cluster_assignments]

def associate(name):
    data = create_instances_from_matrices(baskets.to_numpy(float))
    step = Filter("weka.filters.unsupervised.attribute.NumericToNominal")
    step.inputformat(data)
    miner = Associator("weka.associations." + name, options=["-C", "0.7"])
    miner.build_associations(step.filter(data))
    rules = [(str(r.premise), str(r.consequence), r.total_support, r.metric_values) for r in miner.association_rules()]
    return [int(rule[2]) for rule in rules]

def update():
    data, model = peers.instances(frame), Classifier("weka.classifiers.bayes.NaiveBayesUpdateable")
    model.build_classifier(data.template_instances(data))
    for row in data:
        model.update_classifier(row)
    return model.distribution_for_instance(data.get_instance(0)).tolist()

def thresholds():
    curve = plots.generate_thresholdcurve_data(evaluation, 1)
    return plots.get_thresholdcurve_data(curve, "True Positives", "False Positives")[0][-2::-1]

def roc():
    plots.plot_roc(evaluation, class_index=[1], outfile="peer.png", wait=False)
    matplotlib.pyplot.close("all")
    return round(evaluation.area_under_roc(1), 9)
"""
#: Each job, with our expression and the wrapper's. Their values must be equal.
_JOBS = {
    "`select_attributes`, InfoGain": (
        "wb.select_attributes(frame, 'InfoGainAttributeEval').selected",
        "select('InfoGainAttributeEval', 'Ranker')",
    ),
    "`select_attributes`, Cfs in 5 folds": (
        "sorted(wb.select_attributes(frame, folds=5).selected)",
        "sorted(select('CfsSubsetEval', 'BestFirst', 5))",
    ),
    "`cluster`, SimpleKMeans": ("wb.cluster('SimpleKMeans -N 3', X).assignments.tolist()", "cluster()"),
    "`associate`, Apriori": ("wb.associate('Apriori -C 0.7', baskets)['count'].tolist()", "associate('Apriori')"),
    "`associate`, FPGrowth": ("wb.associate('FPGrowth -C 0.7', baskets)['count'].tolist()", "associate('FPGrowth')"),
    "`partial_fit`, NaiveBayesUpdateable": (
        "wb.WekaClassifier('NaiveBayesUpdateable').partial_fit(X, y).predict_proba(X[:1])[0].tolist()",
        "update()",
    ),
    # A copy has none of the scores that an evaluation keeps.
    "`thresholds`": ("replace(evaluation).thresholds('c1')['tp'].tolist()", "list(map(float, thresholds()))"),
    "`plot_roc`, saved": (
        "roc(replace(evaluation))",
        "roc()",
    ),
}
#: Times every job in one process, since starting Java for each would take longer than the jobs.
_TIMES = """
import time
found = {{}}
for job, code in {jobs!r}.items():
    times = []
    for _ in range({repeat}):
        started = time.perf_counter()
        value = eval(code)
        times.append(time.perf_counter() - started)
    found[job] = min(times), value
print(json.dumps(found))
"""
_STARTED = (
    "import wekabench as wb; from wekabench.weka import jvm; wb.options; jvm.start()",
    "import peers; peers.start()",
)
_FINDING = {
    "`options`, J48": (
        "import wekabench as wb; assert '-C' in list(wb.options('J48')['option'])",
        "import peers; peers.start(); assert '-C' in peers.scheme('trees.J48').to_help()",
    ),
    "`schemes`, classifiers": (
        "import wekabench as wb; assert 'J48' in list(wb.schemes('classifier')['name'])",
        "import peers; peers.start()\n"
        "from jpype import JClass\n"
        "groups = ['weka.classifiers.' + g for g in 'bayes functions lazy meta misc rules trees'.split()]\n"
        "found = JClass('weka.core.ClassDiscovery').find('weka.classifiers.Classifier', groups)\n"
        "assert 'C4.5' in str([str(JClass(str(n))().globalInfo()) for n in found if str(n).count('.') == 3])",
    ),
}


def run(bench):
    for rows, repeat in ((300, 8), (20_000, 2)):
        frame = clusters(rows, 20, 3)
        frame.to_pickle(bench.scratch / "frame.pickle")
        has = pd.DataFrame(np.random.default_rng(1).random((rows, 12)) < 0.5).add_prefix("item")
        (has | has.shift(axis=1, fill_value=False)).astype(int).to_pickle(bench.scratch / "baskets.pickle")
        sides = []
        for side, setup in enumerate((_OURS, _WRAPPER)):
            jobs = {job: codes[side] for job, codes in _JOBS.items()}
            whole = bench.python(_TIMES.format(jobs=jobs, repeat=repeat), setup=setup)
            sides.append((whole, json.loads(whole.output.strip().rpartition("\n")[2])))
        for job in _JOBS:
            (ours, mine), (peer, theirs) = (
                (replace(whole, seconds=found[job][0]), found[job][1]) for whole, found in sides
            )
            if mine != theirs or not mine:
                raise AssertionError(f"{job}: the two sides disagree.")
            bench.compare(f"{job}, {rows:,} rows", ours, "The wrapper", peer, target=1)
    for job, (ours, peer) in _FINDING.items():
        mine, theirs = bench.pythons(2, (ours, ""), (peer, ""))
        bench.compare(f"{job}, from the start", mine, "The wrapper", theirs, target=1)
        mine, theirs = bench.pythons(2, (ours, _STARTED[0]), (peer, _STARTED[1]))
        bench.compare(f"{job}, first call once imported and started", mine, "The wrapper", theirs, target=1)
