import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from papers import noise, scores, write_paper, write_table

FAST = ("--jobs", 1, "--no-explain")


@pytest.fixture
def paper(tmp_path):
    def paper(leak=False):
        X, y = noise(100, 2)
        data = write_table(tmp_path, X, y, **({"outcome": y} if leak else {}))
        return write_paper(tmp_path, data=data, claims=[scores(accuracy="60%")])

    return paper


def test_a_leak_is_in_every_output_and_fails_when_named(cli, paper, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    path = paper(leak=True)
    for flags, code in (((), 0), (("--fail-on", "lucky", "target_leak"), 1)):
        Path("summary.md").write_text("")
        exit_code, out, _ = cli("gate", path, "--junit", "j.xml", *FAST, *flags)
        assert exit_code == code
        for text in (out, Path("j.xml").read_text(), Path("summary.md").read_text()):
            assert "alone predicts" in text
        root = ElementTree.parse("j.xml").getroot()
        assert int(root.get("failures")) == len(root.findall(".//failure")) == code
        assert int(root.get("tests")) == len(root.findall(".//testcase"))
    assert "Gate failed: 1 of 1 finding failed" in out
    (finding,) = json.loads(cli("gate", path, "--json", *FAST)[1])["findings"]
    assert (finding["code"], finding["fails"]) == ("target_leak", False)
    assert cli("check", path, *FAST)[0] == 0


@pytest.mark.parametrize(
    "junit", ["base/results.json", "paper.yaml", "table.csv", "new/results.json", "table.csv/j.xml"]
)
def test_junit_replaces_no_other_file_and_is_refused_before_the_run(cli, paper, tmp_path, junit):
    def files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    cli("run", path := paper(), "--out", "base", *FAST)
    before = files()
    flags = ("--baseline", "base/results.json", "--out", "new", "--junit", junit)
    code, out, error = cli("gate", path, *flags, *FAST)
    assert (code, out, files()) == (2, "", before)
    assert "another --junit" in " ".join(error.split())
