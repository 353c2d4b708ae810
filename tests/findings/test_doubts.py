from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE
from ruamel.yaml import YAML
from sklearn import datasets

from audit.data.dataset import Dataset
from audit.data.frames import columns_of
from audit.data.table import build_table
from audit.data.task import choose
from audit.findings import FINDINGS, doubts, strongest_column
from audit.findings.kind import DoubtKind
from audit.findings.neighbours import nearest
from audit.model.data import ABOUT_ROWS, Data


def cohort(n=300, seed=0, classes=2):
    rng = np.random.default_rng(seed)
    y = rng.integers(0, classes, n)
    X = rng.normal(size=(n, 6)) + 0.4 * y[:, None]
    return pd.DataFrame(X.round(2), columns=list("abcdef")).assign(y=y)


def noise(frame, scale=1.0):
    return np.random.default_rng(9).normal(0, scale, len(frame))


def visits(scale=0.05, times=4):
    frame = cohort(60).loc[np.repeat(np.arange(60), times)].sample(frac=1, random_state=0)
    frame[list("abcdef")] += np.random.default_rng(1).normal(0, scale, (len(frame), 6))
    return frame


def recording():
    walk = np.random.default_rng(0).normal(size=(400, 4)).cumsum(axis=0)
    return cohort(400).assign(a=walk[:, 0], b=walk[:, 1], c=walk[:, 2])


def tasks_of(frame, test=None, encode=True, **keys):
    data, tasks = Data(file="t", target="y", missing="keep", **keys), []
    for part in (frame,) if test is None else (frame, test):
        dataset = Dataset("t", "", columns_of(part), Path("t"), tuple(range(len(part))))
        tasks.append(choose(data, dataset, tasks[0] if tasks else None, encode))
    return tasks


def raised(frame, split="kfold", **keys):
    tasks = tasks_of(frame, **keys)
    return doubts(tasks, build_table(tasks), split)


def named(found):
    return [(doubt.finding.code, doubt.finding.subject) for doubt in found]


def same_partition(a, b):
    return len(set(a)) == len(set(b)) == len(set(zip(a, b, strict=True)))


@pytest.mark.parametrize("rows", [12, 45, 300, 3000])
@pytest.mark.parametrize("classes", [2, 5])
def test_sound_tables_raise_no_doubt_even_when_sorted(rows, classes):
    frame = cohort(rows, rows, classes).assign(id=range(rows), constant=1.0, rare=lambda f: f.a > 2)
    assert [raised(frame.sort_values(by)) for by in ("id", "y", "a")] == [[], [], []]


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer"])
def test_the_tables_that_newcomers_try_first_raise_no_doubt(name):
    frame = getattr(datasets, f"load_{name}")(as_frame=True).frame
    assert raised(frame.rename(columns={"target": "y"})) == []


@pytest.mark.parametrize(
    ("name", "pattern"), [("patient_id", "{0}"), ("x", "S{0:02d}"), ("file", "r_{0}_{1}.png")]
)
def test_subjects_are_found_by_an_id_or_its_stem(name, pattern):
    frame = visits(scale=1)
    frame[name] = [pattern.format(subject, i) for i, subject in enumerate(frame.index)]
    (doubt,) = raised(frame)
    assert named([doubt]) == [("repeated_subjects", name)]
    assert same_partition(doubt.guard.groups, frame.index)


@pytest.mark.parametrize("times", [2, 4, 12])
def test_near_copies_are_grouped_by_their_original(times):
    frame = visits(times=times)
    (doubt,) = raised(frame)
    assert doubt.finding.code == "near_copies"
    assert pd.Series(doubt.guard.groups).groupby(frame.index).nunique().max() == 1
    assert len(set(doubt.guard.groups)) >= 45


def test_subjects_are_not_asked_about_again_as_near_copies_or_as_a_recording():
    frame = visits().sort_index().reset_index(names="subject")
    assert named(raised(frame)) == [("repeated_subjects", "subject")]


@pytest.mark.parametrize(("first", "found"), [(500, 1), (900, 0)])
def test_subjects_of_an_external_test_set_matter_only_if_they_were_trained_on(first, found):
    train = cohort().assign(patient_id=500 + np.arange(300) // 3)
    test = cohort(90, 1).assign(patient_id=first + np.arange(90) // 3)
    assert len(raised(train, "external", test=test)) == found


def test_row_numbers_that_two_files_share_name_no_subjects():
    train, test = cohort().assign(row=range(1, 301)), cohort(90, 1).assign(row=range(140, 230))
    assert raised(train, "external", test=test) == []


@pytest.mark.parametrize("decimals", [2, 8])
def test_rows_that_smote_made_are_left_out(decimals):
    frame = cohort(400).query("y == 0 or index < 100")
    X, y = SMOTE(random_state=0).fit_resample(frame.drop(columns="y") * 10, frame["y"])
    doubt = raised(X.round(decimals).assign(y=y))[0]
    assert doubt.finding.code == "synthetic_rows"
    assert doubt.guard.without_rows[len(frame) :].mean() > 0.8
    assert doubt.guard.without_rows[: len(frame)].mean() < 0.02


def test_a_date_orders_the_guard():
    day = np.random.default_rng(0).permutation(300)
    frame = cohort().assign(seen=pd.Timestamp("2020") + pd.to_timedelta(day, "D"))
    (doubt,) = raised(frame, encode=False, features=["a", "seen"])
    assert named([doubt]) == [("time_order", "seen")]
    assert doubt.guard.order.argsort().tolist() == day.argsort().tolist()
    assert raised(frame.rename(columns={"seen": "date_of_birth"})) == []


@pytest.mark.parametrize("frame", [recording(), cohort(400).assign(y=np.arange(400) // 10 % 2)])
def test_row_order_is_doubted_only_where_the_split_shuffles(frame):
    assert named(raised(frame)) == [("time_order", None)]
    assert raised(frame, "temporal") == raised(frame, "fixed") == []
    assert raised(frame.assign(height=np.arange(400) / 3), exclude=["height"]) == []


def test_blocks_of_a_file_that_is_sorted_by_class_hold_every_class():
    frame = recording().sort_values("y", kind="stable")
    (doubt,) = raised(frame)
    assert set(frame["y"].to_numpy()[doubt.guard.order.argsort()[:20]]) == {0, 1}


def filled_by_class(frame):
    gappy = frame["a"].mask(noise(frame) > 0.5)
    return gappy.fillna(gappy.groupby(frame["y"]).transform("median"))


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(
    ("leak", "words"),
    [
        (lambda f: 1 - f.y, "alone gives the class"),
        (lambda f: f.y * 100 + f.a, "alone gives the class"),
        (lambda f: "ward " + f.y.astype(str), "alone gives the class"),
        (lambda f: f.y + noise(f, 0.3), "alone predicts"),
        (lambda f: f.a.where(f.y == 1), "is empty in"),
        (filled_by_class, "filled class by class"),
    ],
)
def test_a_column_that_gives_the_class_away_is_left_out(leak, words, classes):
    (doubt,) = raised(cohort(classes=classes).assign(later=leak))
    assert (doubt.finding.subject, doubt.guard.without_columns) == ("later", ("later",))
    assert words in doubt.finding.message


@pytest.mark.parametrize(
    "second",
    [
        lambda f: f.p + f.y + noise(f, 0.1),
        lambda f: np.sign(f.p) * (2 * f.y - 1) * np.abs(noise(f)),
    ],
)
def test_two_columns_that_give_the_class_together_are_left_out_together(second):
    frame = cohort(600).assign(p=np.random.default_rng(3).normal(0, 5, 600), q=second)
    assert named(raised(frame)) == [("target_leak", "p, q")]


def test_columns_that_mirror_each_other_are_left_out_together():
    frame = cohort().assign(days=lambda f: f.y + noise(f, 0.3), weeks=lambda f: f.days / -7)
    assert named(raised(frame)) == [("target_leak", "days, weeks")]


def test_a_moderate_column_is_doubted_only_as_a_follow_up_or_an_id():
    values = cohort().y + noise(cohort(), 0.7)
    assert raised(cohort().assign(marker=values)) == []
    assert named(raised(cohort().assign(followUp=values))) == [("target_leak", "followUp")]
    assert named(raised(cohort().assign(ticket=values.rank()))) == [("target_leak", "ticket")]


def test_an_unused_column_is_no_leak_but_counts_as_a_rival():
    frame = cohort().assign(
        p=lambda f: f.y + noise(f, 0.35), q=lambda f: f.y + noise(f, 0.35)[::-1]
    )
    assert raised(frame.assign(q=frame.y).drop(columns="p"), exclude=["q"]) == []
    assert raised(frame, exclude=["q"]) == []


def test_a_cleared_column_shows_its_reason_and_hides_no_other_leak():
    frame = cohort().assign(light=lambda f: f.y, later=lambda f: f.y + noise(f, 0.3))
    light, later = (d.finding for d in raised(frame, cleared={"Light": "It is a sensor."}))
    assert (light.subject, light.state, light.answers) == ("light", "cleared", ())
    assert light.message.endswith("It is a sensor.")
    assert (later.subject, later.state) == ("later", "open")


def test_suspects_make_one_doubt():
    (doubt,) = raised(cohort(), suspect={"A": "It defines the target", "b": "So does this."})
    assert doubt.guard.without_columns == ("a", "b")
    assert "It defines the target." in doubt.finding.message


@pytest.mark.parametrize(
    "frame",
    [
        visits().pipe(lambda f: f.assign(**{"patient: id": f.index})),
        visits().pipe(lambda f: f.assign(name=[f"S{s}_{i}" for i, s in enumerate(f.index)])),
        cohort().assign(seen=pd.date_range("2020", periods=300)),
        recording(),
        cohort().assign(**{"no, [really]": lambda f: f.y}),
    ],
)
def test_each_line_that_a_doubt_offers_answers_it(frame):
    (doubt,) = raised(frame)
    yes, no = (YAML(typ="safe").load(a.replace("<why>", "Fine.")) for a in doubt.finding.answers)
    assert raised(frame, **yes) == []
    assert raised(frame, **no)[0].finding.state == "cleared"


def test_every_doubt_about_rows_can_be_cleared_by_its_code():
    codes = {code for code, kind in FINDINGS.items() if isinstance(kind, DoubtKind)}
    assert codes == {*ABOUT_ROWS, "target_leak"}


def test_the_strongest_column_may_be_a_label_or_have_no_trend():
    frame = cohort().assign(bent=lambda f: (0.2 + f.y) * noise(f))
    assert strongest_column(build_table(tasks_of(frame))) == "bent"
    frame["ward"] = np.where(frame.y + noise(frame, 0.3) > 0.5, "east", "west")
    assert strongest_column(build_table(tasks_of(frame))) == "ward"
    assert strongest_column(build_table(tasks_of(frame[["a", "y"]]))) is None


def test_the_search_of_a_large_table_finds_nearly_every_twin():
    rng = np.random.default_rng(0)
    points = np.tile(rng.normal(size=(2000, 10)), (2, 1)) + rng.normal(0, 0.1, (4000, 10))
    found = nearest(points, 5)
    assert np.mean(found.rows[:, 0] == (np.arange(4000) + 2000) % 4000) > 0.99
    assert found.distances == pytest.approx(
        np.linalg.norm(points[found.rows] - points[:, None], axis=2)
    )
