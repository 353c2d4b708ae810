import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest
from papers import noise, scores, write_paper, write_table

from audit.paths import bundled

FAST = ("--jobs", 1, "--no-explain")
EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize(
    ("sections", "codes"),
    [
        ({"claims": [scores(accuracy="83.3%")]}, (0, 0, 0)),
        ({"claims": [scores(accuracy="100%")]}, (0, 1, 1)),
        ({"claims": [scores(accuracy="80.5%")]}, (0, 1, 1)),  # no count out of 60 gives it
        ({"steps": ["Nonsense"]}, (2, 2, 2)),
        ({"steps": ["Broken"]}, (3, 3, 3)),
    ],
)
def test_exit_codes_of_run_check_and_gate(cli, tmp_path, sections, codes):
    path = write_paper(tmp_path, **sections)
    answers = [cli(command, path, *FAST) for command in ("run", "check", "gate")]
    assert tuple(code for code, _, _ in answers) == codes
    assert not any("Traceback" in error for _, _, error in answers)


def test_check_prints_as_json_what_run_writes(cli, tmp_path):
    path = write_paper(tmp_path)
    printed = json.loads(cli("check", path, "--json", *FAST)[1])
    cli("run", path, *FAST)
    assert printed == json.loads((tmp_path / "reports/results.json").read_text())
    assert {"metric", "printed", "estimate", "interval", "chance", "p"} <= set(
        printed["papers"][0]["claims"][0]["scores"][0]
    )
    assert (tmp_path / "reports/report.html").exists() and (tmp_path / "reports/report.md").exists()


def test_a_failed_run_leaves_the_last_report_whole(cli, tmp_path):
    cli("run", write_paper(tmp_path), *FAST)
    before = (tmp_path / "reports/report.html").read_bytes()
    assert cli("run", write_paper(tmp_path, ["Nonsense"]), *FAST)[0] == 2
    assert (tmp_path / "reports/report.html").read_bytes() == before


def test_check_takes_a_bundled_id_and_one_claim(cli):
    code, out, _ = cli("check", "hrflm", "--claim", "women", "--json")
    (paper,) = json.loads(out)["papers"]
    assert (code, [claim["verdict"] for claim in paper["claims"]]) == (0, ["reproduced"])
    assert any("297" in text for text in paper["verified"])


def test_exported_predictions_give_the_estimate(cli, tmp_path):
    out = cli("check", write_paper(tmp_path), "--out", "o", "--export", "--json", *FAST)[1]
    rows = pd.read_csv(tmp_path / "o/paper-predictions.csv").query("method == 'm'")
    estimate = json.loads(out)["papers"][0]["claims"][0]["scores"][0]["estimate"]
    assert len(rows) == 3 * 297 and (rows.truth == rows.predicted).mean() == pytest.approx(estimate)
    train, test = pd.read_csv(tmp_path / "o/paper-splits.csv").rows[:2].str.split().map(set)
    assert not train & test and len(train | test) == 297


def test_a_dry_run_counts_fits_and_writes_nothing(cli, tmp_path):
    code, out, _ = cli("run", write_paper(tmp_path), "--dry-run", "--json", *FAST)
    assert (code, json.loads(out)["paper"]["fits"]) == (0, 3 * 15)
    assert not (tmp_path / "reports").exists()


def test_quick_results_are_provisional_and_not_comparable_with_full_ones(cli, tmp_path):
    path = write_paper(tmp_path)
    assert "Provisional" in cli("run", path, "--quick", *FAST)[1]
    assert cli("gate", path, "--baseline", "reports/results.json", *FAST)[0] == 2


def test_fail_on_takes_several_verdicts(cli, tmp_path):
    path = write_paper(tmp_path, claims=[scores(accuracy="88.3%")])
    assert cli("gate", path, *FAST)[0] == 0
    assert cli("gate", path, "--fail-on", "untestable", "lucky", *FAST)[0] == 1


def test_a_planted_leak_turns_a_teams_gate_red(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary.md"))
    frame = pd.read_csv(bundled("datasets") / "breast-cancer.csv")
    frame.to_csv("patients.csv", index=False)
    text = (EXAMPLES / "team-gate/claims.yaml").read_text()
    text = text.replace("dataset: breast-cancer", "file: patients.csv")
    Path("claims.yaml").write_text(text)
    gate = ("gate", "claims.yaml", "--baseline", "baseline/results.json", "--junit", "j.xml", *FAST)
    cli("run", "claims.yaml", "--out", "baseline", *FAST)
    assert cli(*gate)[0] == 0

    # An export doubles every row, and the README takes over the score that a random split gives.
    pd.concat([frame, frame]).to_csv("patients.csv", index=False)
    Path("claims.yaml").write_text(text.replace("89%", "98%"))
    code, out, _ = cli(*gate)
    assert code == 1 and "not" in out
    assert ElementTree.parse("j.xml").find(".//failure") is not None
    assert "headline" in Path("summary.md").read_text()


@pytest.mark.parametrize("name", ["wisconsin", "detrano"])
def test_the_sound_controls_reproduce(cli, name):
    code, out, _ = cli("check", EXAMPLES / f"{name}.yaml", "--json", *FAST)
    first, *rest = (claim["verdict"] for claim in json.loads(out)["papers"][0]["claims"])
    assert (code, first) == (0, "reproduced") and set(rest) <= {"untestable"}


def test_new_leads_from_a_table_to_a_verdict(cli, tmp_path):
    write_table(tmp_path, *noise(100, 3))
    assert cli("new", "--data", "table.csv", "--target", "y")[0] == 0
    assert cli("validate", "claim.yaml")[0] == 2
    Path("claim.yaml").write_text(Path("claim.yaml").read_text().replace("FILL-IN", "99%"))
    assert cli("validate", "claim.yaml")[0] == 0
    assert cli("check", "claim.yaml", "--quick", *FAST)[0] == 1
    assert cli("new", "--data", "table.csv", "--target", "y")[0] == 2


def test_scores(cli):
    code, out, _ = cli("scores", "accuracy=98.38%", "--rows", 62, "--positives", 30, "--json")
    assert (code, set(json.loads(out)["matrices"][0])) == (0, {"tp", "fp", "fn", "tn"})
    assert cli("scores", "accuracy=98.38%", "--rows", 61)[0] == 1
    assert cli("scores", "acuracy=98.38%", "--rows", 62)[0] == 2


def test_data(cli):
    code, out, _ = cli(
        "data", bundled("datasets") / "kaggle-heart-1025.csv", "--target", "target", "--json"
    )
    report = json.loads(out)
    assert (code, report["rows"], report["distinct_rows"]) == (0, 1025, 302)


def test_list_schema_and_fetch(cli):
    listed = json.loads(cli("list", "--json")[1])
    assert "hrflm" in listed["papers"] and {"SMOTE", "SVC", "Spy"} <= set(listed["steps"])
    assert set(json.loads(cli("schema")[1])["required"]) == {"format", "id", "paper"}
    assert (cli("fetch", "cleveland")[0], cli("fetch", "clevland")[0]) == (0, 2)


@pytest.mark.parametrize(
    ("words", "unwanted"),
    [
        (["--help"], {"numpy", "scipy", "sklearn", "pandas"}),
        (["validate", "ga-cnn", "hrflm", "squirrel-search"], {"numba"}),
    ],
)
def test_light_commands_import_nothing_heavy(words, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", "audit", *words]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    names = {line.split("|")[-1].strip() for line in imported.splitlines()}
    assert "typer" in names and not names & unwanted


def test_a_letter_is_printed_alone_and_keeps_the_exit_code(cli, tmp_path):
    path = write_paper(tmp_path, claims=[scores(accuracy="100%")])
    code, out, _ = cli("check", path, "--letter", *FAST)
    assert code == 1
    assert out.startswith("We rebuilt the paper's method") and "\n1. " in out
    assert cli("check", path, "--letter", "--json")[0] == 2
