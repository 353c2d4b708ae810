import numpy as np
import pandas as pd
import pytest

from audit.data.table import load_table
from audit.errors import InputError
from audit.model.data import Data


@pytest.fixture
def load(tmp_path):
    def load(frame, test=None, **keys):
        frame.to_csv(tmp_path / "a.csv", index=False)
        if test is not None:
            test.to_csv(tmp_path / "b.csv", index=False)
            test = Data(file="b.csv", target="y", **keys)
        return load_table(Data(file="a.csv", target="y", **keys), tmp_path, test_data=test)

    return load


def visits(seed=0, **gaps):
    rng = np.random.default_rng(seed)
    columns = {"a": rng.normal(size=40), "b": rng.integers(9, size=40), "y": np.arange(40) % 2}
    frame = pd.DataFrame(columns | {"ward": [f"w{i // 4}" for i in range(40)]})
    return frame.assign(**{c: frame[c].mask(frame.index.isin(rows)) for c, rows in gaps.items()})


def test_a_whole_table_has_nothing_left_out(load):
    assert load(visits()).left_out == ()


def test_each_row_that_is_left_out_is_counted_once_with_its_cause(load):
    table = load(visits(y=[0], ward=[0, 1], a=[1, 2], b=[2, 3, 4]), groups="ward", sample=30)
    assert table.left_out == (
        "1 of 40 rows was left out, because it lacks the target.",
        "1 of 40 rows was left out, because 'ward' does not say whose it is.",
        "3 of 40 rows were left out, because they lack 'b' or 'a'.",
        "5 of 40 rows were left out, because a sample of 30 is drawn.",
    )
    assert table.row.min() >= 5


def test_rows_left_out_of_the_test_data_are_told_apart(load):
    (sentence,) = load(visits(), visits(1, a=[3, 4])).left_out
    assert sentence == "2 of 40 rows of the test data were left out, because they lack 'a'."


def test_columns_that_the_audit_passes_over_are_counted(load):
    assert load(visits().assign(id=range(40), c=np.nan, d=np.nan), exclude=["b"]).left_out == (
        "1 of 7 columns was left out, because it is taken to name the rows: 'id'.",
        "2 of 7 columns were left out, because they are empty: 'c' and 'd'.",
    )


def test_many_rows_without_a_group_are_refused(load):
    with pytest.raises(InputError, match=r"a\.csv:3: 'ward' is empty in 3 of 40 rows"):
        load(visits(ward=[1, 2, 3]), groups="ward", missing="keep")


def test_integers_are_the_columns_that_pandas_reads_as_such(load):
    frame = visits().assign(whole=lambda f: f.b * 1.0, gap=lambda f: f.b.astype("Int64").shift())
    assert load(frame).integers == {"b"}
    assert load(visits(), visits(1, b=[0])).integers == set()
