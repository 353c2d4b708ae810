import json
import os
from pathlib import Path
from xml.etree import ElementTree

import pytest
from papers import noise, scores, write_paper, write_table

FAST = ("--jobs", 1, "--no-explain")


@pytest.fixture
def paper(tmp_path):
    def paper(codes=False):
        X, y = noise(100, 2)
        if codes:
            X[:10, 0] = -999
        data = write_table(tmp_path, X, y)
        return write_paper(tmp_path, data=data, claims=[scores(accuracy="35%")])

    return paper


def test_a_finding_is_in_every_output_and_fails_when_named(cli, paper, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    path = paper(codes=True)
    for flags, code in (((), 0), (("--fail-on", "lucky", "missing_codes"), 1)):
        Path("summary.md").write_text("")
        exit_code, out, _ = cli("gate", path, "--junit", "j.xml", *FAST, *flags)
        assert exit_code == code
        for text in (out, Path("j.xml").read_text(), Path("summary.md").read_text()):
            assert "-999" in text
        root = ElementTree.parse("j.xml").getroot()
        assert int(root.get("failures")) == len(root.findall(".//failure")) == code
        assert int(root.get("tests")) == len(root.findall(".//testcase"))
    assert "Gate failed: 1 of 2 findings failed" in out
    findings = json.loads(cli("gate", path, "--json", *FAST)[1])["findings"]
    assert [f["fails"] for f in findings if f["code"] == "missing_codes"] == [False]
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


@pytest.mark.parametrize("kind", ["another program's", "link", "pipe"])
def test_junit_leaves_what_is_not_its_own(cli, paper, kind):
    path = Path("j.xml")
    if kind == "link":
        path.symlink_to("log.txt")
    elif kind == "pipe":
        os.mkfifo(path)
    else:
        path.write_text('<?xml version="1.0"?><testsuites name="pytest tests" tests="1"/>')
    before = path.lstat()
    code, _, error = cli("gate", paper(), "--junit", path, *FAST)
    assert (code, path.lstat().st_ino) == (2, before.st_ino) and "Auditing" not in error


def test_the_gate_never_passes_with_nothing_of_the_users_checked(cli, paper):
    assert cli("gate", *FAST)[0] == 2
    assert cli("gate", paper(), "--dry-run", *FAST)[0] == 2


def test_every_output_has_the_printed_value_beside_the_estimate(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    path = write_paper(tmp_path, claims=[scores(accuracy="over 85%")])
    code, out, _ = cli("gate", path, "--junit", "j.xml", *FAST)
    assert code == 1
    for text in (out, Path("j.xml").read_text(), Path("summary.md").read_text()):
        assert "printed over 85%, re-run 8" in text
    assert cli("gate", path, "--allow", "untestable", "bound_missed", *FAST)[0] == 0


def test_a_widened_margin_does_not_carry_a_new_number_past_the_baseline(cli, tmp_path):
    cli("run", write_paper(tmp_path), "--out", "base", *FAST)
    wide = scores(accuracy="100%") | {"margin": {"value": 0.3, "why": "Noisy."}}
    path = write_paper(tmp_path, claims=[wide])
    assert cli("gate", path, *FAST)[0] == 0
    assert cli("gate", path, "--baseline", "base/results.json", *FAST)[0] == 1
