import pytest

from audit.flaws import FLAWS


@pytest.fixture
def only(monkeypatch):
    """Leaves just the flaws under test in the catalogue, which saves fits."""

    def keep(*codes):
        monkeypatch.setattr("audit.judge.explanations.subject.FLAWS", {c: FLAWS[c] for c in codes})

    return keep
