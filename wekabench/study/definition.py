"""A study as it is declared, in a TOML file or from Python."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, ValidationError, field_validator, model_validator
from pydantic.json_schema import SkipJsonSchema

from wekabench.data.dataset import Task
from wekabench.errors import UsageError, suggest
from wekabench.learners.base import Engine
from wekabench.learners.costs import as_costs
from wekabench.learners.noise import NoiseIn
from wekabench.study.records import Keep
from wekabench.study.steps import ColumnRef, RecipeStep, Strict

CLASSIFIERS = ("NaiveBayes", "Logistic", "OneR", "J48", "RandomForest")
ENSEMBLES = ("Bagging", "AdaBoostM1")
#: What stands in for a default in a regression.
FOR_REGRESSION = {
    "NaiveBayes": "IBk",
    "Logistic": "LinearRegression",
    "OneR": "DecisionStump",
    "J48": "REPTree",
    "AdaBoostM1": "AdditiveRegression",
}
#: A larger plan is almost surely a slip in a sweep.
MOST_CELLS = 100_000

Grid = dict[str, Annotated[list[bool | int | float | str], Field(min_length=1)]]
_Costs = dict[str, dict[str, Annotated[float, Field(ge=0, allow_inf_nan=False)]]]
CostTable = Annotated[_Costs, BeforeValidator(lambda costs: costs, json_schema_input_type=_Costs | str)]
#: Beside the options, it may hold the search's own score, folds, samples and seed.
Tune = dict[str, Any]


class DatasetEntry(Strict):
    path: Path | None = None
    """A data file or a folder of them, relative to the study file."""
    bundled: str | None = None
    """The name of a dataset that ships with wekabench."""
    frame: SkipJsonSchema[Any] = Field(default=None, exclude=True, repr=False)
    name: str | None = None
    """The file's stem unless given."""
    read: dict[str, Any] = {}
    """Options of wekabench.read, for a file that is ambiguous."""
    recipe: list[RecipeStep] = []
    """Steps that are applied once, before folding."""
    target: ColumnRef | None = None
    """A name, or a number counted from 1, after the recipe. The last column unless given."""
    task: Task | None = None
    test: Annotated[Any, Field(json_schema_extra={"type": "string"})] = Field(default=None, exclude=True)
    """A file to test on, in place of folds. Its columns and labels are matched by name."""
    group: ColumnRef | None = None
    """Rows that share a value of this column stay in one fold. The models do not see it."""
    keep_identifiers: bool | None = None
    """Whether the models see columns that only count or name the rows."""
    costs: CostTable = {}
    """This dataset's costs, in place of the study's."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if sum(source is not None for source in (self.path, self.bundled, self.frame)) != 1:
            raise ValueError("give either path or bundled")
        return self


class ClassifierEntry(Strict):
    spec: str | None = None
    """A Weka classifier, as in "J48 -C 0.1"."""
    estimator: Annotated[Any, Field(json_schema_extra={"type": "string"})] = Field(default=None, exclude=True)
    """A scikit-learn estimator class, as in "sklearn.tree.DecisionTreeClassifier"."""
    params: dict[str, Any] = {}
    """The estimator's parameters."""
    name: str | None = None
    sweep: Grid = {}
    """Options or parameters, each with its values. Every combination is a classifier."""
    tune: Tune = {}
    """Options, each with values or a range, to choose among inside each training fold."""
    filters: list[str] = []
    """Weka filters for this classifier alone, fitted on each training fold after the study's."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.spec is None) == (self.estimator is None):
            raise ValueError("give either spec or estimator")
        if self.spec is not None and self.params:
            raise ValueError("params are for an estimator; write Weka's options in the spec")
        return self


class EnsembleEntry(Strict):
    spec: str
    """An ensemble, sampler or cost-sensitive scheme without its base classifier, as in "Bagging -I 25"."""
    name: str | None = None
    sweep: Grid = {}
    """Options, each with its values. A sweep of I fits only the largest ensemble."""
    tune: Tune = {}
    """Options, each with values or a range, to choose among inside each training fold."""


class Limits(Strict):
    seconds: float | None = Field(default=None, gt=0)
    """The time limit for one fold's fit and predictions."""
    jobs: int | None = Field(default=None, ge=1)
    """Folds that run at once. All usable cores unless given."""
    heap: str | None = None
    """Java's largest heap, as in "4g"."""


def _or_text(field: str, entry: type) -> BeforeValidator:
    """Let a bare string stand for an entry with that one field."""
    return BeforeValidator(lambda v: {field: v} if isinstance(v, str) else v, json_schema_input_type=str | entry)


class Study(Strict):
    """Every dataset is crossed with every classifier, each alone and in every ensemble."""

    name: str = "Bagging and boosting"
    datasets: list[Annotated[DatasetEntry, _or_text("path", DatasetEntry)]] = Field(min_length=1)
    classifiers: list[Annotated[ClassifierEntry, _or_text("spec", ClassifierEntry)]] = Field(
        list(CLASSIFIERS), min_length=1, validate_default=True
    )
    ensembles: list[Annotated[EnsembleEntry, _or_text("spec", EnsembleEntry)]] = Field(
        list(ENSEMBLES), validate_default=True
    )
    """The plain classifier always runs, so an empty list runs it alone."""
    filters: list[str] = []
    """Weka filters, fitted on each training fold."""
    noise: list[Annotated[float, Field(ge=0, le=100)]] = []
    """Percentages of the training values to corrupt. Every cell runs at each level, and without noise."""
    noise_in: NoiseIn = "all"
    """The columns that noise changes."""
    costs: CostTable = {}
    """By actual label, then predicted label, as in {sick = {healthy = 5}}. Any other mistake costs 1.
    It may also be the path of Weka's .cost file."""
    folds: int = Field(default=10, ge=2, strict=True)
    cv: Annotated[Any, Field(json_schema_extra={"type": ["string", "object"]})] = Field(default=None, exclude=True)
    """In place of folds: a column of fold names, or a table with a scikit-learn "splitter" class and its "params"."""
    split: float | None = None
    """In place of folds: the percentage of rows to train on."""
    preserve_order: bool = False
    """Split without shuffling."""
    rolling: int | None = Field(default=None, ge=1, strict=True)
    """In place of folds: this many splits in time order, each tested on a model of all the rows before it."""
    order_by: ColumnRef | None = None
    """The time of rolling splits. The order of the rows unless given."""
    tune: Tune = {}
    """Tuned in every cell. A path that starts with a scheme's name, as "Bagging.I" does, only where that scheme is."""
    repeats: int = Field(default=1, ge=1, le=10_000, strict=True)
    """Repeat r draws its folds with seed + r - 1, so that with seed 1 it is the Experimenter's run r."""
    seed: int = Field(default=1, ge=-(2**31), lt=2**31, strict=True)
    engine: Engine = "weka"
    """With "ports", each cell that has an exact port is fitted by it, and the others by Weka."""
    limits: Limits = Field(default_factory=Limits)
    store: Keep = Keep()

    @field_validator("noise")
    @classmethod
    def _percentages(cls, levels: list[float]) -> list[float]:
        if any(levels) and max(levels) < 1:
            raise ValueError(f"the levels are percentages: for {max(levels):.0%} write {max(levels) * 100:g}")
        return levels


def define(fields: dict[str, Any], source: str = "") -> Study:
    """Check a study's fields. A mistake names its field."""
    try:
        return Study.model_validate(fields)
    except ValidationError as error:
        raise UsageError(f"{source and f'{source}: '}{_explain(error.errors()[0])}") from None


def read_study(path: Path) -> dict[str, Any]:
    """The fields of a study file, checked, with its paths taken from the file's folder."""
    try:
        fields = tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise UsageError(f"Cannot read the study file {path}: {getattr(error, 'strerror', error)}.") from error
    each_dataset = fields["datasets"] if isinstance(fields.get("datasets"), list) else []
    for table in (fields, *(entry for entry in each_dataset if isinstance(entry, dict))):
        if isinstance(table.get("costs"), str):
            table["costs"] = as_costs(path.parent / table["costs"])
        if table is not fields and isinstance(table.get("test"), str):
            table["test"] = path.parent / Path(table["test"]).expanduser()
    study = define(fields, str(path))
    datasets = [
        entry.model_copy(update={"path": path.parent / entry.path.expanduser()}) if entry.path else entry
        for entry in study.datasets
    ]
    return {"name": path.stem, **fields, "datasets": datasets}


def _explain(error: Any) -> str:
    parts = [part for part in error["loc"] if part not in ("str", "int", "float", "bool")]
    field = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in parts).lstrip(".")
    if error["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
        models = Study.model_json_schema()
        known = {name for model in (models, *models["$defs"].values()) for name in model["properties"]}
        return f"{field} is not a field here; {suggest(parts[-1], sorted(known - {parts[-1]}))}"
    message = error["msg"].removeprefix("Value error, ")
    given = f", not {error['input']!r}" if isinstance(error["input"], str | int | float) else ""
    return f"{field}: {message[0].lower()}{message[1:]}{given}."
