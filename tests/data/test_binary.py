import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from audit.data import grid
from audit.data.dataset import open_file
from audit.data.frames import columns_of
from audit.errors import InputError

FRAME = pd.DataFrame(
    {"age": [0.0, 99.0, np.nan], "code": ["07", "7", ""], "ill": [1, 2, 1]}
).astype({"code": object})
LABELS = {"age": {99: "refused"}, "ill": {1: "no", 2: "yes"}}
NAMED = FRAME.assign(ill=["no", "yes", "no"])


def readstat():
    return pytest.importorskip("pyreadstat")


def parquet(path):
    pytest.importorskip("pyarrow")
    NAMED.set_index("age").to_parquet(path)


WRITERS = {
    "old stata": lambda path: FRAME.to_stata(path, write_index=False, value_labels=LABELS),
    "stata": lambda path: FRAME.to_stata(path, write_index=False, value_labels=LABELS, version=118),
    "spss": lambda path: readstat().write_sav(FRAME, str(path), variable_value_labels=LABELS),
    "sas": lambda path: readstat().write_xport(
        NAMED.assign(ill=NAMED.ill.str.ljust(80)), str(path), file_format_version=5
    ),
    "parquet": parquet,
}


@pytest.fixture(params=WRITERS)
def saved(request, tmp_path):
    WRITERS[request.param](tmp_path / "t")
    return tmp_path / "t"


def test_declared_types_and_whole_sets_of_labels_are_kept(saved):
    age, code, ill = open_file(saved).columns
    np.testing.assert_array_equal(age.values, [0, 99, np.nan])
    assert (age.levels, code.levels, ill.levels) == ((), ("07", "7"), ("no", "yes"))
    assert code.present.tolist() == [True, True, False]


def test_the_limits_hold(saved, monkeypatch):
    monkeypatch.setattr(grid, "MAX_CELLS", 8)
    with pytest.raises(InputError, match="limit"):
        open_file(saved)


def test_a_file_that_is_cut_short_is_refused_by_its_format(saved, opened):
    with pytest.raises(InputError, match=r"This (Stata|SPSS|SAS transport|Parquet) file"):
        opened(saved.read_bytes()[:100])


def test_a_missing_library_names_its_extra(opened, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    with pytest.raises(InputError, match="needs the extra 'spss'"):
        opened(b"$FL2")


def test_an_infinite_value_is_a_doubt_as_in_text(tmp_path):
    pytest.importorskip("pyarrow")
    FRAME.assign(age=[1, 2, np.inf]).to_parquet(tmp_path / "t")
    assert ":3: 'inf' in column 'age'" in open_file(tmp_path / "t").column("age").doubt


def test_a_frames_numbers_are_integers_only_without_gaps():
    frame = pd.DataFrame({"whole": [1, 2], "gap": pd.array([1, None]), "exact": [Decimal(1), None]})
    found = [(column.integer, column.levels, column.values[0]) for column in columns_of(frame)]
    assert found == [(True, (), 1), (False, (), 1), (False, (), 1)]
