import numpy as np
from papers import noise, scores, write_paper, write_table

import audit
from audit.judge.plain.account import Account


def test_a_flaw_that_the_paper_owns_to_is_called_stated(tmp_path):
    X, y = noise(200, 6, positives=0.15)
    nearest = {"KNeighborsClassifier": {"n_neighbors": 1}, "features": ["x0", "x1", "x2", "x3"]}
    path = write_paper(
        tmp_path,
        data=write_table(tmp_path, np.abs(X), y),
        protocol={"split": "kfold", "folds": 3, "before_split": "RandomOverSampler"},
        methods={
            "near": nearest,
            "m": {"VotingClassifier": {"estimators": ["near"]}, "exact": True},
        },
        claims=[scores(sensitivity="99%")],
    )
    paper = audit.check(path, audit.Options(jobs=1, cache=False))
    (claim,) = paper.claims
    (stated,) = (each for each in claim.explanations if each.stated)
    assert (claim.verdict, stated.flaw) == ("not_reproduced", "resample_before_split")
    assert stated.reaches
    assert "states a flaw: resampling before the split" in paper.summary
    assert Account(paper).cause.in_words() in paper.summary
    assert (
        "consistent with" not in (paper.summary + stated.message + Account(paper).besides()).lower()
    )


def test_outliers_that_a_paper_drops_from_all_rows_are_no_resampling(tmp_path):
    protocol = {"split": "kfold", "folds": 5, "before_split": ["OutlierRemover"]}
    path = write_paper(tmp_path, protocol=protocol, claims=[scores(accuracy="99%")])
    (claim,) = audit.check(path, audit.Options(jobs=1, cache=False)).claims
    assert {each.flaw for each in claim.explanations if each.stated} == {"filter_before_split"}
