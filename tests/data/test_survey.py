import numpy as np
import pandas as pd
import pytest

from audit.data.table import load_table
from audit.draft.claim_file import claim_file
from audit.draft.data import data_section
from audit.errors import InputError
from audit.findings.inspection import inspect_file
from audit.model.data import Data
from audit.model.document import read_document

ROWS = 2400
FRAME = pd.DataFrame(
    {
        "a": np.random.default_rng(0).normal(size=ROWS),
        "doors": ["2", "3", "4", "5more"] * (ROWS // 4),
        "family": [f"w{i // 2}" for i in range(ROWS)],
        "dose": ["<0.1", *np.arange(1, ROWS) / 7],
        "y": ["1", "2", "U"] * (ROWS // 3),
    }
)


@pytest.fixture
def drafted(tmp_path):
    def drafted(frame, target="y", positive=None, header=True):
        frame.to_csv(tmp_path / "t.csv", index=False, header=header)
        out = tmp_path / "claim.yaml"
        data = data_section(tmp_path / "t.csv", target, out, positive)
        out.write_text(claim_file(out, data, None), encoding="utf-8")
        return load_table(Data(**read_document(out).content["data"]), tmp_path)

    return drafted


def test_a_first_look_settles_each_awkward_column_and_says_so(tmp_path):
    FRAME.to_csv(tmp_path / "t.csv", index=False)
    report = inspect_file(tmp_path / "t.csv", "y")
    assert report.classes == {"1": 800, "2": 800, "U": 800}
    assert [note.split("'")[1] for note in report.notes] == ["U", "family", "<0.1"]
    assert not any("claim file" in note for note in report.notes)


def test_a_new_claim_file_opens_with_its_awkward_columns_settled(drafted):
    table = drafted(FRAME)
    assert (table.columns, table.classes) == (("a", "doors"), ("1", "2", "U"))


def test_a_new_claim_file_names_columns_by_position(drafted):
    assert drafted(FRAME[["a", "y"]], target="2", header=False).X.shape == (ROWS, 1)


def test_a_new_claim_file_does_not_vouch_for_an_unknown_outcome(drafted, tmp_path):
    with pytest.raises(InputError, match=r"'unknown' .* would count as negative"):
        drafted(FRAME.assign(y=["yes", "no", "unknown"] * 800), positive=["yes"])
    assert "would count as negative" in (tmp_path / "claim.yaml").read_text()


def test_a_table_with_no_readable_feature_says_why(drafted):
    with pytest.raises(InputError, match=r"left as a feature.*'<0.1'"):
        drafted(FRAME[["dose", "y"]])
