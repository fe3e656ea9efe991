import pandas as pd
import pytest

import wekabench as wb
from tests.data.frames_support import cells
from wekabench.cli.reading import read_options
from wekabench.data.formats import WRITTEN_FORMATS
from wekabench.data.frames import kind_of

FRAME = pd.DataFrame(
    {
        "zip": [90210.0, 1010.0, None, 90210.0],
        "size": pd.Categorical(["2", "10", "2", None]),
        "day": pd.Categorical(["20240131", None, "20240201", "20240131"]),
        "town": pd.Categorical(["b", "a", "b", None]),
    }
)


@pytest.mark.parametrize("ending", [name for name in WRITTEN_FORMATS if name not in ("libsvm", "svmlight")])
def test_types_hold_in_every_format(tmp_path, ending):
    wb.write(FRAME, path := tmp_path / f"a.{ending}")
    types = {"zip": "nominal", "size": "numeric", "day": "date", "town": "string"}
    frame = wb.read(path, types=types, date_format="%Y%m%d")
    assert {name: kind_of(column) for name, column in frame.items()} == types
    assert cells(frame[["zip", "size", "town"]]) == {
        "zip": ["90210", "1010", None, "90210"],
        "size": [2, 10, 2, None],
        "town": ["b", "a", "b", None],
    }
    assert frame["day"].dt.day.fillna(0).tolist() == [31, 0, 1, 31]
    with pytest.raises(wb.DataError, match=r"'zap', which is not there; did you mean zip"):
        wb.read(path, types={"zap": "nominal"})
    with pytest.raises(wb.DataError, match=r"'town'"):
        wb.read(path, types={"town": "numeric"})
    with pytest.raises(wb.DataError, match=r"'town'"):
        wb.read(path, types={"town": "date"})


def test_types_on_the_command_line():
    pairs = ["types=zip:nominal,a, b:c:date", "types=n:numeric"]
    assert read_options(pairs) == {"types": {"zip": "nominal", "a, b:c": "date", "n": "numeric"}}
    for wrong in ("types=zip", "types=zip:label"):
        with pytest.raises(wb.UsageError, match="types"):
            read_options([wrong])
