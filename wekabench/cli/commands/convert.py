from typing import Annotated

import typer

from wekabench.cli import batches, options
from wekabench.cli.output import JsonFlag
from wekabench.cli.reading import ReadOption, read_options
from wekabench.data.formats import WRITTEN_FORMATS


def convert(
    sources: batches.Sources,
    to: Annotated[str, typer.Option(metavar="FORMAT", help=f"{', '.join(WRITTEN_FORMATS)}; with .gz if wished.")],
    out: batches.OutFolder,
    common_header: Annotated[
        bool, typer.Option("--common-header", help="Give all the files one header, as a test set needs in Weka.")
    ] = False,
    sparse: Annotated[
        bool | None, typer.Option("--sparse/--dense", help="Whether ARFF rows leave out zeros. Default: as the input.")
    ] = None,
    keep_endings: batches.KeepEndings = False,
    overwrite: batches.Overwrite = False,
    read: ReadOption = None,
    jobs: options.Jobs = None,
    as_json: JsonFlag = False,
) -> None:
    """Convert files and folders between ARFF, CSV, Excel, Parquet, libsvm and the other formats."""
    from wekabench.api import conversion

    report = conversion.convert(
        sources,
        to=to,
        out=out,
        common_header=common_header,
        sparse=sparse,
        keep_endings=keep_endings,
        overwrite=overwrite,
        read=read_options(read),
        jobs=jobs,
        progress=True,
    )
    batches.finish(report, out, as_json=as_json)
