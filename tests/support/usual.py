"""The usual paper, as a person types it."""

import audit

TOP = "format: 1\nid: t\npaper: {title: T}\n"
DATA = (
    "data: {dataset: cleveland, target: num, positive: [1, 2, 3, 4]}\n"
    "protocol: {split: holdout, test_rows: 60}\n"
)
METHODS = """\
prepare: [SimpleImputer, StandardScaler]
methods:
  tree: DecisionTreeClassifier
  svm: {SVC: {C: 10}}
  bayes:
    - PCA
    - GaussianNB
"""
TABLE = """\
tables:
  - where: Table 4
    metrics: [accuracy (%), auroc]
    rows:
      tree: [73.3, -]
      svm: [85.0 ± 3.1, 0.950 (0.93, 0.97)]
      bayes: [83.3, 0.90]
    best: svm
"""
PAPER = TOP + DATA + METHODS + TABLE


def written(folder, text):
    (folder / "t.yaml").write_text(text, encoding="utf-8")
    return folder / "t.yaml"


def study_of(folder, text):
    return audit.validate(written(folder, text))[0]


def names(case):
    return [learner.name for learner in case.recipes[0].learners]
