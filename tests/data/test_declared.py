import numpy as np
import pandas as pd
import pytest
from pydantic import ValidationError

from audit.errors import InputError
from audit.model.data import Data

DAYS = pd.date_range("2021-11-20", periods=60, freq="5D")


def rows(n=60, seed=0, **columns):
    rng = np.random.default_rng(seed)
    measured = {"a": rng.normal(size=n), "b": rng.normal(size=n), "y": rng.integers(0, 2, n)}
    return pd.DataFrame(measured | columns)


@pytest.mark.parametrize(
    "groups", [{"stem_of": "name"}, {"stem": "Name"}, "stem of name", "stem(name)", "stem_of: name"]
)
@pytest.mark.parametrize("pattern", ["rec_S{}_{}", "S{}-{}", "S{} visit{}", "S{}_{}.wav"])
def test_the_stem_of_an_id_groups_the_rows(load, groups, pattern):
    table = load(rows(name=[pattern.format(i // 3, i % 3) for i in range(60)]), groups=groups)
    assert table.group.tolist() == [i // 3 for i in range(60)]
    assert table.columns == ("a", "b")


def test_an_id_without_a_separator_has_no_stem(load):
    with pytest.raises(InputError, match="write 'groups: name'"):
        load(rows(name=[f"S{i // 3}" for i in range(60)]), groups={"stem_of": "name"})


@pytest.mark.parametrize(
    "spelling",
    [
        "%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%m/%d/%y", "%d %b %Y",
        "%B %d, %Y", "%d-%b-%y", "%Y-%m-%dT%H:%M:%S+02:00", "%d/%m/%Y %H:%M", "%a, %d %b %Y",
        "%Y%m%d",
    ],
)  # fmt: skip
def test_dates_are_ordered_however_they_are_spelled(load, spelling):
    order = np.random.default_rng(0).permutation(60)
    table = load(rows(seen=DAYS[order].strftime(spelling)), time="seen")
    assert table.time.argsort().argsort().tolist() == order.tolist()
    assert table.columns == ("a", "b")


def test_two_spellings_in_one_column_keep_their_order(load):
    seen = [day.strftime("%Y-%m-%d" if i % 2 else "%d/%m/%Y") for i, day in enumerate(DAYS)]
    assert set(np.diff(load(rows(seen=seen), time="seen").time)) == {5 * 86_400}


def test_an_ambiguous_day_and_month_is_asked_about_and_can_be_answered(load):
    frame = rows(seen=["01/02/2020", "02/01/2020"] * 30)
    with pytest.raises(InputError, match=r"time: \{column: seen, day_first: true\}"):
        load(frame, time="seen")
    for day_first in (True, False):
        time = load(frame, time={"column": "seen", "day_first": day_first}).time
        assert (time[0] > time[1]) == day_first


@pytest.mark.parametrize(
    ("cells", "day_first", "words"),
    [
        (["13/01/2020", "01/14/2020"], None, "day first in some"),
        (["13/01/2020", "14/01/2020"], False, "'day_first: false' does not fit"),
        (["2020-01-01", "soon"], None, "soon"),
        (["2020-01-01"] * 2, None, "fewer than two times"),
    ],
)
def test_times_that_give_no_order_are_refused(load, cells, day_first, words):
    with pytest.raises(InputError, match=words):
        load(rows(seen=cells * 30), time={"column": "seen", "day_first": day_first})


def test_a_row_without_a_time_is_left_out_and_counted(load):
    table = load(rows(week=[np.nan, *range(59)]), time="week", missing="keep")
    assert table.time.tolist() == list(range(59))
    assert "lacks 'week'" in table.left_out[0]


def test_the_order_of_the_rows_can_be_the_time(load):
    assert load(rows(), time="row order").time.tolist() == list(range(60))


def test_dates_are_features_only_if_listed_and_labels_only_if_declared(load):
    frame = rows(seen=np.repeat(DAYS[:3].strftime("%d %b %Y"), 20))
    assert load(frame).columns == ("a", "b")
    listed = load(frame, features=["a", "seen"])
    assert (listed.levels, np.ptp(listed.X[:, 1])) == ({}, 10)
    assert len(load(frame, categorical=["seen"]).levels["seen"]) == 3


def test_ranges_that_a_spreadsheet_made_into_days_stay_labels(load):
    assert "size" in load(rows(size=["10-May", "14-Oct", "15-19"] * 20)).levels


def test_codes_become_gaps_in_their_columns_alone(load):
    frame = rows(dose=[0, 5, 7] * 20, visits=[0, 1] * 30, chol=["not done", "4.5", "5.1"] * 20)
    table = load(frame, missing="keep", missing_codes={0: "dose", "not done": ["chol"]})
    assert np.isnan(table.X).sum(axis=0).tolist() == [0, 0, 20, 0, 20]
    assert table.X[1, table.column("chol")] == 4.5


def test_a_test_file_inherits_groups_and_codes_and_comes_last(load):
    train = rows(name=[f"S{i // 3}_{i}" for i in range(60)], week=range(60), dose=[0, 5] * 30)
    test = rows(20, 1, name=[f"S{i + 15}_x" for i in range(20)], dose=[0, 5] * 10)
    keys = {"groups": {"stem_of": "name"}, "time": "week", "missing_codes": {0: ["dose"]}}
    table = load(train, test, own={"target": "y"}, **keys)
    assert table.external.sum() == 10
    assert np.isin(table.patient[table.external], table.patient[~table.external]).sum() == 2
    assert table.time[table.external].min() > table.time[~table.external].max()


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"suspect": {"c": "why"}}, "No column 'c'"),
        ({"missing_codes": {0: ["c"]}}, "No column 'c'"),
        ({"cleared": {"near_copy": "why"}}, "near_copies"),
        ({"cleared": {"target_leak": "why"}}, "by its name"),
        ({"cleared": {"duplicate_rows": "why"}}, "copies: false"),
        ({"time": "y"}, "The target can't"),
    ],
)
def test_an_answer_that_names_nothing_is_refused_at_its_key(load, keys, words):
    with pytest.raises(InputError, match=words) as raised:
        load(rows(), **keys)
    assert raised.value.at[0] in keys


@pytest.mark.parametrize("cleared", [["a"], {"a": "<why>"}, {"a": None}, {"a": True}])
def test_clearing_needs_a_reason(cleared):
    with pytest.raises(ValidationError, match="reason"):
        Data(file="a.csv", target="y", cleared=cleared)


def test_an_id_that_gives_the_class_gets_a_note(load):
    frame = rows(y=np.arange(60) // 30, hospital_identification_number=np.arange(60) * 37 + 900)
    assert "order alone gives the class" in load(frame).notes[0]
    assert "order alone" not in load(frame.assign(y=rows()["y"])).notes[0]


def test_a_counter_is_an_id_whatever_its_name_and_start(load):
    assert load(rows(ticket=range(7001, 7061), year=range(1950, 2010))).columns == (
        "a",
        "b",
        "year",
    )
