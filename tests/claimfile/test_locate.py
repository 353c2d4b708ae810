import pytest
from papers import write_paper

from audit.claimfile.locate import load_papers
from audit.errors import InputError
from audit.paths import bundled


def test_a_folder_is_searched_through_for_claim_files_alone(tmp_path):
    for name in ("a", "a/b", ".hidden", "site-packages"):
        (tmp_path / name).mkdir()
        write_paper(tmp_path / name, name=name[-1])
    (tmp_path / "a/b/loop").symlink_to(tmp_path)
    (tmp_path / "card.yaml").write_bytes(next(bundled("datasets").glob("*.yaml")).read_bytes())
    (tmp_path / "workflow.yml").write_text("on: push\njobs: {gate: {steps: [{run: audit claims}]}}")
    (tmp_path / "template.yaml").write_text("{{ if .Values }}: [")
    assert sorted(paper.file.id for paper in load_papers([tmp_path])) == ["a", "b"]


@pytest.mark.parametrize("text", ["claims: [", '{"claims": [', "format: 1\nid: a\npaper: {}"])
def test_a_broken_claim_file_in_a_folder_is_refused_and_not_passed_over(tmp_path, text):
    write_paper(tmp_path)
    (tmp_path / "broken.yaml").write_text(text)
    with pytest.raises(InputError, match=r"broken\.yaml"):
        load_papers([tmp_path])
