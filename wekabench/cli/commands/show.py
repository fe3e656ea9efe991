from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from wekabench.cli import options, saved_model
from wekabench.cli.output import JsonFlag, heading, note, print_json
from wekabench.cli.reading import ReadOption, read_options

if TYPE_CHECKING:
    import pandas as pd

#: The most rows of a table that are printed for people.
_MOST_ROWS = 200
#: How many of a row's contributions are printed for people.
_MOST_PARTS = 5


def show(
    model: saved_model.ModelFile,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the tree as .png, .svg or .pdf.")] = None,
    leaves: Annotated[int, typer.Option(metavar="N", help="The most leaves in that picture.")] = 100,
    depth: Annotated[int, typer.Option(metavar="N", help="The most tests on a path in that picture.")] = 20,
    member: Annotated[int | None, typer.Option(metavar="N", help="Show this member of an ensemble.")] = None,
    explain: Annotated[Path | None, typer.Option(metavar="FILE", help="Explain these rows' predictions.")] = None,
    data: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Count the rules' coverage and errors here.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the first table, in any format.")] = None,
    text: Annotated[bool, typer.Option("--text", help="Print Weka's own text of the model too.")] = False,
    header: saved_model.HeaderFile = None,
    target: saved_model.HeaderTarget = None,
    task: options.Task = None,
    trust: options.Trust = False,
    read: ReadOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Show what a saved model has learned: its rules, coefficients, tables, importances or members."""
    from wekabench.api.learned import TABLES
    from wekabench.api.training import load_model
    from wekabench.data.atomic import check_not_input
    from wekabench.spec import shorten

    for path in filter(None, (out, plot)):
        check_not_input(path, (model, header, explain, data))
    loaded = load_model(model, header=header, target=target, task=task, trust=trust)
    loaded = loaded if member is None else loaded.member(member)
    if explain:
        found = {"explanation": loaded.explain(explain, read=read_options(read))}
        found["explanation"].index = found["explanation"].index.rename("row") + 1
    else:
        found = {name: table for name in TABLES if (table := getattr(loaded, name, None)) is not None}
    if data:
        found["rules"] = loaded.rules_on(data, read=read_options(read))
    if plot:
        from wekabench.report.style import save

        note(f"Drew the tree in {save(loaded.plot_tree(leaves=leaves, depth=depth), plot)}.")
    tables = {
        name: table.reset_index(drop=name == "coefficients", allow_duplicates=True) for name, table in found.items()
    }
    if out:
        _write(tables, out)
    words = str(loaded).strip("\n") if text or not tables else None
    if as_json:
        facts = {name: getattr(loaded, name) for name in ("spec", "target", "classes", "columns", "chosen")}
        score = {"score": found["explanation"].attrs.get("score")} if explain else {}
        return print_json({**facts, **score, **tables, **({} if words is None else {"text": words})})
    print(
        f"{shorten(loaded.spec)}{saved_model.choices(loaded.chosen)}\npredicts {loaded.target}"
        + ("" if words is None else f"\n\n{words}")
    )
    for name, table in tables.items():
        _print(name, table)
    return None


def _write(tables: "dict[str, pd.DataFrame]", out: Path) -> None:
    from wekabench.data.files import write
    from wekabench.errors import UsageError

    if not tables:
        raise UsageError("This model has only its text, and no table to write.")
    name, table = next(iter(tables.items()))
    table = table if name == "explanation" else table.drop(columns=["conditions", "labels"], errors="ignore")
    write(table.astype({"label": str}) if name == "tables" else table, out)
    note(f"Wrote the {name} to {out}.")


def _print(name: str, whole: "pd.DataFrame") -> None:
    table = whole.head(_MOST_ROWS)
    if name == "explanation":
        table = _with_largest_parts(table)
    else:
        table = table.drop(columns=["conditions", *(["column", "labels"] * (name == "coefficients"))], errors="ignore")
    # The longest text goes last, where it pushes nothing off the screen.
    last = [column for column in ("rule" if name == "rules" else "path", "largest parts") if column in table]
    last += ["predicted"] if name == "rules" and "rmse" in table and table["predicted"].dtype.kind != "f" else []
    table = table.drop(columns=last).join(table[last])
    heading(name.capitalize() + (f" (the score is {whole.attrs['score']})" if "score" in whole.attrs else ""))
    columns = [_cells(str(title), column) for title, column in table.items()]
    print("\n".join("  ".join(cells).rstrip() for cells in zip(*columns, strict=True)))
    if len(whole) > len(table):
        note(f"These are the first {len(table)} of {len(whole):,} rows; --out or --json gives them all.")


def _cells(title: str, column: "pd.Series[Any]") -> list[str]:
    """Numbers to the right, and text to the left."""
    import pandas as pd

    cells = [title, *("-" if pd.isna(v) else f"{v:.5g}" if isinstance(v, float) else str(v) for v in column.tolist())]
    pad, width = str.rjust if column.dtype.kind in "fiu" else str.ljust, max(map(len, cells))
    return [pad(cell, width) for cell in cells]


def _with_largest_parts(table: "pd.DataFrame") -> "pd.DataFrame":
    if "baseline" not in table:
        return table
    end = list(table.columns).index("baseline") + 1
    words = [
        ", ".join(f"{name} {row[name]:+.3g}" for name in row.abs().nlargest(_MOST_PARTS).index if row[name])
        for _, row in table.iloc[:, end:].iterrows()
    ]
    return table.iloc[:, :end].assign(**{"largest parts": words})
