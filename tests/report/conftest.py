"""A made-up result with every kind of content. None of its figures is a measurement."""

from types import SimpleNamespace

import pytest

from audit.flaws import FLAWS
from audit.model.result import Result


def _score(metric="accuracy", printed="88.47%", value=0.8847, estimate=0.838, p=0.31):
    return {
        "metric": metric, "printed": printed, "value": value, "estimate": estimate, "p": p,
        "interval": (estimate - 0.05, estimate + 0.04), "design_mean": estimate - 0.002,
        "chance": (estimate - 0.11, estimate + 0.09), "flagged_from": estimate + 0.115,
    }  # fmt: skip


def _reading(verdict, scores=(), reading="as-stated", bend=5, **rest):
    return {
        "reading": reading, "verdict": verdict, "scores": scores, "repeats": 7, "folds": 5,
        "reason": "On 45 test rows, about one sound run in five prints as much.",
        "data": "clinic: 297 rows, 137 positive", "design": "one holdout of 45 rows",
        "baselines": [{"method": "majority", "scores": [
            {"metric": "accuracy", "estimate": 0.539, "interval": (0.48, 0.6)},
            {"metric": "precision", "note": "no row is predicted positive"},
        ]}] if scores else [],
        "curves": {
            "roc": [(i / 50, 1 - (1 - i / 50) ** bend) for i in range(51)],
            "calibration": [(i / 10, (i / 10) ** (bend / 4.5)) for i in range(1, 10)],
        } if scores else None,
        **rest,
    }  # fmt: skip


def _claim(id, statement, *readings, **rest):
    shown = {
        key: readings[0][key] for key in ("verdict", "reason", "reading", "scores") if readings
    }
    return {
        "id": id, "kind": "scores", "statement": statement, "where": "Table 2", "margin": 0.02,
        "method": "forest", "readings": readings, **shown, **rest,
    }  # fmt: skip


def _flaw(flaw, flawed, reaches):
    return {
        "flaw": flaw, "reaches": reaches, "reading": "as-stated", "runs": 20,
        "name": FLAWS[flaw].name,
        "description": "splitting the rows at random, copies included",
        "message": f"With this flaw the method scores {flawed:.1%}.",
        "scores": [{
            "metric": "accuracy", "leak_free": 0.781, "flawed": flawed, "shuffled": flawed - 0.06,
            "inflation": flawed - 0.781, "interval": (flawed - 0.8, flawed - 0.76),
            "chance": (flawed - 0.04, flawed + 0.03),
        }],
    }  # fmt: skip


def _paper(id, title, *claims, **rest):
    return {
        "id": id, "sha256": "ab" * 32, "headline": claims[0]["id"], "claims": claims,
        "paper": {"title": title, "authors": ["A. Writer", "B. Writer"], "year": 2021},
        "summary": "The headline claim was re-run on the data that the paper names.",
        "data": [{"name": "clinic", "sha256": "cd" * 32, "rows": 297, "credit": "A clinic",
                  "licence": "CC BY 4.0", "faults": ["Six rows have missing values."]}],
        **rest,
    }  # fmt: skip


def _result():
    mcnemar = {"only_a": 11, "only_b": 8, "p": 0.503, "exact_p": 0.648}
    pair = {
        "a": "forest", "b": "tree", "metric": "accuracy", "difference": 0.005, "p": 0.4,
        "interval": (-0.006, 0.016), "mcnemar": [mcnemar] * 7, "median_mcnemar": mcnemar,
        "significant_repeats": 1, "delong_p": 0.0004,
    }  # fmt: skip
    detail = {
        "title": "How often each feature is picked", "columns": ["Feature", "Share of folds"],
        "rows": [[f"feature_{i}", f"{7 * i}%"] for i in range(13)],
    }  # fmt: skip
    sums = {
        "arithmetic": "inconsistent",
        "reason": "Under the reading 'cross-validated', the matrix sums to 294, not 295.",
        "conflict": ["accuracy", "error_rate"], "nearest": {"accuracy": "88.44%"},
        "notes": ["260/294 gives 88.44%."], "questions": ["How many rows were tested?"],
    }  # fmt: skip
    fits = {
        "arithmetic": "consistent", "reason": "One matrix gives these scores.", "truncated": True,
        "matrices": [{"tp": 155, "fp": 22, "fn": 12, "tn": 105}],
    }  # fmt: skip
    scores = [_score(), _score("auroc", "0.90", 0.9, 0.885, 0.7)]
    hybrid = _paper(
        "hybrid", "Predicting disease with a hybrid of a forest and a linear model",
        _claim(
            "headline", "forest: accuracy 88.47%, AUROC 0.90", _reading("lucky", scores),
            _reading("not_reproduced", [_score(estimate=0.712, p=0.001)], "cross-validated"),
            verdict="depends_on_reading", arithmetic="consistent", arithmetic_detail=fits,
        ),
        _claim(
            "tree", "tree: accuracy 75%",
            _reading("reproduced", [_score(printed="75%", value=0.75, estimate=0.76)], bend=3),
            margin=0.05, margin_reason="The depth is not given.", note="From the slides.",
        ),
        _claim(
            "wins", "forest beats tree on accuracy",
            _reading("inconclusive", comparisons=[pair], details=[detail], notes=["Ties count."]),
            kind="ranking",
        ),
        _claim(
            "matrix", "TP 155, FP 22, FN 12, TN 105", kind="matrix", reason=sums["reason"],
            arithmetic="inconsistent", arithmetic_detail=sums,
        ),
        readings=[{"id": "cross-validated", "why": "Section 4 mentions ten folds.",
                   "title": "ten folds"}],
        assumed=[{"what": "The two models vote.", "why": "The paper doesn't say how they join."}],
        verified=["The data has 297 complete rows."], forests=["compiled"],
        questions=["Could you say which rows formed the test set?", "How many rows were tested?"],
    )  # fmt: skip
    search = _paper(
        "swarm-search", "Feature selection by swarm search",
        _claim(
            "headline", "forest: accuracy over 98.38%",
            _reading("not_reproduced", [_score("accuracy", "over 98.38%", 0.9838, 0.781, 0.0)]),
            explanations=[_flaw("duplicates", 0.966, True), _flaw("select_on_all", 0.8, False)],
        ),
        findings=[
            {"code": "known_copy", "message": "The rows match a known set.", "data": "clinic"},
            {"code": "invalid_parameter", "message": "KNeighborsClassifier takes no such metric."},
            {"code": "duplicate_rows", "message": "723 rows are copies.", "data": "clinic"},
        ],
    )  # fmt: skip
    private = _paper(
        "private", "Tuning on a hospital's records",
        _claim(
            "headline", "forest: accuracy 87%", verdict="untestable",
            reason="The data is private. Supply it with --data private=FILE.",
            scores=[{"metric": "accuracy", "printed": "87%", "value": 0.87}],
            stand_in=_reading("untestable", [_score("accuracy", "87%", 0.87, 0.654)], data="other"),
        ),
    )  # fmt: skip
    provenance = {"command": "audit run --seed 0", "code": "0123abcd", "versions": {"numpy": "2.4"}}
    return {"provenance": provenance, "papers": [hybrid, search, private]}


@pytest.fixture
def result():
    return Result.model_validate(_result())


@pytest.fixture
def changed():
    """One paper of the result, with some fields of its headline claim, or its own, replaced."""

    def paper(index, claim=(), **fields):
        content = _result()
        own = content["papers"][index]
        claims = [{**own["claims"][0], **dict(claim)}, *own["claims"][1:]]
        return Result.model_validate(content | {"papers": [{**own, "claims": claims, **fields}]})

    return paper


@pytest.fixture
def made():
    """The makers of a result's parts."""
    return SimpleNamespace(score=_score, reading=_reading, claim=_claim, flaw=_flaw)


@pytest.fixture
def leaking(changed):
    doubt = {
        "code": "repeated_subjects", "title": "Several rows for each subject", "state": "confirmed",
        "message": "'subject' has 40 values.", "question": "Are they people?", "data": "clinic",
        "answers": ["groups: subject"],
    }  # fmt: skip
    guard = {
        "finding": doubt, "state": "confirmed", "words": "when each person's rows stay together",
        "metric": "accuracy", "given": 0.95, "guarded": 0.52,
    }  # fmt: skip
    reading = _reading("possible_leak", [_score("accuracy", "95%", 0.95, 0.95)], guards=[guard])
    claim = _claim("headline", "forest: accuracy 95%", reading, explanations=[])
    return changed(1, claim, findings=[doubt])


@pytest.fixture
def with_text():
    """The same result with a given text in every field that can hold a stranger's words."""
    codes = {"verdict", "arithmetic", "kind", "code", "flaw"}

    def swap(value, text):
        if isinstance(value, dict):
            return {key: v if key in codes else swap(v, text) for key, v in value.items()}
        if isinstance(value, list | tuple):
            return [swap(item, text) for item in value]
        return f"{text} {value}" if isinstance(value, str) else value

    return lambda text: Result.model_validate(swap(_result(), text))
