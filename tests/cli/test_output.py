import io
import os
import sys
import warnings
from pathlib import Path

import pytest
from papers import scores, write_paper

from audit.cli import main
from audit.cli.output import terminal

FAST = ("--jobs", "1", "--no-explain")


def exit_code(monkeypatch, stdout, *words):
    with monkeypatch.context() as patch, pytest.raises(SystemExit) as stopped:
        patch.setattr(sys, "argv", ["audit", *words])
        patch.setattr(sys, "stdout", stdout)
        main()
    return stopped.value.code


@pytest.mark.parametrize(
    ("words", "code"),
    [
        (["--help"], 0),
        (["schema"], 0),
        (["scores", "accuracy=50%", "--rows", "10"], 0),
        (["scores", "accuracy=55.5%", "--rows", "10"], 1),
    ],
)
def test_a_closed_pipe_changes_no_exit_code(monkeypatch, words, code):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as pipe:
        assert exit_code(monkeypatch, pipe, *words) == code


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_any_terminal_gets_the_verdict(monkeypatch, tmp_path, encoding):
    path = write_paper(tmp_path, paper={"title": "β ≥ −1"}, claims=[scores(accuracy="83.3%")])
    stdout = io.TextIOWrapper(io.BytesIO(), encoding)
    assert exit_code(monkeypatch, stdout, "check", str(path), *FAST) == 0
    shown = stdout.buffer.getvalue()
    assert b"Reproduced" in shown and rb"\u03b2 \u2265 -1" in shown and rb"\u2013" not in shown


@pytest.mark.filterwarnings("default")
def test_a_warning_is_one_plain_line(capsys):
    with terminal():
        warnings.warn("The cache can't\nbe written.", stacklevel=1)
    assert capsys.readouterr().err == "warning: The cache can't be written.\n"


def test_a_run_with_an_error_goes_beside_the_complete_report_and_says_where(cli, tmp_path):
    cli("run", write_paper(tmp_path), *FAST)
    before = Path("reports/results.json").read_bytes()
    code, _, error = cli("run", write_paper(tmp_path, ["Broken"]), *FAST)
    assert (code, Path("reports/results.json").read_bytes()) == (3, before)
    assert str(Path("reports/unfinished/report.html")) in error


def test_a_folder_that_cannot_be_made_is_refused_before_the_first_fit(cli, tmp_path):
    code, _, error = cli("run", write_paper(tmp_path), "--out", "paper.yaml/report", *FAST)
    assert code == 2 and "can't write there" in error and "Auditing" not in error
