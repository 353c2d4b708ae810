import io
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from rich.console import Console

from audit.errors import InputError
from audit.gate import gate
from audit.model.result import Result
from audit.report import terminal
from audit.report.files import check_report, results_json, write_reports
from audit.report.junit import junit_xml
from audit.report.markdown import step_summary
from audit.report.paper_terminal import paper_view, summary_view


def contents(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*.*")}


def test_the_same_result_gives_the_same_bytes_whatever_was_there(result, with_text, tmp_path):
    write_reports(result, tmp_path / "new" / "folder")
    write_reports(with_text("older"), tmp_path / "used")
    write_reports(result, tmp_path / "used")
    assert contents(tmp_path / "new" / "folder") == contents(tmp_path / "used")


def test_the_files_are_the_reports_one_for_each_paper_and_the_figures_shown(with_text, tmp_path):
    write_reports(with_text("../<x>\x00\ud800"), tmp_path)
    files = contents(tmp_path)
    pages = b"".join(content for name, content in files.items() if name.endswith(".md"))
    figures = set(re.findall(r"\]\((figures/plot-\w+\.svg)\)", pages.decode()))
    papers = {f"report-x-{name}.md" for name in ("hybrid", "swarm-search", "private")}
    reports = {".audit-files", "report.html", "report.md", "results.json"}
    assert set(files) == {*reports, *papers, *figures}
    assert {ElementTree.fromstring(files[name]).tag[-3:] for name in figures} == {"svg"}


def test_a_users_own_figures_are_kept(result, tmp_path):
    (tmp_path / "figures").mkdir()
    (tmp_path / "figures" / "plot-mine.svg").write_text("mine")
    write_reports(result, tmp_path)
    assert contents(tmp_path)["figures/plot-mine.svg"] == b"mine"


def test_results_read_back_exactly_with_one_line_for_each_score(result):
    text = results_json(result)
    assert Result.model_validate_json(text) == result
    score = next(line for line in text.splitlines() if '"printed"' in line)
    assert json.loads(score.rstrip(",")) == json.loads(text)["papers"][0]["claims"][0]["scores"][0]


def test_a_full_disk_leaves_the_last_report_whole(result, with_text, tmp_path, monkeypatch):
    write_reports(result, tmp_path)
    before, write = contents(tmp_path), Path.write_bytes

    def fail_last(path, content):
        if content.startswith(b"{"):
            raise OSError(28, "No space left on device")
        return write(path, content)

    monkeypatch.setattr(Path, "write_bytes", fail_last)
    with pytest.raises(InputError, match="No space left"):
        write_reports(with_text("newer"), tmp_path)
    assert contents(tmp_path) == before


def test_a_link_stays_a_link(result, tmp_path):
    write_reports(result, tmp_path / "first")
    (tmp_path / "report.md").symlink_to(tmp_path / "first/report.md")
    with pytest.raises(InputError, match="the link"):
        write_reports(result, tmp_path)
    assert (tmp_path / "report.md").is_symlink()


def test_a_users_files_are_all_named_and_none_is_touched(tmp_path):
    names = ["report.md", "report.html", "results.json", "report-p.md", "p-splits.csv"]
    for name in names:
        (tmp_path / name).write_text('{"ours": 1}')
    with pytest.raises(InputError) as refusal:
        check_report(tmp_path, ["p"], export=True)
    assert all(name in str(refusal.value) for name in names)
    assert contents(tmp_path) == dict.fromkeys(names, b'{"ours": 1}')


def test_a_report_with_a_users_notes_is_theirs_but_new_line_ends_change_nothing(result, tmp_path):
    write_reports(result, tmp_path)
    path = tmp_path / "report.md"
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    write_reports(result, tmp_path)
    path.write_bytes(path.read_bytes() + b"My notes.")
    with pytest.raises(InputError, match=r"report\.md"):
        write_reports(result, tmp_path)


@pytest.mark.parametrize("recorded", [True, False])
def test_the_last_reports_files_go_with_it_and_no_others(result, with_text, tmp_path, recorded):
    export = "experiment,reading,table,method,repeat,fold,row\n"
    write_reports(result, tmp_path, {"hybrid-predictions.csv": export})
    before = set(contents(tmp_path))
    if not recorded:
        (tmp_path / ".audit-files").unlink()
    mine = {"figures/plot-0123456789ab.svg", "kept-predictions.csv"}
    for name in mine:
        (tmp_path / name).write_text(export)
    write_reports(with_text("newer"), tmp_path)
    after = contents(tmp_path)
    assert mine <= set(after) and "hybrid-predictions.csv" not in after
    assert "report-hybrid.md" in before - set(after)
    pages = b"".join(content for name, content in after.items() if name.endswith(".md")).decode()
    assert all(name in pages for name in before & set(after) if name.endswith(".svg"))


def test_a_record_cannot_reach_outside_its_folder(result, tmp_path):
    out, outside = tmp_path / "out", tmp_path / "mine.txt"
    write_reports(result, out, {"inside.txt": "text"})
    outside.write_text("text")
    record = (out / ".audit-files").read_text()
    for name in ("../mine.txt", str(outside)):
        (out / ".audit-files").write_text(record.replace("inside.txt", name))
        write_reports(result, out)
        assert outside.exists()


def test_an_unfinished_report_goes_beside_a_complete_one_until_the_next(result, tmp_path):
    partial = result.model_copy(update={"pending": ("slow",)})
    assert write_reports(partial, tmp_path) == tmp_path
    write_reports(result, tmp_path)
    complete = contents(tmp_path)
    assert write_reports(partial, tmp_path) == tmp_path / "unfinished"
    assert complete.items() < contents(tmp_path).items()
    write_reports(result, tmp_path)
    assert contents(tmp_path) == complete and not (tmp_path / "unfinished").exists()


@pytest.mark.parametrize("link", ["out", "out/figures"])
def test_a_linked_folder_is_refused(result, tmp_path, link):
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    (tmp_path / link).parent.mkdir(exist_ok=True)
    (tmp_path / link).symlink_to(elsewhere)
    with pytest.raises(InputError, match="symbolic link"):
        write_reports(result, tmp_path / "out")
    assert not list(elsewhere.iterdir())


def test_a_folder_in_a_reports_place_is_refused_before_anything_is_written(result, tmp_path):
    (tmp_path / "results.json").mkdir()
    with pytest.raises(InputError, match="the folder"):
        write_reports(result, tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["results.json"]


def test_what_was_left_out_stands_in_every_output(result, tmp_path):
    content = result.model_dump()
    content["papers"][0]["claims"][0]["left_out"] = ["320 rows were left out"]
    result = Result.model_validate(content)
    write_reports(result, tmp_path)
    texts = [(tmp_path / name).read_text("utf-8") for name in ("report.md", "report.html")]
    views = [
        summary_view(result),
        paper_view(result.papers[0]),
    ]
    for outcome in gate(result), gate(result, result):
        texts += [junit_xml(outcome), step_summary(outcome)]
        views.append(terminal.gate_view(outcome))
    for view in views:
        console = Console(file=io.StringIO())
        console.print(view)
        texts.append(console.file.getvalue())
    assert all("320 rows were left out." in text for text in texts)
