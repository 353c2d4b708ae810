import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from audit.errors import InputError
from audit.model.result import Result
from audit.report.files import results_json, write_reports


def contents(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*.*")}


def test_the_same_result_gives_the_same_bytes_whatever_was_there(result, with_text, tmp_path):
    write_reports(result, tmp_path / "new" / "folder")
    write_reports(with_text("older"), tmp_path / "used")
    write_reports(result, tmp_path / "used")
    assert contents(tmp_path / "new" / "folder") == contents(tmp_path / "used")


def test_the_files_are_the_three_reports_and_the_figures_shown(with_text, tmp_path):
    write_reports(with_text("../<x>\x00\ud800"), tmp_path)
    files = contents(tmp_path)
    figures = set(re.findall(r"\]\((figures/plot-\w+\.svg)\)", files["report.md"].decode()))
    assert set(files) == {"report.html", "report.md", "results.json", *figures}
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
    before, write = contents(tmp_path), Path.write_text

    def fail_last(path, *args, **kwargs):
        if path.name == "results.json":
            raise OSError(28, "No space left on device")
        return write(path, *args, **kwargs)

    monkeypatch.setattr(Path, "write_text", fail_last)
    with pytest.raises(InputError, match="No space left"):
        write_reports(with_text("newer"), tmp_path)
    assert contents(tmp_path) == before


def test_a_linked_file_is_replaced_and_its_target_untouched(result, tmp_path):
    target, out = tmp_path / "notes.txt", tmp_path / "out"
    target.write_text("mine")
    out.mkdir()
    (out / "report.md").symlink_to(target)
    write_reports(result, out)
    assert target.read_text() == "mine"
    assert not (out / "report.md").is_symlink()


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
    with pytest.raises(InputError, match="is a folder"):
        write_reports(result, tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["results.json"]
