import doctest
import inspect
import pkgutil
from importlib import import_module

import pytest
from papers import SERIAL, noise, scores, write_paper, write_table

import audit
from audit.report.gate_words import failure_message

FUNCTIONS = [name for name in audit.__all__ if name.islower()]


def test_no_submodule_can_take_a_functions_place():
    submodules = {module.name for module in pkgutil.iter_modules(audit.__path__)}
    assert not submodules & set(audit.__all__)
    import_module("audit.gate"), import_module("audit.data"), import_module("audit.judge.compare")
    assert all(inspect.isfunction(getattr(audit, name)) for name in FUNCTIONS)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_docstring_shows_a_call_and_its_examples_run(name):
    text = inspect.getdoc(getattr(audit, name))
    assert f"audit.{name}(" in text
    examples = doctest.DocTestParser().get_doctest(text, {"audit": audit}, name, None, 0)
    assert not doctest.DocTestRunner().run(examples).failed


def test_one_paper_is_reported_and_gated_like_a_run(tmp_path):
    path = write_paper(tmp_path, claims=[scores(accuracy="100%")])
    both = audit.run(path, write_paper(tmp_path, name="other"), options=SERIAL)
    paper = next(paper for paper in both.papers if paper.id == "paper")
    saved = audit.write_report(paper, tmp_path / "out") / "results.json"
    assert audit.Result.model_validate_json(saved.read_bytes()).provenance == both.provenance
    assert "printed 100%, re-run 8" in failure_message(audit.check_gate(paper))
    assert audit.check_gate(paper, allow="not_reproduced").passed
    assert audit.check_gate(paper, saved).passed and audit.check_gate(paper, both).passed
    assert not audit.check_gate(audit.Result.of(paper), both).passed


def test_the_table_functions_take_paths_as_text_and_one_label(tmp_path):
    write_table(tmp_path, *noise(40, 2))
    table = str(tmp_path / "table.csv")
    assert audit.check_data(table, "y", positive=0).rows == 40
    assert len(audit.compare(table, "y", exclude="x1").models) == 1
    assert "table.csv" in audit.draft_claims(table, "y", out=tmp_path / "a/c.yaml").read_text()


def test_a_score_given_as_a_float_is_refused_since_it_has_lost_its_digits():
    with pytest.raises(audit.InputError, match="as text"):
        audit.check_scores({"accuracy": 0.90}, rows=10)
