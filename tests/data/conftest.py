import os

import pandas as pd
import pytest

from audit.data.dataset import open_file
from audit.data.table import load_table
from audit.model.data import Data


@pytest.fixture
def opened(tmp_path):
    def opened(content, **options):
        path = tmp_path / "t"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return open_file(path, **options)

    return opened


@pytest.fixture
def load(tmp_path):
    def load(frame, test=None, own=None, **keys):
        """`own` holds the keys of the test file, where they are not those of the other."""
        keys = {"target": "y"} | keys
        pd.DataFrame(frame).to_csv(tmp_path / "a.csv", index=False)
        if test is not None:
            pd.DataFrame(test).to_csv(tmp_path / "b.csv", index=False)
            test = Data(file="b.csv", **(own or keys))
        return load_table(Data(file="a.csv", **keys), tmp_path, test_data=test)

    return load


@pytest.fixture(autouse=True)
def offline(tmp_path, monkeypatch):
    """An empty cache, and a pip that sees one local folder and nothing else."""
    (tmp_path / "wheels").mkdir()
    monkeypatch.setenv("AUDIT_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.delenv("AUDIT_DATA_DIR", raising=False)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path / "wheels"))
