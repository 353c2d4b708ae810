import json
from pathlib import Path

import pandas as pd
import pytest


@pytest.fixture
def workbook(tmp_path):
    rows = pd.DataFrame({"y": [0, 1] * 20, "a": [0, 1, 1, 1] * 10, "b": [0, 1, 0, 0] * 10})
    with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
        rows[:10].to_excel(book, sheet_name="first", index=False)
        rows.to_excel(book, sheet_name="bare", index=False, header=False)
    return ("t.xlsx", "--sheet", "bare", "--no-header")


def test_data_compare_and_new_read_the_sheet_that_is_named(cli, workbook):
    assert json.loads(cli("data", *workbook, "--target", 1, "--json")[1])["rows"] == 40
    assert json.loads(cli("compare", *workbook, "--truth", 1, "--json")[1])["rows"] == 40
    assert cli("new", "--data", *workbook, "--target", 1)[0] == 0
    assert "bare" in Path("claim.yaml").read_text()


def test_compare_takes_a_column_of_groups_for_no_model(cli, tmp_path):
    rows = {"y": [0, 1] * 20, "a": [0, 1, 1, 1] * 10, "ward": [i // 2 for i in range(40)]}
    pd.DataFrame(rows).to_csv(tmp_path / "t.csv", index=False)
    out = cli("compare", "t.csv", "--truth", "y", "--groups", "ward", "--json")[1]
    assert len(json.loads(out)["models"]) == 1


def test_scores_of_three_classes_are_not_held_to_the_rules_of_two(cli):
    words = ("scores", "accuracy=0.50", "balanced_accuracy=0.33", "--rows", 30)
    assert cli(*words, "--classes", 3)[0] == 0
    assert cli(*words, "--classes", 1)[0] == 2


def test_data_asks_the_question_of_a_doubt(cli, tmp_path):
    rows = {"y": [0, 1] * 50, "a": [i * 37 % 11 for i in range(100)]}
    rows["refund"] = [5 + i % 7 if i % 2 else None for i in range(100)]
    pd.DataFrame(rows).to_csv(tmp_path / "t.csv", index=False)
    assert "Is 'refund' known before the outcome" in cli("data", "t.csv", "--target", "y")[1]
